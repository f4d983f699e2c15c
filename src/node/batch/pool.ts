import { EventEmitter } from "node:events";
import type { Piscina } from "piscina";
import { messageOf, RetickError } from "../../errors.ts";
import type { Setup } from "./options.ts";
import type { Request, Response, Tasks } from "./thread.ts";

type Input<Name extends keyof Tasks> = Parameters<Tasks[Name]>[1];
type Output<Name extends keyof Tasks> = Awaited<ReturnType<Tasks[Name]>>;

/** V8 would let it grow to 48 in a long batch, for no gain in speed. */
const YOUNG_HEAP_MIB = 12;

/** Threads that have loaded one simulation. One that runs out of time or memory, or crashes, is replaced. */
export class Pool {
  /** The tasks to have under way, so that no thread waits for its next. */
  readonly width: number;
  readonly #threads: Piscina<Request, Response>;
  readonly #setup: Setup;
  /** By task: what starts its timer. */
  readonly #clocks = new Map<number, () => void>();
  #nextId = 0;
  #closing: Promise<void> | undefined;

  /** It starts no more threads than there are `tasks`. */
  static async open(setup: Setup, tasks = Infinity): Promise<Pool> {
    const { Piscina } = await import("piscina");
    const jobs = Math.max(1, Math.min(setup.jobs, tasks));
    const threads = new Piscina<Request, Response>({
      filename: new URL("./thread-entry.js", import.meta.url).href,
      minThreads: jobs,
      maxThreads: jobs,
      workerData: setup,
      resourceLimits: { maxOldGenerationSizeMb: setup.maxMemory, maxYoungGenerationSizeMb: YOUNG_HEAP_MIB },
      stricterFIFO: true,
      recordTiming: false,
    });
    return new Pool(threads, { ...setup, jobs });
  }

  private constructor(threads: Piscina<Request, Response>, setup: Setup) {
    this.width = setup.jobs * 2;
    this.#threads = threads;
    this.#setup = setup;
    threads.on("message", (message) => this.#clocks.get(message?.started)?.());
    // A thread that fails between two tasks is replaced, and no file is to blame.
    threads.on("error", () => undefined);
  }

  /** Throws what the task threw, or an error with the code `thread` if its thread was lost. */
  async run<Name extends keyof Tasks>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    // Piscina would start new threads for it.
    if (this.#closing) throw new RetickError("usage", "The batch was stopped.");
    const id = this.#nextId++;
    const { timeout } = this.#setup;
    // Piscina takes either, and an AbortSignal stays in memory until a full collection.
    const signal = new EventEmitter();
    let isOverdue = false;
    const abort = (): void => {
      isOverdue = true;
      signal.emit("abort");
    };
    let timer: NodeJS.Timeout | undefined;
    if (timeout > 0) this.#clocks.set(id, () => (timer = setTimeout(abort, timeout * 1000)));
    const response = await this.#threads
      .run({ id, name, input }, { signal })
      .catch((error: unknown): Response => ({ code: "thread", message: this.#explain(error, isOverdue) }));
    this.#clocks.delete(id);
    clearTimeout(timer);
    if ("value" in response) return response.value as Output<Name>;
    throw new RetickError(response.code, response.message);
  }

  /** Ends the threads at once, whatever they are doing. */
  close(): Promise<void> {
    return (this.#closing ??= this.#threads.destroy());
  }

  #explain(error: unknown, isOverdue: boolean): string {
    const { timeout, maxMemory } = this.#setup;
    if (isOverdue) return `It was stopped after ${timeout} s. If you trust it, raise --timeout (\`timeout\`).`;
    if ((error as NodeJS.ErrnoException | undefined)?.code !== "ERR_WORKER_OUT_OF_MEMORY") {
      return `Its thread crashed: ${messageOf(error)}`;
    }
    return `It used up ${maxMemory} MiB of memory. If you trust it, raise --max-memory (\`maxMemory\`).`;
  }
}
