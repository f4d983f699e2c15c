// JavaScript's operators as WebAssembly's instructions.

import { isInt, isUint, isWithin, isWord, mayBeZero, type Facts } from "../analyse/facts.ts";
import type { Representation } from "../analyse/representation.ts";
import { i32, type Builder } from "../ir/builder.ts";
import { constant, numberOf, type Func, type Node, type Retreat } from "../ir/node.ts";
import { f64, machineTypeOf, type Operand, type Views } from "./views.ts";

const OVERFLOW: Retreat = { why: "a whole number grew past 30 bits", isGuess: true };
const NOT_SMALL: Retreat = { why: "an index was NaN or past 30 bits", isGuess: true };
const BY_ZERO: Retreat = { why: "a remainder was taken by zero", isGuess: true };

// prettier-ignore
const BITWISE: Readonly<Record<string, string>> = {
  and: "and", or: "or", xor: "xor", shl: "shl", shr: "shr_s", ushr: "shr_u", imul: "mul", clz: "clz",
};
const ROUNDING = new Set(["floor", "ceil", "trunc", "round"]);
const KEEPS_FLOAT32 = new Set(["neg", "abs", "min", "max", ...ROUNDING]);

/** A number and how it is held. */
export type Lowered = readonly [Node, Representation];

export class NumberLowering {
  readonly #out: Builder;
  readonly #views: Views;
  readonly #remainder: () => Func;

  constructor(out: Builder, views: Views, remainder: () => Func) {
    this.#out = out;
    this.#views = views;
    this.#remainder = remainder;
  }

