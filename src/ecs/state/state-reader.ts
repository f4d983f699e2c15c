import { SLOT_BITS, SLOT_MASK } from "../memory/abi.ts";
import { textOf } from "../lists/text.ts";
import { COUNT_SUFFIX } from "../schema/fields.ts";
import { keyOf, pathOf } from "./paths.ts";
import { SCALAR_TYPES } from "../schema/field-types.ts";
import type { State } from "./snapshot.ts";
import type { ColumnInfo } from "./state-plan.ts";

/** An enum reads as its name, a reference as `kind[slot]#stamp` or null, and custom state as hex. */
export type FieldValue = number | bigint | boolean | string | null;

const SPAWNED_PREFIX = "spawned.";

/** Reads one column of a copied state, with no need of the simulation's code. */
export class ColumnReader {
  readonly info: ColumnInfo;
  readonly bytes: Uint8Array;
  /** The size of one value. Custom state is one value. */
  valueBytes: number;
  /** The number of values: rows, times an array's length. */
  count: number;
  /** For a list: how many elements each row has. */
  readonly counts: ColumnReader | undefined;
  readonly #view: DataView;
  readonly #kinds: readonly string[];

  constructor(info: ColumnInfo, bytes: Uint8Array, kinds: readonly string[], counts?: ColumnReader) {
    this.info = info;
    this.counts = counts;
    this.bytes = bytes;
    this.valueBytes = info.type === "bytes" ? bytes.length : SCALAR_TYPES[info.type].bytes;
    this.count = info.type === "bytes" ? 1 : Math.floor(bytes.length / this.valueBytes);
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#kinds = kinds;
  }

  path(index: number): string {
    return pathOf(this.info, index);
  }

  slotOf(index: number): number {
    return Math.floor(index / (this.info.length ?? 1));
  }

  /** The elements that a row has now. */
  lengthAt(slot: number): number {
    const { length = 1 } = this.info;
    return this.counts ? Math.min(this.counts.value(slot) as number, length) : length;
  }

  /** Past the last value lie dead slots, which are zero. */
  value(index: number): FieldValue {
    const { type, values } = this.info;
    if (type === "bytes") return Array.from(this.bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    const [view, at] = index < this.count ? [this.#view, index * this.valueBytes] : [ZEROS, 0];
    const { reads, read } = SCALAR_TYPES[type];
    if (reads === "entity") {
      // Two words: the kind and slot, then the stamp.
      const [place, stamp] = [view.getUint32(at, true), view.getUint32(at + 4, true)];
      return stamp === 0 ? null : `${this.#kinds[place >>> SLOT_BITS]}[${place & SLOT_MASK}]#${stamp}`;
    }
    const stored = read(view, at);
    // A byte that its type has no word for is shown as the number it is.
    if (reads === "boolean") return stored > 1 ? stored : stored === 1;
    return reads === "name" ? (values?.[stored as number] ?? stored) : stored;
  }
}

const ZEROS = new DataView(new ArrayBuffer(8));

/** A text is one value in each row. */
class TextReader extends ColumnReader {
  readonly #sizes: ColumnReader;

  constructor({ length = 0, ...info }: ColumnInfo, bytes: Uint8Array, sizes: ColumnReader) {
    super(info, bytes, []);
    this.valueBytes = length;
    this.count = sizes.count;
    this.#sizes = sizes;
  }

  override value(row: number): string {
    const start = row * this.valueBytes;
    return textOf(this.bytes.subarray(start, start + Math.min(this.#sizes.value(row) as number, this.valueBytes)));
  }
}

export const isText = (reader: ColumnReader): boolean => reader instanceof TextReader;

/** Of the column that counts a list's elements or a text's bytes. */
export const isCount = ({ name }: ColumnInfo): boolean => /\.\w+\.(length|bytes)$/.test(name);

/** `pieces` has each column's bytes. */
export function readersOf(columns: readonly ColumnInfo[], pieces: readonly Uint8Array[]): ColumnReader[] {
  const kinds = columns.flatMap(({ kind, name }) =>
    kind === undefined && name.startsWith(SPAWNED_PREFIX) ? name.slice(SPAWNED_PREFIX.length) : [],
  );
  const readers = pieces.map((bytes, index) => new ColumnReader(columns[index], bytes, kinds));
  const counts = new Map(
    readers.flatMap((reader) => (/\.(length|bytes)$/.test(reader.info.name) ? [[keyOf(reader.info), reader]] : [])),
  );
  return readers.map((reader) => {
    const { info, bytes } = reader;
    const [list, text] = [COUNT_SUFFIX.list, COUNT_SUFFIX.text].map((suffix) =>
      info.length === undefined ? undefined : counts.get(keyOf(info) + suffix),
    );
    return text ? new TextReader(info, bytes, text) : list ? new ColumnReader(info, bytes, kinds, list) : reader;
  });
}

export function readColumns({ columns, sizes, bytes }: State): ColumnReader[] {
  let at = 0;
  return readersOf(
    columns,
    sizes.map((size) => bytes.subarray(at, (at += size))),
  );
}

export const isStampColumn = ({ kind, name }: ColumnInfo): boolean => kind !== undefined && name === "stamp";
