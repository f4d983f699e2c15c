// The AssemblyScript library, called as plain functions. It uses no host API, so it runs in a bare engine's shell.

import { PAGE_BYTES } from "../../src/wasm/core.ts";
import { attachProbe, PROBE_MEMORY_BYTES, type MathProbe } from "../../src/diagnose/math-parity-probe.ts";
import { fromBits, type RngAlgorithm } from "../../src/math/index.ts";
import { seedStream, STREAM_WORDS } from "../../src/math/rng/index.ts";

/** `Draw` in assembly/math-probe.ts. */
const DRAW = { next: 0, below: 1, floatBits: 2, chance: 3, count: 4, bernoulli: 5, normalBits: 6, exponentialBits: 7 };

const doubleOf = (bits: bigint): number => new Float64Array(BigUint64Array.of(bits).buffer)[0];

/** At the end of memory, and aligned only as a Uint32Array must be. */
const STREAM_ADDRESS = PROBE_MEMORY_BYTES - STREAM_WORDS * 4 - 4;

export interface WasmStream {
  readonly words: Uint32Array;
  readonly draws: number;
  next(): bigint;
  below(n: number): number;
  float(): number;
  chance(p: number): boolean;
  bernoulli(p: number): boolean;
  normal(mean: 1, deviation: number): number;
  exponential(mean: number): number;
}

export class WasmSide {
  private readonly memory: WebAssembly.Memory;
  private readonly exports: WebAssembly.Exports;
  private readonly probe: MathProbe;

  constructor(probeBytes: Uint8Array) {
    const pages = PROBE_MEMORY_BYTES / PAGE_BYTES;
    this.memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    const module = new WebAssembly.Module(new Uint8Array(probeBytes));
    this.exports = new WebAssembly.Instance(module, { env: { memory: this.memory } }).exports;
    this.probe = attachProbe(this.exports, this.memory);
  }

  /** One result for each row of arguments. */
  map(name: string, rows: readonly (readonly number[])[]): number[] {
    const { floats } = this.probe;
    const results: number[] = [];
    while (results.length < rows.length) {
      const batch = rows.slice(results.length, results.length + floats[0].length);
      batch.forEach((row, index) => row.forEach((value, column) => (floats[column][index] = value)));
      results.push(...this.probe.run(name).subarray(0, batch.length));
    }
    return results;
  }

  /** Replaces the stream that was seeded before. */
  seed(algorithm: RngAlgorithm, seed: number | bigint, name = ""): WasmStream {
    const words = new Uint32Array(this.memory.buffer, STREAM_ADDRESS, STREAM_WORDS);
    seedStream(words, algorithm, seed, name);
    const generator = this.exports[algorithm] as (address: number, draw: number, argument: number) => bigint;
    const draw = (kind: number, argument = 0): bigint => BigInt.asUintN(64, generator(STREAM_ADDRESS, kind, argument));
    return {
      words,
      get draws() {
        return Number(draw(DRAW.count));
      },
      next: () => draw(DRAW.next),
      below: (n) => Number(draw(DRAW.below, n)),
      float: () => fromBits(Number(draw(DRAW.floatBits))),
      chance: (p) => draw(DRAW.chance, p) === 1n,
      bernoulli: (p) => draw(DRAW.bernoulli, p) === 1n,
      normal: (_mean, deviation) => doubleOf(draw(DRAW.normalBits, deviation)),
      exponential: (mean) => doubleOf(draw(DRAW.exponentialBits, mean)),
    };
  }
}
