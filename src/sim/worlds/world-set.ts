import { resolveCount, resolveSettings } from "../../ecs/schema/settings.ts";
import type { World } from "../../ecs/world.ts";
import { checkOptions, RetickError, show } from "../../errors.ts";
import type { SimulationShape } from "../definition.ts";
import { FrameRun } from "../inputs.ts";
import { measuresOf, readMeasure, type Measure } from "../measures.ts";
import type { Session } from "../session.ts";
import { requireSimulation, type Simulation } from "../simulation.ts";
import { checkSeedValue, checkWholeOption, START_OPTIONS, type Seed, type StartOptions } from "../start-options.ts";
import { Homes } from "./homes.ts";
import { InputRows, type NumberList } from "./input-rows.ts";

const MAX_WORLDS = 1_000_000;

export interface WorldSetOptions<S extends SimulationShape = SimulationShape> extends Omit<StartOptions<S>, "threads"> {
  /** At most 1,000,000. The first world has `seed`, and each of the others the next. */
  readonly count: number;
  /** The numbers in one world's observation. */
  readonly observationSize?: number;
  /**
   * Writes one world's observation into its own part of `observations`. It only reads the world, and only during the
   * call. Without it the simulation's own `observe` is used, which is compiled.
   */
  observe?(world: World<S>, observation: Float32Array): void;
  /** Those of the simulation's measures to read after each step and reset, such as a reward. */
  readonly measures?: readonly string[];
}

/** Worlds that step together, from one array of inputs into one of observations. Make one with `startWorlds`. */
export class WorldSet<S extends SimulationShape = SimulationShape> {
  readonly count: number;
  /** One player's inputs, in the order that `step` takes them. */
  readonly inputFields: readonly string[];
  /** The numbers that `step` takes for one world: each player's in turn. */
  readonly inputSize: number;
  readonly observationSize: number;
  /** World after world. Each step and reset rewrites it in place. */
  readonly observations: Float32Array;
  /** The measures that were asked for, world after world. It is rewritten like `observations`. */
  readonly measures: Float64Array;
  /** By world: 1 if it has ended. */
  readonly done: Uint8Array;
  readonly #homes: Homes;
  readonly #measures: readonly Measure[];
  readonly #views: Float32Array[] = [];
  readonly #rows: InputRows;
  readonly #frames: FrameRun;
  readonly #observe: NonNullable<WorldSetOptions["observe"]>;
  /** Whether `observe` is the simulation's own. */
  readonly #isDeclared: boolean;

