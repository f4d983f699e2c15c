import { NONE, SLOT_BITS, SLOT_MASK } from "./abi.ts";
import { ListColumn, type Cells } from "../lists/list.ts";
import { TextColumn } from "../lists/text.ts";
import { readsOf } from "../schema/field-types.ts";
import { ArrayField, type Field } from "../schema/fields.ts";
import type { KindPlan } from "./layout.ts";
import type { ColumnPlan } from "./planner.ts";
import { decoderOf, encoderOf, scalarOf, typeOf } from "../schema/scalars.ts";
import type { NumberArray, Stored } from "../schema/storage.ts";

/** What tells ids apart: where each kind starts, and each slot's stamp. */
export interface IdSpace {
  readonly kinds: readonly KindPlan[];
  readonly stamps: Uint32Array;
}

/** The kind whose range holds a live entity. */
export function kindOf({ kinds }: IdSpace, id: number): KindPlan {
  let index = kinds.length - 1;
  while (kinds[index].begin > id) index--;
  return kinds[index];
}

/** A reference in each row. It stays dead once its entity is gone, even after the slot is reused. */
export class RefColumn {
  readonly #words: Uint32Array;
  readonly #ids: IdSpace;

  /** @internal */
  constructor(words: Uint32Array, ids: IdSpace) {
    this.#words = words;
    this.#ids = ids;
    // So that `column[id] = target` throws, and is not lost.
    Object.preventExtensions(this);
  }

  /** The entity's id, or `NONE` if it is gone. */
  get(row: number): number {
    const id = this.idAt(row);
    return id !== NONE && this.#ids.stamps[id] === this.#words[2 * row + 1] ? id : NONE;
  }

  /** The id that the entity had, alive or not. Another may have taken it since. */
  idAt(row: number): number {
    if (!this.#words[2 * row + 1]) return NONE;
    const place = this.#words[2 * row];
    return this.#ids.kinds[place >>> SLOT_BITS].begin + (place & SLOT_MASK);
  }

  /** `NONE` or a dead entity clears the reference. */
  set(row: number, id: number): void {
    const stamp = this.#ids.stamps[id] ?? 0;
    this.#words[2 * row] = stamp === 0 ? 0 : placeOf(this.#ids, id);
    this.#words[2 * row + 1] = stamp;
  }

  /** Rows `begin` up to `end`, sharing this column's memory. */
  subarray(begin: number, end: number): RefColumn {
    return new RefColumn(this.#words.subarray(2 * begin, 2 * end), this.#ids);
  }
}

/** An entity's kind and slot in one word. Unlike its id, this does not depend on any capacity. */
export function placeOf(ids: IdSpace, id: number): number {
  const kind = kindOf(ids, id);
  return ((kind.index << SLOT_BITS) | (id - kind.begin)) >>> 0;
}

/** A fixed-length array in each row. */
export class ArrayColumn<Values = unknown> {
  /** Every row's elements, one row after another. */
  readonly values: Values;
  readonly length: number;

  /** @internal */
  constructor(values: Values, length: number) {
    this.values = values;
    this.length = length;
    Object.preventExtensions(this);
  }

  /** Where an element lies in `values`. */
  index(row: number, element: number): number {
    return row * this.length + element;
  }

  /** One row's elements. It makes a view, so a hot loop should use `values` and `index`. */
  of(row: number): Values {
    return (this.values as RefColumn).subarray(row * this.length, (row + 1) * this.length) as Values;
  }
}

export type AnyColumn = NumberArray | RefColumn | ArrayColumn<NumberArray | RefColumn> | ListColumn | TextColumn;

function cellsOf(
  element: Field,
  values: NumberArray | RefColumn,
  buffer: ArrayBufferLike,
  address: number,
): Cells<unknown> {
  if (values instanceof RefColumn) {
    const words = new BigUint64Array(buffer, address, (buffer.byteLength - address) >>> 3);
    return {
      read: (at) => values.get(at),
      write: (at, id) => values.set(at, id as number),
      copy: (to, from) => void (words[to] = words[from]),
      clear: (at) => values.set(at, NONE),
    };
  }
  const [stored, decode, encode] = [values as Record<number, Stored>, decoderOf(element), encoderOf(element)];
  const zero = typeOf(element).reads === "bigint" ? 0n : 0;
  return {
    read: (at) => decode(stored[at]),
    write: (at, value) => void (stored[at] = encode(value)),
    copy: (to, from) => void (stored[to] = stored[from]),
    clear: (at) => void (stored[at] = zero),
  };
}

export function bindColumn(
  { field, address, rows, length, counted }: ColumnPlan,
  buffer: ArrayBufferLike,
  ids: IdSpace,
): AnyColumn {
  const { reads, array } = typeOf(field);
  const values =
    reads === "entity"
      ? new RefColumn(new Uint32Array(buffer, address, rows * length * 2), ids)
      : new array(buffer, address, rows * length);
  if (!counted) return field instanceof ArrayField ? new ArrayColumn(values, length) : values;
  const counts = new Uint32Array(buffer, counted.counts.address, rows);
  return readsOf(field) === "text"
    ? new TextColumn(counted.path, values as Uint8Array, counts, length)
    : new ListColumn(counted.path, cellsOf(scalarOf(field), values, buffer, address), counts, length);
}

/**
 * Adds read-only members. An object filled by `object[key] = value` turns into a hash table after a dozen keys, and
 * loops that read from it then run at less than half the speed.
 */
export function withMembers<Target extends object>(
  target: Target,
  members: Iterable<readonly [string, unknown]>,
): Target {
  for (const [name, value] of members) Object.defineProperty(target, name, { value, enumerable: true });
  return target;
}
