import { once } from "node:events";
import { Queue, Worker, type Job } from "bullmq";
import { decodeExact, encodeExact } from "../exact-json.ts";
import { batchFingerprint } from "../fingerprint.ts";
import { openModule } from "../open-module.ts";
import { resolveSetup, type ModulePath, type PoolOptions } from "../options.ts";
import { Pool } from "../pool.ts";
import { lostRun } from "../tasks/sweep.ts";
import { verdictOfLostThread } from "../verifier.ts";
import { checkReachable, parseAddress } from "./address.ts";
import { Connection } from "./connection.ts";
import { decodeJob, KEEP_SECONDS, PREFIX, queueName, type Build, type JobData, type SweepJobData } from "./protocol.ts";

export interface ServeOptions extends PoolOptions {
  /** The worker then finishes the jobs that it has, and returns. */
  readonly signal: AbortSignal;
  onReady(serving: Build & { readonly queue: string; readonly jobs: number }): void;
  onNotice(notice: string): void;
}

// Replays run on other threads, so locks are renewed on time, and short ones let a dead worker's jobs move on soon.
const RECOVERY = { lockDuration: 10_000, stalledInterval: 3000, maxStalledCount: 3 };
const SWEEP_MS = 60_000;

const ignore = (): void => undefined;

/** Does what a queue holds for one simulation. Gives the number of jobs that it did. */
export async function serveQueue(simulation: ModulePath, url: string, options: ServeOptions): Promise<number> {
  const { signal } = options;
  const [setup, address] = [resolveSetup(simulation, options), parseAddress(url)];
  const { definition } = await openModule(setup);
  const build = { id: definition.id, build: await batchFingerprint(setup, definition) };
  await checkReachable(address);

  const pool = await Pool.open(setup);
  const connection = new Connection(address, options.onNotice);
  const shared = { connection: connection.redis, prefix: PREFIX };
  const running = new Set<Promise<unknown>>();
  let done = 0;
  const doJob = async ({ data }: Job<JobData | SweepJobData>): Promise<string> => {
    const verdict =
      "run" in data
        ? pool.run("sweepRun", decodeExact(data.run)).catch(lostRun)
        : pool.run("verifyBytes", decodeJob(data)).catch(verdictOfLostThread);
    running.add(verdict);
    const answer = encodeExact(await verdict.finally(() => running.delete(verdict)));
    done++;
    return answer;
  };
  const worker = new Worker(queueName(build), doJob, { ...shared, ...RECOVERY, concurrency: pool.width });
  // Losing Redis is told by the connection, and what else goes wrong with a job leads to another attempt.
  worker.on("error", ignore);
  worker.on("failed", (_, error) => options.onNotice(`A job failed: ${error.message}`));

  // BullMQ drops old jobs only when another finishes, which would leave those of a batch that was killed.
  const queue = new Queue(queueName(build), { ...shared, skipMetasUpdate: true }).on("error", ignore);
  const sweeper = setInterval(() => {
    if (!connection.isUp) return;
    for (const state of ["completed", "failed"] as const) queue.clean(KEEP_SECONDS * 1000, 0, state).catch(ignore);
  }, SWEEP_MS);

  options.onReady({ ...build, queue: address.shown, jobs: setup.jobs });
  if (!signal.aborted) await once(signal, "abort");
  clearInterval(sweeper);
  const closing = worker.close(!connection.isUp).catch(ignore);
  await Promise.allSettled(running);
  await connection.briefly(Promise.allSettled([closing, queue.close()]));
  connection.redis.disconnect();
  await pool.close();
  return done;
}
