import type { Backend } from "../ecs/memory/world-memory.ts";
import type { Shape } from "../ecs/schema/schema.ts";
import type { PartialSettings } from "../ecs/schema/settings.ts";
import { RetickError, show } from "../errors.ts";
import { checkSeed } from "../math/rng/index.ts";

export type Seed = number | bigint;

export interface StartOptions<S extends Shape = Shape> {
  /** 0 unless given. */
  readonly seed?: Seed;
  readonly settings?: PartialSettings<S["settings"]>;
  readonly players?: number;
  /** `wasm` unless given. */
  readonly backend?: Backend;
  /** Threads for parallel kernels: 1 unless given. No hash depends on it. */
  readonly threads?: number;
  /** @internal Keeps its memory small. */
  readonly isOneOfMany?: boolean;
  /** @internal Keeps what `revive` needs. */
  readonly isReused?: boolean;
  /** @internal Room for packed worlds. */
  readonly shelfBytes?: number;
  /** @internal Gives a zeroed memory of at least so many bytes, in place of a new one. */
  recycle?(bytes: number): WebAssembly.Memory | undefined;
}

export const START_OPTIONS = ["seed", "settings", "players", "backend", "threads"] satisfies (keyof StartOptions)[];

export const MAX_THREADS = 64;

/** Holds every seed to the widest stream's range, also where the simulation declares no stream. */
export function checkSeedValue(seed: Seed): void {
  checkSeed("pcg64", seed);
}

export function checkWholeOption(name: string, value: number, min: number, max: number): void {
  if (Number.isInteger(value) && value >= min && value <= max) return;
  const range = min === max ? `${min}` : `a whole number from ${min} to ${max}`;
  throw new RetickError("settings", `The number of ${name} must be ${range}, not ${show(value)}.`);
}
