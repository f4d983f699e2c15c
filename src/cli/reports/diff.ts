import type { Diff } from "../../diagnose/diff-recordings.ts";
import { describeDivergence, type Sides } from "./divergence.ts";
import { EXIT, print, printJson } from "./output.ts";

export interface Wording {
  readonly sides: Sides;
  /** What follows "ok: ". */
  readonly agreement?: string;
  readonly narrow?: string;
  readonly more?: readonly string[];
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
      ...(cause ? [`Cause: ${cause}`] : []),
      ...notes.map((note) => `Note: ${note}`),
    );
  }
  return divergence ? EXIT.failed : EXIT.ok;
}
