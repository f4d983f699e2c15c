// Every field type, described once. Other code asks an entry what it needs to know, and never tests a type's name.
// Zeroing, hashing and copying need no entry of their own: they work on the stored bytes.

import { STORAGE, type NumberType, type Storage } from "./storage.ts";

/** Where a field may be declared. `state` is components, resources and the scratch; `table` is events and commands. */
export type Place = "state" | "input" | "payload" | "table" | "setting" | "asset";

/** What a scalar is to a user, which decides how it is checked, printed and parsed. */
export type Reads = "number" | "bigint" | "boolean" | "name" | "entity";

/** The types that a column of an exported table can have. */
export type Exported = "i32" | "u32" | "i64" | "u64" | "f32" | "f64" | "bool" | "text";

/**
 * From a stored whole number of steps to a float32. What is divided is a share, and is clamped to [-1, 1]. What is
 * multiplied wraps around. Columns are not scaled, so this is for inputs and payloads only.
 */
export type Scale = { readonly divide: number } | { readonly multiply: number };

interface Description {
  readonly reads: Reads | "text" | "bytes" | "list";
  readonly exported: Exported;
  readonly places: readonly Place[];
  readonly scale?: Scale;
}

interface ScalarDescription extends Description {
  readonly stored: NumberType;
  readonly reads: Reads;
  /** The type that it has in AssemblyScript. */
  readonly kernel: NumberType | "bool";
}

export const AXIS_STEPS = 127;
export const ANGLE_STEP = Math.fround(Math.PI / 32768);

const GENERAL = ["state", "input", "payload", "table", "setting"] as const;
const CONTROLS = ["input", "payload"] as const;

/** Error messages list the types in this order. */
// prettier-ignore
const SCALARS = {
  i8:    { stored: "i8",  reads: "number",  kernel: "i8",   exported: "i32",  places: GENERAL },
  u8:    { stored: "u8",  reads: "number",  kernel: "u8",   exported: "i32",  places: GENERAL },
  i16:   { stored: "i16", reads: "number",  kernel: "i16",  exported: "i32",  places: GENERAL },
  u16:   { stored: "u16", reads: "number",  kernel: "u16",  exported: "i32",  places: GENERAL },
  i32:   { stored: "i32", reads: "number",  kernel: "i32",  exported: "i32",  places: GENERAL },
  u32:   { stored: "u32", reads: "number",  kernel: "u32",  exported: "u32",  places: GENERAL },
  i64:   { stored: "i64", reads: "bigint",  kernel: "i64",  exported: "i64",  places: GENERAL },
  u64:   { stored: "u64", reads: "bigint",  kernel: "u64",  exported: "u64",  places: GENERAL },
  f32:   { stored: "f32", reads: "number",  kernel: "f32",  exported: "f32",  places: GENERAL },
  f64:   { stored: "f64", reads: "number",  kernel: "f64",  exported: "f64",  places: GENERAL },
  /** Reads as a boolean; a column holds 0 or 1. */
  bool:  { stored: "u8",  reads: "boolean", kernel: "bool", exported: "bool", places: GENERAL },
  enum:  { stored: "u8",  reads: "name",    kernel: "i32",  exported: "text", places: GENERAL },
  /** For inputs and actions: -1 to 1, quantised to 255 steps. */
  axis:  { stored: "i8",  reads: "number",  kernel: "f32",  exported: "f32",  places: CONTROLS, scale: { divide: AXIS_STEPS } },
  /** For inputs and actions: radians, wrapped to [-π, π) and quantised to 65,536 steps. */
  angle: { stored: "i16", reads: "number",  kernel: "f32",  exported: "f32",  places: CONTROLS, scale: { multiply: ANGLE_STEP } },
  /** An entity. It reads as the entity's id, or as `NONE` once that entity is gone. */
  ref:   { stored: "u64", reads: "entity",  kernel: "i32",  exported: "text", places: ["state", "payload", "table"] },
} as const satisfies Record<string, ScalarDescription>;

/** The types that have no size of their own. */
const UNSIZED = {
  string: { reads: "text", exported: "text", places: ["setting"] },
  bytes: { reads: "bytes", exported: "text", places: ["asset"] },
  array: { reads: "list", exported: "text", places: ["state", "setting"] },
  list: { reads: "list", exported: "text", places: ["state", "payload", "table"] },
  text: { reads: "text", exported: "text", places: ["state", "payload", "table"] },
} as const satisfies Record<string, Description>;

export type Scalars = typeof SCALARS;
export type ScalarType = keyof Scalars;
export type FieldType = ScalarType | keyof typeof UNSIZED;
export type ScalarTypeIn<Where extends Place> = {
  [Type in ScalarType]: Where extends Scalars[Type]["places"][number] ? Type : never;
}[ScalarType];

/** A description, with what follows from it. */
export interface TypeEntry extends Description {
  /** It is stored as a float, so it can hold a NaN and be off by ulps. */
  readonly isFloat?: boolean;
  /** It takes numbers that are not whole. */
  readonly isFractional?: boolean;
}

export interface ScalarEntry extends ScalarDescription, Storage {
  readonly isFloat: boolean;
  readonly isFractional: boolean;
}

// Each member is named, so that all entries have one hidden class.
function complete({ stored, reads, kernel, exported, places, scale }: ScalarDescription): ScalarEntry {
  const { bytes, array, bounds, read, write } = STORAGE[stored];
  const isFloat = bounds === undefined;
  const isFractional = isFloat || scale !== undefined;
  return { stored, reads, kernel, exported, places, scale, bytes, array, bounds, read, write, isFloat, isFractional };
}

export const SCALAR_TYPES = Object.fromEntries(
  Object.entries(SCALARS).map(([type, description]) => [type, complete(description)]),
) as Readonly<Record<ScalarType, ScalarEntry>>;

export const FIELD_TYPES: Readonly<Record<FieldType, TypeEntry>> = { ...SCALAR_TYPES, ...UNSIZED };

/** Of a field, or of a column's description. An array reads as a list, whatever its element is. */
export const readsOf = ({ type }: { readonly type: FieldType }): TypeEntry["reads"] => FIELD_TYPES[type].reads;

export const typesIn = (place: Place): FieldType[] =>
  (Object.keys(FIELD_TYPES) as FieldType[]).filter((type) => FIELD_TYPES[type].places.includes(place));
