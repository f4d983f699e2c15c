import { join } from "node:path";
import { RetickError } from "../../errors.ts";
import { checkWritable } from "../files/files.ts";
import type { Recorded } from "../files/record-run.ts";
import { checkSeedValue, type Seed } from "../../sim/start-options.ts";
import { asCompleted } from "./as-completed.ts";
import { resolveSetup, type BatchOptions, type ModulePath } from "./options.ts";
import { Pool } from "./pool.ts";
import type { RecordTask } from "./tasks/record.ts";

export interface FailedRun {
  readonly file: string;
  readonly seed: Seed;
  readonly reason: string;
}

const MAX_COUNT = 1_000_000;
/** These are of one run. Any other error, such as a full disk, would be every run's. */
const RUN_ERRORS = ["system", "nan", "action", "thread"];

/** Records `count` seeds into a folder, from the task's own seed on. A run that fails stops no other. */
export async function* recordBatch(
  simulation: ModulePath,
  { folder, count, ...task }: RecordTask & { readonly folder: string; readonly count: number },
  options: BatchOptions,
): AsyncGenerator<Recorded | FailedRun> {
  if (count < 1 || count > MAX_COUNT) throw new RetickError("usage", "--count must be from 1 to 1,000,000.");
  const setup = resolveSetup(simulation, options);
  const seeds = Array.from({ length: count }, (_, index) => BigInt(task.start.seed ?? 0) + BigInt(index));
  const fileOf = (seed: Seed): string => join(folder, `seed-${seed}.rtk`);
  checkSeedValue(seeds[count - 1]);
  for (const seed of seeds) checkWritable(fileOf(seed), task.options);
  const pool = await Pool.open(setup, count);
  const work = (seed: Seed, file = fileOf(seed)): Promise<Recorded | FailedRun> =>
    pool
      .run("record", { ...task, start: { ...task.start, seed }, options: { ...task.options, file } })
      .catch((error: RetickError) => {
        if (RUN_ERRORS.includes(error.code)) return { file, seed, reason: error.message };
        throw error;
      });
  try {
    yield* asCompleted(seeds, pool.width, work, options.signal);
  } finally {
    await pool.close();
  }
}
