// Typed arrays: the world's columns, tables from loading, and those that a system makes.

import { STORAGE, type NumberType } from "../../ecs/schema/storage.ts";
import { Region, type Access, type Linked } from "../ir/node.ts";
import {
  arrayFrom,
  itemAt,
  LENGTHS,
  positionOf,
  READING,
  REARRANGING,
  Sequence,
  type Items,
  type Visit,
} from "./arrays.ts";
import {
  addressOf,
  allocate,
  apart,
  assume,
  clearBytes,
  copyBytes,
  demand,
  isIndex,
  isKnown,
  isList,
  isStandIn,
} from "./intrinsics.ts";
import { keepBytes, load, note, outside, store, unsupported } from "./intrinsics.ts";
import { sortItems, type Compare } from "./sort.ts";

/** What views of one array have in common. */
export interface Elements extends Access {
  readonly array: unknown;
  /** The same type in the heap. */
  readonly inHeap: Elements;
  /** It holds bigints. */
  readonly isWide: boolean;
  readonly isReadOnly?: boolean;
  /** What to note of a system that writes it. */
  readonly noteOnWrite?: string;
}

const TYPES = Object.keys(STORAGE) as NumberType[];
const INDEXES = { lo: 0, hi: 2 ** 31 - 1 };
/** Below this many elements a loop beats the call that copying memory makes. */
const SHORT = 16;

export const HEAP_ELEMENTS = Object.fromEntries(
  TYPES.map((type) => {
    const { array, bytes, bounds } = STORAGE[type];
    const elements = {
      region: new Region(`${type} array`, "temporary"),
      type,
      shift: Math.log2(bytes),
      offset: 0,
      array,
      isWide: typeof bounds?.[0] === "bigint",
    };
    return [type, Object.assign(elements, { inHeap: elements as unknown as Elements })];
  }),
) as Record<NumberType, Elements>;

export const elementsOf = (region: Region, type: NumberType, isReadOnly = false): Elements => ({
  ...HEAP_ELEMENTS[type],
  region,
  isReadOnly,
});

/** In a typed array NaN comes last, and -0 before 0. */
const byValue = (a: number, b: number): number =>
  a < b
    ? -1
    : a > b
      ? 1
      : a === b
        ? Number(Object.is(b, -0)) - Number(Object.is(a, -0))
        : Number(a !== a) - Number(b !== b);

export class View extends Sequence {
  readonly $elements: Elements;
  readonly $start: number;
  readonly length: number;

  constructor(elements: Elements, start: number, length: number | Linked) {
    super();
    this.$elements = elements;
    this.$start = start;
    this.length = length as number;
  }

  get $class(): unknown {
    return this.$elements.array;
  }

  get BYTES_PER_ELEMENT(): number {
    return 1 << this.$elements.shift;
  }

  get byteLength(): number {
    return this.length * this.BYTES_PER_ELEMENT;
  }

  $place(index: number): number {
    return isKnown(this.$start) && this.$start === 0 ? index : (this.$start + (index | 0)) | 0;
  }

  $item(index: number): unknown {
    return load(this.$elements, this.$place(index));
  }

  /** These two refuse what may not be done. */
  $readAll(): void {
    return;
  }

  $writeAny(): void {
    if (this.$elements.noteOnWrite) note(this.$elements.noteOnWrite);
    if (this.$elements.isReadOnly)
      unsupported("An array that is only to be read is written", "Copy it first, or keep it in a resource.");
  }

  override $put(index: number, value: unknown): void {
    this.$writeAny();
    store(this.$elements, this.$place(index), value);
  }

  override $set(index: number, value: unknown): void {
    // The value is converted, and may be refused, even where the index is outside.
    if (this.$elements.isWide) demand(typeof value === "bigint");
    const converted = this.$elements.isWide ? value : +(value as number);
    if (isIndex(index, this.length)) this.$put(index, converted);
    else outside();
  }

  subarray(from?: number, to?: number): View {
    const start = positionOf(from, this.length, 0);
    const length = Math.max(positionOf(to, this.length, this.length) - start, 0);
    return new View(this.$elements, assume((this.$start + start) | 0, INDEXES), assume(length, LENGTHS));
  }

