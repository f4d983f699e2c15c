import type { Field } from "../../ecs/schema/fields.ts";
import { resolveSettings } from "../../ecs/schema/settings.ts";
import { RetickError } from "../../errors.ts";
import { isObject, type JsonObject } from "../../replay/format/json.ts";
import type { Definition } from "../../sim/definition.ts";
import { checkSeedValue, checkWholeOption, type Seed } from "../../sim/start-options.ts";
import { checkSeed } from "../../math/rng/index.ts";
import { encodeExact } from "../batch/exact-json.ts";
import type { SweepTask } from "../batch/tasks/sweep.ts";

/** One setting, and the values that it takes. */
export interface Axis {
  readonly key: string;
  readonly field: Field;
  readonly values: readonly unknown[];
}

export interface SweepSpec {
  readonly axes: readonly Axis[];
  /** Those that every run has. */
  readonly settings: JsonObject;
  readonly players: number | undefined;
  readonly firstSeed: Seed;
  readonly seeds: number;
  readonly ticks: number;
  readonly every: number | undefined;
}

export const MAX_RUNS = 1_000_000;
const MAX_SAMPLES = 100_000;
const MAX_TICK = 2 ** 32 - 1;

function withSetting(settings: unknown, [name, ...rest]: readonly string[], value: unknown): JsonObject {
  const group = isObject(settings) ? settings : {};
  return { ...group, [name]: rest.length === 0 ? value : withSetting(group[name], rest, value) };
}

/** Numbers a sweep's runs: by combination, in which the last axis changes fastest, and then by seed. */
export class SweepPlan {
  readonly spec: SweepSpec;
  readonly combinations: number;
  readonly runs: number;

  /** Refuses what would fail in every run, or in every run with one value. */
  constructor({ schema, players: limits }: Definition, spec: SweepSpec) {
    const { axes, seeds, ticks, every, players = limits.min } = spec;
    this.spec = spec;
    this.combinations = axes.reduce((product, { values }) => product * values.length, 1);
    this.runs = this.combinations * seeds;
    checkWholeOption("seeds", seeds, 1, MAX_RUNS);
    checkWholeOption("ticks", ticks, 0, MAX_TICK);
    checkWholeOption("players", players, limits.min, limits.max);
    if (every !== undefined) checkWholeOption("ticks between samples", every, 1, MAX_TICK);
    if (this.runs > MAX_RUNS)
      throw new RetickError("limit", `That is ${this.runs} runs, and a sweep has at most ${MAX_RUNS}. Split it.`);
    if (every !== undefined && ticks / every > MAX_SAMPLES)
      throw new RetickError("limit", `A run has at most ${MAX_SAMPLES} samples after tick 0. Raise --every.`);
    checkSeedValue(this.seedOf(seeds - 1));
    for (const algorithm of Object.values(schema.streams)) checkSeed(algorithm, this.seedOf(seeds - 1));
    const first = this.#settingsOf(0);
    resolveSettings(schema.settings, first);
    for (const { key, values } of axes)
      for (const value of values) resolveSettings(schema.settings, withSetting(first, key.split("."), value));
  }

  /** What every run's outcome depends on, apart from its key. */
  get shared(): string {
    const { axes, settings, players, ticks, every } = this.spec;
    return encodeExact({ keys: axes.map(({ key }) => key), settings, players, ticks, every });
  }

  combinationOf(run: number): number {
    return Math.floor(run / this.spec.seeds);
  }

  seedOf(run: number): Seed {
    const seed = BigInt(this.spec.firstSeed) + BigInt(run % this.spec.seeds);
    return seed > Number.MAX_SAFE_INTEGER ? seed : Number(seed);
  }

  /** One for each axis. */
  valuesOf(combination: number): unknown[] {
    let stride = this.combinations;
    return this.spec.axes.map(
      ({ values }) => values[Math.floor(combination / (stride /= values.length)) % values.length],
    );
  }

  /** It holds no run's number, so a sweep that gains values or seeds can be resumed. */
  keyOf(run: number): string {
    return encodeExact([this.seedOf(run), ...this.valuesOf(this.combinationOf(run))]);
  }

  taskOf(run: number): SweepTask {
    const { players, ticks, every } = this.spec;
    const settings = this.#settingsOf(this.combinationOf(run)) as SweepTask["settings"];
    return { seed: this.seedOf(run), settings, players, ticks, every };
  }

  #settingsOf(combination: number): JsonObject {
    const { axes, settings } = this.spec;
    return this.valuesOf(combination).reduce<JsonObject>(
      (all, value, axis) => withSetting(all, axes[axis].key.split("."), value),
      settings,
    );
  }
}
