import { RetickError } from "../errors.ts";
import type { Fail } from "./core.ts";
import type { Exports } from "./instance.ts";
import { CONTROL, serveShares, type WorkerStart } from "./thread-worker.ts";

/** A worker is given up for dead when it takes this long, or 50 times the caller's own share if that is longer. */
const PATIENCE_MS = 10_000;
const SPINS_BEFORE_SLEEP = 200_000;

const nodeThreads = (): typeof import("node:worker_threads") | undefined =>
  globalThis.process?.getBuiltinModule?.("node:worker_threads");

/** A page has shared memory only when it is cross-origin isolated. */
export function canShareMemory(): boolean {
  return nodeThreads() !== undefined || (globalThis.crossOriginIsolated === true && typeof Worker === "function");
}

function startWorker(start: WorkerStart, onDeath: (cause: string) => void): { terminate(): unknown } {
  const threads = nodeThreads();
  if (threads) {
    const source = `(${serveShares})(require("node:worker_threads").workerData)`;
    const worker = new threads.Worker(source, { eval: true, workerData: start, execArgv: [] });
    worker.on("error", (error) => onDeath(error.message)).on("exit", () => onDeath("it exited"));
    worker.unref();
    return worker;
  }
  const source = `onmessage = ({ data }) => { (${serveShares})(data); close(); }`;
  const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  worker.onerror = (event) => onDeath(event.message);
  worker.postMessage(start);
  return worker;
}

/**
 * Runs the shares of one kernel at once, the first on the calling thread. The caller also takes any share whose worker
 * has not picked it up, so workers that are still starting hold nothing up.
 */
export class ThreadPool {
  readonly threads: number;
  /** Visible so that tests can kill one. */
  workers: readonly { terminate(): unknown }[] = [];
  #control = new Int32Array(new SharedArrayBuffer(0));
  readonly #messages: Uint16Array;
  #exports: Exports;
  #kernels: readonly string[] = [];
  readonly #core: Pick<WorkerStart, "module" | "memory">;
  readonly #fail: Fail;
  /** A page's main thread may not sleep. */
  readonly #maySleep = typeof document === "undefined";
  #death: string | undefined;

  constructor(module: WebAssembly.Module, memory: WebAssembly.Memory, exports: Exports, threads: number, fail: Fail) {
    this.threads = threads;
    this.#exports = exports;
    this.#core = { module, memory };
    this.#fail = fail;
    this.#messages = new Uint16Array(new SharedArrayBuffer(threads * CONTROL.messageLength * 2));
    this.#startWorkers();
  }

  #startWorkers(compiled?: WebAssembly.Module): void {
    const control = (this.#control = new Int32Array(new SharedArrayBuffer((this.threads + 1) * CONTROL.stride * 4)));
    const kernels = (this.#kernels = Object.keys(this.#exports));
    const start = { ...this.#core, compiled, control, messages: this.#messages, kernels, at: CONTROL };
    const onDeath = (cause: string): unknown => control === this.#control && (this.#death ??= cause);
    this.workers = Array.from({ length: this.threads - 1 }, (_, index) =>
      startWorker({ ...start, share: index + 1 }, onDeath),
    );
  }

  /** Lets the threads run compiled systems too. A waiting worker cannot be sent a module, so new ones take over. */
  adopt(compiled: WebAssembly.Module, exports: WebAssembly.Exports): void {
    const isDisposed = this.#control[CONTROL.job] < 0;
    this.#exports = { ...this.#exports, ...exports } as Exports;
    if (isDisposed) return;
    this.dispose();
    this.#startWorkers(compiled);
  }

  setArguments(share: number, context: number, a: number, b: number, c = 0): void {
    const args = (share + 1) * CONTROL.stride + CONTROL.args;
    const control = this.#control;
    control[args] = context;
    control[args + 1] = a;
    control[args + 2] = b;
    control[args + 3] = c;
  }

  /** Returns when every share has ended. If several fail, the lowest one's error is thrown, as on one thread. */
  run(kernel: string): void {
    if (this.#death !== undefined) throw this.#deathError();
    const control = this.#control;
    control[CONTROL.kernel] = this.#kernels.indexOf(kernel);
    for (let share = 0; share < this.threads; share++) Atomics.store(control, statusOf(share), CONTROL.offered);
    Atomics.store(control, CONTROL.job, (control[CONTROL.job] + 1) & 0x7fffffff);
    Atomics.notify(control, CONTROL.job);

    const started = performance.now();
    let failure: { error: unknown } | undefined;
    for (let share = 0; share < this.threads; share++) {
      try {
        this.#finish(share, kernel, started);
      } catch (error) {
        failure ??= { error };
      }
    }
    if (failure) throw failure.error;
  }

  #finish(share: number, kernel: string, started: number): void {
    const control = this.#control;
    const status = statusOf(share);
    if (Atomics.compareExchange(control, status, CONTROL.offered, CONTROL.idle) === CONTROL.offered) {
      const args = status + CONTROL.args;
      this.#exports[kernel]?.(control[args], control[args + 1], control[args + 2], control[args + 3]);
      return;
    }
    const patience = Math.max(PATIENCE_MS, 50 * (performance.now() - started));
    for (let spin = 0; Atomics.load(control, status) === CONTROL.running; spin++) {
      if (spin < SPINS_BEFORE_SLEEP) continue;
      if (this.#maySleep) Atomics.wait(control, status, CONTROL.running, 100);
      if (performance.now() - started < patience) continue;
      this.#death = `it gave no answer for ${Math.round(patience / 1000)} s`;
      for (const worker of this.workers) worker.terminate();
      throw this.#deathError();
    }
    if (control[status] !== CONTROL.failed) return;
    const [failure, subject, detail] = control.subarray(status + CONTROL.failure);
    if (failure >= 0) this.#fail(failure, subject, detail);
    const message = this.#messages.subarray(share * CONTROL.messageLength).subarray(0, subject);
    throw new WebAssembly.RuntimeError(String.fromCharCode(...message));
  }

  #deathError(): RetickError {
    return new RetickError("thread", `A worker thread died: ${this.#death}. Start a new session from a snapshot.`);
  }

  dispose(): void {
    Atomics.store(this.#control, CONTROL.job, -1);
    Atomics.notify(this.#control, CONTROL.job);
  }
}

function statusOf(share: number): number {
  return (share + 1) * CONTROL.stride + CONTROL.status;
}
