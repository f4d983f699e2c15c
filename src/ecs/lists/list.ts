// The compiler specialises this file as it stands, on cells of its own.

import { RetickError, show } from "../../errors.ts";

/** Every row's elements, one row after another. */
export interface Cells<Value> {
  read(at: number): Value;
  write(at: number, value: Value): void;
  copy(to: number, from: number): void;
  clear(at: number): void;
}

export function refuseLong(path: string, most: number, found: number, unit: string): never {
  throw new RetickError("limit", `${path} holds at most ${most} ${unit}, not ${found}. Declare a larger one.`);
}

/** A list in each row. */
export class ListColumn<Value = unknown> {
  readonly maxLength: number;
  /** @internal */
  readonly path: string;
  /** @internal */
  readonly cells: Cells<Value>;
  /** @internal */
  readonly counts: Uint32Array;

  /** @internal */
  constructor(path: string, cells: Cells<Value>, counts: Uint32Array, maxLength: number) {
    this.maxLength = maxLength;
    this.path = path;
    this.cells = cells;
    this.counts = counts;
    // So that `column[id] = values` throws, and is not lost.
    Object.preventExtensions(this);
  }

  /** One row's list, to read and change in place. */
  of(row: number): List<Value> {
    if (row >>> 0 !== row || row >= this.counts.length)
      throw new RetickError("usage", `${this.path} has no row ${row}. Its entity's kind must have the component.`);
    return new List(this, row);
  }

  /** A copy of one row's list. */
  get(row: number): Value[] {
    return this.of(row).toArray();
  }

  set(row: number, values: Iterable<Value>): void {
    this.of(row).assign(values);
  }
}

/**
 * A list in the world's memory. Making it longer than `maxLength` is an error, and changes nothing.
 *
 * @example
 * ```ts
 * import type { List } from "retick";
 *
 * function patrol(path: List<number>): void {
 *   const reached = path.shift();
 *   if (reached !== undefined) path.push(reached);
 * }
 * ```
 */
export class List<Value = unknown> implements Iterable<Value> {
  readonly #column: ListColumn<Value>;
  readonly #row: number;
  readonly #start: number;

  /** @internal */
  constructor(column: ListColumn<Value>, row: number) {
    this.#column = column;
    this.#row = row;
    this.#start = Math.imul(row, column.maxLength);
  }

  get length(): number {
    return this.#column.counts[this.#row] | 0;
  }

  get maxLength(): number {
    return this.#column.maxLength;
  }

  /** As an array's: a negative index counts from the end, and one outside gives undefined. */
  at(index: number): Value | undefined {
    const at = index < 0 ? index + this.length : index;
    return at >= 0 && at < this.length ? this.#column.cells.read(this.#place(at)) : undefined;
  }

  /** Replaces an element that is there. */
  set(index: number, value: Value): void {
    this.#requireBelow(index, this.length);
    this.#column.cells.write(this.#place(index), value);
  }

  push(...values: Value[]): void {
    this.#requireRoom(this.length + values.length);
    for (const value of values) this.#append(value);
  }

  pop(): Value | undefined {
    return this.length === 0 ? undefined : this.removeAt(this.length - 1);
  }

  shift(): Value | undefined {
    return this.length === 0 ? undefined : this.removeAt(0);
  }

  /** Puts a value before the element at `index`, or at the end. */
  insert(index: number, value: Value): void {
    const { length } = this;
    const { cells } = this.#column;
    this.#requireBelow(index, length + 1);
    // A value that is refused then changes nothing.
    this.push(value);
    for (let at = length; at > index; at--) cells.copy(this.#place(at), this.#place(at - 1));
    cells.write(this.#place(index), value);
  }

  /** The elements after it move up. */
  removeAt(index: number): Value {
    const { length } = this;
    const { cells } = this.#column;
    this.#requireBelow(index, length);
    const removed = cells.read(this.#place(index));
    for (let at = index | 0; at < length - 1; at++) cells.copy(this.#place(at), this.#place(at + 1));
    this.#cut(length - 1);
    return removed;
  }

  clear(): void {
    this.#cut(0);
  }

  /** Replaces every element. */
  assign(values: Iterable<Value>): void {
    if (typeof values !== "object" || values === null)
      throw new RetickError("usage", `${this.#column.path} takes a list of values, not ${show(values)}.`);
    const all = [...values];
    this.#requireRoom(all.length);
    this.#cut(0);
    for (let at = 0; at < all.length; at++) this.#append(all[at]);
  }

  indexOf(value: Value): number {
    for (let at = 0; at < this.length; at++) if (this.#column.cells.read(this.#place(at)) === value) return at;
    return -1;
  }

  includes(value: Value): boolean {
    return this.indexOf(value) >= 0;
  }

  toArray(): Value[] {
    const all: Value[] = [];
    for (let at = 0; at < this.length; at++) all.push(this.#column.cells.read(this.#place(at)));
    return all;
  }

  toJSON(): Value[] {
    return this.toArray();
  }

  /** @internal So that a list which is indexed as an array throws, and no write is lost. */
  get 0(): never {
    return this.#refuseIndex();
  }

  /** @internal */
  set 0(_: never) {
    this.#refuseIndex();
  }

  /** It walks a copy, so the list may change meanwhile. */
  [Symbol.iterator](): Iterator<Value> {
    return this.toArray()[Symbol.iterator]();
  }

  #append(value: Value): void {
    const { length } = this;
    this.#column.cells.write(this.#place(length), value);
    this.#column.counts[this.#row] = length + 1;
  }

  #refuseIndex(): never {
    throw new RetickError("usage", `${this.#column.path} is a List. Use at(index) and set(index, value).`);
  }

  #place(index: number): number {
    return (this.#start + index) | 0;
  }

  /** Zeros follow the last element, so that equal lists are equal bytes. */
  #cut(length: number): void {
    const { cells, counts } = this.#column;
    for (let at = length, end = this.length; at < end; at++) cells.clear(this.#place(at));
    counts[this.#row] = length;
  }

  #requireRoom(length: number): void {
    if (length > this.maxLength) refuseLong(this.#column.path, this.maxLength, length, "values");
  }

  #requireBelow(index: number, end: number): void {
    if (index >>> 0 !== index || index >= end)
      throw new RetickError("usage", `${this.#column.path} has ${this.length} values, and so no index ${index}.`);
  }
}
