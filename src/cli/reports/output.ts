import { stripVTControlCharacters } from "node:util";
import { toJson } from "../../replay/format/json.ts";

export { toJson };

export const EXIT = { ok: 0, failed: 1, wrongCall: 2 } as const;

/** Text from a file or a simulation must not steer the terminal, and a mistyped call must not echo a password. */
export function plain(text: string): string {
  const tame = stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, "\uFFFD");
  return tame.replace(/(rediss?:\/\/)(?!\[)\S*@/gi, "$1***@");
}

export function print(...lines: string[]): void {
  process.stdout.write(`${plain(lines.join("\n"))}\n`);
}

export function warn(line: string): void {
  process.stderr.write(`${plain(line)}\n`);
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
export const fieldText = (value: unknown): string => toJson(value).replace(/^"(.*)"$/, "$1");
