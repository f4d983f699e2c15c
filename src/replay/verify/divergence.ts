import { FIELD_TYPES } from "../../ecs/schema/field-types.ts";
import type { State } from "../../ecs/state/snapshot.ts";
import { isHidden } from "../../ecs/schema/hidden.ts";
import { keyOf } from "../../ecs/state/paths.ts";
import { differingValues } from "../../ecs/state/state-diff.ts";
import { readColumns, type ColumnReader, type FieldValue } from "../../ecs/state/state-reader.ts";

export interface FieldDifference {
  readonly path: string;
  readonly expected: FieldValue;
  readonly actual: FieldValue;
  /** For floats: the number of representable values between the two. Otherwise null. */
  readonly ulps: number | null;
  /** For floats: the bits. */
  readonly expectedHex?: string;
  readonly actualHex?: string;
}

/** Where two runs part ways. */
export interface Divergence {
  /** The first tick known to differ. */
  readonly tick: number;
  /** The last tick known to agree, or null if none is. */
  readonly lastGoodTick: number | null;
  readonly channel: "input" | "action" | "command" | "rng" | "state" | "result";
  /** The first system whose output differs, where that is known. */
  readonly system?: string;
  /** The first differences, in the order of the state's columns. */
  readonly fields: readonly FieldDifference[];
  /** How many fields differ in all, where the states could be compared. */
  readonly fieldCount?: number;
  /** Where more fields differ than are listed: how many in each column, such as `body[].Position.x`. */
  readonly summary?: Readonly<Record<string, number>>;
}

export const LISTED_FIELDS = 50;

function bitsOf({ bytes, valueBytes }: ColumnReader, index: number): bigint {
  return bytes
    .subarray(index * valueBytes, (index + 1) * valueBytes)
    .reduceRight((bits, byte) => (bits << 8n) | BigInt(byte), 0n);
}

export function difference(expected: ColumnReader, actual: ColumnReader, index: number): FieldDifference {
  const values = { path: expected.path(index), expected: expected.value(index), actual: actual.value(index) };
  if (!FIELD_TYPES[expected.info.type].isFloat) return { ...values, ulps: null };
  const bits = [expected, actual].map((column) => bitsOf(column, index));
  const sign = 1n << BigInt(expected.valueBytes * 8 - 1);
  const [from, to] = bits.map((pattern) => (pattern & sign ? sign - pattern : pattern));
  const [expectedHex, actualHex] = bits.map((pattern) => pattern.toString(16).padStart(expected.valueBytes * 2, "0"));
  return { ...values, ulps: Math.abs(Number(to - from)), expectedHex, actualHex };
}

export type Differences = Pick<Divergence, "fields" | "summary"> & { readonly fieldCount: number };

/** Compares two states with the same columns. */
export function diffStates(expected: State, actual: State): Differences {
  const actualColumns = readColumns(actual);
  const fields: FieldDifference[] = [];
  const summary: Record<string, number> = {};
  let fieldCount = 0;
  const compare = (column: ColumnReader, at: number): void => {
    const { kind, name } = column.info;
    const earlier = fieldCount;
    for (const index of differingValues(column, actualColumns[at])) {
      if (fieldCount++ < LISTED_FIELDS) fields.push(difference(column, actualColumns[at], index));
    }
    if (fieldCount > earlier) summary[kind === undefined ? name : `${kind}[].${name}`] = fieldCount - earlier;
  };
  const columns = readColumns(expected);
  // The engine's own columns follow from the others, so they are listed only if nothing else differs.
  for (const isOwn of [false, true])
    if (fieldCount === 0)
      columns.forEach((column, at) => isHidden(keyOf(column.info)) === isOwn && compare(column, at));
  return { fields, fieldCount, ...(fieldCount > LISTED_FIELDS && { summary }) };
}
