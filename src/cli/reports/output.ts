import { stripVTControlCharacters } from "node:util";
import { toJson } from "../../replay/format/json.ts";
import { cutShort } from "../../replay/format/text.ts";

export { toJson };

export const EXIT = { ok: 0, failed: 1, wrongCall: 2 } as const;

const MAX_WARNING_LENGTH = 50_000;

/** Text from a file or a simulation must not steer the terminal, and a mistyped call must not echo a password. */
export function plain(text: string): string {
  const tame = stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, "\uFFFD");
  return tame.replace(/(rediss?:\/\/)(?!\[)\S*@/gi, "$1***@");
}

/** So that a file's name or text cannot pass for a line of the command's own. */
const oneLine = (text: string): string => plain(text).replace(/[\n\u2028\u2029]/g, "\\n");

/** Each string is one line. A list that may be long is given whole, since spreading it could overflow the stack. */
export function print(...lines: (string | readonly string[])[]): void {
  process.stdout.write(`${lines.flat().map(oneLine).join("\n")}\n`);
}

/** Only the first line of a message begins at the margin. */
export function warn(message: string): void {
  process.stderr.write(`${plain(cutShort(message, MAX_WARNING_LENGTH)).replace(/[\n\u2028\u2029]/g, "\n  ")}\n`);
}

/** The first of many lines, and how many more there are. */
export function firstOf(lines: readonly string[], most: number, indent = ""): string[] {
  return lines.length > most
    ? [...lines.slice(0, most), `${indent}and ${count(lines.length - most)} more`]
    : [...lines];
}

export function printJson(document: object): void {
  process.stdout.write(`${toJson(document, 2)}\n`);
}

export const count = (value: number): string => Math.round(value).toLocaleString("en-US");

/** Rows of cells in aligned columns. The columns in `right` are aligned to the right. */
export function table(rows: readonly (readonly string[])[], right: readonly number[] = []): string[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  const pad = (cell: string, column: number): string =>
    right.includes(column) ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}

/** A field's value on one line. */
export const fieldText = (value: unknown): string =>
  toJson(value)
    .replace(/^"(.*)"$/, "$1")
    .replaceAll('\\"', '"');
