import { existsSync } from "node:fs";
import { importDefault } from "../../../compiler/load/import-simulation.ts";
import type { World } from "../../../ecs/world.ts";
import { RetickError } from "../../../errors.ts";
import { withReplay } from "../../files/open-replay.ts";
import type { Limits } from "../../../replay/format/limits.ts";
import type { Recording } from "../../../replay/format/recording.ts";
import type { Replay } from "../../../replay/play/replay.ts";
import type { Status } from "../../../replay/verify/verify.ts";
import type { Definition, SimulationShape } from "../../../sim/definition.ts";
import type { TickResult } from "../../../sim/tick-result.ts";
import type { TaskContext } from "./context.ts";

export type ShapeOfDefinition<Declared> = Declared extends Definition<infer S> ? S : SimulationShape;

/** One recording, ready to be replayed. */
export interface AnalysisRun<Declared = Definition> {
  readonly file: string;
  readonly recording: Recording;
  /** Only read it. It follows `ticks`, and is used again for the next file. */
  readonly world: World<ShapeOfDefinition<Declared>>;
  /** Replays a tick for each step of the loop, and checks the checkpoints that it passes. */
  readonly ticks: Iterable<TickResult<ShapeOfDefinition<Declared>>>;
}

export interface Analyzed<Value = unknown> {
  readonly file: string;
  /** `ok` says that the ticks which the analysis asked for held, and `incomplete` that it had only a prefix. */
  readonly status: Status;
  readonly reason?: string;
  /** 0 if the ticks follow from the seed, and otherwise the tick of a keyframe that was taken on trust. */
  readonly provedFromTick: number | null;
  /** Null if the analysis did not return. */
  readonly value: Value | null;
}

export interface AnalyzeTask {
  readonly file: string;
  readonly analysis: string;
  readonly limits: Partial<Limits> | undefined;
}

export async function importAnalysis(file: string): Promise<(run: AnalysisRun) => unknown> {
  if (!existsSync(file)) throw new RetickError("io", `The analysis ${file} does not exist. Check the path.`);
  const analysis = await importDefault(file);
  if (typeof analysis === "function") return analysis as (run: AnalysisRun) => unknown;
  throw new RetickError("definition", `${file} has no analysis. Write \`export default function ({ ticks }) { … }\`.`);
}

function* ticksOf(replay: Replay): Generator<TickResult> {
  for (const result of replay.walk()) if (result) yield result;
}

let imported: ReturnType<typeof importAnalysis> | undefined;

export async function analyze(context: TaskContext, { file, analysis, limits }: AnalyzeTask): Promise<Analyzed> {
  const run = await (imported ??= importAnalysis(analysis));
  return withReplay(context.source, file, context.replayOptions(limits), async (replay) => {
    const { recording, session } = replay;
    const { status, reason } = recording;
    replay.seek(recording.metadata.startTick);
    // Copied now, since it may hold views of memory that the next file will use.
    const value = structuredClone(await run({ file, recording, world: session.world, ticks: ticksOf(replay) }));
    return { file, status, ...(reason !== undefined && { reason }), provedFromTick: recording.provedFromTick(), value };
  });
}
