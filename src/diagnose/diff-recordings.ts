import { checkOptions, RetickError } from "../errors.ts";
import { jsonDifferences } from "../replay/verify/claims.ts";
import type { ReplayDivergence } from "../replay/verify/diverged.ts";
import type { Divergence } from "../replay/verify/divergence.ts";
import type { Span } from "../replay/format/chunk-index.ts";
import { rulesFor, type EngineOptions } from "../replay/format/identity.ts";
import { readRecording, type ReadOptions, type Recording, type RecordingSource } from "../replay/format/recording.ts";
import { Replay } from "../replay/play/replay.ts";
import type { SimulationShape } from "../sim/definition.ts";
import { requireSimulation, Simulation } from "../sim/simulation.ts";
import { buildCause, identityCauses, originCauses, trustNotes } from "./causes.ts";
import { diffOnBuilds, type BuildsDiff } from "./diff-on-builds.ts";
import { diffReplays } from "./replayed-diff.ts";
import { diffCheckpoints, diffTurns, sharedSpans, type StateComparison } from "./stored-diff.ts";

export interface DiffOptions<Other extends SimulationShape = SimulationShape> extends EngineOptions, ReadOptions {
  /** Another build, which replays the second recording. If that is the first again, it may have other rules or fields. */
  readonly against?: Simulation<Other>;
}

/** In a divergence, `expected` is the first side and `actual` the second. */
export interface Diff {
  readonly status: "ok" | "diverged";
  /** The ticks that were compared. */
  readonly compared: number;
  readonly divergence: ReplayDivergence | null;
  /** Why they differ, as far as the files tell. */
  readonly cause?: string;
  /** Where inputs or actions differ: the first difference in the state that follows. */
  readonly effect?: ReplayDivergence;
  /** What was left out of the comparison, and why. */
  readonly notes?: readonly string[];
}

/** Two files may embed different assets. */
function withOwnAssets(
  simulation: Simulation,
  { header, assets }: Recording,
  rulesVersion = header.rulesVersion,
): Simulation {
  const rules = rulesFor(simulation, { ...header, rulesVersion });
  if (Object.keys(assets).length === 0) return rules;
  return new Simulation(rules.definition, rules.module, { ...rules.assets, ...assets });
}

const keepsRules = ({ older }: Simulation, { header }: Recording): boolean =>
  older.some(({ definition }) => definition.rules === header.rulesVersion);

/** A second build plays by the recording's rules if it keeps them, as it does in `verify`, and otherwise by its own. */
export function followingRules(changed: Simulation, recording: Recording): Simulation {
  const version = keepsRules(changed, recording) ? recording.header.rulesVersion : changed.definition.rules;
  return withOwnAssets(changed, recording, version);
}

export function diffOneRecording(
  [old, changed]: readonly [Simulation, Simulation],
  recording: Recording,
  options: readonly [EngineOptions, EngineOptions],
): BuildsDiff {
  const { rulesVersion } = recording.header;
  const isKept = keepsRules(changed, recording);
  const rules = followingRules(changed, recording);
  const diff = diffOnBuilds([withOwnAssets(old, recording), rules], recording, options);
  const { unshared } = diff;
  const hasJumped = unshared.length > 0 && recording.spans.some(({ from }) => from > 0);
  const notes = [
    ...(isKept ? [`The second build keeps rules ${rulesVersion} under \`older\`, and those were compared.`] : []),
    ...(unshared.length > 0 ? [`Not compared, as one build lacks them: ${unshared.join("; ")}.`] : []),
    ...(hasJumped
      ? ["Where a recording begins after tick 0, the second build's own fields begin as zeros or as after setup."]
      : []),
  ];
  return { ...diff, notes };
}

type Compared = StateComparison & { readonly notReplayed?: string };

