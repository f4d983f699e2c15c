import { Linked, linked, type Node } from "../ir/node.ts";
import { READ_ONLY } from "../library/intrinsics.ts";
import { areSameText } from "../library/text.ts";
import { callLibrary } from "./calls.ts";
import { split, splitAll } from "./flow.ts";
import type { Pass } from "./pass.ts";
import { alternativesOf } from "./pattern.ts";
import { isStandIn, prototypeOf } from "./properties.ts";
import { not } from "./tags.ts";
import {
  BUILT_TEXT,
  computed,
  FALSE,
  isLateText,
  isNullish,
  isObject,
  isSame,
  known,
  nodeOf,
  num,
  TRUE,
  typeOf,
} from "./values.ts";
import type { Known, Text, Value } from "./values.ts";
import { wideBinary, wideToNumber } from "./wide.ts";

type Operand = never;

// prettier-ignore
const FOLDS: Readonly<Record<string, (a: Operand, b: Operand) => unknown>> = {
  "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => a / b, "%": (a, b) => a % b,
  "&": (a, b) => a & b, "|": (a, b) => a | b, "^": (a, b) => a ^ b, "<<": (a, b) => a << b, ">>": (a, b) => a >> b,
  ">>>": (a, b) => a >>> b, "<": (a, b) => a < b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, ">=": (a, b) => a >= b,
  "**": (a, b) => a ** b,
};
// prettier-ignore
const ARITHMETIC: Readonly<Record<string, string>> = {
  "+": "add", "-": "sub", "*": "mul", "/": "div", "%": "mod", "&": "and", "|": "or", "^": "xor", "<<": "shl", ">>": "shr",
  ">>>": "ushr",
};
const LONGEST_CHOICE_OF_TEXTS = 1024;

export function refuseText(pass: Pass): never {
  return pass.unsupported(
    "A string is built or taken apart at run time",
    "Use numbers or an enum's names; for a key, one number such as y * width + x.",
  );
}

function refuseConversion(pass: Pass): never {
  return pass.unsupported("An object is converted to a number or a string", "Read the field that is meant.");
}

export const negate = (pass: Pass, value: Value): Value => computed(not(pass, nodeOf(value)));

export function truthy(pass: Pass, given: Value): Value {
  return split(pass, given, (value) => {
    if (value.kind === "known") return known(Boolean(value.value));
    if (value.kind === "wide") return negate(pass, wideBinary(pass, "===", value, known(0n)));
    if (value.kind === "text")
      return value.setting === undefined ? refuseText(pass) : negate(pass, textIs(pass, value, known("")));
    if (isLateText(value)) return negate(pass, callLibrary(pass, areSameText, value, known("")));
    if (value.kind !== "computed") return TRUE;
    const { node } = value;
    return node.type === "bool"
      ? value
      : computed(node.op === "toNumber" ? node.args[0] : pass.out.node("truthy", "bool", [node]));
  });
}

export const nullish = (pass: Pass, value: Value): Value => split(pass, value, (each) => known(isNullish(each)));

/** Leaves a bigint as it is. */
export function toNumeric(pass: Pass, given: Value): Value {
  return split(pass, given, (value) => {
    const type = typeOf(value);
    if (type === "number" || type === "bigint") return value;
    if (type === "symbol") pass.retreat("it throws a TypeError");
    if (isObject(value)) refuseConversion(pass);
    if (value.kind === "known") return known(Number(value.value));
    return isLateText(value) ? refuseText(pass) : computed(pass.out.node("toNumber", "num", [nodeOf(value)]));
  });
}

export function toNumber(pass: Pass, value: Value): Value {
  return split(pass, toNumeric(pass, value), (each) =>
    typeOf(each) === "bigint" ? pass.retreat("it throws a TypeError") : each,
  );
}

export const numberNode = (pass: Pass, value: Value): Node => nodeOf(toNumber(pass, value));

function textIs(pass: Pass, { setting }: Text, other: Value): Value {
  if (setting === undefined || other.kind !== "known") refuseText(pass);
  const isEqual = linked("num", new Linked(["settingIs", setting, other.value as string], 1));
  return computed(pass.out.node("truthy", "bool", [isEqual]));
}

