// Twin of assembly/math/exponential.ts. Everything is computed in doubles and rounded to float32 once.

import { fromBits, toBits } from "./bits.ts";
import { expSeries, oddReciprocalSeries } from "./series.ts";

const { abs, floor, fround } = Math;

/** ln 2 in two parts. The first has 40 bits, so its product with an exponent is exact. */
const LN2_HEAD = 0.6931471805592082;
const LN2_TAIL = 7.371002565167799e-13;
/** Past this, e^x is 0 or infinite in float32. */
const EXP_LIMIT = 110;
const SQRT_HALF_BITS = 0x3f3504f3;
const LEAST_NORMAL = fromBits(0x00800000);
/** Whole powers up to this are multiplied out, which is exact when the result lies halfway between two float32s. */
const SMALL_POWER = 256;

const double = new DataView(new ArrayBuffer(8));

export function twoToThe(exponent: number): number {
  double.setInt32(0, (exponent + 1023) << 20, false);
  return double.getFloat64(0, false);
}

function wideExp(x: number): number {
  if (!(abs(x) <= EXP_LIMIT)) return x < 0 ? 0 : x * Infinity;
  const exponent = floor(x * (1 / LN2_HEAD) + 0.5);
  return expSeries(x - exponent * LN2_HEAD - exponent * LN2_TAIL) * twoToThe(exponent);
}

/** Splits a float32 into m·2^e with m between √½ and √2, where ln m = 2·atanh((m - 1)/(m + 1)). */
function wideLog(x: number): number {
  if (x === 0) return -Infinity;
  if (!(x > 0)) return NaN;
  if (x === Infinity) return x;
  const boost = x < LEAST_NORMAL ? 24 : 0;
  const bits = toBits(x * (1 << boost));
  const shift = (bits - SQRT_HALF_BITS) >> 23;
  const mantissa = fromBits(bits - (shift << 23));
  const ratio = (mantissa - 1) / (mantissa + 1);
  const exponent = shift - boost;
  return exponent * LN2_HEAD + (2 * ratio * oddReciprocalSeries(ratio * ratio) + exponent * LN2_TAIL);
}

function wholePower(base: number, power: number): number {
  let product = 1;
  let square = base;
  for (let rest = abs(power); rest !== 0; rest >>= 1) {
    if (rest & 1) product *= square;
    square *= square;
  }
  return power < 0 ? 1 / product : product;
}

/** e^x, within 1 ULP. */
export function exp(x: number): number {
  return fround(wideExp(fround(x)));
}

/** The natural logarithm, within 1 ULP. */
export function log(x: number): number {
  return fround(wideLog(fround(x)));
}

/** Within 1 ULP, with IEEE 754's special cases: unlike `Math.pow`, pow(1, NaN) and pow(-1, Infinity) are 1. */
export function pow(base: number, power: number): number {
  const x = fround(base);
  const y = fround(power);
  const isWhole = floor(y) === y;
  if (isWhole && abs(y) <= SMALL_POWER) return fround(wholePower(x, y));
  if (x === 1) return 1;
  if (x < 0 && x > -Infinity && !isWhole) return NaN;
  const size = x === -1 ? 1 : fround(wideExp(y * wideLog(abs(x))));
  const isOdd = isWhole && floor(y * 0.5) !== y * 0.5;
  return isOdd && (x < 0 || Object.is(x, -0)) ? -size : size;
}
