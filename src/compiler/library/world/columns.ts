// Stand-ins for columns, and the conversions between what a column holds and what a system reads or gives.

import { ListColumn, type Cells } from "../../../ecs/lists/list.ts";
import { KIND_BYTES, NONE, SLOT_BITS, SLOT_MASK } from "../../../ecs/memory/abi.ts";
import { initialWords } from "../../../ecs/memory/planner.ts";
import type { ScalarEntry } from "../../../ecs/schema/field-types.ts";
import {
  CountedField,
  EnumField,
  hasElements,
  storedFields,
  type Field,
  type Fields,
} from "../../../ecs/schema/fields.ts";
import { scalarOf, typeOf } from "../../../ecs/schema/scalars.ts";
import { Linked, Region, type Access } from "../../ir/node.ts";
import { arrayFrom, keysOf, positionOf } from "../arrays.ts";
import {
  apart,
  assume,
  atBuild,
  check,
  demand,
  eachKnown,
  isIndex,
  isKnown,
  LibraryObject,
  load,
  store,
} from "../intrinsics.ts";
import { elementsOf, View } from "../typed-arrays.ts";
import { Texts } from "../text.ts";
import { COUNTS, MOST, number, type Path, type Places } from "./places.ts";

export function isAlive({ stamps, ids }: Places, id: unknown): boolean {
  check(typeof id !== "string", "an id was a string");
  return typeof id === "number" && isIndex(id, number(ids)) && load(stamps, id) !== 0;
}

export function kindIndexOf({ kinds }: Places, id: number): number {
  let index = 0;
  eachKnown(kinds, ({ begin }, at) => (index += +(at > 0 && id >= begin)));
  return index;
}

const beginOf = ({ kinds, kind }: Places, index: number): number =>
  kinds.length === 1 ? 0 : load(kind.begin, Math.imul(index, KIND_BYTES));

export class References extends LibraryObject {
  readonly $words: { readonly place: Access; readonly stamp: Access; readonly places: Places };
  readonly $start: number;
  readonly $rows: number;

  constructor(words: References["$words"], start: number, rows: number) {
    super();
    this.$words = words;
    this.$start = start;
    this.$rows = rows;
  }

  $has(row: number): boolean {
    if (typeof row === "number" && isIndex(row, this.$rows)) return true;
    check(Number.isInteger(row), "a reference's row was no whole number");
    return false;
  }

  $row(row: number): number {
    return this.$start === 0 ? row : (this.$start + row) | 0;
  }

  /** The id that a row names, if it names any. */
  $target(row: number): number {
    const { place: words, places } = this.$words;
    const place = load(words, this.$row(row));
    return assume((beginOf(places, place >>> SLOT_BITS) + (place & SLOT_MASK)) | 0, places.idRange);
  }

  $idAt(row: number): number {
    const id = this.$target(row);
    return load(this.$words.stamp, this.$row(row)) === 0 ? NONE : id;
  }

  $put(row: number, id: unknown): void {
    const { place, stamp, places } = this.$words;
    const isLive = isAlive(places, id);
    const kind = isLive ? kindIndexOf(places, id as number) : 0;
    store(place, this.$row(row), isLive ? (kind << SLOT_BITS) | ((id as number) - beginOf(places, kind)) : 0);
    store(stamp, this.$row(row), isLive ? load(places.stamps, id as number) : 0);
  }

  $clear(row: number): void {
    store(this.$words.place, this.$row(row), 0);
    store(this.$words.stamp, this.$row(row), 0);
  }

  get(row: number): number {
    if (!this.$has(row)) return NONE;
    const [id, stamp] = [this.$target(row), load(this.$words.stamp, this.$row(row))];
    const isCurrent = load(this.$words.places.stamps, id) === stamp;
    return stamp !== 0 && isCurrent ? id : NONE;
  }

  idAt(row: number): number {
    return this.$has(row) ? this.$idAt(row) : NONE;
  }

  set(row: number, id: unknown): void {
    if (this.$has(row)) this.$put(row, id);
  }

