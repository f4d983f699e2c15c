// The baseline's maths: the polynomials of src/math/approx.ts in plain doubles, since it owes no float32 parity.
// Nothing here branches, because a horde's angles cannot be predicted.

const { abs, PI } = Math;
const HALF_PI = PI / 2;
const TAU = 2 * PI;
/** A double has no fraction at this size, so adding and subtracting it rounds to a whole number. */
const ROUNDER = 1.5 * 2 ** 52;

const quintic = (x: number): number => x * (0.9992876 + x * x * (-0.16496141 + x * x * 0.0072860713));
const signOf = (x: number): number => 1 - 2 * +(x < 0);

export const clamp = (x: number, low: number, high: number): number => (abs(x - low) - abs(x - high) + low + high) / 2;
export const wrapAngle = (angle: number): number => angle - (angle * (1 / TAU) + ROUNDER - ROUNDER) * TAU;

/** For angles in [-PI, PI], as is `cos`. */
export const sin = (angle: number): number => quintic(abs(angle + HALF_PI) - abs(angle - HALF_PI) - angle);
export const cos = (angle: number): number => quintic(HALF_PI - abs(angle));

export function atan2(y: number, x: number): number {
  const width = abs(x) + 1e-30;
  const ratio = (width - abs(y)) / (width + abs(y));
  const square = ratio * ratio;
  const fromDiagonal = ratio * (0.999136 + square * (-0.32036689 + square * (0.14429131 + square * -0.037662208)));
  return (HALF_PI - (PI / 4 + fromDiagonal) * signOf(x)) * signOf(y);
}
