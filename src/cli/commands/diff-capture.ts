import type { Closeness } from "../../diagnose/capture/closeness.ts";
import type { CaptureDiff } from "../../diagnose/capture/compare-capture.ts";
import { diffCapture } from "../../node/capture/diff-capture.ts";
import { readRecordingFile, simulationFor } from "../../node/files/recordings.ts";
import { reportDiff } from "../reports/diff.ts";
import { warnIfFlawed } from "../flags/open-recording.ts";
import { openRun, simulationSource } from "../flags/open-run.ts";
import type { RunFlags } from "../flags/options.ts";
import { count } from "../reports/output.ts";

type Flags = RunFlags & Closeness;

async function compare(capture: string, file: string | undefined, flags: Flags): Promise<CaptureDiff> {
  const { ulps, tolerance, ticks, backend, threads } = flags;
  if (file === undefined) {
    const { simulation, start, driver } = await openRun(flags);
    return diffCapture(simulation, capture, {
      ...start,
      ulps,
      tolerance,
      ticks,
      ...(flags.inputs !== undefined && { driver }),
    });
  }
  const recording = await readRecordingFile(file);
  warnIfFlawed(file, recording);
  const simulation = await simulationFor(await simulationSource(flags), recording);
  return diffCapture(simulation, capture, { recording, ulps, tolerance, backend, threads });
}

export async function diffWithCapture(capture: string, file: string | undefined, flags: Flags): Promise<number> {
  const diff = await compare(capture, file, flags);
  const { compared, values, divergence, writers = [] } = diff;
  const allowances = [flags.ulps === undefined ? [] : `${flags.ulps} ULPs`, flags.tolerance ?? []].flat();
  const closeness = allowances.length > 0 ? `within ${allowances.join(" or ")}` : "to the bit";
  const isTold = writers.length === 0 || divergence?.system !== undefined;
  return reportDiff(diff, flags.json, {
    sides: ["captured", "simulated"],
    agreement: `${count(values)} values in ${count(compared)} samples match ${closeness}`,
    narrow: "Capture each of those ticks to find the first.",
    more: isTold ? [] : [`In this tick, ${divergence?.fields[0].path} is written by: ${writers.join(", ")}.`],
  });
}
