// Bigints. Only the low 64 bits are computed, so whatever depends on the rest needs a range that proves there is none.

import { constant, type Node } from "../ir/node.ts";
import { START_OVER, type Pass } from "./pass.ts";
import { computed, known, nodeOf, num, type Value, type Wide } from "./values.ts";

export type Range = Pick<Wide, "lo" | "hi">;

export const SIGNED: Range = { lo: -(1n << 63n), hi: (1n << 63n) - 1n };
export const UNSIGNED: Range = { lo: 0n, hi: (1n << 64n) - 1n };
const UNBOUNDED: Range = { lo: -(1n << 300n), hi: 1n << 300n };
const STOPS = [{ lo: 0n, hi: SIGNED.hi }, SIGNED, UNSIGNED, UNBOUNDED];

const fits = (inner: Range, outer: Range): boolean => inner.lo >= outer.lo && inner.hi <= outer.hi;
const spanning = (values: readonly bigint[]): Range => ({
  lo: values.reduce((a, b) => (a < b ? a : b)),
  hi: values.reduce((a, b) => (a > b ? a : b)),
});

export const rangeOf = (value: Value): Range =>
  value.kind === "known" ? { lo: value.value as bigint, hi: value.value as bigint } : (value as Wide);

export const wideNodeOf = (value: Value): Node =>
  value.kind === "known" ? constant("i64", BigInt.asIntN(64, value.value as bigint)) : (value as Wide).node;

/** With `isCoarse`, one of a few ranges, so that a loop or a slot soon settles. */
export function hullOf(values: readonly (Value | Range)[], isCoarse: boolean): Range {
  const hull = spanning(
    values.map((value) => ("kind" in value ? rangeOf(value) : value)).flatMap(({ lo, hi }) => [lo, hi]),
  );
  return isCoarse ? (STOPS.find((stop) => fits(hull, stop)) ?? hull) : hull;
}

export function wide(node: Node, range: Range): Wide {
  const { lo, hi } = fits(range, SIGNED) || fits(range, UNSIGNED) ? range : UNBOUNDED;
  return { kind: "wide", node, lo, hi };
}

/** Whether the values are all exact as signed words, or all as unsigned ones. */
function signOf(pass: Pass, ...values: Value[]): "s" | "u" {
  if (values.every((value) => fits(rangeOf(value), UNSIGNED))) return "u";
  if (values.every((value) => fits(rangeOf(value), SIGNED))) return "s";
  if (!pass.lessons.checksSums) {
    pass.lessons.checksSums = true;
    throw START_OVER;
  }
  return pass.unsupported(
    "A bigint may need more than 64 bits here",
    "Cut it first, with BigInt.asUintN(64, …) or BigInt.asIntN(64, …).",
  );
}

const corners = (a: Range, b: Range, combine: (x: bigint, y: bigint) => bigint): Range =>
  spanning([combine(a.lo, b.lo), combine(a.lo, b.hi), combine(a.hi, b.lo), combine(a.hi, b.hi)]);

function bitwiseRange(operator: string, a: Range, b: Range): Range {
  const masks = [a, b].filter((range) => fits(range, UNSIGNED));
  if (operator === "&" && masks.length > 0) return { lo: 0n, hi: spanning(masks.map(({ hi }) => hi)).lo };
  if (masks.length === 2) return { lo: 0n, hi: (1n << BigInt(spanning([a.hi, b.hi]).hi.toString(2).length)) - 1n };
  return fits(a, SIGNED) && fits(b, SIGNED) ? SIGNED : UNBOUNDED;
}

function shift(pass: Pass, operator: string, left: Value, right: Value): Value {
  const { out } = pass;
  const [a, count] = [rangeOf(left), wideNodeOf(right)];
  let b = rangeOf(right);
  if (!fits(b, { lo: 0n, hi: 63n })) {
    signOf(pass, right);
    const isShort = out.node("truthy", "bool", [out.node("i64.lt_u", "num", [count, constant("i64", 64n)])]);
    out.guard(isShort, { why: "a bigint was shifted by 64 bits or more", isGuess: false });
    b = { lo: 0n, hi: 63n };
  }
  if (operator === "<<")
    return wide(
      out.op("i64.shl", wideNodeOf(left), count),
      corners(a, b, (x, y) => x << y),
    );
  return wide(
    out.op(`i64.shr_${signOf(pass, left)}`, wideNodeOf(left), count),
    corners(a, b, (x, y) => x >> y),
  );
}

function divide(pass: Pass, operator: string, left: Value, right: Value): Value {
  const { out } = pass;
  const [a, b, sign] = [rangeOf(left), rangeOf(right), signOf(pass, left, right)];
  const awkward = [0n, ...(sign === "s" && a.lo === SIGNED.lo ? [-1n] : [])].filter(
    (value) => b.lo <= value && value <= b.hi,
  );
  for (const value of awkward) {
    const differs = out.node("truthy", "bool", [
      out.node("i64.ne", "num", [wideNodeOf(right), constant("i64", value)]),
    ]);
    out.guard(differs, { why: `a bigint was divided by ${value}`, isGuess: false });
  }
  const node = out.op(`i64.${operator === "/" ? "div" : "rem"}_${sign}`, wideNodeOf(left), wideNodeOf(right));
  const most = spanning([-b.lo, b.hi, 1n]).hi - 1n;
  if (operator === "%") return wide(node, { lo: a.lo < 0n ? -most : 0n, hi: most });
  return wide(node, sign === "u" ? { lo: 0n, hi: a.hi } : SIGNED);
}