  /** @internal */
  constructor(simulation: Simulation, options: WorldSetOptions) {
    const { count, observationSize, observe, measures = [], seed = 0, ...start } = options;
    const { behaviour, schema, players: limits } = simulation.definition;
    const { players = limits.min } = start;
    checkWholeOption("worlds", count, 1, MAX_WORLDS);
    checkWholeOption("players", players, limits.min, limits.max);
    checkSeedValue(seed);
    this.#isDeclared = observe === undefined && observationSize === undefined;
    const chosen = this.#isDeclared ? behaviour.observe?.bind(behaviour) : observe;
    if (typeof chosen !== "function")
      throw new RetickError("usage", "`startWorlds` needs an `observe` function, in its options or in the simulation.");
    const sizing = { settings: resolveSettings(schema.settings, start.settings), players };
    const size = this.#isDeclared
      ? resolveCount(behaviour.observationSize ?? 0, sizing, "observationSize")
      : observationSize;
    checkWholeOption("values in an observation", size as number, 0, Math.floor(2 ** 30 / count));
    this.count = count;
    this.inputFields = simulation.input.members.map(({ name }) => name);
    this.inputSize = this.inputFields.length * players;
    this.observationSize = size as number;
    this.observations = new Float32Array(count * this.observationSize);
    this.#measures = measuresOf(simulation.definition, measures);
    this.measures = new Float64Array(count * measures.length);
    this.done = new Uint8Array(count);
    this.#observe = chosen;
    const frameBytes = simulation.input.bytes * players;
    const measureSteps = this.#measures.map(({ step }) => step);
    const needs = { count, frameBytes, measureSteps, observationSize: this.#isDeclared ? this.observationSize : 0 };
    this.#homes = new Homes(simulation, { ...start, seed }, needs, (session, index) => this.#look(session, index));
    this.#rows = new InputRows(simulation.input, players, this.#homes.frames);
    this.#frames = new FrameRun(this.#homes.frames);
    this.#homes.startAll();
  }

  /**
   * One world's session, for its actions, snapshots or a recording. The world then keeps a memory of its own, and steps
   * more slowly: to look at one, use `read`.
   */
  session(index: number): Session<S> {
    this.#requireWorld(index);
    return this.#homes.own(index) as unknown as Session<S>;
  }

  /**
   * Gives what `look` makes of one world. It must not keep or change what it is given.
   *
   * @example
   * ```ts
   * import { startWorlds } from "retick";
   *
   * const worlds = startWorlds(simulation, { count: 10 });
   * console.log(worlds.read(3, ({ result }) => result));
   * ```
   */
  read<Value>(
    index: number,
    look: (session: Pick<Session<S>, "world" | "result" | "ticks" | "done" | "stateHash" | "commandHash">) => Value,
  ): Value {
    this.#requireWorld(index);
    return this.#homes.read(index, look as never);
  }

  /** Ticks each world that has not ended, and gives `observations`. Bad inputs are refused before any world moves. */
  step(inputs: NumberList): Float32Array {
    this.#requireWorld(0);
    const { count, inputSize } = this;
    if (inputs?.length !== count * inputSize) {
      const wanted = `a typed array of ${count * inputSize} inputs (${inputSize} for each of ${count} worlds)`;
      throw new RetickError("input", `A step takes ${wanted}, not ${inputs?.length ?? show(inputs)}.`);
    }
    for (let index = 0; index < count; index++) if (!this.#homes.isDone(index)) this.#rows.fill(index, inputs);
    let index = 0;
    try {
      for (; (index = this.#runCompiled(index)) < count; index++)
        this.#homes.visit(index, this.#tick, this.#isDeclared);
    } catch (error) {
      if (error instanceof RetickError) error.message = `World ${index}: ${error.message}`;
      throw error;
    }
    return this.observations;
  }

  /** Starts one world again, with its last seed unless another is given. */
  reset(index: number, seed?: Seed): void {
    this.#requireWorld(index);
    this.#homes.reset(index, seed);
  }

  /** Lets go of every world, so that its memory can be freed. */
  dispose(): void {
    this.#homes.dispose();
  }

  /** Gives the first world that compiled code did not step. */
  #runCompiled(from: number): number {
    const { shelf } = this.#homes;
    if (!this.#isDeclared || !shelf || from === this.count) return from;
    const to = shelf.run(from);
    const { observations, measures, done, observationSize: size } = this;
    const { length } = this.#measures;
    for (let at = from * length; at < to * length; at++) measures[at] = shelf.measures[at];
    for (let at = from * size; at < to * size; at++) observations[at] = shelf.observations[at];
    for (let index = from; index < to; index++) done[index] = shelf.done[index];
    return to;
  }

  readonly #tick = (session: Session, index: number): void => {
    this.#frames.next = index;
    this.#frames.end = index + 1;
    session.tick(this.#frames);
  };

  #look(session: Session, index: number): void {
    const size = this.observationSize;
    const view = (this.#views[index] ??= this.observations.subarray(index * size, (index + 1) * size));
    this.done[index] = session.done ? 1 : 0;
    const { length } = this.#measures;
    for (let at = 0; at < length; at++) this.measures[index * length + at] = readMeasure(session, this.#measures[at]);
    if (this.#isDeclared) view.fill(0);
    this.#observe(session.world, view);
  }

  #requireWorld(index: number): void {
    if (this.#homes.isDisposed) throw new RetickError("usage", "These worlds were disposed. Start a new set.");
    if (Number.isInteger(index) && index >= 0 && index < this.count) return;
    throw new RetickError("usage", `There is no world ${show(index)}. They run from 0 to ${this.count - 1}.`);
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
  checkOptions(options, ["count", "observationSize", "observe", "measures", ...START_OPTIONS]);
  return new WorldSet(simulation as unknown as Simulation, options as WorldSetOptions);
}
