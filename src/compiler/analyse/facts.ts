// What is known of a number. Each operation's result is bounded by computing it on its operands' bounds, which is sound
// because rounding keeps order.

import type { Linked, Node, WholeRange } from "../ir/node.ts";

export interface Facts {
  /** Of the values that are not NaN. `lo` above `hi` means that there are none. */
  readonly lo: number;
  readonly hi: number;
  /** It has no fraction, though it may be infinite. */
  readonly whole: boolean;
  readonly nan: boolean;
  readonly negZero: boolean;
  /** A float32 holds it exactly. */
  readonly f32: boolean;
  /** It is at most `limit + slack`. */
  readonly limit?: Linked;
  readonly slack?: number;
  /** It is less than this node's value. */
  readonly under?: Node;
}

export const INT_MIN = -(2 ** 31);
export const INT_MAX = 2 ** 31 - 1;
export const UINT_MAX = 2 ** 32 - 1;
const F32_WHOLE = 2 ** 24;

export const ANY: Facts = { lo: -Infinity, hi: Infinity, whole: false, nan: true, negZero: true, f32: false };

export function wholeFacts({ lo, hi, limit, slack = 0 }: WholeRange): Facts {
  return { lo, hi, whole: true, nan: false, negZero: false, f32: lo >= -F32_WHOLE && hi <= F32_WHOLE, limit, slack };
}

export const range = (lo: number, hi: number): Facts => wholeFacts({ lo, hi });
export const INT = range(INT_MIN, INT_MAX);
export const UINT = range(0, UINT_MAX);
export const BOOL = range(0, 1);

export function factsOfNumber(value: number): Facts {
  if (Number.isNaN(value)) return { lo: Infinity, hi: -Infinity, whole: true, nan: true, negZero: false, f32: true };
  const [whole, negZero] = [Math.floor(value) === value, Object.is(value, -0)];
  return { lo: value + 0, hi: value + 0, whole, nan: false, negZero, f32: Math.fround(value) === value };
}

/** These three say nothing of negative zero. */
export const isWithin = (facts: Facts, lo: number, hi: number): boolean =>
  facts.whole && !facts.nan && facts.lo >= lo && facts.hi <= hi;
export const isInt = (facts: Facts): boolean => isWithin(facts, INT_MIN, INT_MAX);
export const isUint = (facts: Facts): boolean => isWithin(facts, 0, UINT_MAX);
export const isWord = (facts: Facts): boolean => isInt(facts) || isUint(facts);
export const isSafeWhole = (facts: Facts): boolean => isWithin(facts, 1 - 2 ** 53, 2 ** 53 - 1);
export const isExactly = ({ lo, hi, nan }: Facts, value: number): boolean => lo === value && hi === value && !nan;
export const mayBeZero = ({ lo, hi }: Facts): boolean => lo <= 0 && hi >= 0;
const mayBeInfinite = ({ lo, hi }: Facts): boolean => lo === -Infinity || hi === Infinity;
const mayBeNegative = ({ lo, negZero }: Facts): boolean => lo < 0 || negZero;

function made(lo: number, hi: number, whole: boolean, nan: boolean, negZero: boolean, f32 = false): Facts {
  const [low, high] = [Number.isNaN(lo) ? -Infinity : lo + 0, Number.isNaN(hi) ? Infinity : hi + 0];
  const isSmall = whole && low >= -F32_WHOLE && high <= F32_WHOLE;
  return { lo: low, hi: high, whole, nan, negZero: negZero && low <= 0 && high >= 0, f32: f32 || isSmall };
}

function sharedLimit(a: Facts, b: Facts): Pick<Facts, "limit" | "slack"> {
  // Taking one side's limit here would let a loop's facts swing between the two for ever.
  if (a.hi < 0 && b.hi < 0) return {};
  // No limit is negative, so a negative number is below them all.
  if (a.hi < 0 || b.hi < 0) {
    const { limit, slack = 0 } = a.hi < 0 ? b : a;
    return { limit, slack: Math.max(slack, -1) };
  }
  if (!a.limit || !b.limit) return {};
  const limit = a.limit.isAtMost(b.limit) ? b.limit : b.limit.isAtMost(a.limit) ? a.limit : undefined;
  return { limit, slack: Math.max(a.slack ?? 0, b.slack ?? 0) };
}

