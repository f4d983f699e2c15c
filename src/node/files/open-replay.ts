import { RetickError } from "../../errors.ts";
import { Replay, type ReplayOptions } from "../../replay/play/replay.ts";
import { untyped } from "../../sim/untyped.ts";
import type { SimulationShape } from "../../sim/definition.ts";
import { readRecordingFile, simulationFor, type SimulationSource } from "./recordings.ts";

/** Lends the replay of a file that is whole, or only cut short. */
export async function withReplay<S extends SimulationShape, Value>(
  source: SimulationSource<S>,
  file: string,
  options: ReplayOptions,
  work: (replay: Replay) => Promise<Value>,
): Promise<Value> {
  const recording = await readRecordingFile(file, options);
  if (recording.status === "corrupt") throw new RetickError("corrupt", `${recording.reason} Try \`retick repair\`.`);
  const replay = new Replay(untyped(await simulationFor(source, recording)), recording, options);
  return work(replay).finally(() => replay.session.dispose());
}
