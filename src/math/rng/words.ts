import type { StreamType } from "./rng.ts";

/**
 * A stream is ten 32-bit words, least significant first. pcg64 keeps its state in 0 to 3 and its increment in 4 to 7;
 * a keyed stream keeps its key in 0 and 1, and the others their state in 0. Words 8 and 9 count the draws.
 */
export const STREAM_WORDS = 10;
export const INCREMENT = 4;
export const DRAWS = 8;

/** How many values a word can hold. */
export const WORD_RANGE = 0x100000000;

export function write128(words: Uint32Array, at: number, value: bigint): void {
  for (let limb = 0; limb < 4; limb++) words[at + limb] = Number(BigInt.asUintN(32, value >> BigInt(32 * limb)));
}

export function stateOfWords(words: Uint32Array, algorithm: StreamType): number | bigint {
  if (algorithm !== "pcg64") return words[0];
  return (BigInt(words[3]) << 96n) | (BigInt(words[2]) << 64n) | (BigInt(words[1]) << 32n) | BigInt(words[0]);
}
