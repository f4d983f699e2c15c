import { RetickError } from "../../errors.ts";
import { asCompleted } from "../batch/as-completed.ts";
import { encodeExact } from "../batch/exact-json.ts";
import type { Setup } from "../batch/options.ts";
import { Pool } from "../batch/pool.ts";
import type { Build } from "../batch/queue/protocol.ts";
import { lostRun, type SweepTask, type SweptRun } from "../batch/tasks/sweep.ts";
import type { SweepPlan } from "./plan.ts";

/** Where a sweep's runs are made: on this machine's cores, or by a queue's workers. */
interface Sweeper {
  /** The calls of `run` to have under way. */
  readonly width: number;
  /** The most tasks to give to one call. */
  readonly blockSize: number;
  /** Makes the first run, and perhaps some that follow it. */
  run(tasks: readonly SweepTask[]): Promise<SweptRun[]>;
  close(): Promise<void>;
}

type OpenSweeper = (runs: number) => Promise<Sweeper>;

/** Neighbouring runs have the same settings, so in one message they also share a session. */
const LARGEST_BLOCK = 32;
/** Fewer would leave cores idle at the end. */
const BLOCKS_FOR_EACH_PLACE = 8;

async function runOn(pool: Pool, tasks: readonly SweepTask[]): Promise<SweptRun[]> {
  try {
    return await pool.run("sweepRuns", tasks);
  } catch (error) {
    if (!(error instanceof RetickError && error.code === "thread")) throw error;
    // Any of them may have ended the process, so the first is tried alone.
    return tasks.length > 1 ? runOn(pool, tasks.slice(0, 1)) : [lostRun(error)];
  }
}

export function localSweeper(setup: Setup): OpenSweeper {
  return async (runs) => {
    const pool = await Pool.open(setup, runs);
    const blockSize = Math.min(LARGEST_BLOCK, Math.ceil(runs / pool.width / BLOCKS_FOR_EACH_PLACE));
    return { width: pool.width, blockSize, run: (tasks) => runOn(pool, tasks), close: () => pool.close() };
  };
}

/** Throws if Redis cannot be used. */
export async function queueSweeper(
  url: string,
  build: Build,
  options: { readonly wait?: number; onNotice?(notice: string): void },
): Promise<OpenSweeper> {
  const [{ reachJobs }, { MAX_JOBS }, { idOf }] = await Promise.all([
    import("../batch/queue/client.ts"),
    import("../batch/queue/jobs.ts"),
    import("../batch/queue/protocol.ts"),
  ]);
  const connect = await reachJobs({ name: "sweep", lost: lostRun }, url, build, options);
  return async () => {
    const jobs = connect();
    const run = async ([task]: readonly SweepTask[]): Promise<SweptRun[]> => {
      const data = { run: encodeExact(task) };
      return [await jobs.run(idOf(data), data)];
    };
    return { width: MAX_JOBS, blockSize: 1, run, close: () => jobs.close() };
  };
}

/** Tells of each run as it comes, and closes the sweeper. */
export async function runAll(
  sweeper: Sweeper,
  plan: SweepPlan,
  runs: readonly number[],
  note: (run: number, outcome: SweptRun) => void,
  signal?: AbortSignal,
): Promise<void> {
  const { blockSize, width } = sweeper;
  let isClosed = false;
  const work = async (start: number): Promise<void> => {
    const left = runs.slice(start, start + blockSize);
    for (let most = blockSize; left.length > 0;) {
      const outcomes = await sweeper.run(left.slice(0, most).map((run) => plan.taskOf(run)));
      // A run that closing cuts short has not failed.
      if (isClosed) return;
      for (const outcome of outcomes) note(left.shift() as number, outcome);
      // Either the runs are long, or one of them ends its process.
      if (outcomes.length === 1) most = 1;
    }
  };
  const starts = Array.from({ length: Math.ceil(runs.length / blockSize) }, (_, block) => block * blockSize);
  try {
    const blocks = asCompleted(starts, width, work, signal);
    while (!(await blocks.next()).done);
  } finally {
    isClosed = true;
    await sweeper.close();
  }
}