  compare(op: string, operands: readonly Operand[]): Node {
    const [out, views] = [this.#out, this.#views];
    const all = (test: (facts: Facts) => boolean): boolean => operands.every(({ facts }) => test(facts));
    const ordered = (sign: string): string => (op === "eq" ? op : `${op}_${sign}`);
    if (all(isInt) || all(isUint)) {
      return out.op(`i32.${ordered(all(isInt) ? "s" : "u")}`, ...operands.map((each) => views.bits(each)));
    }
    const type = all(({ f32 }) => f32) ? "f32" : "f64";
    return out.op(`${type}.${op}`, ...operands.map((each) => views.as(type, each)));
  }

  truthy(operand: Operand): Node {
    const out = this.#out;
    if (isWord(operand.facts)) return out.op("i32.ne", this.#views.bits(operand), i32(0));
    const type = operand.facts.f32 ? "f32" : "f64";
    return out.op(`${type}.gt`, out.op(`${type}.abs`, this.#views.as(type, operand)), constant(type, 0));
  }

  isIndex([index, length]: readonly Operand[]): Node {
    const [out, views] = [this.#out, this.#views];
    if (isWord(index.facts)) return out.op("i32.lt_u", views.bits(index), views.bits(length));
    const double = views.double(index);
    const whole = out.op("i32.trunc_sat_f64_s", double);
    const isWhole = out.op("f64.eq", out.op("f64.convert_i32_s", whole), double);
    return out.op("i32.and", isWhole, out.op("i32.lt_u", whole, views.bits(length)));
  }

  #whole(op: string, type: "i32" | "i64", [a, b]: readonly Node[], isSigned: boolean): Node {
    const out = this.#out;
    const zero = constant(type, type === "i32" ? 0 : 0n);
    const sign = isSigned ? "s" : "u";
    if (ROUNDING.has(op) || op === "fround") return a;
    if (op === "neg") return out.op(`${type}.sub`, zero, a);
    if (op === "abs")
      return isSigned ? out.select(out.op(`${type}.lt_s`, a, zero), out.op(`${type}.sub`, zero, a), a) : a;
    if (op === "min" || op === "max")
      return out.select(out.op(`${type}.${op === "min" ? "lt" : "gt"}_${sign}`, a, b), a, b);
    return out.op(op === "mod" ? `${type}.rem_${sign}` : `${type}.${op}`, a, b);
  }

  /** Computes in 64 bits, where 32-bit operands cannot overflow unseen. */
  #checked(op: string, operands: readonly Operand[], { lo, hi }: Facts): Node {
    const out = this.#out;
    const wide = this.#whole(
      op,
      "i64",
      operands.map((each) => this.#views.wide(each)),
      true,
    );
    const fromLowest = out.op("i64.sub", wide, constant("i64", BigInt(lo)));
    out.guard(out.op("i64.le_u", fromLowest, constant("i64", BigInt(hi - lo))), OVERFLOW);
    return out.op("i32.wrap_i64", wide);
  }

  #rounded(op: string, type: "f32" | "f64", value: Node): Node {
    const out = this.#out;
    if (op !== "round") return out.op(`${type}.${op}`, value);
    // Adding a half and flooring would round twice.
    const up = out.op("f64.ceil", value);
    const isTooFar = out.op("f64.gt", out.op("f64.sub", up, f64(0.5)), value);
    return out.op("f64.sub", up, out.select(isTooFar, f64(1), f64(0)));
  }

  #modulo([a, b]: readonly Operand[]): Node {
    const [out, views] = [this.#out, this.#views];
    const [left, right] = [views.double(a), views.double(b)];
    const divisor = numberOf(b.node) ?? NaN;
    if (!(divisor >= 1 && divisor < Infinity && 2 ** Math.round(Math.log2(divisor)) === divisor)) {
      return out.call(this.#remainder(), left, right)[0];
    }
    const turns = out.op("f64.trunc", out.op("f64.mul", left, f64(1 / divisor)));
    return out.op("f64.copysign", out.op("f64.sub", left, out.op("f64.mul", turns, right)), left);
  }

  #float(op: string, operands: readonly Operand[], result: Facts): Lowered {
    const [out, views] = [this.#out, this.#views];
    if (op === "fround") return [views.single(operands[0]), "f32"];
    if (op === "mod") return [this.#modulo(operands), "f64"];
    const isNarrow =
      operands.every(({ facts }) => facts.f32) && (KEEPS_FLOAT32.has(op) || result.f32) && op !== "round";
    const type = isNarrow ? "f32" : "f64";
    const args = operands.map((each) => views.as(type, each));
    if (ROUNDING.has(op)) return [operands[0].facts.whole ? args[0] : this.#rounded(op, type, args[0]), type];
    const divisor = op === "div" ? Math.abs(numberOf(args[1]) ?? 0) : 0;
    const hasExactInverse =
      divisor >= 2 ** -60 && divisor <= 2 ** 60 && 2 ** Math.round(Math.log2(divisor)) === divisor;
    if (hasExactInverse) return [out.op(`${type}.mul`, args[0], constant(type, 1 / (args[1].value as number))), type];
    return [out.op(`${type}.${op}`, ...args), type];
  }

  /** `held` is how analysis would hold the result. */
  arithmetic(op: string, operands: readonly Operand[], result: Facts, held: Representation, isGuess: boolean): Lowered {
    const [out, views] = [this.#out, this.#views];
    const bits = (): Node[] => operands.map((each) => views.bits(each));
    if (op in BITWISE) return [out.op(`i32.${BITWISE[op]}`, ...bits()), held];
    const all = (test: (facts: Facts) => boolean): boolean => operands.every(({ facts }) => test(facts));
    const isWrapping = op === "add" || op === "sub" || op === "mul" || op === "neg";
    const isWhole = machineTypeOf(held) === "i32";
    if (isGuess && op === "mod") out.guard(out.op("i32.ne", bits()[1], i32(0)), BY_ZERO);
    else if (isGuess && !ROUNDING.has(op)) return [this.#checked(op, operands, result), held];
    if (isWhole && isWrapping && (held === "low" || all((facts) => isWithin(facts, 1 - 2 ** 53, 2 ** 53 - 1)))) {
      return [this.#whole(op, "i32", bits(), true), held];
    }
    const isSafe = op !== "mod" || isGuess || !mayBeZero(operands[1].facts);
    if (
      isWhole &&
      op !== "div" &&
      op !== "sqrt" &&
      isSafe &&
      (all(isInt) || all(isUint)) &&
      (op !== "fround" || all(({ f32 }) => f32))
    ) {
      return [this.#whole(op, "i32", bits(), !all(isUint) || ((op === "min" || op === "max") && all(isInt))), held];
    }
    const [value, type] = this.#float(op, operands, isGuess ? { ...result, f32: false } : result);
    if (isGuess) {
      const bound = (limit: number): Node => constant(type as "f32", limit);
      const isAbove = out.op(`${type}.ge`, value, bound(-(2 ** 30)));
      out.guard(out.op("i32.and", isAbove, out.op(`${type}.lt`, value, bound(2 ** 30))), NOT_SMALL);
    }
    return isWhole ? [out.op(`i32.trunc_sat_${type}_${held === "u32" ? "u" : "s"}`, value), held] : [value, type];
  }
}
