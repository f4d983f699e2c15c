import { RetickError, unknownName } from "../../errors.ts";
import { Crt } from "./crt.ts";
import { Pcg64 } from "./pcg64.ts";
import { RNG_ALGORITHMS, type Gate, type Rng, type RngAlgorithm } from "./rng.ts";
import { seedStream } from "./seed.ts";
import { ALWAYS_OPEN } from "./stream.ts";
import { STREAM_WORDS } from "./words.ts";
import { Xorshift32 } from "./xorshift32.ts";

const GENERATORS: { [A in RngAlgorithm]: new (words: Uint32Array, gate: Gate) => Rng<A> } = {
  crt: Crt,
  xorshift32: Xorshift32,
  pcg64: Pcg64,
};

/** A stream that keeps its position in `words`, and moves only while the gate is open. */
export function attachStream<A extends RngAlgorithm>(words: Uint32Array, algorithm: A, gate: Gate): Rng<A> {
  return new GENERATORS[algorithm](words, gate);
}

/**
 * A stream of its own, outside any session. Streams with the same seed and different `stream` names are unrelated.
 * Throws a "settings" error unless the seed is a whole number below 2^32, or 2^128 for pcg64.
 *
 * @example
 * ```ts
 * import { createRng } from "retick/math";
 *
 * const rng = createRng({ algorithm: "pcg64", seed: 7, stream: "dice" });
 * console.log(1 + rng.below(6), rng.float(), rng.chance(0.25));
 * ```
 */
export function createRng<A extends RngAlgorithm>(options: {
  algorithm: A;
  seed: number | bigint;
  stream?: string;
}): Rng<A> {
  const { algorithm, seed, stream = "" } = options;
  if (!RNG_ALGORITHMS.includes(algorithm)) {
    throw new RetickError("settings", unknownName("random algorithm", algorithm, RNG_ALGORITHMS));
  }
  const words = new Uint32Array(STREAM_WORDS);
  seedStream(words, algorithm, seed, stream);
  return attachStream(words, algorithm, ALWAYS_OPEN);
}
