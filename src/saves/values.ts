// A state as plain data by column name, which is how JSON saves and migrations see it.

import { hexToBytes } from "@noble/hashes/utils.js";
import { SLOT_BITS } from "../ecs/memory/abi.ts";
import type { StateAccess } from "../sim/state-access.ts";
import { SCALAR_TYPES, type ScalarEntry } from "../ecs/schema/field-types.ts";
import type { Stored } from "../ecs/schema/storage.ts";
import type { State } from "../ecs/state/snapshot.ts";
import type { ColumnInfo } from "../ecs/state/state-plan.ts";
import { utf8Of } from "../ecs/lists/text.ts";
import { COUNT_SUFFIX } from "../ecs/schema/fields.ts";
import { isHidden } from "../ecs/schema/hidden.ts";
import { keyOf } from "../ecs/state/paths.ts";
import { isCount, readColumns, type ColumnReader } from "../ecs/state/state-reader.ts";
import { RetickError, show } from "../errors.ts";
import { incompatible } from "../replay/format/identity.ts";
import type { JsonObject } from "../replay/format/json.ts";
import { joinBytes } from "../replay/record/sink.ts";

export { keyOf };

/** A list is given as long as it is, and a text as a string, so the columns that count them are left out. */
export function valuesOf(state: State): JsonObject {
  const slots = new Map<string, number>();
  const read = (reader: ColumnReader): unknown => {
    const { kind, length } = reader.info;
    const row = (slot: number): unknown =>
      length === undefined
        ? reader.value(slot)
        : Array.from({ length: reader.lengthAt(slot) }, (_, at) => reader.value(slot * length + at));
    if (kind === undefined) return row(0);
    // A kind's first column is its stamps.
    if (!slots.has(kind)) slots.set(kind, reader.count);
    return Array.from({ length: slots.get(kind) ?? 0 }, (_, slot) => row(slot));
  };
  const readers = readColumns(state).filter(({ info }) => isSaved(info));
  return Object.fromEntries(readers.map((reader) => [keyOf(reader.info), read(reader)]));
}

/** A relation's rings are rebuilt from its links. */
const isRing = ({ name }: ColumnInfo): boolean => /\.\$(first|next|previous)/.test(name);

export const isSaved = (info: ColumnInfo): boolean => !isCount(info) && !isRing(info);

const SPELT_FLOATS = ["-0", "Infinity", "-Infinity"];

type Layout = Pick<StateAccess, "kinds" | "columns">;

function storedRef(value: unknown, { kinds }: Layout): bigint | undefined {
  if (value === null) return 0n;
  const [, name, slot, stamp] = /^(\w+)\[(\d{1,8})\]#(\d{1,10})$/.exec(String(value)) ?? [];
  const kind = kinds.find((candidate) => candidate.name === name);
  if (!kind || Number(slot) >= kind.capacity || Number(stamp) > 0xffffffff) return undefined;
  return (BigInt(stamp) << 32n) | (BigInt(kind.index) << BigInt(SLOT_BITS)) | BigInt(slot);
}

/** Undefined for a value that the column cannot hold. */
function storedOf(
  { reads, bounds }: ScalarEntry,
  { values }: ColumnInfo,
  value: unknown,
  layout: Layout,
): Stored | undefined {
  if (reads === "entity") return typeof value === "object" && value !== null ? undefined : storedRef(value, layout);
  if (!bounds) {
    const isFloat = typeof value === "number" ? !Number.isNaN(value) : SPELT_FLOATS.includes(value as string);
    return isFloat ? Number(value) : undefined;
  }
  if (reads === "boolean" && typeof value === "boolean") return Number(value);
  if (values && typeof value === "string") return values.includes(value) ? values.indexOf(value) : undefined;
  const isDigits = typeof value === "string" && /^-?\d{1,20}$/.test(value);
  if (!isDigits && typeof value !== "bigint" && !Number.isSafeInteger(value)) return undefined;
  const [min, max] = bounds;
  const whole = BigInt(value as string);
  return whole < min || whole > max ? undefined : typeof min === "bigint" ? whole : Number(whole);
}

/** Gives the test for a slot with no entity, or with one that lacks the column's component. */
export function vacancyIn(
  values: JsonObject,
  { kind, name }: Pick<ColumnInfo, "kind" | "name">,
): (slot: number) => boolean {
  if (kind === undefined) return () => false;
  const [stamps, present] = ["stamp", name.split(".")[0]].map(
    (own) => values[keyOf({ kind, name: own })] as unknown[] | undefined,
  );
  return (slot) => stamps?.[slot] === 0 || present?.[slot] === false;
}

