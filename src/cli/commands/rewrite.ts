import { writeAtomically } from "../../node/files/files.ts";
import { readRecording, type Recording } from "../../replay/format/recording.ts";
import type { Simulation } from "../../sim/simulation.ts";
import { withRecording } from "../flags/open-recording.ts";
import type { SimFlags } from "../flags/options.ts";
import { count, print, printJson } from "../reports/output.ts";
import type { RecordFlags } from "../flags/record.ts";

/** Writes a recording that is made from another, and reports on it. */
export async function rewrite(
  file: string,
  flags: SimFlags & RecordFlags,
  make: (simulation: Simulation, recording: Recording) => Promise<Uint8Array>,
): Promise<void> {
  const { metadata } = await writeAtomically(flags.out, { overwrite: flags.force }, async (sink) => {
    const made = await withRecording(file, flags, make);
    sink.write(made);
    return readRecording(made);
  });
  const { startTick, endTick, bytes } = metadata;
  if (flags.json) printJson({ file: flags.out, startTick, endTick, ticks: endTick, bytes });
  else print(`Wrote ${flags.out}: ticks ${count(startTick)} to ${count(endTick)}, ${count(bytes)} bytes.`);
}
