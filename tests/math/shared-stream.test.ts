import { createRng, type Rng, type RngAlgorithm } from "retick/math";
import { describe, expect, test } from "vitest";
import { attachStream, RNG_ALGORITHMS } from "../../src/math/rng/index.ts";
import { wasm } from "./both-languages.ts";
import type { WasmStream } from "./wasm-side.ts";

const BOUNDS = [1, 2, 6, 2 ** 15, 2 ** 15 + 1, 1000003, 2 ** 30, 2 ** 30 + 1, 2 ** 31 + 1, 2 ** 32 - 1];

const DRAWS: ((rng: Rng | WasmStream) => unknown)[] = [
  (rng) => BigInt(rng.next()),
  (rng) => rng.float(),
  (rng) => rng.chance(0.3),
  (rng) => rng.bernoulli(0.3),
  (rng) => rng.normal(1, 2.3),
  (rng) => rng.exponential(0.7),
  ...BOUNDS.map((n) => (rng: Rng | WasmStream) => rng.below(n)),
];

/** Words after which the next 24 random bits are all ones, and all zeros. */
const EXTREMES: Record<RngAlgorithm, { ones: number[]; zeros: number[] }> = {
  crt: { ones: [0xc84218b0], zeros: [0xa170f641] },
  xorshift32: { ones: [0x5e6cfce7], zeros: [0xf2b58529] },
  // From the state 0, the next state is the increment.
  pcg64: { ones: [0, 0, 0, 0, 0xffffffff, 0xffffffff, 0, 0], zeros: [0, 0, 0, 0, 1, 0, 0, 0] },
};

describe.each(RNG_ALGORITHMS)("%s in WebAssembly memory", (algorithm) => {
  function share() {
    const gate = {
      open: true,
      refuse(): never {
        throw new Error("closed");
      },
    };
    const inWasm = wasm.seed(algorithm, 11);
    return { gate, inWasm, inTs: attachStream(inWasm.words, algorithm, gate) };
  }

  test("draws from both languages interleave on one stream", () => {
    const { inTs, inWasm } = share();
    const alone = createRng({ algorithm, seed: 11 });
    const chooser = createRng({ algorithm: "xorshift32", seed: 5 });
    const plan = Array.from({ length: 50_000 }, () => DRAWS[chooser.below(DRAWS.length)]);
    expect(plan.map((draw) => draw(chooser.chance(0.5) ? inTs : inWasm))).toEqual(plan.map((draw) => draw(alone)));
    expect(inTs.save()).toEqual(alone.save());
    expect(inWasm.draws).toBe(alone.draws);
  });

  test.each(["inTs", "inWasm"] as const)("%s, a chance of 1 always succeeds and 0 never does", (side) => {
    const shared = share();
    const startingAt = (words: number[]): Rng | WasmStream => {
      shared.inWasm.words.set(words);
      return shared[side];
    };
    const { ones, zeros } = EXTREMES[algorithm];
    expect([startingAt(ones).float(), startingAt(ones).chance(1)]).toEqual([1 - 2 ** -24, true]);
    expect([startingAt(zeros).float(), startingAt(zeros).chance(0)]).toEqual([0, false]);
  });

  test.each(["inTs", "inWasm"] as const)("%s, a tiny probability takes more than 24 zero bits", (side) => {
    const shared = share();
    const outcomes = (["chance", "bernoulli"] as const).map((method) => {
      shared.inWasm.words.set(EXTREMES[algorithm].zeros);
      return shared[side][method](1e-12);
    });
    expect(outcomes).toEqual([true, false]);
  });

  test.each(["inTs", "inWasm"] as const)("%s, the draw count passes 2^32", (side) => {
    const shared = share();
    shared.inWasm.words[8] = 0xffffffff;
    shared[side].next();
    expect([shared.inTs.draws, shared.inWasm.draws]).toEqual([2 ** 32, 2 ** 32]);
  });

  test("a closed gate allows looking, but no draw and no restore", () => {
    const { gate, inTs } = share();
    const saved = inTs.save();
    gate.open = false;
    for (const draw of DRAWS) expect(() => draw(inTs)).toThrow("closed");
    expect(() => inTs.restore(saved)).toThrow("closed");
    expect(inTs.preview((copy) => copy.next())).toBe(createRng({ algorithm, seed: 11 }).next());
    expect(inTs.save()).toEqual(saved);
  });

  test("a kernel's below(0) traps instead of looping", () => {
    expect(() => share().inWasm.below(0)).toThrow(WebAssembly.RuntimeError);
  });
});
