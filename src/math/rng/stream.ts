import { RetickError, show } from "../../errors.ts";
import type { Gate, Raw, Rng, RngAlgorithm, SavedRng } from "./rng.ts";
import { FLOAT_BITS, FLOAT_STEPS, Sampler } from "./sampler.ts";
import { DRAWS, stateOfWords, STREAM_WORDS, WORD_RANGE } from "./words.ts";

export const ALWAYS_OPEN: Gate = {
  open: true,
  refuse(): never {
    throw new RetickError("usage", "The stream is closed.");
  },
};

export function refuseBound(n: number, bits: number): never {
  throw new RetickError("usage", `below(n) needs a whole number from 1 to 2^${bits}, not ${show(n)}.`);
}

function isWord(word: number): boolean {
  return typeof word === "number" && word >>> 0 === word;
}

/** What the generators share. All state is in `words`, where WebAssembly can draw from it too. */
export abstract class Stream<A extends RngAlgorithm> extends Sampler implements Rng<A> {
  abstract readonly algorithm: A;
  protected readonly words: Uint32Array;
  private readonly gate: Gate;

  constructor(words: Uint32Array, gate: Gate) {
    super();
    this.words = words;
    this.gate = gate;
  }

  abstract next(): Raw<A>;
  /** The top `count` bits, from 0 to 32, of as few outputs as hold them, but at least one. */
  protected abstract bits(count: number): number;
  /** Whether seeding and drawing could have led to these words. */
  protected abstract canReach(words: readonly number[]): boolean;

  get draws(): number {
    return this.words[DRAWS + 1] * WORD_RANGE + this.words[DRAWS];
  }

  get state(): Raw<A> {
    return stateOfWords(this.words, this.algorithm) as Raw<A>;
  }

  below(n: number): number {
    if (!Number.isInteger(n) || n < 1 || n > WORD_RANGE) refuseBound(n, this.algorithm === "pcg64" ? 53 : 32);
    const count = 32 - Math.clz32(n - 1);
    let value = this.bits(count);
    while (value >= n) value = this.bits(count);
    return value;
  }

  float(): number {
    return this.bits(FLOAT_BITS) / FLOAT_STEPS;
  }

  save(): SavedRng {
    return { algorithm: this.algorithm, words: Array.from(this.words) };
  }

  restore(saved: SavedRng): void {
    if (!this.gate.open) this.gate.refuse();
    const words = saved?.algorithm === this.algorithm && Array.isArray(saved.words) ? Array.from(saved.words) : [];
    if (words.length !== STREAM_WORDS || !words.every(isWord) || !this.canReach(words)) {
      throw new RetickError("usage", `restore() needs what save() returned on a ${this.algorithm} stream.`);
    }
    this.words.set(words);
  }

  preview<T>(look: (copy: Rng<A>) => T): T {
    const Generator = this.constructor as new (words: Uint32Array, gate: Gate) => Rng<A>;
    return look(new Generator(this.words.slice(), ALWAYS_OPEN));
  }

  protected beginDraw(): void {
    const { gate, words } = this;
    if (!gate.open) gate.refuse();
    if (++words[DRAWS] === WORD_RANGE) words[DRAWS + 1]++;
  }
}