  subarray(from: number, to: number): References {
    check(Number.isInteger(from) && Number.isInteger(to), "a reference's row was no whole number");
    const start = positionOf(from, this.$rows, 0);
    const rows = Math.max(positionOf(to, this.$rows, 0) - start, 0);
    return new References(this.$words, assume(this.$start + start, COUNTS), assume(rows, COUNTS));
  }
}

class Arrays extends LibraryObject {
  readonly values: View | References;
  readonly length: number;

  constructor(values: View | References, length: number) {
    super();
    this.values = values;
    this.length = length;
  }

  index(row: number, element: number): number {
    return row * this.length + element;
  }

  of(row: number): View | References {
    return this.values.subarray(row * this.length, (row + 1) * this.length);
  }
}

/** How one scalar is held. */
export interface Codec {
  readonly reads: ScalarEntry["reads"];
  readonly scale: ScalarEntry["scale"];
  readonly names: readonly string[];
}

export function codecOf(field: Field): Codec {
  const scalar = scalarOf(field);
  const { reads, scale } = typeOf(field);
  return { reads, scale, names: scalar instanceof EnumField ? [...scalar.values] : [] };
}

export function decode({ reads, scale, names }: Codec, stored: number): unknown {
  if (reads === "name") return names[stored];
  if (reads === "boolean") return stored !== 0;
  if (!scale) return stored;
  return Math.fround("divide" in scale ? stored / scale.divide : stored * scale.multiply);
}

export function encode({ reads, names }: Codec, given: unknown): unknown {
  if (reads === "boolean") return given ? 1 : 0;
  if (reads !== "name") return given;
  const index = apart(given, (value) => (typeof value === "number" ? value : names.indexOf(value as string)));
  demand(isIndex(index, names.length));
  return index;
}

export interface Column {
  readonly name: string;
  readonly codec: Codec;
  /** Every row's elements, one row after another. */
  readonly values: View | References;
  /** The elements in a row, if the field is an array. */
  readonly length: number | undefined;
  /** What a system sees. */
  readonly member: object;
  readonly initial: number | bigint;
  /** Its elements as whole numbers, among which -0 is not zero. */
  readonly bits: Access;
  /** For a list or a text: how many elements each row has. */
  readonly counts?: View;
}

function columnOf(
  places: Places,
  owner: string,
  name: string,
  field: Field,
  path: Path,
  rows: Linked | number,
): Column {
  const { stored, reads, read } = typeOf(field);
  const length = hasElements(field) ? places.size(field.length ?? 0, [...path, "length"]) : undefined;
  const elements = length === undefined ? rows : rows === 1 ? length : new Linked(["elements", ...path], MOST);
  const region = new Region(`${owner}.${name}`, "state", { base: new Linked([...path, "address"]), length: elements });
  const word = (offset: number): Access => ({ region, type: "u32", shift: 3, offset });
  const values =
    reads === "entity"
      ? new References({ place: word(0), stamp: word(4), places }, 0, number(elements))
      : new View(elementsOf(region, stored), 0, elements);
  const member = length === undefined ? values : new Arrays(values, number(length));
  const bits = elementsOf(region, stored === "f32" ? "i32" : stored === "f64" ? "i64" : stored);
  const initial = read(new DataView(initialWords(field).buffer), 0);
  return { name, codec: codecOf(field), values, length: length as number | undefined, member, initial, bits };
}

export function columnsOf(places: Places, owner: string, fields: Fields, path: Path, rows: Linked | number): Column[] {
  const stored = Object.entries(storedFields(fields));
  const columns = stored.map(([name, field], index) => columnOf(places, owner, name, field, [...path, index], rows));
  let next = Object.keys(fields).length;
  return columns.map((column, index) => {
    const [, field] = stored[index];
    if (!(field instanceof CountedField)) return column;
    const counts = columns[next++].values as View;
    const most = column.length as number;
    const member =
      field.type === "text"
        ? new Texts(column.values as View, counts, most)
        : new ListColumn(`${owner}.${column.name}`, new ListCells(column), counts as never, most);
    return { ...column, counts, member };
  });
}

/** Less the counts of lists and texts. */
export const declaredIn = (columns: readonly Column[]): Column[] => columns.filter(({ name }) => !/[.$]/.test(name));

/** A list keeps to its own row, so every index is inside. */
class ListCells implements Cells<unknown> {
  readonly $column: Column;