function compareStates(simulation: Simulation, a: Recording, b: Recording, options: DiffOptions): Compared {
  const { against } = options;
  const replays: Replay[] = [];
  try {
    replays.push(new Replay(withOwnAssets(simulation, a), a, options));
    replays.push(new Replay(withOwnAssets(against ?? simulation, b), b, options));
    return diffReplays(replays[0], replays[1], sharedSpans(a, b), against !== undefined);
  } catch (error) {
    const isOtherBuild = ["incompatible", "diverged", "system", "nan"].includes((error as RetickError).code);
    const isKnown = [a, b].some(({ header }) => header.simulation === simulation.definition.id);
    if (against || !isOtherBuild || !isKnown) throw error;
    const stored = diffCheckpoints(a, b);
    if (stored.compared === 0) throw error;
    const why = (error as RetickError).message;
    return { ...stored, notReplayed: `Only stored checkpoints were compared, as a file does not replay here. ${why}` };
  } finally {
    for (const { session } of replays) session.dispose();
  }
}

function diffEndings({ ending, metadata }: Recording, b: Recording): Divergence | null {
  const tick = metadata.endTick;
  if (!ending || !b.ending || tick !== b.metadata.endTick) return null;
  const fields = [
    ...jsonDifferences("result", ending.result, b.ending.result),
    ...jsonDifferences("failure", ending.failure?.message, b.ending.failure?.message),
  ];
  return fields.length > 0 ? { tick, lastGoodTick: tick, channel: "result", fields } : null;
}

const extentOf = ({ metadata }: Recording): string => `${metadata.startTick} to ${metadata.endTick}`;

const SAME_START =
  "Seed, settings, assets, inputs and actions are the same, so the code differs, is not deterministic, or wrote to the world between ticks. Try `retick check`.";

/** Finds where two recordings part ways, over the ticks that both hold. */
export function diffRecordings<S extends SimulationShape, Other extends SimulationShape = S>(
  simulation: Simulation<S>,
  a: RecordingSource,
  b: RecordingSource,
  options?: DiffOptions<Other>,
): Diff;
export function diffRecordings(
  simulation: Simulation,
  sourceA: RecordingSource,
  sourceB: RecordingSource,
  options: DiffOptions = {},
): Diff {
  requireSimulation(simulation);
  checkOptions(options, ["against", "backend", "threads", "limits"]);
  const { against } = options;
  if (against && sourceA === sourceB)
    return diffOneRecording([simulation, against], readRecording(sourceA, options), [options, options]);
  const [a, b] = [readRecording(sourceA, options), readRecording(sourceB, options)];
  const extents = `The first holds ticks ${extentOf(a)}, and the second ${extentOf(b)}.`;
  if (sharedSpans(a, b).length === 0) throw new RetickError("usage", `The recordings share no tick. ${extents}`);
  const states = compareStates(simulation, a, b, options);
  const { compared, notReplayed } = states;
  const { from } = sharedSpans(a, b).at(-1) as Span;
  const caveats = notReplayed ? [notReplayed] : trustNotes(Math.min(a.originOf(from), b.originOf(from)));
  const notes = [...caveats, ...(extentOf(a) === extentOf(b) ? [] : [extents])];
  const causes = identityCauses(a.header, b.header);
  const turn = diffTurns(simulation, a, b);
  const found = states.divergence ?? diffEndings(a, b);

  if (turn && turn.tick <= (found?.tick ?? Infinity)) {
    const divergence = { ...turn, lastGoodTick: states.agreedBy(turn.tick - 1) };
    const cause = [...causes, `The ${turn.channel}s differ at tick ${turn.tick}.`].join(" ");
    return { status: "diverged", compared, divergence, cause, ...(found && { effect: found }), notes };
  }
  if (!found) return { status: "ok", compared, divergence: null, notes: [...causes, ...notes] };
  if (options.against) causes.push(buildCause(simulation, options.against, found.system));
  else if (notReplayed) {
    // Another backend or JS engine is a lead, but never a cause by itself.
    if (causes.length === 0 && a.header.build === b.header.build) causes.push(SAME_START);
    causes.push(...originCauses(a.header, b.header));
  }
  if (causes.length === 0 && found.lastGoodTick === null && found.tick > 0) {
    causes.push("They differ already in the first tick that both hold.");
  }
  const isForged = found.channel === "result" && !notReplayed;
  const fallback = isForged ? "The runs are the same, and the stored endings are not. Verify each file." : SAME_START;
  return { status: "diverged", compared, divergence: found, cause: causes.join(" ") || fallback, notes };
}
