// The methods of arrays. Those that do not change the length serve typed arrays and the world's lists too.

import {
  append,
  check,
  demand,
  eachKnown,
  hole,
  isIndex,
  isList,
  isStandIn,
  LibraryObject,
  listItem,
  listItemOrNothing,
} from "./intrinsics.ts";
import { apart, assume, dropFirst, outside, ownKeys, setListItem, unsupported } from "./intrinsics.ts";
import { byText, sortItems, type Compare } from "./sort.ts";

export type Visit = (item: never, index: number, all: never) => unknown;
export type Items = unknown[] | Sequence;

export const LENGTHS = { lo: 0, hi: 2 ** 28 };
const SHRANK = "an array shrank while one of its methods ran";

/** A stand-in that can be iterated. */
export abstract class Iterable extends LibraryObject {
  abstract $each(visit: (item: unknown) => void): void;
}

/** A stand-in with a length and elements. It gets the methods below. */
export abstract class Sequence extends Iterable {
  abstract readonly length: number;
  /** These two take an index that is known to be inside. */
  abstract $item(index: number): unknown;

  $put(_index: number, _value: unknown): void {
    unsupported("One of the world's lists is changed", "Copy it first: [...list].");
  }

  $get(index: number): unknown {
    return isIndex(index, this.length) ? this.$item(index) : outside();
  }

  $set(index: number, value: unknown): void {
    this.$put(index, value);
  }

  $each(visit: (item: unknown) => void): void {
    for (let index = 0; index < this.length; index++) visit(this.$item(index));
  }
}

export function itemAt(items: Items, index: number): never {
  if (!isList(items)) return items.$item(index) as never;
  check(index < items.length, SHRANK);
  return listItem(items, index) as never;
}

export function putAt(items: Items, index: number, value: unknown): void {
  if (isList(items)) setListItem(items, index, value);
  else items.$put(index, value);
}

/** A class may hand out the iterator of a collection that it holds. */
function iteratorOf(object: object): unknown {
  const iterator: unknown = (object as unknown[])[Symbol.iterator]();
  return isStandIn(iterator)
    ? iterator
    : unsupported("An object has a hand-written iterator", "Iterate an array, a Map or a Set.");
}

export function forEachOf(source: unknown, visit: (item: never) => void): void {
  apart(source, (items) => {
    if (isList(items))
      for (let index = 0; index < items.length; index++) visit(listItemOrNothing(items, index) as never);
    else if (isStandIn(items)) (items as Iterable).$each(visit as never);
    else if (typeof items === "string" || items instanceof Map || items instanceof Set)
      forEachOf(items[Symbol.iterator](), visit);
    else if (typeof items === "object" && items !== null) forEachOf(iteratorOf(items), visit);
    else demand(false);
  });
}

export function appendAll(list: unknown[], source: unknown): void {
  forEachOf(source, (item) => append(list, item));
}

export function listFrom(source: unknown): unknown[] {
  const list: unknown[] = [];
  appendAll(list, source);
  return list;
}

export const restOf = (list: unknown[], from: number): unknown[] => list.slice(from);

export const keysOf = (object: unknown): string[] =>
  apart(object, (each) => ownKeys(each) ?? unsupported("An array's keys are listed", "Use a counted loop, or for…of."));

/** As the methods read a position: whole, from the end if negative, and clamped. */
export function positionOf(given: number | undefined, length: number, fallback: number): number {
  if (given === undefined) return fallback;
  const whole = Math.trunc(+given) || 0;
  return assume(whole < 0 ? Math.max(length + whole, 0) : Math.min(whole, length), LENGTHS);
}

/** What `keys`, `values` and `entries` give. */
export class Cursor extends Iterable {
  readonly $source: Items;
  readonly $form: "keys" | "values" | "entries";
  $position = 0;

  constructor(source: Items, form: Cursor["$form"]) {
    super();
    this.$source = source;
    this.$form = form;
  }

  $at(index: number): unknown {
    if (this.$form === "keys") return index;
    return this.$form === "values" ? itemAt(this.$source, index) : [index, itemAt(this.$source, index)];
  }

  $each(visit: (item: unknown) => void): void {
    check(this.$position === 0, "an iterator was used twice");
    this.$position = -1;
    for (let index = 0; index < this.$source.length; index++) visit(this.$at(index));
  }
}

function search(
  items: Items,
  test: Visit,
  self: unknown,
  step: 1 | -1,
  found: (item: unknown, index: number) => unknown,
  missing: unknown,
): unknown {
  const { length } = items;
  for (let passed = 0; passed < length; passed++) {
    const index = step > 0 ? passed : length - 1 - passed;
    const item = itemAt(items, index);
    if (test.call(self, item, index, items as never)) return found(item, index);
  }
  return missing;
}