  constructor(column: Column) {
    this.$column = column;
  }

  read(at: number): unknown {
    const { values } = this.$column;
    return values instanceof References ? values.get(at) : readCell(this.$column, assume(at, COUNTS));
  }

  write(at: number, value: unknown): void {
    writeCell(this.$column, assume(at, COUNTS), value);
  }

  copy(to: number, from: number): void {
    const { values } = this.$column;
    const words = values instanceof References ? [values.$words.place, values.$words.stamp] : [values.$elements];
    eachKnown(words, (word) => store(word, assume(to, COUNTS), load(word, assume(from, COUNTS))));
  }

  clear(at: number): void {
    const { values, initial } = this.$column;
    if (values instanceof References) values.$clear(assume(at, COUNTS));
    else values.$put(assume(at, COUNTS), initial);
  }
}

/** One row of an event, where a reference reads as the id that its entity had. */
export function readRow(column: Column, row: number): unknown {
  const { counts, member, length = 0 } = column;
  if (!counts) return readCell(column, row);
  if (member instanceof Texts) return member.get(row);
  const elements = [];
  for (let at = 0, count = counts.$item(row) as number; at < count; at++)
    elements.push(readCell(column, assume((Math.imul(row, length) + at) | 0, COUNTS)));
  return elements;
}

/** These take a row that is known to be inside. */
export function readCell({ values, codec }: Column, row: number): unknown {
  return values instanceof References ? values.$idAt(row) : decode(codec, values.$item(row) as number);
}

export function writeCell({ values, codec }: Column, row: number, value: unknown): void {
  values.$put(row, values instanceof References ? value : encode(codec, value));
}

/** `isStale` says that the row may hold anything. */
export function resetRow(columns: readonly Column[], row: number, toDefaults: boolean, isStale = false): void {
  eachKnown(columns, ({ values, length, initial, counts }) => {
    const value = toDefaults ? initial : typeof initial === "bigint" ? 0n : 0;
    const reset = (at: number): void => (values instanceof References ? values.$clear(at) : values.$put(at, value));
    if (length === undefined) return reset(row);
    // Zeros follow a list's last element, and its count is reset after it.
    const used = counts && !isStale ? (counts.$item(row) as number) : length;
    for (let element = 0; element < used; element++) reset((Math.imul(row, length) + element) | 0);
  });
}

/** Leaves alone what is zero already, so that a column which nobody uses is never touched. */
export function clearSparseRow(columns: readonly Column[], row: number): void {
  eachKnown(columns, ({ values, bits, length = 1, counts }) => {
    const words = values instanceof References ? [values.$words.place, values.$words.stamp] : [bits];
    const clear = (at: number): void =>
      eachKnown(words, (word) => {
        const zero = word.type === "i64" || word.type === "u64" ? 0n : 0;
        if (load<unknown>(word, at) !== zero) store(word, at, zero);
      });
    if (isKnown(length) && length === 1) return clear(row);
    const used = counts ? (counts.$item(row) as number) : length;
    for (let element = 0; element < used; element++) clear((Math.imul(row, length) + element) | 0);
  });
}

const columnNamed = (columns: readonly Column[], name: string): Column | undefined =>
  declaredIn(columns).find((column) => column.name === name);

/** An object's own keys, then the fields that its class may have as getters. */
const namesToRead = (columns: readonly Column[], ...own: string[]): string[] => [
  ...new Set([...own, ...declaredIn(columns).map(({ name }) => name)]),
];

export function writeRow(columns: readonly Column[], row: number, given: unknown): void {
  apart(given as Record<string, unknown>, (values) =>
    eachKnown(atBuild(namesToRead, columns, ...keysOf(values)), (name) => {
      const column = atBuild(columnNamed, columns, name);
      demand(column !== undefined);
      const [value, { length }] = [values[name], column];
      if (value === undefined) return;
      if (column.counts) return (column.member as ListColumn).set(row, value as never);
      if (length === undefined) return writeCell(column, row, value);
      const elements = arrayFrom(value);
      demand(elements.length <= length);
      elements.forEach((element, index) => writeCell(column, (Math.imul(row, length) + index) | 0, element));
    }),
  );
}
