// One value of a field: how it is checked, stored and read back.

import { RetickError, show } from "../../errors.ts";
import {
  FIELD_TYPES,
  SCALAR_TYPES,
  type ScalarEntry,
  type ScalarType,
  type Scale,
  type TypeEntry,
} from "./field-types.ts";
import { EnumField, hasElements, type Field } from "./fields.ts";
import type { Storage, Stored } from "./storage.ts";

export { ANGLE_STEP, AXIS_STEPS } from "./field-types.ts";

/** The field itself, or an array's element. */
export function scalarOf(field: Field): Field {
  return hasElements(field) ? field.element : field;
}

/** The entry of a scalar field, or of an array's element. Strings and bytes are only in `FIELD_TYPES`. */
export function typeOf(field: Field): ScalarEntry {
  return SCALAR_TYPES[scalarOf(field).type as ScalarType];
}

export const storageOf: (field: Field) => Storage = typeOf;

/** The nearest step, which has yet to wrap to the width that it is stored in. A half goes away from zero, either way. */
export function stepOf(scale: Scale, value: number): number {
  const size = Math.abs(value);
  const steps = Math.round("divide" in scale ? Math.min(1, size) * scale.divide : size / scale.multiply);
  return (value < 0 ? -steps : steps) | 0;
}

/** The function from what is stored to what a user reads. */
export function decoderOf(field: Field): (stored: Stored) => unknown {
  const { reads, scale } = FIELD_TYPES[field.type];
  if (field instanceof EnumField) return (stored) => field.values[stored as number];
  if (reads === "boolean") return (stored) => stored !== 0;
  if (!scale) return (stored) => stored;
  // Captured numbers compile to constants, where the scale's members would be loaded on each read.
  if ("divide" in scale) {
    const { divide } = scale;
    return (stored) => Math.fround((stored as number) / divide);
  }
  const { multiply } = scale;
  return (stored) => Math.fround((stored as number) * multiply);
}

/** The function from what a simulation writes to what is stored. Numbers are left to wrap as in a typed array. */
export function encoderOf(field: Field): (value: unknown) => Stored {
  const { reads, scale } = FIELD_TYPES[field.type];
  if (field instanceof EnumField) return (value) => indexOfName(field, value);
  if (reads === "boolean") return (value) => (value ? 1 : 0);
  if (!scale) return (value) => value as Stored;
  const spareBits = 32 - typeOf(field).bytes * 8;
  return (value) => (stepOf(scale, value as number) << spareBits) >> spareBits;
}

function indexOfName({ values }: EnumField, value: unknown): number {
  const index = typeof value === "number" ? value : values.indexOf(value as string);
  if (values[index] === undefined) throw new RetickError("usage", `${show(value)} is not one of ${values.join(", ")}.`);
  return index;
}

/**
 * What a value from outside should have been, or undefined if it is fit for the field. A caller that runs each tick
 * passes the field's entry, to save looking it up.
 */
export function faultOf(field: Field, value: unknown, type: TypeEntry = FIELD_TYPES[field.type]): string | undefined {
  switch (type.reads) {
    case "name":
      return (field as EnumField).values.includes(value as string)
        ? undefined
        : `one of ${(field as EnumField).values.join(", ")}`;
    case "boolean":
      return typeof value === "boolean" ? undefined : "true or false";
    case "text":
      return typeof value === "string" ? undefined : "text";
    case "entity":
      return Number.isInteger(value) && (value as number) >= -1 ? undefined : "an entity id";
    default:
      return type.isFractional
        ? fractionFault(field, value, type as ScalarEntry)
        : wholeFault(field, value, type as ScalarEntry);
  }
}

function fractionFault(field: Field, value: unknown, type: ScalarEntry): string | undefined {
  const { min = -Infinity, max = Infinity } = field;
  if (typeof value === "number") {
    // A bound such as 0.1 must still admit itself once it is rounded to float32.
    const held = rounded(type, value);
    if (Number.isFinite(held) && held >= rounded(type, min) && held <= rounded(type, max)) return undefined;
  }
  return field.min === undefined ? "a finite number" : `a number from ${min} to ${max}`;
}

function wholeFault(field: Field, value: unknown, { bounds, reads }: ScalarEntry): string | undefined {
  const limits = bounds as [Stored, Stored];
  const { min = limits[0], max = limits[1] } = field;
  const whole = Number.isSafeInteger(value) || (typeof value === "bigint" && reads === "bigint");
  return whole && (value as Stored) >= min && (value as Stored) <= max
    ? undefined
    : `a whole number from ${min} to ${max}`;
}

/** To the precision that the type is stored in. */
export const rounded = ({ stored }: ScalarEntry, value: number): number =>
  stored === "f32" ? Math.fround(value) : value;

/** A checked value in the form that the simulation sees. */
export function normalize(field: Field, value: unknown, type: TypeEntry = FIELD_TYPES[field.type]): unknown {
  if (type.reads === "bigint") return BigInt(value as Stored);
  return type.isFloat ? rounded(type as ScalarEntry, value as number) : value;
}
