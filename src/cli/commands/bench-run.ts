import { cpus } from "node:os";
import { chartOf } from "../../bench/chart.ts";
import { baselineCases, compareBenches } from "../../bench/compare.ts";
import { measureRecording } from "../../bench/recording.ts";
import { ROLLBACK_TICKS, timeRollback } from "../../bench/rollback.ts";
import { benchTicks, type TickBench } from "../../bench/ticks.ts";
import { RetickError } from "../../errors.ts";
import { checkWritable, writeAtomically } from "../../node/files/files.ts";
import { BACKENDS, type Simulation } from "../../sim/simulation.ts";
import { VERSION } from "../../version.ts";
import {
  describeBench,
  describeComparisons,
  describeRecordingBench,
  describeRollbackBench,
  type RecordingBench,
  type RollbackBench,
} from "../reports/bench.ts";
import { readJson } from "../flags/json-file.ts";
import { openRun } from "../flags/open-run.ts";
import type { Pair, RunFlags } from "../flags/options.ts";
import { count, EXIT, print, printJson, warn } from "../reports/output.ts";

export interface BenchFlags extends RunFlags {
  readonly sizes?: readonly number[];
  readonly scale: string;
  readonly recording?: boolean;
  readonly rollback?: boolean;
  readonly brief?: boolean;
  readonly compare?: string;
  readonly threshold: number;
  readonly chart?: string;
  readonly force?: boolean;
}

const HORDE_SIZES = [300, 10_000, 100_000, 1_000_000];
const FULL = { budgetMs: 2500, settleTicks: 240 };
const BRIEF = { budgetMs: 40, settleTicks: 10 };

const isWholeSuite = (flags: BenchFlags): boolean => !flags.sim && !flags.settings && !flags.set && !flags.sizes;

/** The flags of each case's run. The arena's mode is the horde unless one is named. */
function casesOf(flags: BenchFlags): RunFlags[] {
  const given = flags.set ?? [];
  const hasMode = flags.sim || flags.settings || given.some(([key]) => key === "mode");
  const set: readonly Pair[] = hasMode ? given : [["mode", "horde"], ...given];
  const sizes = isWholeSuite(flags) ? HORDE_SIZES : flags.sizes;
  return sizes?.map((size) => ({ ...flags, set: [...set, [flags.scale, String(size)]] })) ?? [{ ...flags, set }];
}

const nameOf = ({ set }: RunFlags, { definition }: Simulation): string =>
  set?.map((pair) => pair.join("=")).join(" ") || definition.id;

async function recordingCase(flags: RunFlags, brief: boolean | undefined): Promise<RecordingBench> {
  const { simulation, start } = await openRun({ ...flags, waitsForCompiler: true });
  const length = brief ? { ticks: 300, runs: 1 } : { ticks: flags.ticks, runs: 15 };
  return { name: nameOf(flags, simulation), ...(await measureRecording(simulation, start, length)) };
}

async function rollbackCase(flags: RunFlags, brief: boolean | undefined): Promise<RollbackBench> {
  const { simulation, start } = await openRun({ ...flags, waitsForCompiler: true });
  const { medianMs, p99Ms } = timeRollback(simulation, start, (brief ? BRIEF : FULL).budgetMs);
  return { name: nameOf(flags, simulation), ticks: ROLLBACK_TICKS, medianMs, p99Ms };
}

async function benchCase(flags: RunFlags, brief: boolean | undefined): Promise<TickBench> {
  const { simulation, start, driver } = await openRun({ ...flags, waitsForCompiler: true });
  const name = nameOf(flags, simulation);
  const backends = flags.backend ? [flags.backend] : BACKENDS;
  if (flags.json) warn(`Timing ${name}…`);
  return benchTicks(simulation, { name, start, driver, backends, ticks: flags.ticks, ...(brief ? BRIEF : FULL) });
}

/** The arena's own suite takes sizes from Survival, and seeks from ten minutes of 300 creatures. */
function recordingCasesOf(flags: BenchFlags): RunFlags[] {
  if (!isWholeSuite(flags)) return flags.recording ? casesOf(flags).slice(0, 1) : [];
  return [{ ...flags, set: [["mode", "survival"]] }, ...casesOf({ ...flags, sizes: [HORDE_SIZES[0]] })];
}

export async function runBench(flags: BenchFlags): Promise<number> {
  const { compare, chart, json } = flags;
  if (flags.ticks === 0) throw new RetickError("usage", "--ticks must be 1 or more: it is how many ticks are timed.");
  if (chart) checkWritable(chart, { overwrite: flags.force });
  const baseline = compare && baselineCases(await readJson(compare, "The baseline"), compare);
  const machine = { cpu: cpus()[0]?.model, cores: cpus().length, node: process.version, retick: VERSION };
  if (!json) print(`retick ${VERSION} on Node ${machine.node}, ${count(machine.cores)} cores of ${machine.cpu}`, "");

  const cases: TickBench[] = [];
  for (const each of casesOf(flags)) {
    cases.push(await benchCase(each, flags.brief));
    if (!json) print(...describeBench(cases[cases.length - 1]));
  }
  const recordings: RecordingBench[] = [];
  for (const each of recordingCasesOf(flags)) {
    recordings.push(await recordingCase(each, flags.brief));
    if (!json) print(...describeRecordingBench(recordings[recordings.length - 1]));
  }
  const rollbacks: RollbackBench[] = [];
  if (flags.rollback || isWholeSuite(flags)) rollbacks.push(await rollbackCase(casesOf(flags)[0], flags.brief));
  if (!json) print(...rollbacks.flatMap(describeRollbackBench));
  const comparisons = baseline ? compareBenches(baseline, cases, flags.threshold) : undefined;
  const isDiverged = cases.some(({ hashesAgree }) => !hashesAgree);
  const status = isDiverged ? "diverged" : comparisons?.some(({ regressed }) => regressed) ? "regressed" : "ok";
  if (chart)
    await writeAtomically(chart, { overwrite: flags.force }, (sink) => sink.write(Buffer.from(chartOf(cases))));
  if (json) printJson({ status, machine, cases, recordings, rollbacks, comparisons });
  else if (comparisons) print(...describeComparisons(comparisons));
  return status === "ok" ? EXIT.ok : EXIT.failed;
}