function fold(items: Items, step: 1 | -1, [combine, ...initial]: [(...args: unknown[]) => unknown, unknown?]): unknown {
  const { length } = items;
  const at = (passed: number): number => (step > 0 ? passed : length - 1 - passed);
  if (initial.length === 0) demand(length > 0);
  let total = initial.length === 0 ? itemAt(items, at(0)) : initial[0];
  for (let passed = initial.length === 0 ? 1 : 0; passed < length; passed++)
    total = combine(total, itemAt(items, at(passed)), at(passed), items);
  return total;
}

function indexWhere(items: Items, from: number | undefined, test: (item: unknown) => boolean): number {
  const { length } = items;
  for (let index = positionOf(from, length, 0); index < length; index++) if (test(itemAt(items, index))) return index;
  return -1;
}

export const isSameOrZero = (a: unknown, b: unknown): boolean => a === b || (a !== a && b !== b);
const theItem = (item: unknown): unknown => item;
const theIndex = (_item: unknown, index: number): number => index;

function flattenInto(list: unknown[], item: unknown): void {
  apart(item, (each) =>
    Array.isArray(each) ? (each as unknown[]).map((inner) => append(list, inner)) : append(list, each),
  );
}

/** Each has the name, and the `this`, of the method that it stands for. */
export const READING = {
  forEach(this: Items, visit: Visit, self?: unknown): void {
    for (let index = 0, { length } = this; index < length; index++)
      visit.call(self, itemAt(this, index), index, this as never);
  },
  map(this: Items, convert: Visit, self?: unknown): unknown[] {
    const list: unknown[] = [];
    READING.forEach.call(this, (item, index, all) => append(list, convert.call(self, item, index, all)));
    return list;
  },
  filter(this: Items, test: Visit, self?: unknown): unknown[] {
    const list: unknown[] = [];
    READING.forEach.call(this, (item, index, all) => void (test.call(self, item, index, all) && append(list, item)));
    return list;
  },
  flatMap(this: Items, convert: Visit, self?: unknown): unknown[] {
    const list: unknown[] = [];
    READING.forEach.call(this, (item, index, all) => flattenInto(list, convert.call(self, item, index, all)));
    return list;
  },
  flat(this: Items, depth = 1): unknown[] {
    if (depth !== 1) unsupported("flat() is given a depth", "Call it once for each level.");
    return READING.flatMap.call(this, theItem);
  },
  reduce(this: Items, ...args: Parameters<typeof fold>[2]): unknown {
    return fold(this, 1, args);
  },
  reduceRight(this: Items, ...args: Parameters<typeof fold>[2]): unknown {
    return fold(this, -1, args);
  },
  some(this: Items, test: Visit, self?: unknown): unknown {
    return search(this, test, self, 1, () => true, false);
  },
  every(this: Items, test: Visit, self?: unknown): unknown {
    return search(
      this,
      (item, index, all) => !test.call(self, item, index, all),
      self,
      1,
      () => false,
      true,
    );
  },
  find(this: Items, test: Visit, self?: unknown): unknown {
    return search(this, test, self, 1, theItem, undefined);
  },
  findLast(this: Items, test: Visit, self?: unknown): unknown {
    return search(this, test, self, -1, theItem, undefined);
  },
  findIndex(this: Items, test: Visit, self?: unknown): unknown {
    return search(this, test, self, 1, theIndex, -1);
  },
  findLastIndex(this: Items, test: Visit, self?: unknown): unknown {
    return search(this, test, self, -1, theIndex, -1);
  },
  indexOf(this: Items, wanted: unknown, from?: number): number {
    return indexWhere(this, from, (item) => item === wanted);
  },
  lastIndexOf(this: Items, wanted: unknown, ...from: number[]): unknown {
    if (from.length > 0) unsupported("lastIndexOf() is given a position", "Use a loop.");
    return search(this, (item) => item === wanted, undefined, -1, theIndex, -1);
  },
  includes(this: Items, wanted: unknown, from?: number): boolean {
    return indexWhere(this, from, (item) => isSameOrZero(item, wanted)) >= 0;
  },
  at(this: Items, position: number): unknown {
    const whole = Math.trunc(+position) || 0;
    const index = whole < 0 ? whole + this.length : whole;
    return isIndex(index, this.length) ? itemAt(this, index) : undefined;
  },
  slice(this: Items, from?: number, to?: number): unknown[] {
    const list: unknown[] = [];
    const end = positionOf(to, this.length, this.length);
    for (let index = positionOf(from, this.length, 0); index < end; index++) append(list, itemAt(this, index));
    return list;
  },
  concat(this: Items, ...others: unknown[]): unknown[] {
    const list = READING.slice.call(this);
    eachKnown(others, (other) => flattenInto(list, other));
    return list;
  },
  toSorted(this: Items, compare?: Compare): unknown[] {
    return READING.slice.call(this).sort(compare as never);
  },
  with(this: Items, position: number, value: unknown): unknown[] {
    const list = listFrom(READING.values.call(this));
    const whole = Math.trunc(+position) || 0;
    const index = whole < 0 ? whole + list.length : whole;
    demand(isIndex(index, list.length));
    setListItem(list, index, value);
    return list;
  },
  toSpliced(this: Items, ...args: [number, number]): unknown[] {
    const list = listFrom(READING.values.call(this));
    list.splice(...args);
    return list;
  },
  toReversed(this: Items): unknown[] {
    return READING.slice.call(this).reverse();
  },
  keys(this: Items): Cursor {
    return new Cursor(this, "keys");
  },
  values(this: Items): Cursor {
    return new Cursor(this, "values");
  },
  entries(this: Items): Cursor {
    return new Cursor(this, "entries");
  },
};

