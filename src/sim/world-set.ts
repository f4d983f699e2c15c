import type { World } from "../ecs/world.ts";
import { checkOptions, RetickError, show } from "../errors.ts";
import type { SimulationShape } from "./definition.ts";
import { InputRows, type NumberList } from "./input-rows.ts";
import { FrameRun } from "./inputs.ts";
import type { Session } from "./session.ts";
import { requireSimulation, type Simulation } from "./simulation.ts";
import { checkSeedValue, checkWholeOption, START_OPTIONS, type Seed, type StartOptions } from "./start-options.ts";

/** V8 reserves 10 GiB of address space for each memory, so an x86-64 process has room for about 13,000 in all. */
const MAX_WORLDS = 10_000;

export interface WorldSetOptions<S extends SimulationShape = SimulationShape> extends Omit<StartOptions<S>, "threads"> {
  /** At most 10,000. The first world has `seed`, and each of the others the next. */
  readonly count: number;
  /** The numbers in one world's observation. */
  readonly observationSize: number;
  /** Writes one world's observation into its own part of `observations`. It only reads the world. */
  observe(world: World<S>, observation: Float32Array): void;
}

function startAll<S extends SimulationShape>(
  simulation: Simulation<S>,
  count: number,
  { seed = 0, ...options }: StartOptions<S>,
): Session<S>[] {
  checkSeedValue(seed);
  const sessions: Session<S>[] = [];
  try {
    while (sessions.length < count) {
      const own = typeof seed === "bigint" ? seed + BigInt(sessions.length) : seed + sessions.length;
      sessions.push(simulation.start({ ...options, seed: own, isOneOfMany: true }));
    }
    return sessions;
  } catch (cause) {
    // Emptied, so that the error does not keep their memory.
    const started = sessions.splice(0).length;
    if (started === 0 || !(cause instanceof RetickError && cause.code === "limit")) throw cause;
    const message = `There is room for only ${started} of the ${count} worlds: each reserves about 10 GB of address space.`;
    throw new RetickError("limit", `${message} Keep fewer at once, or spread them over processes.`, { cause });
  }
}

/** Worlds that step together, from one array of inputs into one of observations. Make one with `startWorlds`. */
export class WorldSet<S extends SimulationShape = SimulationShape> {
  readonly count: number;
  /** One player's inputs, in the order that `step` takes them. */
  readonly inputFields: readonly string[];
  /** The numbers that `step` takes for one world: each player's in turn. */
  readonly inputSize: number;
  /** World after world. Each step and reset rewrites it in place. */
  readonly observations: Float32Array;
  /** By world: 1 if it has ended. */
  readonly done: Uint8Array;
  readonly #sessions: Session<S>[];
  readonly #views: readonly Float32Array[];
  readonly #rows: InputRows;
  readonly #frames: FrameRun;
  readonly #observe: WorldSetOptions<S>["observe"];

  /** @internal */
  constructor(simulation: Simulation<S>, { count, observationSize: size, observe, ...start }: WorldSetOptions<S>) {
    if (count > MAX_WORLDS) {
      const message = `A set has at most ${MAX_WORLDS} worlds, not ${count}: each reserves about 10 GB of address space.`;
      throw new RetickError("limit", `${message} Spread them over processes.`);
    }
    checkWholeOption("worlds", count, 1, MAX_WORLDS);
    checkWholeOption("values in an observation", size, 0, Math.floor(2 ** 30 / count));
    if (typeof observe !== "function") throw new RetickError("usage", "`startWorlds` needs an `observe` function.");
    this.#sessions = startAll(simulation, count, start);
    const [{ players }] = this.#sessions;
    this.count = count;
    this.inputFields = simulation.input.members.map(({ name }) => name);
    this.inputSize = this.inputFields.length * players;
    this.observations = new Float32Array(count * size);
    this.done = new Uint8Array(count);
    this.#views = this.#sessions.map((_, index) => this.observations.subarray(index * size, (index + 1) * size));
    this.#rows = new InputRows(simulation.input, players, count);
    this.#frames = new FrameRun(this.#rows.bytes);
    this.#observe = observe;
    for (let index = 0; index < count; index++) this.#look(index);
  }

  /** One world's session, for its result, its actions or a recording. */
  session(index: number): Session<S> {
    this.#requireAlive();
    const session = this.#sessions[index];
    if (session) return session;
    throw new RetickError("usage", `There is no world ${show(index)}. They run from 0 to ${this.count - 1}.`);
  }

  /** Ticks each world that has not ended, and gives `observations`. Bad inputs are refused before any world moves. */
  step(inputs: NumberList): Float32Array {
    this.#requireAlive();
    const { count, inputSize } = this;
    if (inputs?.length !== count * inputSize) {
      const wanted = `a typed array of ${count * inputSize} inputs (${inputSize} for each of ${count} worlds)`;
      throw new RetickError("input", `A step takes ${wanted}, not ${inputs?.length ?? show(inputs)}.`);
    }
    const sessions = this.#sessions;
    for (let index = 0; index < count; index++) if (!sessions[index].done) this.#rows.fill(index, inputs);
    let index = 0;
    try {
      for (; index < count; index++) {
        this.#frames.next = index;
        this.#frames.end = index + 1;
        if (!sessions[index].done) sessions[index].tick(this.#frames);
        this.#look(index);
      }
    } catch (error) {
      if (error instanceof RetickError) error.message = `World ${index}: ${error.message}`;
      throw error;
    }
    return this.observations;
  }

  /** Starts one world again in the same memory, with its last seed unless another is given. */
  reset(index: number, seed?: Seed): void {
    this.session(index).reset(seed);
    this.#look(index);
  }

  /** Lets go of every world, so that its memory can be freed. */
  dispose(): void {
    for (const session of this.#sessions.splice(0)) session.dispose();
  }

  #look(index: number): void {
    const session = this.#sessions[index];
    this.done[index] = session.done ? 1 : 0;
    this.#observe(session.world, this.#views[index]);
  }

  #requireAlive(): void {
    if (this.#sessions.length === 0) throw new RetickError("usage", "These worlds were disposed. Start a new set.");
  }
}

/**
 * Starts many worlds that step together, from one array of inputs into one of observations.
 *
 * @example
 * ```ts
 * import { startWorlds } from "retick";
 *
 * const worlds = startWorlds(simulation, {
 *   count: 100,
 *   seed: 1,
 *   observationSize: 1,
 *   observe: ({ Player }, observation) => void (observation[0] = Player.health[0]),
 * });
 * const observations = worlds.step(new Float32Array(worlds.count * worlds.inputSize));
 * ```
 */
export function startWorlds<S extends SimulationShape>(
  simulation: Simulation<S>,
  options: WorldSetOptions<NoInfer<S>>,
): WorldSet<S> {
  requireSimulation(simulation);
  checkOptions(options, ["count", "observationSize", "observe", ...START_OPTIONS]);
  return new WorldSet(simulation, options);
}
