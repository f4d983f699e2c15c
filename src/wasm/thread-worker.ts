/** Word offsets in the control block that the threads share. */
export const CONTROL = {
  /** Grows with each job. Negative tells the workers to end. */
  job: 0,
  kernel: 1,
  /** Each share's record starts at `(share + 1) * stride`, on its own cache line. */
  stride: 16,
  status: 0,
  /** The kernel's four arguments. */
  args: 1,
  /** What the core passed to `fail`, or -1 and the length of a message. */
  failure: 5,
  /** A share's status. */
  idle: 0,
  offered: 1,
  running: 2,
  failed: 3,
  /** The characters kept of a trap's message. */
  messageLength: 120,
} as const;

export interface WorkerStart {
  readonly module: WebAssembly.Module;
  /** A simulation's compiled systems, which import the first module. */
  readonly compiled?: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly control: Int32Array;
  readonly messages: Uint16Array;
  readonly kernels: readonly string[];
  readonly share: number;
  readonly at: typeof CONTROL;
}

/** A worker's whole life. It is sent as source text, so it must use nothing from outside its own body. */
export function serveShares({ module, compiled, memory, control, messages, kernels, share, at }: WorkerStart): void {
  const record = (share + 1) * at.stride;
  const status = record + at.status;
  const env = {
    memory,
    fail(...failure: number[]): never {
      throw failure;
    },
    abort(_message: number, _file: number, line: number): never {
      throw new Error(`an assertion failed in line ${line} of the kernel's source`);
    },
    trace(): void {},
  };
  let { exports } = new WebAssembly.Instance(module, { env });
  if (compiled) {
    // A share never calls the host, so any function will do for the host's.
    const unused = Object.fromEntries(WebAssembly.Module.imports(compiled).map(({ name }) => [name, env.trace]));
    exports = { ...exports, ...new WebAssembly.Instance(compiled, { env: { ...unused, ...exports, memory } }).exports };
  }
  for (let job = 0; job >= 0;) {
    if (Atomics.compareExchange(control, status, at.offered, at.running) === at.offered) {
      let outcome: number = at.idle;
      try {
        const args = record + at.args;
        const kernel = exports[kernels[control[at.kernel]]] as (...values: number[]) => void;
        kernel(control[args], control[args + 1], control[args + 2], control[args + 3]);
      } catch (error) {
        const text = Array.isArray(error) ? "" : String((error as Error).message).slice(0, at.messageLength);
        for (let i = 0; i < text.length; i++) messages[share * at.messageLength + i] = text.charCodeAt(i);
        control.set(Array.isArray(error) ? error : [-1, text.length], record + at.failure);
        outcome = at.failed;
      }
      Atomics.store(control, status, outcome);
      Atomics.notify(control, status);
    }
    // Jobs come in bursts within a tick, and waking from sleep takes longer than the gaps between them.
    for (let spin = 0; spin < 400_000 && Atomics.load(control, at.job) === job; spin++);
    Atomics.wait(control, at.job, job);
    job = Atomics.load(control, at.job);
  }
}
