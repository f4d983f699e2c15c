// Which of the library's functions stands for which built-in one.

import { reconcile } from "../../ecs/spatial/occupancy.ts";
import { sortByCell } from "../../ecs/spatial/search-index.ts";
import { wholeUpTo } from "../../ecs/spatial/space.ts";
import { reduceFar } from "../../math/angle.ts";
import { fromBits, toBits } from "../../math/bits.ts";
import { twoToThe } from "../../math/exponential.ts";
import { isQueryResult, shuffledCopy } from "../../math/rng/sampler.ts";
import { arrayFrom, makeArray, READING, REARRANGING, RESIZING } from "./arrays.ts";
import * as builtins from "./builtins.ts";
import { LOADED, makeMap, makeSet, spread } from "./collections.ts";
import { takeSlot } from "./world/entities.ts";
import { fillList } from "./world/queries.ts";
import * as spaces from "./world/spaces.ts";
import * as streams from "./world/streams.ts";
import { HEAP_ELEMENTS, makeView } from "./typed-arrays.ts";

const methodsOf = (prototype: object, standIns: object): [unknown, object][] =>
  Object.entries(standIns).flatMap(([name, standIn]) => {
    const { value, get } = Object.getOwnPropertyDescriptor(prototype, name) ?? {};
    return (value ?? get) ? [[value ?? get, standIn]] : [];
  });

const REPLACEMENTS = new Map<unknown, object>([
  ...methodsOf(Array.prototype, { ...READING, ...REARRANGING, ...RESIZING }),
  ...methodsOf(Map.prototype, LOADED),
  ...methodsOf(Set.prototype, LOADED),
  ...methodsOf(Array, { from: arrayFrom, of: (...items: unknown[]) => items }),
  ...methodsOf(Object, { assign: builtins.assign, is: builtins.isSameValue, fromEntries: builtins.fromEntries }),
  ...methodsOf(Object, { keys: builtins.objectKeys, values: builtins.objectValues, entries: builtins.objectEntries }),
  ...methodsOf(Number, { isFinite: builtins.isFiniteNumber, isNaN: builtins.isNotANumber }),
  ...methodsOf(Number, { isInteger: builtins.isInteger, isSafeInteger: builtins.isSafeInteger }),
  ...methodsOf(Object.getPrototypeOf(Int8Array), {
    from(this: Int8ArrayConstructor, ...args: Parameters<typeof arrayFrom>): unknown {
      return new this(arrayFrom(...args) as number[]);
    },
    of(this: Int8ArrayConstructor, ...items: number[]): unknown {
      return new this(items);
    },
  }),
  [Array, makeArray],
  [isNaN, (value: number) => builtins.isNotANumber(+value)],
  [isFinite, (value: number) => builtins.isFiniteNumber(+value)],
  [Math.sign, builtins.sign],
  [toBits, builtins.toBits],
  [fromBits, builtins.fromBits],
  [twoToThe, builtins.twoToThe],
  [wholeUpTo, spaces.wholeUpTo],
  [isQueryResult, streams.isQueryResult],
  [shuffledCopy, streams.shuffledCopy],
]);

const CONSTRUCTORS = new Map<unknown, object>([
  [Array, makeArray],
  [Map, makeMap],
  [Set, makeSet],
  ...Object.values(HEAP_ELEMENTS).map((elements): [unknown, object] => [
    elements.array,
    (source: unknown) => makeView(elements, source),
  ]),
]);

/** Long, and seldom on a hot path. */
const OUTLINED = new Set<unknown>([reduceFar, spread, takeSlot, fillList, reconcile, sortByCell]);

export const replacementOf = (func: unknown): object | undefined => REPLACEMENTS.get(func);
export const constructorFor = (type: unknown): object | undefined => CONSTRUCTORS.get(type);
export const isOutlined = (func: unknown): boolean => OUTLINED.has(func);
