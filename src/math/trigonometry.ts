// Twin of assembly/math/trigonometry.ts. Everything is computed in doubles and rounded to float32 once.

import { reduceAngle } from "./angle.ts";
import { oddReciprocalSeries, sinSeries } from "./series.ts";

const { abs, fround, sqrt } = Math;

/** Within 1 ULP for any finite angle. */
export function sin(angle: number): number {
  return fround(sinSeries(reduceAngle(fround(angle), 0, -1)));
}

/** Within 1 ULP for any finite angle. */
export function cos(angle: number): number {
  return fround(sinSeries(reduceAngle(fround(angle), 0.5, -1)));
}

/** The angle of a vector with 0 ≤ rise ≤ run. Adding its length to `run` halves it; twice is enough for the series. */
function octantAngle(rise: number, run: number): number {
  if (run === 0) return 0;
  if (run === Infinity) return rise === Infinity ? Math.PI / 4 : 0;
  const halved = run + sqrt(run * run + rise * rise);
  const slope = rise / (halved + sqrt(halved * halved + rise * rise));
  return 4 * slope * oddReciprocalSeries(-slope * slope);
}

function hasSignBit(x: number): boolean {
  return x < 0 || Object.is(x, -0);
}

/** The angle of (x, y) in [-PI, PI], within 1 ULP, with IEEE 754's results for zeros and infinities. */
export function atan2(y: number, x: number): number {
  const across = fround(x);
  const up = fround(y);
  if (Number.isNaN(across) || Number.isNaN(up)) return NaN;
  const width = abs(across);
  const height = abs(up);
  const isSteep = height > width;
  const octant = octantAngle(isSteep ? width : height, isSteep ? height : width);
  const acute = isSteep ? Math.PI / 2 - octant : octant;
  const angle = fround(hasSignBit(across) ? Math.PI - acute : acute);
  return hasSignBit(up) ? -angle : angle;
}