function sameObject(pass: Pass, a: Value, b: Value): Value {
  const isStored = (value: Value): boolean => value.kind === "pointer" && typeOf(value) === "function";
  if ((isStored(a) && b.kind !== "known") || (isStored(b) && a.kind !== "known"))
    pass.unsupported("A function from an array or an object is compared with another", "Compare an index or a name.");
  if (a.kind === "pointer" && b.kind === "pointer" && a.shape === b.shape)
    return computed(pass.out.node("eq", "bool", [a.node, b.node]));
  const isMadeAnew = (value: Value): boolean =>
    value.kind !== "known" && (isStandIn(value) || prototypeOf(value) === READ_ONLY);
  if (a !== b && isMadeAnew(a) && isMadeAnew(b) && prototypeOf(a) === prototypeOf(b)) {
    pass.unsupported(
      "Two inputs, query results or collections are compared as objects",
      "Compare what they hold, or their indexes.",
    );
  }
  if (a !== b && a.kind === "virtual" && b.kind === "virtual")
    for (const each of [a, b]) if (each.twins) pass.pin(each.twins);
  return known(isSame(a, b));
}

function equalAlike(pass: Pass, a: Value, b: Value): Value {
  const type = typeOf(a);
  if (type !== typeOf(b)) return FALSE;
  if (a.kind === "known" && b.kind === "known") return known(a.value === b.value);
  if (type === "bigint") return wideBinary(pass, "===", a, b);
  if (type === "string" && a.kind !== "text" && b.kind !== "text") return callLibrary(pass, areSameText, a, b);
  if (type === "string") return a.kind === "text" ? textIs(pass, a, b) : textIs(pass, b as Text, a);
  if (type !== "number" && type !== "boolean") return sameObject(pass, a, b);
  const [flag, other] = a.kind === "known" ? [a, b] : [b, a];
  if (type === "boolean" && flag.kind === "known") return flag.value ? other : negate(pass, other);
  return computed(pass.out.node("eq", "bool", [numberNode(pass, a), numberNode(pass, b)]));
}

export function strictlyEqual(pass: Pass, left: Value, right: Value): Value {
  return splitAll(pass, [left, right], ([a, b]) => equalAlike(pass, a, b));
}

function looselyEqual(pass: Pass, left: Value, right: Value): Value {
  return splitAll(pass, [left, right], ([a, b]) => {
    if (isNullish(a) || isNullish(b)) return known(isNullish(a) && isNullish(b));
    if (typeOf(a) === typeOf(b) || (isObject(a) && isObject(b))) return equalAlike(pass, a, b);
    if ([a, b].some((each) => typeOf(each) === "bigint"))
      pass.unsupported("A bigint is compared with == to another type", "Use ===.");
    return equalAlike(pass, toNumber(pass, a), toNumber(pass, b));
  });
}

function fold(pass: Pass, operator: string, a: Known, b: Known): Value {
  let result: unknown;
  try {
    result = FOLDS[operator](a.value as Operand, b.value as Operand);
  } catch {
    pass.retreat("it throws an error");
  }
  return known(result);
}

/** Joins strings. If one is known only at run time, so is the result, and nothing may look into it. */
export function joinTexts(pass: Pass, parts: readonly Value[]): Value {
  const alternatives = parts.map((part) => alternativesOf(part, pass.path));
  if (alternatives.flat().some(isObject)) refuseConversion(pass);
  const count = alternatives.reduce((product, { length }) => product * length, 1);
  if (count > LONGEST_CHOICE_OF_TEXTS || alternatives.flat().some(({ kind }) => kind !== "known")) return BUILT_TEXT;
  return splitAll(pass, parts, (texts) =>
    texts.every((text) => text.kind === "known") ? known(texts.map(({ value }) => String(value)).join("")) : BUILT_TEXT,
  );
}

