// What the generators share; the twin of src/math/rng/stream.ts and sampler.ts. Generic, since an unmanaged class has
// no virtual calls.

import { log } from "../math/exponential";

interface Bits {
  /** The top `count` bits, from 0 to 32, of as few outputs as hold them, but at least one. */
  bits(count: u32): u32;
}

const FLOAT_BITS: u32 = 24;
const FLOAT_STEP: f32 = 1.0 / 0x1000000;

/** Traps on 0, below which there is nothing. */
@inline
export function drawBelow<Generator extends Bits>(generator: Generator, n: u32): u32 {
  if (n == 0) unreachable();
  const count = 32 - clz(n - 1);
  let value: u32;
  do value = generator.bits(count);
  while (value >= n);
  return value;
}

@inline
export function drawFloat<Generator extends Bits>(generator: Generator): f32 {
  return <f32>(<i32>generator.bits(FLOAT_BITS)) * FLOAT_STEP;
}

export function drawBernoulli<Generator extends Bits>(generator: Generator, p: f64): bool {
  let rest = p;
  do rest = (rest - <f64>drawFloat(generator)) / <f64>FLOAT_STEP;
  while (rest > 0 && rest < 1);
  return rest >= 1;
}

export function drawNormal<Generator extends Bits>(generator: Generator, mean: f64, deviation: f64): f64 {
  let x: f64, square: f64;
  do {
    x = 2 * <f64>drawFloat(generator) - 1;
    const y = 2 * <f64>drawFloat(generator) - 1;
    square = x * x + y * y;
  } while (square == 0 || square >= 1);
  return mean + deviation * x * sqrt<f64>((-2 * <f64>log(<f32>square)) / square);
}

export function drawExponential<Generator extends Bits>(generator: Generator, mean: f64): f64 {
  const high = <f64>drawFloat(generator);
  const fraction = high + <f64>drawFloat(generator) * <f64>FLOAT_STEP;
  return 0 - mean * <f64>log(<f32>(1 - fraction));
}