/** A sum or a difference. Where the system needs it exact, one that leaves 64 bits is left to the interpreter. */
function checked(pass: Pass, result: Node, range: Range, left: Value, right: Value): Value {
  const { out, lessons } = pass;
  const kept = [SIGNED, UNSIGNED].find((word) => fits(rangeOf(left), word) && fits(rangeOf(right), word));
  if (!lessons.checksSums || pass.isInEngine || !kept || fits(range, kept)) return wide(result, range);
  const sign = kept === SIGNED ? "s" : "u";
  const isAdding = result.op === "i64.add";
  const hasTurned = out.node(`i64.${isAdding ? "lt" : "gt"}_${sign}`, "num", [result, wideNodeOf(left)]);
  const shouldTurn = out.node(`i64.lt_${sign}`, "num", [wideNodeOf(right), constant("i64", 0n)]);
  out.guard(out.node("eq", "bool", [hasTurned, shouldTurn]), { why: "a bigint grew past 64 bits", isGuess: false });
  return wide(result, kept);
}

const TESTS: Readonly<Record<string, string>> = { "<": "lt", "<=": "le", ">": "gt", ">=": "ge", "===": "eq" };

export function wideBinary(pass: Pass, operator: string, left: Value, right: Value): Value {
  const [a, b] = [rangeOf(left), rangeOf(right)];
  const op = (name: string): Node => pass.out.op(`i64.${name}`, wideNodeOf(left), wideNodeOf(right));
  if (operator in TESTS) {
    const sign = signOf(pass, left, right);
    const name = operator === "===" ? "i64.eq" : `i64.${TESTS[operator]}_${sign}`;
    return computed(
      pass.out.node("truthy", "bool", [pass.out.node(name, "num", [wideNodeOf(left), wideNodeOf(right)])]),
    );
  }
  switch (operator) {
    case "+":
      return checked(
        pass,
        op("add"),
        corners(a, b, (x, y) => x + y),
        left,
        right,
      );
    case "-":
      return checked(
        pass,
        op("sub"),
        corners(a, b, (x, y) => x - y),
        left,
        right,
      );
    case "*":
      return wide(
        op("mul"),
        corners(a, b, (x, y) => x * y),
      );
    case "&":
    case "|":
    case "^":
      return wide(op({ "&": "and", "|": "or", "^": "xor" }[operator]), bitwiseRange(operator, a, b));
    case "<<":
    case ">>":
      return shift(pass, operator, left, right);
    case "/":
    case "%":
      return divide(pass, operator, left, right);
    default:
      return pass.retreat("it throws a TypeError");
  }
}

/** `BigInt.asIntN` and `asUintN`. */
export function cutWide(pass: Pass, bits: number, value: Value, isSigned: boolean): Value {
  const size = BigInt(bits);
  const range = isSigned
    ? { lo: -(1n << (size - 1n)), hi: (1n << (size - 1n)) - 1n }
    : { lo: 0n, hi: (1n << size) - 1n };
  if (fits(rangeOf(value), range)) return value;
  const spare = constant("i64", 64n - size);
  const raised = pass.out.op("i64.shl", wideNodeOf(value), spare);
  return wide(
    bits === 64 ? wideNodeOf(value) : pass.out.op(isSigned ? "i64.shr_s" : "i64.shr_u", raised, spare),
    range,
  );
}

export function wideToNumber(pass: Pass, value: Value): Value {
  if (value.kind === "known") return known(Number(value.value));
  const { out } = pass;
  const { lo, hi } = rangeOf(value);
  const isWord =
    fits({ lo, hi }, { lo: -(1n << 31n), hi: (1n << 31n) - 1n }) || fits({ lo, hi }, { lo: 0n, hi: (1n << 32n) - 1n });
  if (!isWord)
    return computed(
      out.node(`f64.convert_i64_${fits({ lo, hi }, SIGNED) ? "s" : signOf(pass, value)}`, "num", [wideNodeOf(value)]),
    );
  const low = out.node("i32.wrap_i64", "num", [wideNodeOf(value)]);
  return computed(
    out.node("assume", "num", [lo < 0n ? low : out.node("ushr", "num", [low, num(0)])], {
      value: { lo: Number(lo), hi: Number(hi) },
    }),
  );
}

/** `BigInt(number)`. A number past 2^53 is rare, and leaving it out keeps sums of a few within 64 bits. */
export function numberToWide({ out }: Pass, value: Value): Value {
  const node = nodeOf(value);
  const isWhole = out.node("eq", "bool", [out.node("floor", "num", [node]), node]);
  const isSafe = out.node("le", "bool", [out.node("abs", "num", [node]), num(2 ** 53)]);
  out.guard(out.node("both", "bool", [isWhole, isSafe]), {
    why: "BigInt() was given a fraction or a number past 2^53",
    isGuess: false,
  });
  return wide(out.op("i64.trunc_sat_f64_s", node), { lo: -(1n << 53n), hi: 1n << 53n });
}