  set(source: Items, offset = 0): void {
    const at = Math.trunc(+offset) || 0;
    apart(source, (each) => {
      demand(at >= 0 && at + each.length <= this.length);
      const start = assume(at, LENGTHS);
      if (!(each instanceof View))
        for (let index = 0; index < each.length; index++) this.$put(start + index, itemAt(each, index));
      else if (each.$elements.type === this.$elements.type) copyInto(this, start, each);
      else for (let index = 0; index < each.length; index++) this.$put(start + index, each.$item(index));
    });
  }

  copyWithin(target: number, from?: number, to?: number): this {
    const start = positionOf(target, this.length, 0);
    copyInto(this, start, this.subarray(from, to).subarray(0, this.length - start));
    return this;
  }

  slice(from?: number, to?: number): View {
    return makeView(this.$elements.inHeap, this.subarray(from, to));
  }

  map(convert: Visit, self?: unknown): View {
    const made = makeView(this.$elements.inHeap, this.length);
    READING.forEach.call(this, (item, index, all) => made.$put(index, convert.call(self, item, index, all)));
    return made;
  }

  filter(test: Visit, self?: unknown): View {
    return makeView(this.$elements.inHeap, READING.filter.call(this, test, self));
  }

  fill(value: unknown, from?: number, to?: number): this {
    REARRANGING.fill.call(this, value, from, to);
    return this;
  }

  reverse(): this {
    REARRANGING.reverse.call(this);
    return this;
  }

  sort(compare?: Compare): this {
    sortItems(this, compare ?? byValue);
    return this;
  }

  toSorted(compare?: Compare): View {
    return this.slice().sort(compare);
  }

  with(position: number, value: unknown): View {
    return makeView(this.$elements.inHeap, READING.with.call(this, position, value));
  }

  toReversed(): View {
    return this.slice().reverse();
  }
}

Object.assign(View.prototype, { concat: undefined, flat: undefined, flatMap: undefined, toSpliced: undefined });

/** The two may overlap. */
function copyInto(target: View, start: number, source: View): void {
  const { length } = source;
  source.$readAll();
  target.$writeAny();
  const to = addressOf(target.$elements, target.$place(start));
  const bytes = length << target.$elements.shift;
  if (target.$elements.region.role === "state") keepBytes(to, (to + bytes) | 0);
  copyBytes(to, addressOf(source.$elements, source.$place(0)), bytes);
}

export function viewOfLength(elements: Elements, length: number): View {
  demand(isIndex(length, 2 ** 28));
  const address = allocate(length, 1 << elements.shift);
  return new View(elements, address >> elements.shift, assume(length, LENGTHS));
}

/** `new Float32Array(source)` and its kin. */
export function makeView(elements: Elements, source: unknown = 0): View {
  return apart(source, (each) => {
    if (typeof each === "number") {
      const view = viewOfLength(elements, each);
      if (isKnown(each) && each <= SHORT) view.fill(elements.isWide ? 0n : 0);
      else clearBytes(addressOf(elements, view.$start), view.length << elements.shift);
      return view;
    }
    if (each instanceof ArrayBuffer)
      unsupported("A typed array is made over a buffer", "Use subarray(), or toBits and fromBits from retick/math.");
    const items = isList(each) || (isStandIn(each) && each instanceof View) ? each : arrayFrom(each);
    const view = viewOfLength(elements, items.length);
    view.set(items);
    return view;
  });
}

const typeOfArray = (array: ArrayBufferView): NumberType | undefined =>
  TYPES.find((type) => Object.getPrototypeOf(array) === STORAGE[type].array.prototype);

export const heapElementsFor = (array: ArrayBufferView): Elements | undefined =>
  HEAP_ELEMENTS[typeOfArray(array) as NumberType];

const tables = new WeakMap<ArrayBufferView, View>();

/** A typed array from loading that never changes. */
export function tableView(array: ArrayBufferView): View | undefined {
  const type = typeOfArray(array);
  if (type && !tables.has(array)) {
    const { length } = array as Uint8Array;
    const data = new Uint8Array(array.buffer, array.byteOffset, array.byteLength).slice();
    tables.set(array, new View(elementsOf(new Region("table", "constant", { data, length }), type, true), 0, length));
  }
  return tables.get(array);
}
