import { diffDesync } from "../../diagnose/diff-desync.ts";
import { diffRecordings } from "../../diagnose/diff-recordings.ts";
import { readDesyncReport } from "../../diagnose/read-desync-report.ts";
import { RetickError } from "../../errors.ts";
import { aboutFile, readInput } from "../../node/files/files.ts";
import { simulationFor } from "../../node/files/recordings.ts";
import { fileKindOf } from "../../replay/format/chunks.ts";
import { checkLimit, DEFAULT_LIMITS } from "../../replay/format/limits.ts";
import { readRecording, Recording } from "../../replay/format/recording.ts";
import type { DesyncReport } from "../../net/desync-report.ts";
import { reportDiff } from "../reports/diff.ts";
import { warnIfFlawed } from "../flags/open-recording.ts";
import { openSimulation, simulationSource } from "../flags/open-run.ts";
import type { RunFlags } from "../flags/options.ts";
import { count } from "../reports/output.ts";

type Flags = RunFlags & { readonly against?: string };

async function open(file: string): Promise<Recording | DesyncReport> {
  const bytes = await readInput(file, "The file");
  return aboutFile(file, () => {
    if (bytes.length === 0 || fileKindOf(bytes) || /\.rtk$/i.test(file)) {
      const recording = readRecording(bytes);
      warnIfFlawed(file, recording);
      return recording;
    }
    checkLimit(DEFAULT_LIMITS, "chunkBytes", bytes.length);
    return readDesyncReport(new TextDecoder().decode(bytes));
  });
}

async function diffReports([a, b]: DesyncReport[], files: string[], flags: Flags): Promise<number> {
  if (flags.against !== undefined)
    throw new RetickError("usage", "--against does not go with a desync report. Give the build with --sim.");
  const simulation = await openSimulation(flags);
  const diff = await aboutFile(files.join(", "), () => diffDesync(simulation, a, b, flags));
  const sides = b
    ? ([`player ${a.player}`, `player ${b.player}`] as const)
    : (["run here", `player ${a.player}`] as const);
  return reportDiff(diff, flags.json, { sides, narrow: "Play with a hashInterval of 1 to find the first." });
}

async function diffTwo([a, b = a]: Recording[], files: string[], flags: Flags): Promise<number> {
  const { against: sim, backend, threads } = flags;
  if (files.length < 2 && sim === undefined) {
    throw new RetickError(
      "usage",
      `Give something to compare ${files[0]} with: a second recording, --capture or --against.`,
    );
  }
  const simulation = await simulationFor(await simulationSource(flags), Object.keys(a.assets).length > 0 ? a : b);
  const against = sim === undefined ? undefined : await simulationFor(await simulationSource({ ...flags, sim }), b);
  const diff = await aboutFile(files.join(", "), () => diffRecordings(simulation, a, b, { against, backend, threads }));
  return reportDiff(diff, flags.json, {
    sides: files.length === 2 ? [files[0], files[1]] : ["--sim", "--against"],
    agreement: `the runs agree on each of the ${count(diff.compared)} ticks compared`,
    narrow: "To find the first, give both builds with --sim and --against, or record with --check-every 1.",
  });
}

/** Takes one or two recordings, or one or two desync reports. */
export async function diffFiles(files: string[], flags: Flags): Promise<number> {
  const opened = await Promise.all(files.map(open));
  if (opened.every((file) => file instanceof Recording)) return diffTwo(opened, files, flags);
  if (!opened.some((file) => file instanceof Recording)) return diffReports(opened as DesyncReport[], files, flags);
  throw new RetickError(
    "usage",
    "A desync report cannot be compared with a recording. Give it alone, or with another peer's.",
  );
}
