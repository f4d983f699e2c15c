// A state as plain data by column name, which is how JSON saves and migrations see it.

import { hexToBytes } from "@noble/hashes/utils.js";
import { SLOT_BITS } from "../ecs/memory/abi.ts";
import type { StateAccess } from "../sim/state-access.ts";
import { SCALAR_TYPES, type ScalarEntry } from "../ecs/schema/field-types.ts";
import type { Stored } from "../ecs/schema/storage.ts";
import type { State } from "../ecs/state/snapshot.ts";
import type { ColumnInfo } from "../ecs/state/state-plan.ts";
import { readColumns, type ColumnReader } from "../ecs/state/state-reader.ts";
import { RetickError, show } from "../errors.ts";
import { incompatible } from "../replay/format/identity.ts";
import type { JsonObject } from "../replay/format/json.ts";
import { joinBytes } from "../replay/record/sink.ts";

export const keyOf = ({ kind, name }: Pick<ColumnInfo, "kind" | "name">): string =>
  kind === undefined ? name : `${kind}[].${name}`;

export function valuesOf(state: State): JsonObject {
  const slots = new Map<string, number>();
  const read = (reader: ColumnReader): unknown => {
    const { kind, length } = reader.info;
    const row = (slot: number): unknown =>
      length === undefined ? reader.value(slot) : Array.from({ length }, (_, at) => reader.value(slot * length + at));
    if (kind === undefined) return row(0);
    // A kind's first column is its stamps.
    if (!slots.has(kind)) slots.set(kind, reader.count);
    return Array.from({ length: slots.get(kind) ?? 0 }, (_, slot) => row(slot));
  };
  return Object.fromEntries(readColumns(state).map((reader) => [keyOf(reader.info), read(reader)]));
}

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
    if (!Array.isArray(elements) || elements.length !== (length ?? 1)) refuse(`must have lists of ${length} values`);
    for (const [index, value] of elements.entries()) {
      const stored = storedOf(type, info, value, layout) ?? refuse(`is ${info.type}, and cannot hold ${show(value)}`);
      write(view, (slot * elements.length + index) * size, stored);
    }
  }
  return new Uint8Array(view.buffer);
}

/**
 * Matches columns by name, and enums and references too, so their order may have changed. Where the values were
 * migrated or edited, vacant slots are cleared, whatever they say.
 */
export function stateOf(values: JsonObject, layout: Layout, isChanged: boolean): State {
  const { columns } = layout;
  const keys = columns.map(keyOf);
  const remedy = "If the simulation has changed, raise its rules version and give it a migration that";
  const missing = keys.find((key) => !Object.hasOwn(values, key));
  if (missing) incompatible(`The save has no column ${missing}. ${remedy} adds or renames it.`);
  const stray = Object.keys(values).find((key) => !keys.includes(key));
  if (stray) incompatible(`The simulation has no column ${show(stray)}. ${remedy} removes or renames it.`);
  const pieces = columns.map((info, index) =>
    columnBytes(info, values[keys[index]], layout, isChanged ? vacancyIn(values, info) : () => false),
  );
  // A copy of the list has the restore check it as one from outside.
  return { columns: [...columns], sizes: pieces.map(({ length }) => length), bytes: joinBytes(pieces) };
}
