import { RetickError } from "../../../errors.ts";
import { readInput } from "../../files/files.ts";
import { readSidecarOf, type FileVerification } from "../../files/recordings.ts";
import { verdictOfError, type Verification } from "../../../replay/verify/verify.ts";
import { checkSeconds } from "../options.ts";
import type { BytesTask, FileTask } from "../tasks/verify.ts";
import type { Verifier } from "../verifier.ts";
import { parseAddress, reach } from "./address.ts";
import { Jobs, MAX_JOBS, type JobKind } from "./jobs.ts";
import { encodeJob, MAX_JOB_BYTES, type Build } from "./protocol.ts";

/** No further job is sent while a batch has this many bytes of recordings in Redis. */
const MAX_QUEUED_BYTES = 48 * 2 ** 20;

async function readTask({ file, sidecar: hasSidecar, checks }: FileTask): Promise<BytesTask> {
  try {
    const bytes = await readInput(file, "The recording", MAX_JOB_BYTES);
    const room = MAX_JOB_BYTES - bytes.length;
    return { bytes, sidecar: hasSidecar ? await readSidecarOf(file, room) : undefined, checks };
  } catch (error) {
    if (error instanceof RetickError && error.code === "limit") error.message += " Verify it without --queue.";
    throw error;
  }
}

/** Sends each file's bytes to a queue's workers, so they need no shared disk. */
class QueueVerifier implements Verifier {
  readonly width = MAX_JOBS;
  readonly #jobs: Jobs<Verification>;
  #queuedBytes = 0;
  #onRoom: (() => void) | undefined;
  /** Files are read one at a time, and only when there is room for another. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(jobs: Jobs<Verification>) {
    this.#jobs = jobs;
  }

  async verify(task: FileTask): Promise<FileVerification> {
    const sending = this.#turn.then(() => this.#send(task));
    this.#turn = sending;
    return { file: task.file, ...(await (await sending).verdict) };
  }

  close(): Promise<void> {
    return this.#jobs.close();
  }

  async #send(task: FileTask): Promise<{ verdict: Promise<Verification> }> {
    while (this.#queuedBytes >= MAX_QUEUED_BYTES) await new Promise<void>((resolve) => (this.#onRoom = resolve));
    try {
      const read = await readTask(task);
      const size = read.bytes.length + (read.sidecar?.length ?? 0);
      const { id, data } = encodeJob(read);
      this.#queuedBytes += size;
      const release = (): void => {
        this.#queuedBytes -= size;
        this.#onRoom?.();
      };
      return { verdict: this.#jobs.run(id, data).finally(release) };
    } catch (error) {
      return { verdict: Promise.resolve(verdictOfError(error)) };
    }
  }
}

interface QueueOptions {
  readonly wait?: number;
  onNotice?(notice: string): void;
}

/** Throws if Redis cannot be used. Gives the function that connects for good. */
export async function reachJobs<Answer>(
  kind: JobKind<Answer>,
  url: string,
  build: Build,
  { wait = 30, onNotice }: QueueOptions,
): Promise<() => Jobs<Answer>> {
  checkSeconds("wait", wait);
  const address = await reach(parseAddress(url));
  return () => new Jobs(kind, address, build, wait, onNotice);
}

export async function reachQueue(url: string, build: Build, options: QueueOptions): Promise<() => Verifier> {
  const connect = await reachJobs<Verification>({ name: "verify", lost: verdictOfError }, url, build, options);
  return () => new QueueVerifier(connect());
}
