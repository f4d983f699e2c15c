// Stand-ins for columns, and the conversions between what a column holds and what a system reads or gives.

import { KIND_BYTES, NONE, SLOT_BITS, SLOT_MASK } from "../../../ecs/memory/abi.ts";
import { initialWords } from "../../../ecs/memory/planner.ts";
import type { ScalarEntry } from "../../../ecs/schema/field-types.ts";
import { ArrayField, EnumField, type Field, type Fields } from "../../../ecs/schema/fields.ts";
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
  LibraryObject,
  load,
  store,
} from "../intrinsics.ts";
import { elementsOf, View } from "../typed-arrays.ts";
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
  const length = field instanceof ArrayField ? places.size(field.length ?? 0, [...path, "length"]) : undefined;
  const elements = length === undefined ? rows : rows === 1 ? length : new Linked(["elements", ...path], MOST);
  const region = new Region(`${owner}.${name}`, "state", { base: new Linked([...path, "address"]), length: elements });
  const word = (offset: number): Access => ({ region, type: "u32", shift: 3, offset });
  const values =
    reads === "entity"
      ? new References({ place: word(0), stamp: word(4), places }, 0, number(elements))
      : new View(elementsOf(region, stored), 0, elements);
  const member = length === undefined ? values : new Arrays(values, number(length));
  const initial = read(new DataView(initialWords(field).buffer), 0);
  return { name, codec: codecOf(field), values, length: length as number | undefined, member, initial };
}

export function columnsOf(places: Places, owner: string, fields: Fields, path: Path, rows: Linked | number): Column[] {
  return Object.entries(fields).map(([name, field], index) =>
    columnOf(places, owner, name, field, [...path, index], rows),
  );
}

/** These take a row that is known to be inside. */
export function readCell({ values, codec }: Column, row: number): unknown {
  return values instanceof References ? values.$idAt(row) : decode(codec, values.$item(row) as number);
}

export function writeCell({ values, codec }: Column, row: number, value: unknown): void {
  values.$put(row, values instanceof References ? value : encode(codec, value));
}

export function resetRow(columns: readonly Column[], row: number, toDefaults: boolean): void {
  eachKnown(columns, ({ values, length, initial }) => {
    const value = toDefaults ? initial : typeof initial === "bigint" ? 0n : 0;
    const reset = (at: number): void => (values instanceof References ? values.$clear(at) : values.$put(at, value));
    if (length === undefined) return reset(row);
    for (let element = 0; element < length; element++) reset((Math.imul(row, length) + element) | 0);
  });
}

const columnNamed = (columns: readonly Column[], name: string): Column | undefined =>
  columns.find((column) => column.name === name);

export function writeRow(columns: readonly Column[], row: number, given: unknown): void {
  apart(given as Record<string, unknown>, (values) =>
    eachKnown(keysOf(values), (name) => {
      const column = atBuild(columnNamed, columns, name);
      demand(column !== undefined);
      const [value, { length }] = [values[name], column];
      if (value === undefined) return;
      if (length === undefined) return writeCell(column, row, value);
      const elements = arrayFrom(value);
      demand(elements.length <= length);
      elements.forEach((element, index) => writeCell(column, (Math.imul(row, length) + index) | 0, element));
    }),
  );
}
