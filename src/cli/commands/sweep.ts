import type { Command } from "commander";
import type { SweepSpec } from "../../node/sweep/plan.ts";
import type { SweepOptions } from "../../node/sweep/sweep.ts";
import type { Definition } from "../../sim/definition.ts";
import {
  moduleOf,
  poolOptionsOf,
  warnOfIdleLimits,
  withPoolOptions,
  withQueueOptions,
  type PoolFlags,
} from "../flags/batch.ts";
import {
  pairs,
  seed,
  wholeNumber,
  withSettingOptions,
  withSimOptions,
  type Pair,
  type RunFlags,
} from "../flags/options.ts";
import { settingsFromFlags } from "../flags/settings.ts";
import { interruption } from "../interruption.ts";
import { count, EXIT, print, printJson } from "../reports/output.ts";
import { Progress } from "../reports/progress.ts";

interface Flags
  extends RunFlags, PoolFlags, Pick<SweepOptions, "out" | "format" | "plot" | "resume" | "queue" | "wait"> {
  readonly ticks: number;
  readonly vary?: readonly Pair[];
  readonly seeds?: number;
  readonly every?: number;
  readonly force?: boolean;
}

async function specOf({ schema }: Definition, flags: Flags): Promise<SweepSpec> {
  const { vary = [], set = [], seed: firstSeed = 0, seeds = 1, players, ticks, every } = flags;
  const axes = (await import("../flags/vary.ts")).axesFromFlags(schema.settings, vary, set);
  return { axes, settings: await settingsFromFlags(schema.settings, flags), players, firstSeed, seeds, ticks, every };
}

async function sweepAsAsked(flags: Flags): Promise<void> {
  const [{ sweep }, { describeSweep }] = await Promise.all([
    import("../../node/sweep/sweep.ts"),
    import("../reports/sweep.ts"),
  ]);
  const { out, format, plot, resume, queue, wait, force: overwrite } = flags;
  const [signal, progress] = [interruption(), new Progress()];
  let total = 0;
  warnOfIdleLimits(flags);
  try {
    const swept = await sweep(moduleOf(flags), (definition) => specOf(definition, flags), {
      ...{ out, format, plot, resume, queue, wait, overwrite, signal, ...(await poolOptionsOf(flags)) },
      onStart: (runs, resumed) => progress.start((total = runs), (progress.done = resumed)),
      onRun: () => void progress.done++,
      onNotice: (notice) => progress.tell(notice),
    });
    progress.stop();
    if (flags.json) printJson({ file: out, plot, ...swept });
    else print(...describeSweep(swept, plot === undefined ? [out] : [out, plot]));
    process.exitCode = swept.failed > 0 ? EXIT.failed : EXIT.ok;
  } catch (error) {
    if (progress.done > 0)
      progress.tell(`Stopped after ${count(progress.done)} of ${count(total)} runs. Add --resume to go on.`);
    if (!signal.aborted) throw error;
    if (flags.json) printJson({ runs: total, done: progress.done, interrupted: true });
    process.exitCode = signal.reason;
  } finally {
    progress.stop();
  }
}

export function declareSweep(program: Command): void {
  const command = program.command("sweep").description("run every combination of settings and seeds into a table");
  withSettingOptions(withSimOptions(command))
    .option("--vary <key=values>", "a setting and its values: V1,V2 or FROM:TO:STEP (repeatable)", pairs)
    .option("--seeds <n>", "the runs of each combination (default: 1)", wholeNumber)
    .option("--seed <n>", "the first seed (default: 0)", seed)
    .requiredOption("--ticks <n>", "required: the tick to stop at, unless the simulation ends first", wholeNumber)
    .option("--every <n>", "a row at tick 0 and every so many ticks (default: at the last tick only)", wholeNumber)
    .requiredOption("-o, --out <file>", "the table: a .csv, .parquet or .jsonl file")
    .option("--format <name>", "csv, parquet or jsonl (default: by the file's name)")
    .option("--plot <file>", "draw the means and spreads, as SVG")
    .option("--resume", "keep the runs of an earlier sweep into this table, and make the rest")
    .option("--force", "start over, and replace files that exist")
    .action(sweepAsAsked);
  withQueueOptions(withPoolOptions(command, "run"), "runs");
}
