import type { Command } from "commander";
import type { FailedRun } from "../../node/batch/record-batch.ts";
import { recordRun, type Recorded } from "../../node/files/record-run.ts";
import type { RecordToFileOptions } from "../../node/files/recordings.ts";
import { moduleOf, poolOptionsOf, withPoolOptions, type PoolFlags } from "../flags/batch.ts";
import { interruptibly } from "../interruption.ts";
import { openRun, warnIfCutShort, type Run } from "../flags/open-run.ts";
import { wholeNumber, withRunOptions, type RunFlags } from "../flags/options.ts";
import { count, EXIT, print, printJson, warn } from "../reports/output.ts";
import { recordOptionsOf, withRecordOptions, type RecordFlags } from "../flags/record.ts";
import { describeRun } from "../reports/run.ts";

interface Flags extends RunFlags, RecordFlags, PoolFlags {
  readonly count?: number;
  readonly maxBytes?: number;
  readonly autosave?: number;
  readonly sidecar?: boolean;
  readonly embedAssets?: boolean;
}

function fileOptionsOf(flags: Flags): RecordToFileOptions {
  const { force: overwrite, autosave: autosaveInterval, maxBytes, sidecar, embedAssets } = flags;
  return { ...recordOptionsOf(flags), overwrite, autosaveInterval, maxBytes, sidecar, embedAssets };
}

function warnOfEnds(flags: Flags, files: readonly Recorded[]): void {
  for (const { file, endCause, ticks } of files) {
    if (endCause === "limit") warn(`${file} reached its size limit, so it ends at tick ${count(ticks)}.`);
  }
  const unended = files.find(({ done, endCause }) => !done && endCause !== "limit");
  if (unended) warnIfCutShort(flags, unended);
}

async function recordMany({ start, lastTick }: Run, flags: Flags, total: number): Promise<void> {
  const { recordBatch } = await import("../../node/batch/record-batch.ts");
  const task = {
    start,
    lastTick,
    inputs: flags.inputs,
    options: fileOptionsOf(flags),
    folder: flags.out,
    count: total,
  };
  const options = await poolOptionsOf(flags);
  await interruptibly(total, async (signal, progress) => {
    const files: Recorded[] = [];
    const failures: FailedRun[] = [];
    for await (const outcome of recordBatch(moduleOf(flags), task, { ...options, signal })) {
      progress.done++;
      if ("reason" in outcome) failures.push(outcome);
      else files.push(outcome);
    }
    progress.stop();
    for (const list of [files, failures]) list.sort((a, b) => (a.seed < b.seed ? -1 : 1));
    warnOfEnds(flags, files);
    for (const { seed, reason } of failures) warn(`Seed ${seed} failed: ${reason}`);
    const sum = (name: "ticks" | "bytes" | "elapsedMs"): number => files.reduce((all, file) => all + file[name], 0);
    const [ticks, bytes, elapsedMs] = [sum("ticks"), sum("bytes"), sum("elapsedMs")];
    if (flags.json) printJson({ folder: flags.out, count: files.length, ticks, bytes, elapsedMs, files, failures });
    else print(`Recorded ${count(files.length)} runs into ${flags.out}: ${count(ticks)} ticks, ${count(bytes)} bytes.`);
    if (failures.length > 0) process.exitCode = EXIT.failed;
  });
}

async function recordAsAsked(flags: Flags): Promise<void> {
  const run = await openRun(flags);
  if (flags.count !== undefined) return recordMany(run, flags, flags.count);
  const report = await recordRun(run.simulation.start(run.start), run, { ...fileOptionsOf(flags), file: flags.out });
  warnOfEnds(flags, [report]);
  if (flags.json) printJson(report);
  else print(...describeRun(report, 0, [["recording", `${report.file} (${count(report.bytes)} bytes)`]]));
}

export function declareRecord(program: Command): void {
  const command = withRunOptions(program.command("record").description("run a simulation and record it"));
  withRecordOptions(command, "the recording to write; with --count, a folder")
    .option("--max-bytes <n>", "end the recording before it grows past this size", wholeNumber)
    .option("--autosave <n>", "the most ticks that a crash can lose (default: 600; 3600 if compact)", wholeNumber)
    .option("--sidecar", "write the checkpoints to a .rtkc file beside the recording")
    .option("--embed-assets", "store the assets in the recording")
    .option("--count <n>", "record this many seeds, from --seed on, under the three options below", wholeNumber)
    .action(recordAsAsked);
  withPoolOptions(command);
}
