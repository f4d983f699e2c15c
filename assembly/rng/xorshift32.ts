import { drawBelow, drawBernoulli, drawExponential, drawFloat, drawNormal } from "./draws";

/** Marsaglia's xorshift with the shifts 13, 17 and 5, laid over a stream's ten words. */
@unmanaged
export class Xorshift32 {
  state: u32;
  private unused1: u64;
  private unused2: u64;
  private unused3: u64;
  draws: u64;

  @inline next(): u32 {
    this.draws++;
    let state = this.state;
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    this.state = state;
    return state;
  }

  @inline bits(count: u32): u32 {
    return <u32>((<u64>this.next()) >> (32 - count));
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
