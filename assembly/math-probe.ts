// Lets the host run the library's AssemblyScript side on inputs of its own, for `retick parity --math` and the tests.

import * as math from "./math/index";
import { Crt, Pcg64, Xorshift32 } from "./rng/index";

/** `BATCH_SIZE` in src/diagnose/math-parity-probe.ts. */
const ROWS: usize = 2048;

/** Three columns of float32 arguments start here, then one of doubles, which hold any result exactly. */
@inline
export function batchAddress(): usize {
  return (__heap_base + 15) & ~15;
}

@inline
function arg<T>(column: usize, row: usize): T {
  return load<T>(batchAddress() + (column * ROWS + row) * 4);
}

@inline
function put<T>(row: usize, result: T): void {
  store<f64>(batchAddress() + 3 * ROWS * 4 + row * 8, <f64>result);
}

@inline
function putLanes(row: usize, lanes: v128): void {
  put(row, f32x4.extract_lane(lanes, 0));
  put(row + 1, f32x4.extract_lane(lanes, 1));
  put(row + 2, f32x4.extract_lane(lanes, 2));
  put(row + 3, f32x4.extract_lane(lanes, 3));
}

export function sqrt(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.sqrt(arg<f32>(0, i)));
}

export function floor(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.floor(arg<f32>(0, i)));
}

export function ceil(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.ceil(arg<f32>(0, i)));
}

export function trunc(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.trunc(arg<f32>(0, i)));
}

export function round(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.round(arg<f32>(0, i)));
}

export function toI32(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.toI32(arg<f32>(0, i)));
}

export function toU32(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.toU32(arg<f32>(0, i)));
}

export function toI16(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.toI16(arg<f32>(0, i)));
}

export function toU16(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.toU16(arg<f32>(0, i)));
}

export function toI8(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.toI8(arg<f32>(0, i)));
}

export function toU8(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.toU8(arg<f32>(0, i)));
}

export function toBits(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.toBits(arg<f32>(0, i)));
}

export function fromBits(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.fromBits(arg<u32>(0, i)));
}

export function wrapAngle(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.wrapAngle(arg<f32>(0, i)));
}

export function sin(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.sin(arg<f32>(0, i)));
}

export function cos(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.cos(arg<f32>(0, i)));
}

export function exp(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.exp(arg<f32>(0, i)));
}

export function log(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.log(arg<f32>(0, i)));
}

export function sinApprox(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.sinApprox(arg<f32>(0, i)));
}

export function cosApprox(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.cosApprox(arg<f32>(0, i)));
}

export function wrapAngleApprox(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.wrapAngleApprox(arg<f32>(0, i)));
}

export function add(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.add(arg<f32>(0, i), arg<f32>(1, i)));
}

export function sub(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.sub(arg<f32>(0, i), arg<f32>(1, i)));
}

export function mul(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.mul(arg<f32>(0, i), arg<f32>(1, i)));
}

export function div(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.div(arg<f32>(0, i), arg<f32>(1, i)));
}

export function min(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.min(arg<f32>(0, i), arg<f32>(1, i)));
}

export function max(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.max(arg<f32>(0, i), arg<f32>(1, i)));
}

export function length(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.length(arg<f32>(0, i), arg<f32>(1, i)));
}

export function normalizeX(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, f32x4.extract_lane(math.normalize(arg<f32>(0, i), arg<f32>(1, i)), 0));
}

export function normalizeY(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, f32x4.extract_lane(math.normalize(arg<f32>(0, i), arg<f32>(1, i)), 1));
}

export function ulpDistance(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.ulpDistance(arg<f32>(0, i), arg<f32>(1, i)));
}

export function atan2(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.atan2(arg<f32>(0, i), arg<f32>(1, i)));
}

export function pow(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.pow(arg<f32>(0, i), arg<f32>(1, i)));
}

export function atan2Approx(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.atan2Approx(arg<f32>(0, i), arg<f32>(1, i)));
}

export function clamp(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.clamp(arg<f32>(0, i), arg<f32>(1, i), arg<f32>(2, i)));
}

export function lerp(): void {
  for (let i: usize = 0; i < ROWS; i++) put(i, math.lerp(arg<f32>(0, i), arg<f32>(1, i), arg<f32>(2, i)));
}

export function sinApprox4(): void {
  for (let i: usize = 0; i < ROWS; i += 4) putLanes(i, math.sinApprox4(arg<v128>(0, i)));
}

export function cosApprox4(): void {
  for (let i: usize = 0; i < ROWS; i += 4) putLanes(i, math.cosApprox4(arg<v128>(0, i)));
}

export function wrapAngleApprox4(): void {
  for (let i: usize = 0; i < ROWS; i += 4) putLanes(i, math.wrapAngleApprox4(arg<v128>(0, i)));
}

export function length4(): void {
  for (let i: usize = 0; i < ROWS; i += 4) putLanes(i, math.length4(arg<v128>(0, i), arg<v128>(1, i)));
}

export function atan2Approx4(): void {
  for (let i: usize = 0; i < ROWS; i += 4) putLanes(i, math.atan2Approx4(arg<v128>(0, i), arg<v128>(1, i)));
}

export function clamp4(): void {
  for (let i: usize = 0; i < ROWS; i += 4) putLanes(i, math.clamp4(arg<v128>(0, i), arg<v128>(1, i), arg<v128>(2, i)));
}

export function lerp4(): void {
  for (let i: usize = 0; i < ROWS; i += 4) putLanes(i, math.lerp4(arg<v128>(0, i), arg<v128>(1, i), arg<v128>(2, i)));
}

enum Draw {
  Next,
  Below,
  FloatBits,
  Chance,
  Count,
  Bernoulli,
  NormalBits,
  ExponentialBits,
}

interface Drawable {
  draws: u64;
  next(): u64;
  below(n: u32): u32;
  float(): f32;
  chance(p: f32): bool;
  bernoulli(p: f64): bool;
  normal(mean: f64, deviation: f64): f64;
  exponential(mean: f64): f64;
}

function drawFrom<Stream extends Drawable>(stream: Stream, draw: Draw, argument: f64): u64 {
  if (draw == Draw.Next) return stream.next();
  if (draw == Draw.Below) return stream.below(<u32>argument);
  if (draw == Draw.FloatBits) return math.toBits(stream.float());
  if (draw == Draw.Chance) return <u64>stream.chance(<f32>argument);
  if (draw == Draw.Bernoulli) return <u64>stream.bernoulli(argument);
  if (draw == Draw.NormalBits) return reinterpret<u64>(stream.normal(1, argument));
  if (draw == Draw.ExponentialBits) return reinterpret<u64>(stream.exponential(argument));
  return stream.draws;
}

export function crt(stream: Crt, draw: Draw, argument: f64): u64 {
  return drawFrom(stream, draw, argument);
}

export function xorshift32(stream: Xorshift32, draw: Draw, argument: f64): u64 {
  return drawFrom(stream, draw, argument);
}

export function pcg64(stream: Pcg64, draw: Draw, argument: f64): u64 {
  return drawFrom(stream, draw, argument);
}
