import { RetickError } from "../../errors.ts";
import type { Setup } from "../batch/options.ts";
import { Pool } from "../batch/pool.ts";
import { encodeExact } from "../batch/exact-json.ts";
import type { Build } from "../batch/queue/protocol.ts";
import { lostRun, type SweepTask, type SweptRun } from "../batch/tasks/sweep.ts";

/** Where a sweep's runs are made: on this machine's cores, or by a queue's workers. */
export interface Sweeper {
  /** The runs to have under way. */
  readonly width: number;
  run(task: SweepTask): Promise<SweptRun>;
  close(): Promise<void>;
}

export type OpenSweeper = (runs: number) => Promise<Sweeper>;

function unlessFatal(error: unknown): SweptRun {
  if (error instanceof RetickError && error.code === "thread") return lostRun(error);
  throw error;
}

export function localSweeper(setup: Setup): OpenSweeper {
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
    const run = (task: SweepTask, data = { run: encodeExact(task) }): Promise<SweptRun> => jobs.run(idOf(data), data);
    return { width: MAX_JOBS, run, close: () => jobs.close() };
  };
}
