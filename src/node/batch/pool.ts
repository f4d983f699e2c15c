import { RetickError } from "../../errors.ts";
import type { Setup } from "./options.ts";
import type { Tasks } from "./runner-main.ts";
import { Runner } from "./runner.ts";

type Input<Name extends keyof Tasks> = Parameters<Tasks[Name]>[1];
type Output<Name extends keyof Tasks> = Awaited<ReturnType<Tasks[Name]>>;

/** Processes that have loaded one simulation. One that runs out of time or memory, or crashes, is replaced. */
export class Pool {
  /** The tasks to have under way, so that no process waits for its next. */
  readonly width: number;
  readonly #setup: Setup;
  readonly #runners: Runner[];
  /** Places in `#runners`. */
  readonly #idle: number[];
  readonly #waiting: ((place: number) => void)[] = [];
  #closing: Promise<unknown> | undefined;

  /** It starts no more processes than there are `tasks`, and throws the error of one that cannot start. */
  static async open(setup: Setup, tasks = Infinity): Promise<Pool> {
    const pool = new Pool({ ...setup, jobs: Math.max(1, Math.min(setup.jobs, tasks)) });
    try {
      await Promise.all(pool.#runners.map(({ ready }) => ready));
      return pool;
    } catch (error) {
      await pool.close();
      throw error;
    }
  }

  private constructor(setup: Setup) {
    this.width = setup.jobs * 2;
    this.#setup = setup;
    this.#runners = Array.from({ length: setup.jobs }, () => new Runner(setup));
    this.#idle = [...this.#runners.keys()];
  }

  /** Throws what the task threw, or an error with the code `thread` if its process was lost. */
  async run<Name extends keyof Tasks>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    const place = this.#idle.shift() ?? (await new Promise<number>((resolve) => this.#waiting.push(resolve)));
    try {
      if (this.#closing) throw new RetickError("usage", "The batch was stopped.");
      if (!this.#runners[place].isAlive) await (this.#runners[place] = new Runner(this.#setup)).ready;
      const response = await this.#runners[place].run({ name, input });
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
    await (this.#closing ??= Promise.all(this.#runners.map((runner) => runner.stop())));
  }
}
