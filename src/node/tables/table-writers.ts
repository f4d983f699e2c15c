// Each format's library is loaded when that format is asked for.

import { FIELD_TYPES, type Exported } from "../../ecs/schema/field-types.ts";
import type { TableColumn } from "../../inspect/tables.ts";
import { toJson } from "../../replay/format/json.ts";
import type { Sink } from "../../replay/record/sink.ts";
import { textOf } from "./inferred-columns.ts";

export interface TableWriter {
  write(rows: readonly unknown[][]): void;
  finish?(): void;
}

/** With `tidy`, each column of JSON Lines has one JSON type. */
type OpenWriter = (columns: readonly TableColumn[], sink: Sink, tidy?: boolean) => Promise<TableWriter>;

/** A float32 is written with the digits of its exact value, so that any reader gets its bits back. */
const digitsOf = (value: number): string => (Object.is(value, -0) ? "-0.0" : String(value));

/** Bare, a spreadsheet would take a hash such as 12345678901234e5 for a number. */
export const hashCell = (format: TableFormat, hash: string): string =>
  format === "csv" ? hash.replace(/^(?=\d+(e\d+)?$)/, "'") : hash;

const csv: OpenWriter = async (columns, sink) => {
  const { stringify } = await import("csv-stringify/sync");
  const options = {
    escape_formulas: true,
    cast: { boolean: String, number: digitsOf, object: (cell: object) => toJson(cell) },
  };
  const write = (rows: readonly unknown[][]): void => void sink.write(Buffer.from(stringify([...rows], options)));
  write([columns.map(({ name }) => name)]);
  return { write };
};

type Spell = (cell: unknown) => string;

const asItComes: Spell = (cell) => (Number.isFinite(cell) ? digitsOf(cell as number) : toJson(cell));
const asText: Spell = (cell) => toJson(textOf(cell));
/** With a point even if it is whole, or a reader that looks at the first rows would take the column for integers. */
const asFloat: Spell = (cell) => (Number.isFinite(cell) ? digitsOf(cell as number).replace(/^-?\d+$/, "$&.0") : "null");

/** Most readers of JSON round a number past 2^53, so 64-bit integers are text. */
const TIDY_SPELLINGS: Record<Exported, Spell> = {
  i32: String,
  u32: String,
  i64: asText,
  u64: asText,
  f32: asFloat,
  f64: asFloat,
  bool: (cell) => String(Boolean(cell)),
  text: asText,
};

const jsonl: OpenWriter = async (columns, sink, tidy) => {
  const spellings = columns.map(({ type }) => (tidy ? TIDY_SPELLINGS[FIELD_TYPES[type].exported] : asItComes));
  const keys = columns.map(({ name }) => `${toJson(name)}:`);
  const member = (cell: unknown, column: number): string =>
    keys[column] + (cell === null ? "null" : spellings[column](cell));
  return { write: (rows) => void sink.write(Buffer.from(rows.map((row) => `{${row.map(member).join()}}\n`).join(""))) };
};

const PARQUET_TYPES = {
  i32: { type: "INT32" },
  u32: { type: "INT32", converted_type: "UINT_32" },
  i64: { type: "INT64" },
  u64: { type: "INT64", converted_type: "UINT_64" },
  f32: { type: "FLOAT" },
  f64: { type: "DOUBLE" },
  bool: { type: "BOOLEAN" },
  text: { type: "BYTE_ARRAY", converted_type: "UTF8" },
} as const satisfies Record<Exported, object>;

const parquet: OpenWriter = async (columns, sink) => {
  const { ByteWriter, ParquetWriter } = await import("hyparquet-writer");
  const buffer = new ByteWriter();
  const elements = columns.map(({ name, type }) => ({
    name,
    repetition_type: "OPTIONAL" as const,
    ...PARQUET_TYPES[FIELD_TYPES[type].exported],
  }));
  const writer = new ParquetWriter({
    writer: buffer,
    schema: [{ name: "root", num_children: columns.length }, ...elements],
  });
  const drain = (): void => {
    sink.write(buffer.getBytes().slice());
    buffer.index = 0;
  };
  return {
    write(rows) {
      const columnData = elements.map(({ name, type }, column) => {
        // A byte that its enum or bool has no word for reads as a number.
        const convert = type === "BYTE_ARRAY" ? textOf : type === "BOOLEAN" ? Boolean : (cell: unknown) => cell;
        const data = rows.map((row) => (row[column] === null ? null : convert(row[column])));
        // A dictionary would take negative zero for zero.
        return { name, data, ...((type === "FLOAT" || type === "DOUBLE") && { encoding: "PLAIN" as const }) };
      });
      writer.write({ columnData, rowGroupSize: rows.length });
      drain();
    },
    finish() {
      writer.finish();
      drain();
    },
  };
};

export const TABLE_WRITERS = { csv, jsonl, parquet };
export type TableFormat = keyof typeof TABLE_WRITERS;
