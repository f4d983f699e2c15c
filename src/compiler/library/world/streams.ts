// Random streams, on the same words as src/math/rng and assembly/rng.

import type { RngAlgorithm } from "../../../math/rng/index.ts";
import { Draws } from "../../../math/rng/keyed.ts";
import { MULTIPLIER } from "../../../math/rng/pcg64.ts";
import { FLOAT_BITS, FLOAT_STEPS, permute, Sampler } from "../../../math/rng/sampler.ts";
import { DRAWS, INCREMENT, STREAM_WORDS, WORD_RANGE } from "../../../math/rng/words.ts";
import { Linked, Region, type Access } from "../../ir/node.ts";
import {
  allocate,
  apart,
  check,
  demand,
  gate,
  instruction,
  isKnown,
  LibraryObject,
  load,
  store,
} from "../intrinsics.ts";
import { HEAP_ELEMENTS, makeView } from "../typed-arrays.ts";
import { QueryResult } from "./queries.ts";

/** One stream's bytes, as 32-bit and as 64-bit words. */
interface Words {
  readonly short: Access;
  readonly long: Access;
}

const wordsOf = (region: Region): Words => ({
  short: { region, type: "u32", shift: 0, offset: 0 },
  long: { region, type: "u64", shift: 0, offset: 0 },
});

const PREVIEWS = wordsOf(new Region("preview", "temporary"));
const LOW_WORD = 0xffffffffn;
const [MULTIPLIER_LOW, MULTIPLIER_HIGH] = [BigInt.asUintN(64, MULTIPLIER), MULTIPLIER >> 64n];

const cut = (value: bigint): bigint => BigInt.asUintN(64, value);

function multiplyHigh(a: bigint, b: bigint): bigint {
  const first = (a >> 32n) * (b & LOW_WORD) + (((a & LOW_WORD) * (b & LOW_WORD)) >> 32n);
  const second = (a & LOW_WORD) * (b >> 32n) + (first & LOW_WORD);
  return (a >> 32n) * (b >> 32n) + (first >> 32n) + (second >> 32n);
}

export class Stream extends LibraryObject {
  readonly algorithm: RngAlgorithm;
  readonly $words: Words;
  readonly $at: number;

  constructor(algorithm: RngAlgorithm, words: Words, at: number) {
    super();
    this.algorithm = algorithm;
    this.$words = words;
    this.$at = at;
  }

  static named(name: string, algorithm: RngAlgorithm): Stream {
    return new Stream(
      algorithm,
      wordsOf(new Region(`rng.${name}`, "state", { base: new Linked(["streams", name]) })),
      0,
    );
  }

  $long(word: number): bigint {
    return load<bigint>(this.$words.long, (this.$at + word * 4) | 0);
  }

  $setLong(word: number, value: bigint): void {
    store(this.$words.long, (this.$at + word * 4) | 0, value);
  }

  get draws(): number {
    return Number(this.$long(DRAWS));
  }

  get state(): number | bigint {
    return this.algorithm === "pcg64" ? (this.$long(2) * 2n ** 64n) | this.$long(0) : load(this.$words.short, this.$at);
  }

  $nextPcg(): bigint {
    const [before, increment] = [this.$long(0), this.$long(INCREMENT)];
    const low = cut(before * MULTIPLIER_LOW + increment);
    const carry = multiplyHigh(before, MULTIPLIER_LOW) + instruction<bigint>("i64.extend_i32_u", +(low < increment));
    const high = cut(this.$long(2) * MULTIPLIER_LOW + before * MULTIPLIER_HIGH + this.$long(INCREMENT + 2) + carry);
    this.$setLong(0, low);
    this.$setLong(2, high);
    return instruction("i64.rotr", high ^ low, high >> 58n);
  }

  next(): number | bigint {
    demand(gate() === "open" || this.$words === PREVIEWS);
    this.$setLong(DRAWS, this.$long(DRAWS) + 1n);
    if (this.algorithm === "pcg64") return this.$nextPcg();
    let state = load(this.$words.short, this.$at);
    if (this.algorithm === "crt") {
      state = (Math.imul(state, 214013) + 2531011) | 0;
    } else {
      state ^= state << 13;
      state ^= state >>> 17;
      state ^= state << 5;
    }
    store(this.$words.short, this.$at, state);
    return this.algorithm === "crt" ? (state >>> 16) & 0x7fff : state >>> 0;
  }

  $bits(count: number): number {
    if (this.algorithm !== "crt") {
      const drawn = this.next();
      const word = typeof drawn === "bigint" ? Number(drawn >> 32n) : drawn;
      return count === 0 ? 0 : word >>> (32 - count);
    }
    const first = this.next() as number;
    if (count <= 15) return first >>> (15 - count);
    const pair = (first << 15) | (this.next() as number);
    return count <= 30 ? pair >>> (30 - count) : ((pair << 2) | ((this.next() as number) >>> 13)) >>> (32 - count);
  }

  below(bound: number): number {
    demand(Number.isInteger(bound) && bound >= 1);
    if (isKnown(bound) && bound > WORD_RANGE && bound <= 2 ** 53 && this.algorithm === "pcg64")
      return this.$belowLarge(bound);
    check(bound <= WORD_RANGE, "below() was given a bound past 2^32");
    const count = 32 - Math.clz32(bound - 1);
    let value: number;
    do value = this.$bits(count);
    while (value >= bound);
    return value;
  }

  $belowLarge(bound: number): number {
    const spareBits = BigInt(Math.clz32((bound - 1) / WORD_RANGE));
    let value: number;
    do value = Number((this.next() as bigint) >> spareBits);
    while (value >= bound);
    return value;
  }

  float(): number {
    return this.$bits(FLOAT_BITS) / FLOAT_STEPS;
  }

  preview(look: (copy: Stream) => unknown): unknown {
    const copy = new Stream(this.algorithm, PREVIEWS, allocate(STREAM_WORDS, 4));
    for (let word = 0; word < STREAM_WORDS; word += 2) copy.$setLong(word, this.$long(word));
    return look(copy);
  }
}

for (const name of Object.getOwnPropertyNames(Sampler.prototype))
  if (name !== "constructor") Reflect.set(Stream.prototype, name, Reflect.get(Sampler.prototype, name));

export const isQueryResult = (items: unknown): items is QueryResult => items instanceof QueryResult;

export function shuffledCopy(source: Sampler, given: Iterable<unknown>): unknown {
  return apart(given, (items) => {
    if (!isQueryResult(items)) return permute(source, [...items]);
    const ids = makeView(HEAP_ELEMENTS.i32, items.$list);
    permute(source, ids as never);
    return new QueryResult(items.$plan, items.$site, ids);
  });
}

export class KeyedStream extends LibraryObject {
  readonly algorithm = "keyed";
  readonly draws = 0;
  readonly $key: Access;
  readonly $tick: Access;

  constructor(name: string, tick: Access) {
    super();
    this.$key = wordsOf(new Region(`key of ${name}`, "constant", { base: new Linked(["streams", name]) })).short;
    this.$tick = tick;
  }

  get state(): number {
    return load(this.$key, 0);
  }

  of(entity: number, firstDraw = 0): Draws {
    return new Draws(load(this.$key, 0), load(this.$key, 4), load(this.$tick, 0), entity, firstDraw);
  }
}
