// Draws that are a function of a key and a counter, and so have no order. The generator is Threefry-2x32-20, from
// Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3" (2011).

import { RetickError, show } from "../../errors.ts";
import { FLOAT_STEPS, Sampler, type Sampling } from "./sampler.ts";
import { refuseBound } from "./stream.ts";
import { WORD_RANGE } from "./words.ts";

/** One entity's draws in one tick. `next`, `below` and `float` each take the next draw number. */
export interface KeyedDraws extends Sampling {
  /** 32 random bits. */
  next(): number;
}

/** A stream that never moves, so a loop that draws from it can run in lanes and on threads. */
export interface KeyedRng {
  readonly algorithm: "keyed";
  /** Always 0. */
  readonly draws: number;
  /** The first word of its key. */
  readonly state: number;
  /**
   * The draws of an entity, or of any other whole number below 2^32, in this tick. Asking again gives the same draws:
   * give each use its own stream, or start at another draw number.
   */
  of(entity: number, firstDraw?: number): KeyedDraws;
}

const KEY_PARITY = 0x1bd11bda;
const FLOAT_STEP = 1 / FLOAT_STEPS;

const rotated = (word: number, by: number): number => (word << by) | (word >>> (32 - by));

/** Two words that are being mixed. */
class Block {
  low: number;
  high: number;

  constructor(low: number, high: number) {
    this.low = low | 0;
    this.high = high | 0;
  }

  round(by: number): void {
    this.low = (this.low + this.high) | 0;
    this.high = rotated(this.high, by) ^ this.low;
  }

  /** Four rounds, and then the `count`th addition of the key. */
  mix(count: number, first: number, second: number): void {
    const isOdd = count % 2 === 1;
    this.round(isOdd ? 13 : 17);
    this.round(isOdd ? 15 : 29);
    this.round(isOdd ? 26 : 16);
    this.round(isOdd ? 6 : 24);
    this.low = (this.low + first) | 0;
    this.high = (this.high + second + count) | 0;
  }
}

export function threefry(
  key0: number,
  key1: number,
  counter0: number,
  counter1: number,
): Readonly<Pick<Block, "low" | "high">> {
  const [a, b, c] = [key0 | 0, key1 | 0, key0 ^ key1 ^ KEY_PARITY];
  const block = new Block((counter0 | 0) + a, (counter1 | 0) + b);
  block.mix(1, b, c);
  block.mix(2, c, a);
  block.mix(3, a, b);
  block.mix(4, b, c);
  block.mix(5, c, a);
  return block;
}

function checkWord(name: string, value: number): number {
  if (typeof value === "number" && value >>> 0 === value) return value | 0;
  throw new RetickError(
    "usage",
    `A keyed stream's ${name} must be a whole number from 0 to 2^32 - 1, not ${show(value)}.`,
  );
}

export class Draws extends Sampler implements KeyedDraws {
  private readonly key0: number;
  private readonly key1: number;
  private readonly entity: number;
  private draw: number;

  constructor(key0: number, key1: number, tick: number, entity: number, firstDraw: number) {
    super();
    this.key0 = key0 | 0;
    this.key1 = ((key1 | 0) + (tick | 0)) | 0;
    this.entity = checkWord("entity", entity);
    this.draw = checkWord("draw number", firstDraw);
  }

  next(): number {
    const { low } = threefry(this.key0, this.key1, this.entity, this.draw);
    this.draw = (this.draw + 1) | 0;
    return low >>> 0;
  }

  below(n: number): number {
    if (!Number.isInteger(n) || n < 1 || n > WORD_RANGE) refuseBound(n, 32);
    // Words from the last, partial run of `n` are refused. Each is replaced by mixing its block again.
    const limit = WORD_RANGE - (WORD_RANGE % n);
    let { low, high } = threefry(this.key0, this.key1, this.entity, this.draw);
    while (low >>> 0 >= limit) ({ low, high } = threefry(~this.key0, this.key1, low, high));
    this.draw = (this.draw + 1) | 0;
    return (low >>> 0) % n;
  }

  float(): number {
    return (this.next() >>> 8) * FLOAT_STEP;
  }
}

/** The key is the first two of `words`. */
export function attachKeyed(words: Uint32Array, tick: () => number): KeyedRng {
  return {
    algorithm: "keyed",
    draws: 0,
    get state() {
      return words[0];
    },
    of: (entity, firstDraw = 0) => new Draws(words[0], words[1], tick(), entity, firstDraw),
  };
}
