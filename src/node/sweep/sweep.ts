import { existsSync, rmSync } from "node:fs";
import { RetickError } from "../../errors.ts";
import type { Definition } from "../../sim/definition.ts";
import { assetsOf } from "../../sim/load.ts";
import type { Seed } from "../../sim/start-options.ts";
import { batchFingerprint } from "../batch/fingerprint.ts";
import { openModule } from "../batch/open-module.ts";
import { resolveSetup, type BatchOptions, type ModulePath } from "../batch/options.ts";
import { Journal, type Heading } from "../batch/reports/journal.ts";
import { journalOf } from "../batch/reports/report.ts";
import type { SweptRun } from "../batch/tasks/sweep.ts";
import { checkWritable, writeAtomically, type WriteOptions } from "../files/files.ts";
import { formatOf, TableOutput } from "../tables/table-output.ts";
import { SweepPlan, type SweepSpec } from "./plan.ts";
import { checkPlot, plotOf, ticksToPlot } from "./plot.ts";
import { localSweeper, queueSweeper, runAll } from "./sweeper.ts";
import { Summary, type Combination } from "./summary.ts";
import { SweepTable } from "./sweep-table.ts";

export interface SweepOptions extends BatchOptions, WriteOptions {
  readonly out: string;
  readonly format?: string;
  readonly plot?: string;
  readonly resume?: boolean;
  readonly queue?: string;
  readonly wait?: number;
  onStart(runs: number, resumed: number): void;
  onRun(): void;
  onNotice(notice: string): void;
}

export interface FailedSweepRun {
  readonly seed: Seed;
  readonly settings: Combination["settings"];
  readonly error: string;
}

export interface Swept {
  readonly runs: number;
  readonly failed: number;
  readonly rows: number;
  readonly columns: readonly string[];
  readonly combinations: readonly Combination[];
  /** The first few. */
  readonly failures: readonly FailedSweepRun[];
}

type RunJournal = Journal<SweptRun & { readonly key: string }>;

const LISTED_FAILURES = 5;

/** A sweep may have taken hours, so its journal and table are replaced only when that is asked for. */
function checkOutputs({ out, plot, resume, overwrite }: SweepOptions): void {
  const hasJournal = existsSync(journalOf(out));
  if (hasJournal && !resume && !overwrite) {
    const remedy = "Add --resume to keep the runs that it has, or --force to start over.";
    throw new RetickError("io", `There is an earlier sweep into ${out}. ${remedy}`);
  }
  for (const file of plot === undefined ? [out] : [out, plot])
    checkWritable(file, { overwrite: overwrite || hasJournal });
}

/** Gives the runs that are yet to be made. */
async function takeUp(
  journal: RunJournal,
  heading: Heading,
  plan: SweepPlan,
  options: SweepOptions,
): Promise<number[]> {
  const { out, resume, onNotice } = options;
  const all = Array.from({ length: plan.runs }, (_, run) => run);
  const earlier = resume ? await journal.load() : undefined;
  if (earlier?.simulation === heading.simulation && earlier.checks === heading.checks) {
    const left = all.filter((run) => {
      const entry = journal.get(plan.keyOf(run));
      return !entry || entry.failure?.isLost;
    });
    onNotice(`Resuming ${out}: ${plan.runs - left.length} of ${plan.runs} runs are done.`);
    return left;
  }
  journal.restart(heading);
  const what = earlier?.simulation === heading.simulation ? "The options have" : "The simulation has";
  if (earlier) onNotice(`${what} changed since ${out} was begun, so every run is made again.`);
  else if (resume) onNotice(`There is no earlier sweep into ${out} to resume, so this one starts from the beginning.`);
  return all;
}

/** From the journal, so the order in which the runs came does not show. */
async function writeOutputs(
  { id, behaviour }: Definition,
  plan: SweepPlan,
  journal: RunJournal,
  options: SweepOptions,
): Promise<Swept> {
  const { out, plot } = options;
  const format = formatOf(out, options.format);
  const outcomeOf = (run: number): SweptRun => journal.get(plan.keyOf(run)) as SweptRun;
  function* withResults(): Generator<SweptRun> {
    for (let run = 0; behaviour.result && run < plan.runs; run++) yield outcomeOf(run);
  }
  const table = new SweepTable(plan, Object.keys(behaviour.measures ?? {}), withResults(), format);
  const summary = new Summary(plan, table, plot === undefined ? [plan.spec.ticks] : ticksToPlot(plan));
  const failed: [run: number, error: string][] = [];
  const { rows, columns } = await writeAtomically(out, { overwrite: true }, async (sink) => {
    const output = new TableOutput(format, sink, true);
    await output.begin(table.columns);
    let total = 0;
    for (let run = 0; run < plan.runs; run++) {
      const outcome = outcomeOf(run);
      const own = table.rowsOf(run, outcome);
      output.add(own);
      total += own.length;
      summary.add(run, outcome);
      if (outcome.failure && failed.length < LISTED_FAILURES) failed.push([run, outcome.failure.message]);
    }
    return { ...output.finish([]), rows: total };
  });
  if (plot !== undefined)
    await writeAtomically(plot, { overwrite: true }, (sink) => sink.write(Buffer.from(plotOf(id, plan, summary))));
  const { combinations } = summary;
  const failures = failed.map(([run, error]) => {
    return { seed: plan.seedOf(run), settings: combinations[plan.combinationOf(run)].settings, error };
  });
  const failedRuns = combinations.reduce((sum, each) => sum + each.failed, 0);
  return { runs: plan.runs, failed: failedRuns, rows, columns, combinations, failures };
}

/** Makes every run of the sweep that `specOf` gives, and writes its table. A run that fails stops no other. */
export async function sweep(
  simulation: ModulePath,
  specOf: (definition: Definition) => Promise<SweepSpec>,
  options: SweepOptions,
): Promise<Swept> {
  const { out, plot, queue } = options;
  const setup = resolveSetup(simulation, options);
  formatOf(out, options.format);
  const { definition } = await openModule(setup);
  const absent = assetsOf(definition).find((name) => !(name in setup.assets));
  if (absent) throw new RetickError("usage", `The asset "${absent}" is missing. Pass --asset ${absent}=FILE.`);
  const plan = new SweepPlan(definition, await specOf(definition));
  if (plot !== undefined) checkPlot(plot, plan, definition);
  checkOutputs(options);
  const build = await batchFingerprint(setup, definition);
  const openSweeper =
    queue === undefined ? localSweeper(setup) : await queueSweeper(queue, { id: definition.id, build }, options);
  const journal: RunJournal = new Journal(journalOf(out), ({ key }) => key);
  let isEmpty = false;
  try {
    const left = await takeUp(journal, { simulation: build, checks: plan.shared }, plan, options);
    options.onStart(plan.runs, plan.runs - left.length);
    isEmpty = left.length === plan.runs;
    const note = (run: number, outcome: SweptRun): void => {
      journal.add({ key: plan.keyOf(run), ...outcome });
      isEmpty = false;
      options.onRun();
    };
    if (left.length > 0) await runAll(await openSweeper(left.length), plan, left, note, options.signal);
    return await writeOutputs(definition, plan, journal, options);
  } finally {
    // So that a sweep which could not begin does not stand in the way of the next try.
    if (isEmpty) rmSync(journalOf(out), { force: true });
    journal.close();
  }
}
