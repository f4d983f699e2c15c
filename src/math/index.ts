/**
 * Float32 functions and random streams that give the same bits on every engine.
 *
 * @module retick/math
 */

export { wrapAngle } from "./angle.ts";
export { atan2Approx, cosApprox, sinApprox, wrapAngleApprox } from "./approx.ts";
export { fromBits, toBits, ulpDistance } from "./bits.ts";
export { toI16, toI32, toI8, toU16, toU32, toU8 } from "./casts.ts";
export { exp, log, pow } from "./exponential.ts";
export { add, ceil, clamp, div, f32, floor, lerp, max, min, mul, round, sqrt, sub, trunc } from "./float32.ts";
export { HALF_PI, PI, TAU } from "./float32.ts";
export { createRng, type KeyedDraws, type KeyedRng, type Rng, type RngAlgorithm } from "./rng/index.ts";
export { atan2, cos, sin } from "./trigonometry.ts";
export { length, normalize } from "./vector.ts";
