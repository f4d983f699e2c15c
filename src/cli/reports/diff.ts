import type { Diff } from "../../diagnose/diff-recordings.ts";
import type { BuildsDiff } from "../../diagnose/diff-on-builds.ts";
import { describeDivergence, type Sides } from "./divergence.ts";
import { EXIT, print, printJson, toJson } from "./output.ts";

export interface Wording {
  readonly sides: Sides;
  /** What follows "ok: ". */
  readonly agreement?: string;
  readonly narrow?: string;
  readonly more?: readonly string[];
}

function describeOutcome({
  divergence,
  oldResult = null,
  newResult = null,
  newError,
}: Diff & Partial<BuildsDiff>): string[] {
  if (newError !== undefined) return divergence?.fields.length ? [`Later the second build fails. ${newError}`] : [];
  if (!divergence || (oldResult ?? newResult) === null) return [];
  const [before, now] = [toJson(oldResult), toJson(newResult)];
  return [before === now ? `The result is still ${now}.` : `The result was ${before}, and is ${now}.`];
}

/** Gives the exit status. */
export function reportDiff(diff: Diff, json: boolean | undefined, wording: Wording): number {
  const { divergence, effect, cause, notes = [] } = diff;
  const { sides, agreement, narrow, more = [] } = wording;
  if (json) printJson(diff);
  else {
    print(
      ...(divergence ? describeDivergence(divergence, sides, narrow) : [`ok: ${agreement}.`]),
      ...(effect ? ["What follows from it:", ...describeDivergence(effect, sides)] : []),
      ...more,
      ...describeOutcome(diff),
      ...(cause ? [`Cause: ${cause}`] : []),
      ...notes.map((note) => `Note: ${note}`),
    );
  }
  return divergence ? EXIT.failed : EXIT.ok;
}
