// Twin of assembly/math/angle.ts.

import { PI } from "./float32.ts";

/** π in two parts. The first has 32 bits, so its product with a count of half turns below `NEAR` is exact. */
const PI_HEAD = 3.1415926534682512;
const PI_TAIL = 1.2154201013012384e-10;
const NEAR = 0x100000;

/** 1/π in base 2^24. A digit times a float32 is exact in a double. */
const INVERSE_PI_DIGITS = [0x517cc1, 0xb72722, 0x0a94fe, 0x13abe8, 0xfa9a6e, 0xe06db1, 0x4acc9e, 0x21c820, 0xff28b1];
const DIGIT_SCALE = 1 / 0x1000000;

/** Whole half turns are dropped after each digit, so the sum stays small enough to keep the bits that survive. */
export function reduceFar(x: number, phase: number, signIfOdd: number): number {
  let scaled = x;
  let halfTurns = phase;
  let count = 0;
  for (let i = 0; i < INVERSE_PI_DIGITS.length; i++) {
    scaled *= DIGIT_SCALE;
    const part = scaled * INVERSE_PI_DIGITS[i];
    halfTurns += part - 2 * Math.trunc(part * 0.5);
    const whole = Math.floor(halfTurns + 0.5);
    halfTurns -= whole;
    count += whole;
  }
  return halfTurns * Math.PI * (count & 1 ? signIfOdd : 1);
}

/**
 * What is left of `x + phase·π` after the nearest multiple of π is taken away, times `signIfOdd` if that multiple is
 * odd. `x` has at most 24 significant bits, and `phase` is 0 or 0.5.
 */
export function reduceAngle(x: number, phase: number, signIfOdd: number): number {
  if (Math.abs(x) >= NEAR) return reduceFar(x, phase, signIfOdd);
  const count = Math.floor(x * (1 / Math.PI) + (phase + 0.5));
  const halfTurns = count - phase;
  return (x - halfTurns * PI_HEAD - halfTurns * PI_TAIL) * (1 + (count & 1) * (signIfOdd - 1));
}

/** The same direction in [-PI, PI], within 1 ULP for any finite angle. An angle already there is unchanged. */
export function wrapAngle(angle: number): number {
  const x = Math.fround(angle);
  return Math.abs(x) <= PI ? x : Math.fround(2 * reduceAngle(x * 0.5, 0, 1));
}
