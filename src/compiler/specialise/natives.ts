// The built-in functions that are single operations. The library has those that are made of others.

import { wholePart } from "../library/builtins.ts";
import { LibraryObject } from "../library/intrinsics.ts";
import { call, callLibrary } from "./calls.ts";
import { branch, choose, split, splitAll, when } from "./flow.ts";
import { isList, knownElements } from "./lists.ts";
import {
  isIndex,
  joinTexts,
  negate,
  numberOfAny,
  refuseText,
  toNumber,
  toNumeric,
  truthy,
  wholePower,
} from "./operators.ts";
import type { Pass } from "./pass.ts";
import { alternativesOf } from "./pattern.ts";
import { getNamed, hasProperty, inherits, isStandIn, keyOf, prototypeOf } from "./properties.ts";
import { computed, FALSE, isObject, known, nodeOf, typeOf, UNDEFINED, type Known, type Value } from "./values.ts";
import { cutWide, numberToWide } from "./wide.ts";

type Native = (pass: Pass, self: Value, args: readonly Value[]) => Value | undefined;

const CHARACTERS = Array.from({ length: 256 }, (_, code) => known(String.fromCharCode(code)));
const areKnown = (values: readonly Value[]): values is readonly Known[] => values.every(({ kind }) => kind === "known");

function arithmetic(func: (...args: number[]) => number, op: string): [unknown, Native] {
  const apply = (pass: Pass, numbers: readonly Value[]): Value =>
    areKnown(numbers)
      ? known(func(...numbers.map(({ value }) => value as number)))
      : computed(pass.out.node(op, "num", numbers.map(nodeOf)));
  return [
    func,
    (pass, _, args) => {
      if (op !== "min" && op !== "max")
        return apply(
          pass,
          Array.from({ length: func.length }, (_, at) => toNumber(pass, args[at] ?? UNDEFINED)),
        );
      const numbers = args.map((arg) => toNumber(pass, arg));
      return numbers.length === 0 ? known(func()) : numbers.reduce((a, b) => apply(pass, [a, b]));
    },
  ];
}

/** Really calls a function of primitives, once for each thing that they may be. */
function folded(func: unknown): Native {
  return (pass, self, args) =>
    splitAll(pass, [self, ...args], (values: readonly Value[]) => {
      if (!areKnown(values) || values.slice(1).some(isObject)) return refuseText(pass);
      const [own, ...given] = values.map(({ value }) => value);
      let result: unknown;
      try {
        result = Reflect.apply(func as () => unknown, own, given);
      } catch {
        pass.retreat("it throws an error");
      }
      return Array.isArray(result) ? pass.list(result.map(known)) : known(result);
    });
}

/** `read` is also asked what lies outside the text. */
export function characterAt(
  pass: Pass,
  text: string,
  position: Value,
  read: (text: string, at: number) => unknown,
): Value {
  const inside = (): Value => {
    const tag = pass.out.node("assume", "num", [nodeOf(position)], { value: { lo: 0, hi: text.length - 1 } });
    return choose(
      pass,
      tag,
      Array.from({ length: text.length }, (_, at) => known(read(text, at))),
    );
  };
  const beyond = (): Value => known(read(text, -1));
  return text === "" ? beyond() : branch(pass, isIndex(pass, position, known(text.length)), inside, beyond);
}

function characterMethod(func: (this: string, at: number) => unknown): [unknown, Native] {
  const byPosition: Native = (pass, self, args) =>
    splitAll(pass, [self, args[0] ?? known(0)], ([text, position]) =>
      text.kind === "known" && position.kind === "computed"
        ? characterAt(pass, text.value as string, callLibrary(pass, wholePart, position), (own, at) =>
            func.call(own, at),
          )
        : (folded(func)(pass, text, [position]) as Value),
    );
  return [func, byPosition];
}

/** A search of a constant list for one of several constants is a table. */
function search(func: (this: unknown[], wanted: unknown) => unknown): [unknown, Native] {
  const inTable: Native = (pass, self, args) => {
    const isFixed = (value: Value): boolean =>
      alternativesOf(value, pass.path).every((each) => each.kind === "known" && typeof each.value !== "number");
    const holdsPrimitives =
      self.kind === "known" && Array.isArray(self.value) && self.value.every((item) => Object(item) !== item);
    if (args.length !== 1 || !holdsPrimitives || !isFixed(args[0])) return undefined;
    return split(pass, args[0], (wanted) => known(func.call(self.value as unknown[], (wanted as Known).value)));
  };
  return [func, inTable];
}

function cut(isSigned: boolean): Native {
  return (pass: Pass, _, [bits, given]) =>
    split(pass, given, (value) => {
      const width = bits.kind === "known" ? bits.value : undefined;
      if (!isWidth(width))
        pass.unsupported(
          "A bigint is cut to more than 64 bits, or to a width that varies",
          "Cut it to a constant width of at most 64.",
        );
      if (typeOf(value) !== "bigint") pass.retreat("it throws a TypeError");
      return value.kind === "known"
        ? known(BigInt[isSigned ? "asIntN" : "asUintN"](width, value.value as bigint))
        : cutWide(pass, width, value, isSigned);
    });
}

const isWidth = (bits: unknown): bits is number =>
  Number.isInteger(bits) && (bits as number) >= 1 && (bits as number) <= 64;

function toBigint(pass: Pass, _: Value, [given = UNDEFINED]: readonly Value[]): Value {
  return split(pass, given, (value) => {
    if (value.kind === "known") return folded(BigInt)(pass, UNDEFINED, [value]) as Value;
    return value.kind === "wide" ? value : numberToWide(pass, toNumeric(pass, value));
  });
}

