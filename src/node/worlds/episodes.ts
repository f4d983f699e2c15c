import { RetickError } from "../../errors.ts";
import type { Simulation } from "../../sim/simulation.ts";
import { checkSeedValue, checkWholeOption, type Seed, type StartOptions } from "../../sim/start-options.ts";
import { InputRows } from "../../sim/worlds/input-rows.ts";
import { startWorlds, type WorldSet } from "../../sim/worlds/world-set.ts";
import { recordRun, type Recorded } from "../files/record-run.ts";
import { InputLog } from "./input-log.ts";
import { fitFloat32 } from "./input-spaces.ts";

export interface EpisodeOptions extends Pick<StartOptions, "settings" | "players" | "backend"> {
  readonly count: number;
  /** The measure that is the reward. Without one it is 0. */
  readonly reward?: string;
  /** Whether that measure is a running total, whose change in a step is the reward. */
  readonly rewardIsTotal?: boolean;
  readonly measures?: readonly string[];
  /** The steps after which an episode is truncated. */
  readonly maxSteps?: number;
}

/** It goes through all 2^32 seeds, so worlds that began with neighbouring seeds do not repeat each other's episodes. */
const seedAfter = (seed: Seed): number =>
  (Math.imul(typeof seed === "number" ? seed : Number(BigInt.asUintN(32, seed)), 1664525) + 1013904223) >>> 0;

/** Live worlds as episodes of reinforcement learning. The step after a world's episode ends starts its next. */
export class Episodes {
  readonly worlds: WorldSet;
  /** What `step` takes. */
  readonly inputs: Float32Array | Float64Array;
  readonly rewards: Float64Array;
  readonly truncated: Uint8Array;
  /** Those of `worlds.measures`, by name. */
  readonly measures: readonly string[];
  readonly #simulation: Simulation;
  readonly #start: StartOptions;
  readonly #reward: number;
  readonly #rewardIsTotal: boolean;
  readonly #maxSteps: number;
  readonly #log: InputLog;
  /** By world: its episode's seed, the step that it began at, its reward measure so far, and whether it is over. */
  readonly #seeds: Seed[];
  readonly #starts: Float64Array;
  readonly #totals: Float64Array;
  readonly #isOver: Uint8Array;

  constructor(simulation: Simulation, options: EpisodeOptions) {
    const { count, reward, rewardIsTotal = false, measures = [], maxSteps, ...start } = options;
    if (!simulation.definition.behaviour.observe)
      throw new RetickError("usage", "An agent needs something to see. Declare `observe` and `observationSize`.");
    if (maxSteps !== undefined) checkWholeOption("steps in an episode", maxSteps, 1, 2 ** 32 - 1);
    this.measures = [...new Set([...measures, ...(reward === undefined ? [] : [reward])])];
    this.worlds = startWorlds(simulation, { ...start, count, measures: this.measures });
    const type = fitFloat32(simulation.input) ? Float32Array : Float64Array;
    this.inputs = new type(count * this.worlds.inputSize);
    this.rewards = new Float64Array(count);
    this.truncated = new Uint8Array(count);
    this.#simulation = simulation;
    this.#start = start;
    this.#reward = reward === undefined ? -1 : this.measures.indexOf(reward);
    this.#rewardIsTotal = rewardIsTotal;
    this.#maxSteps = maxSteps ?? Infinity;
    this.#log = new InputLog(type, this.inputs.length);
    this.#seeds = Array.from({ length: count }, (_, world) => world);
    this.#starts = new Float64Array(count);
    this.#totals = Float64Array.from(this.#seeds, (_, world) => this.#rewardOf(world));
    this.#isOver = new Uint8Array(count);
  }

  /** By world: a seed, or null to leave it as it is. */
  reset(seeds: readonly (Seed | null)[]): void {
    for (const seed of seeds) if (seed !== null) checkSeedValue(seed);
    for (const [world, seed] of seeds.entries()) if (seed !== null) this.#begin(world, seed);
  }

  step(): void {
    const { worlds, rewards, truncated } = this;
    const [starts, totals, isOver] = [this.#starts, this.#totals, this.#isOver];
    worlds.step(this.inputs);
    this.#log.add(this.inputs, starts);
    const latestStart = this.#log.steps - this.#maxSteps;
    for (let world = 0; world < worlds.count; world++) {
      if (isOver[world] !== 0) {
        this.#begin(world, seedAfter(this.#seeds[world]));
        continue;
      }
      const value = this.#rewardOf(world);
      rewards[world] = this.#rewardIsTotal ? value - totals[world] : value;
      totals[world] = value;
      truncated[world] = worlds.done[world] === 0 && starts[world] <= latestStart ? 1 : 0;
      isOver[world] = worlds.done[world] | truncated[world];
    }
  }

  /** Plays a world's present episode again into a recording, which leaves the world itself where it is fast. */
  async save(world: number, file: string, overwrite: boolean): Promise<Recorded> {
    const { ticks, stateHash } = this.worlds.read(world, ({ ticks, stateHash }) => ({ ticks, stateHash }));
    const [first, { inputSize }] = [this.#starts[world], this.worlds];
    if (ticks > 0 && !this.#log.at(first))
      throw new RetickError("limit", "The episode's first inputs are gone: the worlds keep only their last 256 MiB.");
    const session = this.#simulation.start({ ...this.#start, seed: this.#seeds[world] });
    const frame = new Uint8Array(session.frame.length);
    const rows = new InputRows(this.#simulation.input, session.players, frame);
    const driver = (): Uint8Array => {
      rows.fill(0, this.#log.at(first + session.ticks)?.subarray(world * inputSize) as Float32Array);
      return frame;
    };
    const recorded = await recordRun(session, { lastTick: ticks, driver }, { file, overwrite });
    if (recorded.stateHash === stateHash) return recorded;
    throw new RetickError(
      "diverged",
      `${file} does not end as the episode did. Run \`retick check\` on the simulation.`,
    );
  }

  #rewardOf(world: number): number {
    return this.#reward < 0 ? 0 : this.worlds.measures[world * this.measures.length + this.#reward];
  }

  #begin(world: number, seed: Seed): void {
    this.worlds.reset(world, seed);
    this.#seeds[world] = seed;
    this.#starts[world] = this.#log.steps;
    this.#totals[world] = this.#rewardOf(world);
    this.rewards[world] = this.truncated[world] = this.#isOver[world] = 0;
  }
}
