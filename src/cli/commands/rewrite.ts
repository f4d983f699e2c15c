import { checkWritable, writeAtomically } from "../../node/files/files.ts";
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
  const options = { overwrite: flags.force };
  checkWritable(flags.out, options);
  // Made first, since Ctrl-C during the replay would leave a draft behind.
  const made = await withRecording(file, flags, make);
  await writeAtomically(flags.out, options, (sink) => sink.write(made));
  const { startTick, endTick, bytes } = readRecording(made).metadata;
  if (flags.json) printJson({ file: flags.out, startTick, endTick, ticks: endTick, bytes });
  else print(`Wrote ${flags.out}: ticks ${count(startTick)} to ${count(endTick)}, ${count(bytes)} bytes.`);
}
