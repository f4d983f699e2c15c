import type { Sampling } from "./sampler.ts";

export const RNG_ALGORITHMS = ["crt", "xorshift32", "pcg64"] as const;

export type RngAlgorithm = (typeof RNG_ALGORITHMS)[number];

/** What a schema may declare a stream to be. */
export const STREAM_TYPES = [...RNG_ALGORITHMS, "keyed"] as const;

export type StreamType = (typeof STREAM_TYPES)[number];

export type Raw<A extends RngAlgorithm> = A extends "pcg64" ? bigint : number;

/** A stream's position. It survives JSON. */
export interface SavedRng {
  readonly algorithm: RngAlgorithm;
  readonly words: readonly number[];
}

/** A stream of random numbers. */
export interface Rng<A extends RngAlgorithm = RngAlgorithm> extends Sampling {
  readonly algorithm: A;
  /** How many raw outputs it has given since it was seeded. */
  readonly draws: number;
  /** The generator's state: 128 bits for pcg64, otherwise 32. */
  readonly state: Raw<A>;
  /** The raw output: 15 bits for crt, 32 for xorshift32, 64 for pcg64. */
  next(): Raw<A>;
  save(): SavedRng;
  /** Goes back to a saved position, draw count included. */
  restore(saved: SavedRng): void;
  /** Gives `look` a copy to draw from, and returns its answer. The stream stays where it was. */
  preview<T>(look: (copy: Rng<A>) => T): T;
}

/** Says whether a stream may move now. */
export interface Gate {
  open: boolean;
  refuse(): never;
}
