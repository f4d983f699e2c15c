import { ARRAY_COLUMN, EXTENT, REF_COLUMN, wordsOf } from "./abi.ts";
import { CountedField, hasElements, storedFields, type Field, type Fields } from "../schema/fields.ts";
import { encoderOf, normalize, storageOf, typeOf } from "../schema/scalars.ts";
import { resolveCount, type Sizing } from "../schema/settings.ts";

/** Where one field's rows lie. */
export interface ColumnPlan {
  readonly name: string;
  readonly field: Field;
  readonly address: number;
  readonly rows: number;
  /** Elements in a row: 1 unless the field is an array. */
  readonly length: number;
  readonly rowBytes: number;
  /** Most of its rows are zeros. */
  readonly isSparse?: boolean;
  /** For a list or a text: its name in messages, and the column that counts its elements. */
  readonly counted?: { readonly path: string; readonly counts: ColumnPlan };
}

/** Less the counts of lists and texts, and the engine's own. */
export const declaredIn = (columns: readonly ColumnPlan[]): ColumnPlan[] =>
  columns.filter(({ name }) => !/[.$]/.test(name));

/** Lets a four-lane loop read past a column's last row. */
const PADDING_BYTES = 64;

/** Hands out addresses, and collects the words that a new memory must start with. */
export class Planner {
  readonly image: [address: number, words: readonly number[]][] = [];
  readonly sizing: Sizing;
  readonly header: number;
  top: number;
  /** Whether the rows before a column's first holder lie over whatever comes before it. */
  readonly #overlaps: boolean;

  constructor(base: number, headerBytes: number, sizing: Sizing, overlaps = false) {
    this.#overlaps = overlaps;
    this.top = base;
    this.sizing = sizing;
    this.header = this.reserve(headerBytes);
  }

  reserve(bytes: number, alignment = 64): number {
    const address = Math.ceil(this.top / alignment) * alignment;
    this.top = address + bytes;
    return address;
  }

  reservePadded(bytes: number): number {
    return this.reserve(bytes + PADDING_BYTES);
  }

  words(words: readonly number[], address = this.reserve(words.length * 4, 8)): number {
    this.image.push([address, words]);
    return address;
  }

  column(owner: string, name: string, field: Field, rows: number, firstRow = 0): ColumnPlan {
    const length = hasElements(field)
      ? resolveCount(field.length ?? 0, this.sizing, `The length of ${owner}.${name}`)
      : 1;
    const rowBytes = storageOf(field).bytes * length;
    const shared = this.#overlaps ? firstRow * rowBytes : 0;
    this.top = Math.max(this.top, shared);
    const address =
      rows * length === 1 ? this.reserve(rowBytes, 8) : this.reservePadded(rows * rowBytes - shared) - shared;
    return { name, field, address, rows, length, rowBytes };
  }

  columns(owner: string, fields: Fields, rows: number, firstRow = 0): ColumnPlan[] {
    const columns = Object.entries(storedFields(fields)).map(([name, field]) =>
      this.column(owner, name, field, rows, firstRow),
    );
    let next = Object.keys(fields).length;
    return columns.map((column) =>
      column.field instanceof CountedField
        ? { ...column, counted: { path: `${owner}.${column.name}`, counts: columns[next++] } }
        : column,
    );
  }

  /** What a kernel holds for a column: a `Column`, a `RefColumn`, or an `ArrayColumn` of either. */
  handle({ field, address, length }: ColumnPlan): number {
    const isRef = typeOf(field).reads === "entity";
    const values = isRef ? this.words(wordsOf(REF_COLUMN, { words: address, header: this.header })) : address;
    return hasElements(field) ? this.words(wordsOf(ARRAY_COLUMN, { values, length })) : values;
  }

  /** The columns as `Extent` records, through which the core clears, fills, copies and hashes rows. */
  extents(columns: readonly ColumnPlan[]): { extents: number; extentCount: number } {
    const words = columns.flatMap(({ field, address, rowBytes, counted, isSparse = counted !== undefined }) => {
      const [initial, initialHigh] = initialWords(field);
      return wordsOf(EXTENT, {
        data: address,
        rowBytes,
        initial,
        initialHigh,
        floatBytes: floatBytes(field),
        kind: Number(isSparse),
      });
    });
    return { extents: this.words(words), extentCount: columns.length };
  }
}

/** The size of one float of the field, or 0 if it holds none. */
export function floatBytes(field: Field): number {
  const { isFloat, bytes } = typeOf(field);
  return isFloat ? bytes : 0;
}

const ZERO_WORDS = new Uint32Array(new ArrayBuffer(8));

/** A field's default as two words. */
export function initialWords(field: Field): Readonly<Uint32Array> {
  if (field.initial === undefined) return ZERO_WORDS;
  const words = new Uint32Array(2);
  storageOf(field).write(new DataView(words.buffer), 0, encoderOf(field)(normalize(field, field.initial)));
  return words;
}
