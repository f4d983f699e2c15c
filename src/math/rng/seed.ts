import { sha256 } from "@noble/hashes/sha2.js";
import { RetickError, show } from "../../errors.ts";
import { seedPcg64 } from "./pcg64.ts";
import { type StreamType } from "./rng.ts";

/** Zero is xorshift's dead state. */
const XORSHIFT_ZERO_SEED = 0x9e3779b9;
const SEED_BYTES = 16;

export function checkSeed(algorithm: StreamType, seed: number | bigint): void {
  const bits = algorithm === "pcg64" || algorithm === "keyed" ? 128n : 32n;
  const isWhole = typeof seed === "bigint" || Number.isInteger(seed);
  if (!isWhole || seed < 0 || BigInt(seed) >> bits !== 0n) {
    const range = `a whole number from 0 to 2^${bits} - 1`;
    throw new RetickError("settings", `The seed of a ${algorithm} stream must be ${range}, not ${show(seed)}.`);
  }
  if (typeof seed === "number" && !Number.isSafeInteger(seed)) {
    throw new RetickError("settings", `The seed ${seed} is too large for a number to hold exactly. Pass a bigint.`);
  }
}

/** Bare JavaScript engines have no TextEncoder. */
function utf8(name: string): number[] {
  if (typeof name !== "string" || /\p{Surrogate}/u.test(name)) {
    throw new RetickError("settings", `A stream's name must be well-formed text, not ${show(name)}.`);
  }
  const pieces = encodeURIComponent(name).match(/%..|./g) ?? [];
  return pieces.map((piece) => (piece.length > 1 ? parseInt(piece.slice(1), 16) : piece.charCodeAt(0)));
}

function bigEndian(bytes: Uint8Array): bigint {
  return bytes.reduce((value, byte) => (value << 8n) | BigInt(byte), 0n);
}

/** SHA-256 of the seed as 16 big-endian bytes, a colon, and the name. */
function fork(seed: bigint, name: string): Uint8Array {
  const seedByte = (_: unknown, i: number): number => Number((seed >> BigInt(8 * (SEED_BYTES - 1 - i))) & 0xffn);
  return sha256(Uint8Array.from([...Array.from({ length: SEED_BYTES }, seedByte), ...utf8(":"), ...utf8(name)]));
}

/** A 32-bit generator with the name "" takes the seed as its state, as `srand` does. Any other stream is forked. */
export function seedStream(words: Uint32Array, algorithm: StreamType, seed: number | bigint, name: string): void {
  checkSeed(algorithm, seed);
  words.fill(0);
  if (algorithm === "pcg64") {
    const digest = fork(BigInt(seed), name);
    seedPcg64(words, bigEndian(digest.subarray(0, 16)), bigEndian(digest.subarray(16)));
    return;
  }
  if (algorithm === "keyed") {
    const digest = fork(BigInt(seed), name);
    return words.set([0, 4].map((at) => Number(bigEndian(digest.subarray(at, at + 4)))));
  }
  const state = Number(name === "" ? seed : bigEndian(fork(BigInt(seed), name).subarray(0, 4)));
  words[0] = algorithm === "xorshift32" && state === 0 ? XORSHIFT_ZERO_SEED : state;
}