export const REARRANGING = {
  fill(this: Items, value: unknown, from?: number, to?: number): Items {
    const end = positionOf(to, this.length, this.length);
    for (let index = positionOf(from, this.length, 0); index < end; index++) putAt(this, index, value);
    return this;
  },
  reverse(this: Items): Items {
    for (let low = 0, high = this.length - 1; low < high; low++, high--) {
      const kept = itemAt(this, low);
      putAt(this, low, itemAt(this, high));
      putAt(this, high, kept);
    }
    return this;
  },
  sort(this: Items, compare?: Compare): Items {
    sortItems(this, compare ?? byText);
    return this;
  },
};

/** Replaces `count` elements from `start` on. */
function replace(list: unknown[], start: number, count: number, added: unknown[]): void {
  const { length } = list;
  const growth = added.length - count;
  if (added.length > 0) {
    for (let made = 0; made < growth; made++) append(list, added[0]);
    if (growth > 0)
      for (let index = length - 1; index >= start + count; index--)
        setListItem(list, index + growth, listItem(list, index));
  }
  if (growth < 0) {
    for (let index = start + count; index < length; index++) setListItem(list, index + growth, listItem(list, index));
    list.length = length + growth;
  }
  for (let index = 0; index < added.length; index++) setListItem(list, start + index, listItem(added, index));
}

function splice(list: unknown[], args: number[]): unknown[] {
  const [from, wanted, ...added] = args;
  const start = positionOf(from, list.length, 0);
  const most = args.length === 0 ? 0 : list.length - start;
  const count = args.length < 2 ? most : assume(Math.min(Math.max(Math.trunc(+wanted) || 0, 0), most), LENGTHS);
  const removed = list.slice(start, start + count);
  replace(list, start, count, added);
  return removed;
}

export const RESIZING = {
  push(this: unknown[], ...items: unknown[]): number {
    eachKnown(items, (item) => append(this, item));
    return this.length;
  },
  pop(this: unknown[]): unknown {
    if (this.length === 0) return undefined;
    const last = listItemOrNothing(this, this.length - 1);
    this.length--;
    return last;
  },
  shift(this: unknown[]): unknown {
    if (this.length === 0) return undefined;
    const first = listItemOrNothing(this, 0);
    dropFirst(this);
    return first;
  },
  unshift(this: unknown[], ...items: unknown[]): number {
    replace(this, 0, 0, items);
    return this.length;
  },
  splice(this: unknown[], ...args: number[]): unknown[] {
    return splice(this, args);
  },
};

export function makeArray(...args: unknown[]): unknown[] {
  if (args.length !== 1 || typeof args[0] !== "number") return args;
  return addHoles([], args[0]);
}

export function addHoles(list: unknown[], length: number): unknown[] {
  check(isIndex(length, 2 ** 28), "an array was given an index or a length that is negative, fractional or huge");
  for (let index = list.length; index < length; index++) append(list, hole());
  return list;
}

export function arrayFrom(source: unknown, convert?: (item: unknown, index: number) => unknown): unknown[] {
  const list: unknown[] = [];
  const add = (item: unknown): void => append(list, convert ? convert(item, list.length) : item);
  apart(source, (each) => {
    if (isList(each) || isStandIn(each) || typeof each !== "object" || Symbol.iterator in (each as object))
      return forEachOf(each, add);
    const length = Math.trunc(+(each as ArrayLike<unknown>).length) || 0;
    if ((ownKeys(each) as string[]).length > 1)
      unsupported("Array.from() is given an object with elements", "Give it an array, or { length }.");
    for (let index = 0; index < length; index++) add(undefined);
  });
  return list;
}

/** What a call does when its arguments are a list whose length is decided at run time. */
export const SPREAD_FOLDS = new Map<unknown, (self: never, args: number[]) => unknown>([
  [Math.min, (_, numbers) => numbers.reduce((least, each) => Math.min(least, each), Infinity)],
  [Math.max, (_, numbers) => numbers.reduce((most, each) => Math.max(most, each), -Infinity)],
  [Array.prototype.push, (list: unknown[], items) => (appendAll(list, items), list.length)],
  [Array.prototype.unshift, (list: unknown[], items) => (replace(list, 0, 0, items), list.length)],
  [Array.prototype.splice, splice],
  [Array.prototype.concat, (list: unknown[], others) => list.concat(others.flat())],
]);

Object.assign(Sequence.prototype, READING);
