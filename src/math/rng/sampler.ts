// What every stream derives from `below` and `float`. Compiled systems are specialised on this same text, and
// assembly/rng/draws.ts has the kernels' twins.

import { RetickError, show } from "../../errors.ts";
import { log } from "../exponential.ts";

export const FLOAT_BITS = 24;
export const FLOAT_STEPS = 1 << FLOAT_BITS;

/** The draws that all streams share, keyed ones too. */
export interface Sampling {
  /** A whole number in [0, n), without bias. `n` is a whole number from 1 to 2^32, or to 2^53 for pcg64. */
  below(n: number): number;
  /** A float32 in [0, 1), from 24 random bits. */
  float(): number;
  /** Whether `float()` is less than the float32 `p`, which rounds `p` up to a step of 2^-24. For a small `p`, use `bernoulli`. */
  chance(p: number): boolean;
  /** True with the probability `p`, however small it is. It draws whatever `p` is. */
  bernoulli(p: number): boolean;
  /** From the normal distribution, whose mean is 0 and whose standard deviation is 1 unless given. */
  normal(mean?: number, deviation?: number): number;
  /** From the exponential distribution with this mean, 1 unless given. For a rate, pass `1 / rate`. */
  exponential(mean?: number): number;
  /** An index into `weights`, each as likely as its share of their sum. */
  weighted(weights: ArrayLike<number>): number;
  /** One of the items, each as likely as the others or as its weight. There must be at least one. */
  choose<Item>(items: ArrayLike<Item>, weights?: ArrayLike<number>): Item;
  /** Puts an array or a typed array in a random order, in place, and gives it back. */
  shuffle<Items extends { readonly length: number; fill(value: never): unknown }>(items: Items): Items;
  /** A new array of the items in a random order. That of a query is read-only, and passes over the despawned as it does. */
  shuffled<Item>(items: Iterable<Item>): Item[];
}

function need(isMet: boolean, what: string, given: unknown): void {
  if (!isMet) throw new RetickError("usage", `${what}, not ${show(given)}.`);
}

const isSize = (value: number): boolean => value >= 0 && value < Infinity;

/** In [0, 1), from 48 random bits. */
const fraction = (source: Sampler): number => source.float() + source.float() / FLOAT_STEPS;

/** Fisher and Yates's shuffle, from the end. */
export function permute<Items extends { length: number; [index: number]: unknown }>(
  source: Pick<Sampling, "below">,
  items: Items,
): Items {
  for (let last = items.length - 1; last > 0; last--) {
    const other = source.below(last + 1);
    const kept = items[last];
    items[last] = items[other];
    items[other] = kept;
  }
  return items;
}

/** Such a list is a cache, and so is shuffled only as a copy. Compiled systems have their own form of these two. */
export const isQueryResult = (items: unknown): items is { $copy(): number[] } => "$copy" in Object(items);

export const shuffledCopy = (source: Pick<Sampling, "below">, items: Iterable<unknown>): unknown =>
  permute(source, isQueryResult(items) ? items.$copy() : [...items]);

export abstract class Sampler implements Sampling {
  abstract below(n: number): number;
  abstract float(): number;

  chance(p: number): boolean {
    return this.float() < Math.fround(p);
  }

  bernoulli(p: number): boolean {
    // Compares `p` with an endless random fraction, 24 bits at a time, until they differ.
    let rest = p;
    do rest = (rest - this.float()) * FLOAT_STEPS;
    while (rest > 0 && rest < 1);
    return rest >= 1;
  }

  /** Marsaglia's polar method. Its second result is dropped, since keeping it would be state. */
  normal(mean = 0, deviation = 1): number {
    need(isSize(deviation), "normal() needs a finite deviation of 0 or more", deviation);
    for (;;) {
      const x = 2 * this.float() - 1;
      const y = 2 * this.float() - 1;
      const square = x * x + y * y;
      if (square > 0 && square < 1) return mean + deviation * x * Math.sqrt((-2 * log(square)) / square);
    }
  }

  exponential(mean = 1): number {
    need(isSize(mean), "exponential() needs a finite mean of 0 or more", mean);
    return 0 - mean * log(1 - fraction(this));
  }

  weighted(weights: ArrayLike<number>): number {
    let total = 0;
    for (let index = 0; index < weights.length; index++) {
      need(isSize(weights[index]), "A weight must be finite and 0 or more", weights[index]);
      total += +weights[index];
    }
    need(total > 0 && total < Infinity, "The weights need a finite sum above 0", total);
    // The sums are those above, so the last is the total, and its share of 1 is past any fraction.
    const drawn = fraction(this);
    let index = 0;
    for (let sum = +weights[0]; sum / total <= drawn; sum += +weights[index]) index++;
    return index;
  }

  choose<Item>(items: ArrayLike<Item>, weights?: ArrayLike<number>): Item {
    need(items.length > 0, "choose() needs a list whose length is 1 or more", items.length);
    if (weights === undefined) return items[this.below(items.length)];
    need(weights.length === items.length, "choose() needs as many weights as items", weights.length);
    return items[this.weighted(weights)];
  }

  shuffle<Items extends { readonly length: number }>(items: Items): Items {
    if (!(items.length >= 0) || isQueryResult(items))
      throw new RetickError("usage", "shuffle() changes an array in place. For a query or a Set, use shuffled().");
    return permute(this, items as never);
  }

  shuffled<Item>(items: Iterable<Item>): Item[] {
    return shuffledCopy(this, items) as Item[];
  }
}
