import { drawBelow, drawBernoulli, drawExponential, drawFloat, drawNormal } from "./draws";

const MULTIPLIER_LOW: u64 = 0x4385df649fccf645;
const MULTIPLIER_HIGH: u64 = 0x2360ed051fc65da4;
const LOW_WORD: u64 = 0xffffffff;

/** The upper half of a 128-bit product. */
@inline
function multiplyHigh(a: u64, b: u64): u64 {
  const first = (a >> 32) * (b & LOW_WORD) + (((a & LOW_WORD) * (b & LOW_WORD)) >> 32);
  const second = (a & LOW_WORD) * (b >> 32) + (first & LOW_WORD);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

/** PCG XSL RR 128/64, as in numpy, laid over a stream's ten words. */
@unmanaged
export class Pcg64 {
  private stateLow: u64;
  private stateHigh: u64;
  private incrementLow: u64;
  private incrementHigh: u64;
  draws: u64;

  next(): u64 {
    this.draws++;
    const before = this.stateLow;
    const low = before * MULTIPLIER_LOW + this.incrementLow;
    const carry = multiplyHigh(before, MULTIPLIER_LOW) + <u64>(low < this.incrementLow);
    const high = this.stateHigh * MULTIPLIER_LOW + before * MULTIPLIER_HIGH + this.incrementHigh + carry;
    this.stateLow = low;
    this.stateHigh = high;
    return rotr(high ^ low, high >> 58);
  }

  @inline bits(count: u32): u32 {
    return <u32>((this.next() >> 32) >> (32 - count));
  }

  /** A whole number in [0, n), without bias. */
  below(n: u32): u32 {
    return drawBelow(this, n);
  }

  /** In [0, 1). */
  @inline float(): f32 {
    return drawFloat(this);
  }

  @inline chance(p: f32): bool {
    return this.float() < p;
  }

  bernoulli(p: f64): bool {
    return drawBernoulli(this, p);
  }

  normal(mean: f64, deviation: f64): f64 {
    return drawNormal(this, mean, deviation);
  }

  exponential(mean: f64): f64 {
    return drawExponential(this, mean);
  }
}
