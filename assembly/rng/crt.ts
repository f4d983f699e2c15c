import { drawBelow, drawBernoulli, drawExponential, drawFloat, drawNormal } from "./draws";

/** The `rand()` of Microsoft's C runtime, laid over a stream's ten words. */
@unmanaged
export class Crt {
  state: u32;
  private unused1: u64;
  private unused2: u64;
  private unused3: u64;
  draws: u64;

  @inline next(): u32 {
    this.draws++;
    const state = this.state * 214013 + 2531011;
    this.state = state;
    return (state >> 16) & 0x7fff;
  }

  @inline bits(count: u32): u32 {
    const first = this.next();
    if (count <= 15) return first >> (15 - count);
    const pair = (first << 15) | this.next();
    if (count <= 30) return pair >> (30 - count);
    return ((pair << 2) | (this.next() >> 13)) >> (32 - count);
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
