import { checkOptions } from "../../errors.ts";
import { findRecordings } from "../files/recordings.ts";
import { resolveLimits } from "../../replay/format/limits.ts";
import type { ReadOptions } from "../../replay/format/recording.ts";
import { verdictOfError } from "../../replay/verify/verify.ts";
import { asCompleted } from "./as-completed.ts";
import { openModule } from "./open-module.ts";
import { BATCH_OPTIONS, pathOf, resolveSetup, type BatchOptions, type ModulePath } from "./options.ts";
import { Pool } from "./pool.ts";
import { importAnalysis, type Analyzed } from "./tasks/analyze.ts";

/**
 * Calls the default export of `analysis` with each recording, on all cores, and gives what it returns as it comes.
 * No file makes it throw, and neither does a throw in the analysis.
 */
export async function* analyzeBatch<Value = unknown>(
  simulation: ModulePath,
  paths: readonly string[],
  analysis: ModulePath,
  options: BatchOptions & ReadOptions = {},
): AsyncGenerator<Analyzed<Value>> {
  checkOptions(options, [...BATCH_OPTIONS, "limits"]);
  const setup = resolveSetup(simulation, options);
  const task = { analysis: pathOf(analysis, "the analysis"), limits: resolveLimits(options.limits) };
  const files = await findRecordings(paths);
  await openModule(setup);
  await importAnalysis(task.analysis);
  const pool = await Pool.open(setup, files.length);
  const work = (file: string): Promise<Analyzed> =>
    pool.run("analyze", { file, ...task }).catch((error: unknown) => {
      const { status, reason } = verdictOfError(error);
      return { file, status, reason, provedFromTick: null, value: null };
    });
  try {
    yield* asCompleted(files, pool.width, work, options.signal) as AsyncGenerator<Analyzed<Value>>;
  } finally {
    await pool.close();
  }
}
