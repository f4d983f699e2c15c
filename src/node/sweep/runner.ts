import { RetickError } from "../../errors.ts";
import type { Setup } from "../batch/options.ts";
import { Pool } from "../batch/pool.ts";
import { encodeExact } from "../batch/exact-json.ts";
import type { Build } from "../batch/queue/protocol.ts";
import { lostRun, type SweepTask, type SweptRun } from "../batch/tasks/sweep.ts";

/** Where a sweep's runs are made: on this machine's threads, or by a queue's workers. */
export interface Runner {
  /** The runs to have under way. */
  readonly width: number;
  run(task: SweepTask): Promise<SweptRun>;
  close(): Promise<void>;
}

export type OpenRunner = (runs: number) => Promise<Runner>;

function unlessFatal(error: unknown): SweptRun {
  if (error instanceof RetickError && error.code === "thread") return lostRun(error);
  throw error;
}

export function localRunner(setup: Setup): OpenRunner {
  return async (runs) => {
    const pool = await Pool.open(setup, runs);
    return {
      width: pool.width,
      run: (task) => pool.run("sweepRun", task).catch(unlessFatal),
      close: () => pool.close(),
    };
  };
}

/** Throws if Redis cannot be used. */
export async function queueRunner(
  url: string,
  build: Build,
  options: { readonly wait?: number; onNotice?(notice: string): void },
): Promise<OpenRunner> {
  const [{ reachJobs }, { MAX_JOBS }, { idOf }] = await Promise.all([
    import("../batch/queue/client.ts"),
    import("../batch/queue/jobs.ts"),
    import("../batch/queue/protocol.ts"),
  ]);
  const connect = await reachJobs({ name: "sweep", lost: lostRun }, url, build, options);
  return async () => {
    const jobs = connect();
    const run = (task: SweepTask, data = { run: encodeExact(task) }): Promise<SweptRun> => jobs.run(idOf(data), data);
    return { width: MAX_JOBS, run, close: () => jobs.close() };
  };
}