export function join(a: Facts | undefined, b: Facts): Facts {
  if (!a || a === b) return b;
  const [lo, hi] = [Math.min(a.lo, b.lo), Math.max(a.hi, b.hi)];
  const either = made(lo, hi, a.whole && b.whole, a.nan || b.nan, a.negZero || b.negZero, a.f32 && b.f32);
  return { ...either, ...sharedLimit(a, b), under: a.under === b.under ? a.under : undefined };
}

export function areSame(a: Facts | undefined, b: Facts): boolean {
  if (!a || a.lo !== b.lo || a.hi !== b.hi || a.whole !== b.whole || a.nan !== b.nan) return false;
  return a.negZero === b.negZero && a.f32 === b.f32 && a.limit === b.limit && (!a.limit || a.slack === b.slack);
}

const STOPS = [0, 2 ** 28, 2 ** 30, INT_MAX, UINT_MAX, Infinity];
const LOW_STOPS = [0, -1, -(2 ** 28), -(2 ** 30), INT_MIN, -Infinity];

/** Jumps ahead, so that a loop's facts settle in a few passes. */
export function widen(before: Facts, after: Facts): Facts {
  const lo = after.lo < before.lo ? (LOW_STOPS.find((stop) => stop <= after.lo) as number) : after.lo;
  const hi = after.hi > before.hi ? (STOPS.find((stop) => stop >= after.hi) as number) : after.hi;
  const isCreeping = after.limit === before.limit && after.slack !== before.slack && (after.slack ?? 0) > 0;
  return { ...after, lo, hi, limit: isCreeping ? undefined : after.limit };
}

export function narrowed(facts: Facts, lo: number, hi: number): Facts {
  const [low, high] = facts.whole ? [Math.ceil(lo), Math.floor(hi)] : [lo, hi];
  const { whole, nan, negZero, f32 } = facts;
  return { ...facts, ...made(Math.max(facts.lo, low), Math.min(facts.hi, high), whole, nan, negZero, f32) };
}

function add(a: Facts, b: Facts): Facts {
  const opposed = (a.hi === Infinity && b.lo === -Infinity) || (a.lo === -Infinity && b.hi === Infinity);
  const sum = made(a.lo + b.lo, a.hi + b.hi, a.whole && b.whole, a.nan || b.nan || opposed, a.negZero && b.negZero);
  const [limited, other] = a.limit ? [a, b] : [b, a];
  if (!limited.limit || !isSafeWhole(sum)) return sum;
  return { ...sum, limit: limited.limit, slack: (limited.slack ?? 0) + other.hi };
}

function neg(a: Facts): Facts {
  return made(-a.hi, -a.lo, a.whole, a.nan, true, a.f32);
}

function corners(a: Facts, b: Facts, combine: (x: number, y: number) => number): [number, number] {
  const all = [combine(a.lo, b.lo), combine(a.lo, b.hi), combine(a.hi, b.lo), combine(a.hi, b.hi)];
  return [Math.min(...all), Math.max(...all)];
}

function mul(a: Facts, b: Facts): Facts {
  const nan = a.nan || b.nan || (mayBeZero(a) && mayBeInfinite(b)) || (mayBeZero(b) && mayBeInfinite(a));
  const whole = a.whole && b.whole;
  const signsDiffer = (mayBeNegative(a) && b.hi >= 0) || (mayBeNegative(b) && a.hi >= 0);
  const negZero = whole
    ? a.negZero || b.negZero || (mayBeZero(a) && b.lo < 0) || (mayBeZero(b) && a.lo < 0)
    : signsDiffer;
  const isUnit = (facts: Facts): boolean => facts.whole && facts.lo >= -1 && facts.hi <= 1;
  const f32 = (a.f32 && isUnit(b)) || (b.f32 && isUnit(a));
  return made(...corners(a, b, (x, y) => (x === 0 || y === 0 ? 0 : x * y)), whole, nan, negZero, f32);
}

function div(a: Facts, b: Facts): Facts {
  if (mayBeZero(b)) return ANY;
  const nan = a.nan || b.nan || (mayBeInfinite(a) && mayBeInfinite(b));
  // A small whole number over a small power of two keeps all its bits.
  const f32 =
    isWithin(a, -F32_WHOLE, F32_WHOLE) && isWithin(b, 1, 2 ** 30) && b.lo === b.hi && (b.lo & (b.lo - 1)) === 0;
  return made(...corners(a, b, (x, y) => x / y), false, nan, mayBeNegative(a) || b.lo < 0, f32);
}

