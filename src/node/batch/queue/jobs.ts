import { Queue, QueueEvents } from "bullmq";
import { RetickError } from "../../../errors.ts";
import { decodeExact } from "../exact-json.ts";
import { causeOf, denial, isDenial, type Address } from "./address.ts";
import { Connection } from "./connection.ts";
import { KEEP_SECONDS, presenceKey, queueName, type Build } from "./protocol.ts";

/** The most jobs that one batch has in Redis. */
export const MAX_JOBS = 512;
const CHECK_MS = 1000;
const KEPT = { age: KEEP_SECONDS, count: 2 * MAX_JOBS };

/** What a batch asks of the workers. */
export interface JobKind<Answer> {
  readonly name: "verify" | "sweep";
  /** The answer for a job that no worker could finish. */
  lost(reason: string): Answer;
}

interface Pending<Answer> {
  readonly data: object;
  readonly verdict: Promise<Answer>;
  resolve(verdict: Answer): void;
  reject(error: Error): void;
}

const ignore = (): void => undefined;

/** A batch's jobs in Redis. It trusts Redis to keep none of them, and sends again those that have gone. */
export class Jobs<Answer> {
  readonly #kind: JobKind<Answer>;
  readonly #address: Address;
  readonly #presenceKey: string;
  readonly #connection: Connection;
  readonly #queue: Queue<object, string>;
  readonly #events: QueueEvents;
  readonly #pending = new Map<string, Pending<Answer>>();
  readonly #watchdog: NodeJS.Timeout;
  readonly #noWorker: string;
  readonly #onNotice: ((notice: string) => void) | undefined;
  /** The checks since a worker was last seen, counted and not timed, so that a machine's sleep is no outage. */
  #idleChecks = 0;
  #trouble: string | undefined;
  #isChecking = false;
  #failure: Error | undefined;

  constructor(
    kind: JobKind<Answer>,
    address: Address,
    build: Build,
    wait: number,
    onNotice?: (notice: string) => void,
  ) {
    const { shown } = address;
    this.#kind = kind;
    this.#address = address;
    this.#presenceKey = presenceKey(build);
    this.#onNotice = onNotice;
    this.#noWorker =
      `No worker at ${shown} has this build of "${build.id}" (${build.build}). ` +
      "Start `retick worker --queue URL` with the same simulation, assets and version of retick.";
    this.#connection = new Connection(address, onNotice);
    const options = this.#connection.shared;
    this.#queue = new Queue<object, string>(queueName(build), {
      ...options,
      defaultJobOptions: { attempts: 3, removeOnComplete: KEPT, removeOnFail: KEPT, stackTraceLimit: 0 },
      streams: { events: { maxLen: 4 * MAX_JOBS } },
    }).on("error", this.#failIfDenied);
    this.#events = new QueueEvents(queueName(build), options)
      .on("completed", ({ jobId, returnvalue }) => this.#complete(jobId, returnvalue))
      .on("error", this.#failIfDenied);
    this.#watchdog = setInterval(() => {
      if (this.#idleChecks++ * CHECK_MS <= wait * 1000) return void this.#check();
      const unused = `Redis at ${shown} could not be used for ${wait} s: ${this.#trouble ?? "it does not answer"}.`;
      const isWorkerless = this.#connection.isUp && this.#trouble === this.#noWorker;
      this.#fail(new RetickError("io", isWorkerless ? this.#noWorker : `${unused} Check the server.`));
    }, CHECK_MS);
    void this.#check();
  }

  /** Equal recordings share one job. */
  run(id: string, data: object): Promise<Answer> {
    if (this.#failure) return Promise.reject(this.#failure);
    const shared = this.#pending.get(id);
    if (shared) return shared.verdict;
    let handlers!: Pick<Pending<Answer>, "resolve" | "reject">;
    const verdict = new Promise<Answer>((resolve, reject) => (handlers = { resolve, reject }));
    this.#pending.set(id, { data, verdict, ...handlers });
    // If this fails, the next check finds the job missing.
    this.#queue.add(this.#kind.name, data, { jobId: id }).catch(ignore);
    return verdict;
  }

  /** Takes back the jobs that are still waiting. */
  async close(): Promise<void> {
    const removals = [...this.#pending.keys()].map((id) => this.#queue.remove(id));
    this.#fail(new RetickError("usage", "The batch was stopped."));
    await this.#connection.briefly(Promise.allSettled([...removals, this.#queue.trimEvents(0)]));
    await this.#connection.briefly(Promise.allSettled([this.#events.close(), this.#queue.close()]));
    this.#connection.redis.disconnect();
  }

  /** Any other trouble may pass. */
  readonly #failIfDenied = (error: unknown): void => {
    if (isDenial(error)) this.#fail(denial(this.#address, error));
  };

  #fail(error: Error): void {
    clearInterval(this.#watchdog);
    this.#failure ??= error;
    for (const { reject } of this.#pending.values()) reject(error);
  }

  #settle(id: string, verdict: Answer): void {
    const pending = this.#pending.get(id);
    if (!pending) return;
    this.#pending.delete(id);
    this.#idleChecks = 0;
    this.#queue.remove(id).catch(ignore);
    pending.resolve(verdict);
  }

  #complete(id: string, answer: string): void {
    if (this.#pending.has(id)) this.#settle(id, decodeExact(answer));
  }

  /** Events are only the quick way to hear of a job. This catches up with all that a restart or a lost event hid. */
  async #check(): Promise<void> {
    if (this.#isChecking) return;
    this.#isChecking = true;
    try {
      await Promise.all([...this.#pending].map(([id, { data }]) => this.#checkJob(id, data)));
      const trouble = (await this.#connection.redis.exists(this.#presenceKey)) > 0 ? undefined : this.#noWorker;
      if (trouble === undefined) this.#idleChecks = 0;
      else if (trouble !== this.#trouble && !this.#failure) this.#onNotice?.(`Waiting. ${trouble}`);
      this.#trouble = trouble;
    } catch (error) {
      this.#failIfDenied(error);
      this.#trouble = causeOf(error).replace(/\.$/, "");
    } finally {
      this.#isChecking = false;
    }
  }

  async #checkJob(id: string, data: object): Promise<void> {
    const state = await this.#queue.getJobState(id);
    if (!this.#pending.has(id) || this.#failure) return;
    if (state === "unknown") return void (await this.#queue.add(this.#kind.name, data, { jobId: id }));
    const job = state === "completed" || state === "failed" ? await this.#queue.getJob(id) : undefined;
    if (!job?.finishedOn) return;
    if (job.returnvalue) this.#complete(id, job.returnvalue);
    else this.#settle(id, this.#kind.lost(`No worker could finish it: ${job.failedReason}.`));
  }
}
