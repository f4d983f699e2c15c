// Reads a table of ticks from JSON Lines, or from CSV as programs and spreadsheets save it.

import { CsvError, parse } from "csv-parse/sync";
import { messageOf, RetickError, show } from "../../errors.ts";
import { isObject, type JsonObject } from "../../replay/format/json.ts";
import { readInput } from "../files/files.ts";

export interface TableRow {
  /** Its line in the file, from 1. */
  readonly line: number;
  /** By column name as the file spells it. Empty cells are left out, and all of a CSV file's are text. */
  readonly cells: JsonObject;
}

export interface TableFile {
  /** Parses the rows anew and keeps none, since as objects they would take many times the file's size. */
  forEachRow(visit: (row: TableRow) => void): void;
  /** Every column, as the file spells it. */
  readonly columns: readonly string[];
  /** What comes before the fraction in a number that is written as text. */
  readonly decimalMark: "." | ",";
}

const MAX_TABLE_BYTES = 256 * 2 ** 20;
const MAX_ROW_CHARACTERS = 16 * 2 ** 20;
const MAX_COLUMNS = 100_000;
const DELIMITERS = [",", ";", "\t", "|"];
/** How far down the header may be, under a title or notes. */
const HEADER_SEARCH_LINES = 50;

function refuse(message: string): never {
  throw new RetickError("input", message);
}

function forEachObject(text: string, visit: (line: number, row: JsonObject) => void): void {
  let line = 0;
  for (const [content] of text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
    line++;
    if (content.trim() === "") continue;
    if (content.length > MAX_ROW_CHARACTERS) refuse(`Line ${line} is over ${MAX_ROW_CHARACTERS} characters long.`);
    let row: unknown;
    try {
      row = JSON.parse(content.trimEnd());
    } catch (error) {
      refuse(`Line ${line} is not JSON: ${messageOf(error)}. JSON Lines has one whole object on each line.`);
    }
    if (!isObject(row)) refuse(`Line ${line} must be an object, not ${show(row)}.`);
    visit(line, row);
  }
}

function readJsonLines(text: string): TableFile {
  const columns = new Set<string>();
  forEachObject(text, (_, row) => {
    for (const name in row) columns.add(name);
    if (columns.size > MAX_COLUMNS) refuse(`It has more than ${MAX_COLUMNS} columns.`);
  });
  const forEachRow: TableFile["forEachRow"] = (visit) =>
    forEachObject(text, (line, row) => {
      const filled = Object.entries(row).filter(([, value]) => value !== null && value !== "");
      if (filled.length > 0) visit({ line, cells: Object.fromEntries(filled) });
    });
  return { forEachRow, columns: [...columns], decimalMark: "." };
}

function findHeader(text: string): { index: number; delimiter: string } {
  const lines = text.split(/\r\n|\n|\r/, HEADER_SEARCH_LINES);
  const candidates = lines.flatMap((line, index) =>
    DELIMITERS.map((delimiter) => ({ index, delimiter, names: line.split(delimiter, MAX_COLUMNS + 1) })),
  );
  const withTick = candidates.filter(({ names }) => names.some((name) => /^\s*"?\s*tick\s*"?\s*$/i.test(name)));
  return withTick.find(({ names }) => names.length > 1) ?? withTick[0] ?? refuse('No row names a column "tick".');
}

function forEachRecord(
  body: Buffer,
  options: { delimiter: string; to?: number },
  visit: (line: number, cells: string[]) => void,
): void {
  const lenient = { relax_column_count: true, relax_quotes: true, skip_empty_lines: true, trim: true };
  try {
    parse(body, {
      ...lenient,
      ...options,
      record_delimiter: ["\r\n", "\n", "\r"],
      max_record_size: MAX_ROW_CHARACTERS,
      on_record: (record, { lines }) =>
        void visit(
          lines,
          record.map((cell) => cell.trim()),
        ),
    });
  } catch (error) {
    if (error instanceof CsvError) refuse(`It is not valid CSV: ${messageOf(error)}.`);
    throw error;
  }
}

