// From a capture's cell to the value that its gauge should read.

import { scalarTypeOf, type Gauge } from "../../diagnose/capture/gauges.ts";
import { rounded } from "../../ecs/schema/scalars.ts";
import type { FieldValue } from "../../ecs/state/state-reader.ts";
import { show } from "../../errors.ts";
import { booleanIn, matchName, numberIn, type TableFile } from "../tables/table-reader.ts";

type Spelling = Pick<TableFile, "decimalMark">;

/** As C's printf and JavaScript write them. */
const NOT_FINITE = /^([-+]?)(inf|infinity|nan)$/i;

function floatIn(cell: unknown, table: Spelling): number | undefined {
  const [, sign, word] = (typeof cell === "string" && NOT_FINITE.exec(cell)) || [];
  if (!word) return numberIn(cell, table, false);
  return word.toLowerCase() === "nan" ? NaN : Number(`${sign}Infinity`);
}

function integerIn(cell: unknown, gauge: Gauge, table: Spelling): number | bigint | undefined {
  const { type } = gauge;
  const isDigits = typeof cell === "string" && /^(-?\d{1,39}|0x[\da-f]{1,32})$/i.test(cell);
  // A spreadsheet that shows 3.58E+09 has dropped digits, and so has JSON past 2^53.
  const number = typeof cell === "string" && /e/i.test(cell) ? undefined : numberIn(cell, table, true);
  if (!isDigits && !Number.isSafeInteger(number)) return undefined;
  const whole = BigInt(isDigits ? cell : (number as number));
  if (type === "u128" || scalarTypeOf(gauge)?.reads === "bigint") return whole;
  return Number(type === "word" && BigInt.asIntN(32, whole) === whole ? BigInt.asUintN(32, whole) : whole);
}

function parse(cell: unknown, gauge: Gauge, table: Spelling): [value: FieldValue | undefined, wanted: string] {
  const text = typeof cell === "string" ? cell : undefined;
  const matching = (form: RegExp): string | undefined => (text !== undefined && form.test(text) ? text : undefined);
  const { type, values = [] } = gauge;
  const scalar = scalarTypeOf(gauge);
  if (scalar?.isFloat) {
    const value = floatIn(cell, table);
    const wanted = `a number with "${table.decimalMark}" before its fraction, as in the rest of the file`;
    return [value === undefined ? value : rounded(scalar, value), wanted];
  }
  switch (scalar?.reads ?? type) {
    case "boolean":
      return [booleanIn(cell), "true or false"];
    case "name":
      return [
        matchName(text ?? "", values) ?? values[numberIn(cell, table, true) ?? -1],
        `one of ${values.join(", ")}`,
      ];
    case "hash":
      return [matching(/^[\da-f]{16}$/i)?.toLowerCase(), "16 hex digits"];
    case "bytes":
      return [matching(/^([\da-f]{2})*$/i)?.toLowerCase(), "bytes in hex"];
    case "entity":
      return [matching(/^\w+\[\d+\]#\d+$/), "a reference such as kind[slot]#stamp"];
    default:
      return [integerIn(cell, gauge, table), "a whole number with all its digits, written as text past 2^53"];
  }
}

/** Null says that there is no such entity. */
export function capturedValue(cell: unknown, gauge: Gauge, table: Spelling): FieldValue {
  if (cell === null) return null;
  const [value, wanted] = parse(cell, gauge, table);
  if (value === undefined) throw new Error(`${gauge.path} must be ${wanted}, not ${show(cell)}.`);
  return value;
}