function numeric(pass: Pass, operator: string, a: Value, b: Value): Value {
  if (a.kind === "known" && b.kind === "known") return fold(pass, operator, a, b);
  const wides = [a, b].filter((each) => typeOf(each) === "bigint");
  if (wides.length === 2) return wideBinary(pass, operator, a, b);
  if (wides.length === 1 && operator in ARITHMETIC) pass.retreat("it throws a TypeError");
  if (wides.length === 1) {
    const other = wides[0] === a ? b : a;
    if (other.kind !== "known" || !Number.isInteger(other.value))
      pass.unsupported("A bigint is compared with a number", "Convert one of them.");
    const whole = known(BigInt(other.value as number));
    return wideBinary(pass, operator, other === a ? whole : a, other === a ? b : whole);
  }
  const [x, y] = [nodeOf(a), nodeOf(b)];
  if (operator in ARITHMETIC) return computed(pass.out.node(ARITHMETIC[operator], "num", [x, y]));
  return computed(
    pass.out.node(operator.endsWith("=") ? "le" : "lt", "bool", operator.startsWith("<") ? [x, y] : [y, x]),
  );
}

/** A power of constants, where every engine gets it exactly. */
export function wholePower(left: Value, right: Value): Value | undefined {
  if (left.kind !== "known" || right.kind !== "known") return undefined;
  const [base, exponent] = [left.value, right.value] as number[];
  if (!Number.isInteger(base) || !Number.isInteger(exponent)) return undefined;
  return base === 2 || Number.isSafeInteger(base ** exponent) ? known(base ** exponent) : undefined;
}

function power(pass: Pass, left: Value, right: Value): Value {
  const areBigints = left.kind === "known" && right.kind === "known" && typeOf(left) === "bigint";
  if (areBigints) return fold(pass, "**", left, right);
  return (
    wholePower(left, right) ??
    pass.unsupported("** gives other bits on other engines", "Multiply, or use pow from retick/math.")
  );
}

export function binary(pass: Pass, operator: string, left: Value, right: Value): Value {
  if (operator === "**") return power(pass, left, right);
  if (operator.startsWith("!=")) return negate(pass, binary(pass, `=${operator.slice(1)}`, left, right));
  if (operator.startsWith("==")) return (operator === "==" ? looselyEqual : strictlyEqual)(pass, left, right);
  const mayBeText = (value: Value): boolean =>
    alternativesOf(value, pass.path).some((each) => typeOf(each) === "string");
  const asNumbers = (a: Value, b: Value): Value =>
    splitAll(pass, [toNumeric(pass, a), toNumeric(pass, b)], ([x, y]) => numeric(pass, operator, x, y));
  if (!/^(\+|[<>]=?)$/.test(operator) || !(mayBeText(left) || mayBeText(right))) return asNumbers(left, right);
  return splitAll(pass, [left, right], ([a, b]) => {
    if (operator === "+" && (mayBeText(a) || mayBeText(b))) return joinTexts(pass, [a, b]);
    if (!mayBeText(a) || !mayBeText(b)) return asNumbers(a, b);
    return a.kind === "known" && b.kind === "known" ? fold(pass, operator, a, b) : refuseText(pass);
  });
}

export function unary(pass: Pass, operator: string, operand: Value): Value {
  if (operator === "!") return negate(pass, truthy(pass, operand));
  if (operator === "+") return toNumber(pass, operand);
  if (operator === "typeof") return split(pass, operand, (value) => known(typeOf(value)));
  return split(pass, toNumeric(pass, operand), (value) => {
    if (typeOf(value) === "bigint") return numeric(pass, "-", known(operator === "-" ? 0n : -1n), value);
    if (operator === "~") return numeric(pass, "^", value, known(-1));
    return value.kind === "known"
      ? known(-(value.value as number))
      : computed(pass.out.node("neg", "num", [nodeOf(value)]));
  });
}

/** `Number(value)`. */
export function numberOfAny(pass: Pass, value: Value): Value {
  return split(pass, toNumeric(pass, value), (each) => (typeOf(each) === "bigint" ? wideToNumber(pass, each) : each));
}

export function isIndex(pass: Pass, index: Value, length: Value): Value {
  if (index.kind !== "known") return computed(pass.out.node("isIndex", "bool", [nodeOf(index), nodeOf(length)]));
  const at = index.value as number;
  if (!(Number.isInteger(at) && at >= 0 && at < 2 ** 31)) return FALSE;
  return length.kind === "known"
    ? known(at < (length.value as number))
    : computed(pass.out.node("lt", "bool", [num(at), nodeOf(length)]));
}
