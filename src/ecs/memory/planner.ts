import { ARRAY_COLUMN, EXTENT, REF_COLUMN, wordsOf } from "./abi.ts";
import { ArrayField, type Field, type Fields } from "../schema/fields.ts";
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
}

/** Lets a four-lane loop read past a column's last row. */
const PADDING_BYTES = 64;

/** Hands out addresses, and collects the words that a new memory must start with. */
export class Planner {
  readonly image: [address: number, words: readonly number[]][] = [];
  readonly sizing: Sizing;
  readonly header: number;
  top: number;

  constructor(base: number, headerBytes: number, sizing: Sizing) {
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

  column(owner: string, name: string, field: Field, rows: number): ColumnPlan {
    const length =
      field instanceof ArrayField ? resolveCount(field.length ?? 0, this.sizing, `The length of ${owner}.${name}`) : 1;
    const rowBytes = storageOf(field).bytes * length;
    const address = rows * length === 1 ? this.reserve(rowBytes, 8) : this.reservePadded(rows * rowBytes);
    return { name, field, address, rows, length, rowBytes };
  }

  columns(owner: string, fields: Fields, rows: number): ColumnPlan[] {
    return Object.entries(fields).map(([name, field]) => this.column(owner, name, field, rows));
  }

  /** What a kernel holds for a column: a `Column`, a `RefColumn`, or an `ArrayColumn` of either. */
  handle({ field, address, length }: ColumnPlan): number {
    const isRef = typeOf(field).reads === "entity";
    const values = isRef ? this.words(wordsOf(REF_COLUMN, { words: address, header: this.header })) : address;
    return field instanceof ArrayField ? this.words(wordsOf(ARRAY_COLUMN, { values, length })) : values;
  }

  /** The columns as `Extent` records, through which the core clears, fills, copies and hashes rows. */
  extents(columns: readonly ColumnPlan[]): { extents: number; extentCount: number } {
    const words = columns.flatMap(({ field, address, rowBytes }) => {
      const [initial, initialHigh] = initialWords(field);
      return wordsOf(EXTENT, { data: address, rowBytes, initial, initialHigh, floatBytes: floatBytes(field) });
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