function readCsv(text: string): TableFile {
  const { index, delimiter } = findHeader(text);
  const body = Buffer.from(text.replace(new RegExp(`^(?:[^\\r\\n]*(?:\\r\\n?|\\n)){${index}}`), "\n".repeat(index)));
  let names: string[] = [];
  forEachRecord(body, { delimiter, to: 1 }, (_, cells) => (names = cells));
  if (names.length > MAX_COLUMNS) refuse(`It has more than ${MAX_COLUMNS} columns.`);
  const columns = new Set<string>();
  const twice = names.find((name) => name !== "" && columns.size === columns.add(name).size);
  if (twice) refuse(`There are two columns named ${show(twice)}.`);
  const forEachRow: TableFile["forEachRow"] = (visit) =>
    forEachRecord(body, { delimiter }, (line, cells) => {
      const filled = cells.flatMap((cell, column) => (cell === "" ? [] : [[names[column], cell] as const]));
      const stray = filled.find(([name]) => !name);
      if (stray) refuse(`Line ${line} has ${show(stray[1])} in a column with no name. Is a comma missing its quotes?`);
      const isHeader = filled.every(([name, cell]) => name === cell);
      if (!isHeader) visit({ line, cells: Object.fromEntries(filled) });
    });
  // "1,234" could be a thousand, so where commas part the cells it settles nothing.
  const fraction =
    delimiter === "," ? /^(?![-+]?[1-9]\d{0,2},\d{3}$)[-+]?\d*,\d+(e[-+]?\d+)?$/i : /^[-+]?\d*,\d+(e[-+]?\d+)?$/i;
  let hasCommas = false;
  // Most files are spared this pass.
  if ((delimiter === "," ? /"\s*[-+]?\d*,\d/ : /,\d/).test(text))
    forEachRecord(body, { delimiter }, (_, cells) => (hasCommas ||= cells.some((cell) => fraction.test(cell))));
  return { forEachRow, columns: [...columns], decimalMark: hasCommas ? "," : "." };
}

/** The file must be UTF-8, and have a column named `tick`. */
export async function readTableFile(file: string, what: string): Promise<TableFile> {
  const bytes = await readInput(file, what, MAX_TABLE_BYTES);
  const text = new TextDecoder().decode(bytes);
  if (text.includes("\0")) refuse("It is not text in UTF-8. Save it as CSV UTF-8, or as JSON Lines.");
  const isJson = /\.(jsonl|ndjson|json)$/i.test(file) || /^\s*\{/.test(text);
  return isJson ? readJsonLines(text) : readCsv(text);
}

const bare = (name: string): string => name.toLowerCase().replace(/[\s_]/g, "");

/** The one of `names` that a column means, whatever its letter case, spaces and underscores. */
export function matchName(given: string, names: readonly string[]): string | undefined {
  if (names.includes(given)) return given;
  const alike = names.filter((name) => bare(name) === bare(given));
  return alike.length === 1 ? alike[0] : undefined;
}

const GROUPED = /^[-+]?[1-9]\d{0,2}([.,'\s])\d{3}(\1\d{3})*$/;

/** Undefined if the cell is no number. A whole one may be grouped in thousands, but not by the decimal mark. */
export function numberIn(
  cell: unknown,
  { decimalMark }: Pick<TableFile, "decimalMark">,
  isWhole: boolean,
): number | undefined {
  if (typeof cell !== "string") return typeof cell === "number" ? cell : undefined;
  const [, separator] = (isWhole && GROUPED.exec(cell)) || [];
  if (separator) return separator === decimalMark ? undefined : Number(cell.replaceAll(separator, ""));
  if (decimalMark === "," && cell.includes(".")) return undefined;
  // A spreadsheet may write a true minus sign.
  const digits = cell.replace(decimalMark, ".").replace("\u2212", "-");
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(digits) ? Number(digits) : undefined;
}

const TRUTH = new Map(Object.entries({ true: true, yes: true, 1: true, false: false, no: false, 0: false }));

export function booleanIn(cell: unknown): boolean | undefined {
  return typeof cell === "object" ? undefined : TRUTH.get(String(cell).toLowerCase());
}