const classOf = (pass: Pass, value: Value): Value =>
  "$class" in (prototypeOf(value) as object) ? getNamed(pass, value, "$class") : UNDEFINED;

export function instanceOf(pass: Pass, value: Value, type: Value): Value {
  if (type.kind !== "known" || typeof type.value !== "function" || Object.hasOwn(type.value, Symbol.hasInstance)) {
    return pass.unsupported("instanceof is given no plain class", "Compare a field.");
  }
  if (!isObject(value)) return FALSE;
  const { prototype } = type.value;
  if (!isStandIn(value) || prototype instanceof LibraryObject) return known(inherits(value, prototype));
  return split(pass, classOf(pass, value), (own) =>
    known(type.value === Object || (own as Known).value === type.value),
  );
}

const isArray: Native = (pass, _, [given = UNDEFINED]) =>
  split(pass, given, (value) => (isStandIn(value) ? instanceOf(pass, value, known(Array)) : known(isList(value))));

const hasOwn = (pass: Pass, object: Value, key: Value): Value =>
  splitAll(pass, [object, key], ([own, name]) => known(hasProperty(pass, own, keyOf(pass, name), true)));

function fromCharCode(pass: Pass, self: Value, args: readonly Value[]): Value | undefined {
  const code = args.length === 1 ? toNumber(pass, args[0]) : UNDEFINED;
  if (code.kind === "known") return folded(String.fromCharCode)(pass, self, args);
  when(pass, negate(pass, isIndex(pass, code, known(CHARACTERS.length))), () =>
    pass.retreat("it made a character past the first 256"),
  );
  return choose(
    pass,
    pass.out.node("assume", "num", [nodeOf(code)], { value: { lo: 0, hi: CHARACTERS.length - 1 } }),
    CHARACTERS,
  );
}

// prettier-ignore
const TEXT_METHODS = [
  "includes", "indexOf", "lastIndexOf", "startsWith", "endsWith", "slice", "substring", "toLowerCase", "toUpperCase",
  "trim", "split", "concat", "repeat", "padStart", "padEnd", "at",
] as const;
const UNSTABLE = Object.getOwnPropertyNames(Math).filter((name) =>
  /^(a?(sin|cos|tan)h?2?|exp.*|log.*|pow|cbrt|hypot|random)$/.test(name),
);

function refuseUnstable(name: string): [unknown, Native] {
  const remedy =
    name === "random" ? "Draw from a stream." : name === "hypot" ? "Use Math.sqrt(x * x + y * y)." : "Use retick/math.";
  return [
    Reflect.get(Math, name),
    (pass) => pass.unsupported(`Math.${name} gives other bits on another engine or in another run`, remedy),
  ];
}

const NATIVES = new Map<unknown, Native>([
  ...(["abs", "sqrt", "floor", "ceil", "trunc", "round", "fround", "min", "max", "imul"] as const).map((name) =>
    arithmetic(Math[name], name),
  ),
  arithmetic(Math.clz32, "clz"),
  ...UNSTABLE.map(refuseUnstable),
  [
    Math.pow,
    (pass, _, [base = UNDEFINED, exponent = UNDEFINED]) =>
      wholePower(base, exponent) ?? refuseUnstable("pow")[1](pass, _, []),
  ],
  ...TEXT_METHODS.map((name): [unknown, Native] => [String.prototype[name], folded(String.prototype[name])]),
  ...[String.prototype.charAt, String.prototype.charCodeAt].map(characterMethod),
  ...[Array.prototype.indexOf, Array.prototype.includes].map(search),
  [
    String.prototype[Symbol.iterator],
    (pass, self) =>
      split(pass, self, (text) => (text.kind === "known" ? known([...(text.value as string)]) : refuseText(pass))),
  ],
  [String.fromCharCode, fromCharCode],
  [String, (pass, _, args) => joinTexts(pass, args.slice(0, 1))],
  [Number, (pass, _, [value = known(0)]) => numberOfAny(pass, value)],
  [Boolean, (pass, _, [value = UNDEFINED]) => truthy(pass, value)],
  [BigInt, toBigint],
  [BigInt.asIntN, cut(true)],
  [BigInt.asUintN, cut(false)],
  [Array.isArray, isArray],
  [Object.hasOwn, (pass, _, [object, key]) => hasOwn(pass, object, key)],
  [Object.prototype.hasOwnProperty, (pass, self, [key]) => hasOwn(pass, self, key)],
  // How a transpiler keeps a function's name.
  [
    Object.defineProperty,
    (_pass, _, [func, key]) =>
      func.kind === "closure" && key.kind === "known" && key.value === "name" ? func : undefined,
  ],
  [Function.prototype.call, (pass, func, [self = UNDEFINED, ...args]) => call(pass, func, self, args)],
  [
    Function.prototype.apply,
    (pass, func, [self, list]) =>
      split(pass, list, (own) =>
        call(
          pass,
          func,
          self,
          knownElements(pass, own) ??
            pass.unsupported("apply() is given an array whose length is decided at run time", "Pass the array itself."),
        ),
      ),
  ],
  [
    Function.prototype.bind,
    (pass, func, [self = UNDEFINED, ...first]) => ({
      kind: "hook",
      run: (args) => call(pass, func, self, [...first, ...args]),
    }),
  ],
]);

/** Undefined if the function is none of these. */
export const callNative = (pass: Pass, func: unknown, self: Value, args: readonly Value[]): Value | undefined =>
  NATIVES.get(func)?.(pass, self, args);