function mod(a: Facts, b: Facts): Facts {
  const whole = a.whole && b.whole;
  const most = Math.max(-b.lo, b.hi) - (whole ? 1 : 0);
  const nan = a.nan || b.nan || mayBeZero(b) || mayBeInfinite(a);
  return made(Math.min(0, Math.max(a.lo, -most)), Math.max(0, Math.min(a.hi, most)), whole, nan, mayBeNegative(a));
}

function extreme(pick: (x: number, y: number) => number, a: Facts, b: Facts): Facts {
  return { ...join(a, b), lo: pick(a.lo, b.lo), hi: pick(a.hi, b.hi) };
}

function min(a: Facts, b: Facts): Facts {
  const { limit, slack } = a.limit ? a : b;
  return { ...extreme(Math.min, a, b), limit, slack };
}

const rounded =
  (round: (x: number) => number) =>
  (a: Facts): Facts =>
    made(round(a.lo), round(a.hi), true, a.nan, a.negZero || (round !== Math.floor && !a.whole && a.lo < 0), a.f32);

const asInt = (a: Facts): Facts =>
  a.lo > INT_MIN - 1 && a.hi < INT_MAX + 1 && a.lo <= a.hi
    ? range(Math.min(Math.trunc(a.lo), a.nan ? 0 : Infinity) + 0, Math.max(Math.trunc(a.hi), a.nan ? 0 : -Infinity) + 0)
    : INT;

const asUint = (a: Facts): Facts => (isUint(a) ? a : asInt(a).lo >= 0 ? asInt(a) : UINT);
const allOnes = (value: number): number => 2 ** (32 - Math.clz32(value)) - 1;
const shiftOf = (b: Facts): number | undefined => (b.lo === b.hi && !b.nan ? b.lo & 31 : undefined);

function mix(a: Facts, b: Facts): Facts {
  if (isExactly(b, 0)) return isInt(a) ? { ...a, negZero: false } : asInt(a);
  const [x, y] = [asInt(a), asInt(b)];
  return x.lo >= 0 && y.lo >= 0 ? range(0, allOnes(Math.max(x.hi, y.hi))) : INT;
}

function and(a: Facts, b: Facts): Facts {
  const masks = [asInt(a), asInt(b)].filter(({ lo }) => lo >= 0);
  return masks.length > 0 ? range(0, Math.min(...masks.map(({ hi }) => hi))) : INT;
}

function shiftedRight(x: Facts, b: Facts): Facts {
  const shift = shiftOf(b);
  if (shift === undefined) return range(Math.min(x.lo, 0), Math.max(x.hi, 0));
  return range(Math.floor(x.lo / 2 ** shift), Math.floor(x.hi / 2 ** shift));
}

function wrapped(exact: Facts): Facts {
  return isInt(exact) ? range(exact.lo, exact.hi) : INT;
}

/** Results by operation, for operands that may be anything. */
export const TRANSFERS: Readonly<Record<string, (a: Facts, b: Facts) => Facts>> = {
  add,
  sub: (a, b) => ({ ...add(a, neg(b)), negZero: a.negZero && mayBeZero(b) }),
  mul,
  div,
  mod,
  neg,
  abs: (a) => made(Math.max(0, a.lo, -a.hi), Math.max(-a.lo, a.hi), a.whole, a.nan, false, a.f32),
  sqrt: (a) => made(Math.sqrt(Math.max(a.lo, 0)), Math.sqrt(Math.max(a.hi, 0)), false, a.nan || a.lo < 0, a.negZero),
  floor: rounded(Math.floor),
  ceil: rounded(Math.ceil),
  trunc: rounded(Math.trunc),
  round: rounded(Math.round),
  fround: (a) =>
    a.f32 ? a : made(Math.fround(a.lo), Math.fround(a.hi), a.whole, a.nan, a.negZero || (!a.whole && a.lo < 0), true),
  min,
  max: (a, b) => extreme(Math.max, a, b),
  and,
  or: mix,
  xor: mix,
  shl: (a, b) => (shiftOf(b) === undefined ? INT : wrapped(mul(asInt(a), factsOfNumber(2 ** (shiftOf(b) as number))))),
  shr: (a, b) => shiftedRight(asInt(a), b),
  ushr: (a, b) => shiftedRight(asUint(a), b),
  imul: (a, b) => wrapped(mul(asInt(a), asInt(b))),
  clz: () => range(0, 32),
  toNumber: (a) => a,
};
