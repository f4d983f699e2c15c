import { aboutFile } from "../../node/files/files.ts";
import { readRecordingFile, simulationFor } from "../../node/files/recordings.ts";
import type { Recording, SeekOptions } from "../../replay/format/recording.ts";
import type { Simulation } from "../../sim/simulation.ts";
import { simulationSource } from "./open-run.ts";
import type { SimFlags } from "./options.ts";
import { count, warn } from "../reports/output.ts";

export function warnIfFlawed(file: string, { status, reason, metadata }: Recording): void {
  if (status !== "ok") warn(`${file} is ${status}, and good up to tick ${count(metadata.endTick)}. ${reason}`);
}

/** What a file says of its own state is a claim. */
export function warnIfUnproved(file: string, provedFromTick: number | null, { fromSeed }: SeekOptions): void {
  if (!provedFromTick) return;
  const remedy = fromSeed ? "The file has no inputs that lead to it." : "--from-seed replays all that the file holds.";
  warn(`${file}: this rests on its keyframe of tick ${count(provedFromTick)}, which nothing has checked. ${remedy}`);
}

/** Does a command's work on a recording and its simulation. An error names the file. */
export async function withRecording<Value>(
  file: string,
  flags: SimFlags,
  work: (simulation: Simulation, recording: Recording) => Value | Promise<Value>,
): Promise<Value> {
  const recording = await readRecordingFile(file);
  const simulation = await simulationFor(await simulationSource(flags), recording);
  warnIfFlawed(file, recording);
  return aboutFile(file, () => work(simulation, recording));
}
