// The functions of Math, Number and Object that are made of others, and the three of retick/math that use a buffer.

import { forEachOf, keysOf } from "./arrays.ts";
import { apart, defineField, eachKnown, instruction, isKnown, isList } from "./intrinsics.ts";

type Fields = Record<string, unknown>;

const QUIET_NAN = 0x7fc00000;

export const isFiniteNumber = (value: unknown): boolean => typeof value === "number" && value - value === 0;
export const isInteger = (value: unknown): boolean => isFiniteNumber(value) && Math.floor(value as number) === value;
export const isSafeInteger = (value: unknown): boolean =>
  isInteger(value) && Math.abs(value as number) <= Number.MAX_SAFE_INTEGER;
export const isNotANumber = (value: unknown): boolean => typeof value === "number" && value !== value;

export const wholePart = (value: number): number => Math.trunc(value) || 0;

export function sign(given: number): number {
  const value = +given;
  return value > 0 ? 1 : value < 0 ? -1 : value;
}

export function isSameValue(a: unknown, b: unknown): boolean {
  if (typeof a !== "number" || typeof b !== "number") return a === b;
  const signOf = (value: number): number => instruction("f64.copysign", 1, value);
  return a === b ? signOf(a) === signOf(b) : a !== a && b !== b;
}

export function toBits(given: number): number {
  return isNotANumber(given) ? QUIET_NAN : instruction("i32.reinterpret_f32", +given) >>> 0;
}

export const fromBits = (bits: number): number => instruction("f32.reinterpret_i32", +bits);
export const twoToThe = (exponent: number): number =>
  instruction("f64.reinterpret_i64", BigInt(exponent + 1023) << 52n);

/** `%` on doubles, which no instruction does. Each subtraction is exact. */
export function remainder(dividend: number, divisor: number): number {
  const step = Math.abs(divisor);
  let rest = Math.abs(dividend);
  if (rest < step) return dividend;
  if (!(rest < Infinity && step > 0)) return NaN;
  if (rest < 2 ** 63 && Math.floor(rest) === rest && Math.floor(step) === step) {
    const whole = (value: number): bigint => instruction("i64.trunc_sat_f64_u", value);
    rest = instruction("f64.convert_i64_s", instruction<bigint>("i64.rem_u", whole(rest), whole(step)));
  } else {
    let multiple = step;
    while (multiple * 2 <= rest) multiple *= 2;
    for (; multiple >= step; multiple /= 2) if (rest >= multiple) rest -= multiple;
  }
  return instruction("f64.copysign", rest, dividend);
}

function eachField(object: unknown, visit: (key: string, value: unknown) => void): void {
  apart(object, (each) => eachKnown(keysOf(each), (key) => visit(key, (each as Fields)[key])));
}

function listOfFields(object: unknown, convert: (key: string, value: unknown) => unknown): unknown[] {
  const list: unknown[] = [];
  eachField(object, (key, value) => list.push(convert(key, value)));
  return list;
}

export const objectKeys = (object: unknown): unknown[] => keysOf(object).slice();
export const objectValues = (object: unknown): unknown[] =>
  isList(object) ? object.slice() : listOfFields(object, (_, value) => value);
export const objectEntries = (object: unknown): unknown[] => listOfFields(object, (key, value) => [key, value]);

export function assign(target: Fields, ...sources: unknown[]): Fields {
  eachKnown(sources, (source) => eachField(source, (key, value) => (target[key] = value)));
  return target;
}

export function fromEntries(entries: unknown): Fields {
  const object = {};
  const add = ([key, value]: [string, unknown]): void => defineField(object, key, value);
  if (isList(entries) && isKnown(entries.length)) eachKnown(entries as [string, unknown][], add);
  else forEachOf(entries, add);
  return object;
}