function columnBytes(
  info: ColumnInfo,
  given: unknown,
  layout: Layout,
  isVacant: (slot: number) => boolean,
  isCounted: boolean,
): Uint8Array {
  const refuse = (what: string): never => {
    throw new RetickError("corrupt", `The save's column ${keyOf(info)} ${what}.`);
  };
  if (info.type === "bytes") {
    const isHex = typeof given === "string" && given.length % 2 === 0 && !/[^\da-f]/i.test(given);
    return isHex ? hexToBytes(given) : refuse("must be bytes in hex");
  }
  const { kind, length } = info;
  const rows = kind === undefined ? [given] : Array.isArray(given) ? given : refuse("must be a list by slot");
  if (rows.length > (layout.kinds.find(({ name }) => name === kind)?.capacity ?? 1))
    refuse("has more slots than its kind");
  const type = SCALAR_TYPES[info.type];
  const { bytes: size, write } = type;
  const view = new DataView(new ArrayBuffer(rows.length * (length ?? 1) * size));
  for (const [slot, row] of rows.entries()) {
    if (isVacant(slot)) continue;
    const elements: unknown[] = length === undefined ? [row] : row;
    if (!Array.isArray(elements) || elements.length > (length ?? 1) || (!isCounted && elements.length < (length ?? 1)))
      refuse(`must have lists of ${isCounted ? "at most " : ""}${length} values`);
    for (const [index, value] of elements.entries()) {
      const stored = storedOf(type, info, value, layout) ?? refuse(`is ${info.type}, and cannot hold ${show(value)}`);
      write(view, (slot * (length ?? 1) + index) * size, stored);
    }
  }
  return new Uint8Array(view.buffer);
}

/** Gives the values of all columns: each text as its bytes, each count, and zeros for rings. */
function withEngineColumns(given: JsonObject, columns: readonly ColumnInfo[]): JsonObject {
  const values = { ...given };
  for (const info of columns) {
    const {
      kind,
      name,
      length = 0,
    } = columns.find(
      (each) => isCount(info) && keyOf(info).startsWith(`${keyOf(each)}.`) && each.length !== undefined,
    ) ?? info;
    const key = keyOf({ kind, name });
    const eachRow = (change: (row: unknown) => unknown): unknown =>
      kind === undefined ? change(values[key]) : Array.isArray(values[key]) ? values[key].map(change) : values[key];
    if (isRing(info)) values[key] = Array.from((values[keyOf({ kind, name: "stamp" })] as unknown[]) ?? [], () => 0);
    if (!isCount(info) || !Object.hasOwn(values, key)) continue;
    if (info.name.endsWith(COUNT_SUFFIX.text)) values[key] = eachRow((row) => bytesOfText(row ?? "", key, length));
    values[keyOf(info)] = eachRow((row) => (row as unknown[] | null)?.length ?? 0);
  }
  return values;
}

function bytesOfText(text: unknown, key: string, most: number): number[] {
  const bytes = utf8Of(text);
  if (bytes && bytes.length <= most) return [...bytes];
  throw new RetickError(
    "corrupt",
    `The save's column ${key} holds text of at most ${most} bytes, and not ${show(text)}.`,
  );
}

/**
 * Matches columns by name, and enums and references too, so their order may have changed. Where the values were
 * migrated or edited, vacant slots are cleared, whatever they say.
 */
export function stateOf(given: JsonObject, layout: Layout, isChanged: boolean): State {
  const { columns } = layout;
  const values = withEngineColumns(given, columns);
  const keys = columns.map(keyOf);
  const known = new Set(keys);
  const remedy = "If the simulation has changed, raise its rules version and give it a migration that";
  const missing = keys.find((key) => !Object.hasOwn(values, key));
  if (missing)
    incompatible(`The save has no column ${missing}. ${remedy} adds or renames it, or give the field a default.`);
  const stray = Object.keys(values).find((key) => !known.has(key) && !(isChanged && isHidden(key)));
  if (stray) incompatible(`The simulation has no column ${show(stray)}. ${remedy} removes or renames it.`);
  const pieces = columns.map((info, index) => {
    const isCounted = Object.values(COUNT_SUFFIX).some((suffix) => known.has(keys[index] + suffix));
    return columnBytes(info, values[keys[index]], layout, isChanged ? vacancyIn(values, info) : () => false, isCounted);
  });
  // A copy of the list has the restore check it as one from outside.
  return { columns: [...columns], sizes: pieces.map(({ length }) => length), bytes: joinBytes(pieces) };
}
