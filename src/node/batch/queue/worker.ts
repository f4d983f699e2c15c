import { Queue, Worker, type Job } from "bullmq";
import { RetickError } from "../../../errors.ts";
import { decodeExact, encodeExact } from "../exact-json.ts";
import { batchFingerprint } from "../fingerprint.ts";
import { openModule } from "../open-module.ts";
import { resolveSetup, type ModulePath, type PoolOptions } from "../options.ts";
import { Pool } from "../pool.ts";
import { lostRun } from "../tasks/sweep.ts";
import { verdictOfLostThread } from "../verifier.ts";
import { causeOf, denial, isDenial, parseAddress, reach } from "./address.ts";
import { Connection } from "./connection.ts";
import {
  decodeJob,
  KEEP_SECONDS,
  presenceKey,
  queueName,
  type Build,
  type JobData,
  type SweepJobData,
} from "./protocol.ts";

export interface ServeOptions extends PoolOptions {
  /** The worker then finishes the jobs that it has, and returns. */
  readonly signal: AbortSignal;
  onReady(serving: Build & { readonly queue: string; readonly jobs: number }): void;
  onNotice(notice: string): void;
}

// Replays run in other processes, so locks are renewed on time, and short ones let a dead worker's jobs move on soon.
const RECOVERY = { lockDuration: 10_000, stalledInterval: 3000, maxStalledCount: 3 };
const SWEEP_MS = 60_000;
const BEAT_MS = 1000;
const PRESENCE_MS = 5 * BEAT_MS;

const ignore = (): void => undefined;

/** Does what a queue holds for one simulation. Gives the number of jobs that it did. */
export async function serveQueue(simulation: ModulePath, url: string, options: ServeOptions): Promise<number> {
  const { signal } = options;
  const [setup, given] = [resolveSetup(simulation, options), parseAddress(url)];
  const { definition } = await openModule(setup);
  const build = { id: definition.id, build: await batchFingerprint(setup, definition) };
  const address = await reach(given);

  const pool = await Pool.open(setup);
  const connection = new Connection(address, options.onNotice);
  const { redis, shared } = connection;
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
  const settings = { ...shared, ...RECOVERY, concurrency: pool.width, autorun: false };
  const worker = new Worker(queueName(build), doJob, settings);
  let stop: (failure?: Error) => void = ignore;
  const stopped = new Promise<Error | undefined>((resolve) => (stop = resolve));
  let lastCause: string | undefined;
  const onError = (error: unknown): void => {
    if (isDenial(error)) return stop(denial(address, error));
    // Losing Redis is told by the connection. Only an answer of its own means that it refuses, as when it is full.
    if ((error as Error).name !== "ReplyError") return;
    if (causeOf(error) !== lastCause) options.onNotice(`Redis at ${address.shown} refuses: ${causeOf(error)}`);
    lastCause = causeOf(error);
    // BullMQ would ask again at once, without end. The next beat that Redis takes lets it go on.
    worker.pause(true).catch(ignore);
  };
  worker.on("error", onError);
  worker.on("failed", (_, error) => options.onNotice(`A job failed: ${error.message}`));
  const beat = async (): Promise<void> => {
    await redis.set(presenceKey(build), "", "PX", PRESENCE_MS);
    if (worker.isPaused() && !worker.closing) await worker.resume();
  };
  const beater = setInterval(() => connection.isUp && beat().catch(onError), BEAT_MS);

  // BullMQ drops old jobs only when another finishes, which would leave those of a batch that was killed.
  const queue = new Queue(queueName(build), { ...shared, skipMetasUpdate: true }).on("error", onError);
  const sweeper = setInterval(() => {
    if (!connection.isUp) return;
    for (const state of ["completed", "failed"] as const) queue.clean(KEEP_SECONDS * 1000, 0, state).catch(onError);
  }, SWEEP_MS);

  const serve = async (): Promise<void> => {
    await Promise.all([worker.waitUntilReady(), beat()]);
    options.onReady({ ...build, queue: address.shown, jobs: setup.jobs });
    await worker.run();
  };
  serve().catch((error: unknown) => {
    const unusable = new RetickError("io", `Redis at ${address.shown} cannot be used: ${causeOf(error)}`);
    stop(isDenial(error) ? denial(address, error) : unusable);
  });
  if (signal.aborted) stop();
  signal.addEventListener("abort", () => stop());
  const failure = await stopped;
  for (const timer of [beater, sweeper]) clearInterval(timer);
  const closing = worker.close(failure !== undefined || !connection.isUp).catch(ignore);
  await Promise.allSettled(running);
  await connection.briefly(Promise.allSettled([closing, queue.close()]));
  redis.disconnect();
  await pool.close();
  if (failure) throw failure;
  return done;
}
