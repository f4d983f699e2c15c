import { RetickError } from "../../errors.ts";
import type { Setup } from "./options.ts";
import type { Tasks } from "./process-main.ts";
import { PoolProcess } from "./pool-process.ts";

type Input<Name extends keyof Tasks> = Parameters<Tasks[Name]>[1];
type Output<Name extends keyof Tasks> = Awaited<ReturnType<Tasks[Name]>>;

/** Processes that have loaded one simulation. One that runs out of time or memory, or crashes, is replaced. */
export class Pool {
  /** The tasks to have under way, so that no process waits for its next. */
  readonly width: number;
  readonly #setup: Setup;
  readonly #processes: PoolProcess[];
  /** Places in `#processes`. */
  readonly #idle: number[];
  readonly #waiting: ((place: number) => void)[] = [];
  #closing: Promise<unknown> | undefined;

  /** It starts no more processes than there are `tasks`, and throws the error of one that cannot start. */
  static async open(setup: Setup, tasks = Infinity): Promise<Pool> {
    const pool = new Pool({ ...setup, jobs: Math.max(1, Math.min(setup.jobs, tasks)) });
    try {
      await Promise.all(pool.#processes.map(({ ready }) => ready));
      return pool;
    } catch (error) {
      await pool.close();
      throw error;
    }
  }

  private constructor(setup: Setup) {
    this.width = setup.jobs * 2;
    this.#setup = setup;
    this.#processes = Array.from({ length: setup.jobs }, () => new PoolProcess(setup));
    this.#idle = [...this.#processes.keys()];
  }

  /** Throws what the task threw, or an error with the code `thread` if its process was lost. */
  async run<Name extends keyof Tasks>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    const place = this.#idle.shift() ?? (await new Promise<number>((resolve) => this.#waiting.push(resolve)));
    try {
      if (this.#closing) throw new RetickError("usage", "The batch was stopped.");
      if (!this.#processes[place].isAlive) await (this.#processes[place] = new PoolProcess(this.#setup)).ready;
      const response = await this.#processes[place].run({ name, input });
      if ("value" in response) return response.value as Output<Name>;
      throw new RetickError(response.code, response.message);
    } finally {
      const next = this.#waiting.shift();
      if (next) next(place);
      else this.#idle.push(place);
    }
  }

  /** Ends the processes at once, whatever they are doing. */
  async close(): Promise<void> {
    await (this.#closing ??= Promise.all(this.#processes.map((each) => each.stop())));
  }
}
