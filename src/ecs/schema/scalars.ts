import { RetickError, show } from "../../errors.ts";
import { ArrayField, EnumField, type Field, type ScalarType } from "./fields.ts";

export type NumberArray =
  | Int8Array
  | Uint8Array
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | Float32Array
  | Float64Array
  | BigInt64Array
  | BigUint64Array;

/** A field's value as it is stored: an enum's index, a bool's 0 or 1, an axis's step. */
export type Stored = number | bigint;

interface Storage {
  readonly bytes: number;
  readonly array: new (buffer: ArrayBufferLike, byteOffset: number, length: number) => NumberArray;
  /** The bounds of an integer type. */
  readonly bounds?: readonly [Stored, Stored];
  read(view: DataView, at: number): Stored;
  write(view: DataView, at: number, value: Stored): void;
}

type Read = Storage["read"];
type Write<Value> = (view: DataView, at: number, value: Value) => void;

function storage<Value extends Stored>(
  array: Storage["array"] & { BYTES_PER_ELEMENT: number },
  read: Read,
  write: Write<Value>,
  bounds?: readonly [Value, Value],
): Storage {
  return { bytes: array.BYTES_PER_ELEMENT, array, read, write: write as Write<Stored>, bounds };
}

// prettier-ignore
const NUMBERS = {
  i8: storage<number>(Int8Array, (v, at) => v.getInt8(at), (v, at, x) => v.setInt8(at, x), [-128, 127]),
  u8: storage<number>(Uint8Array, (v, at) => v.getUint8(at), (v, at, x) => v.setUint8(at, x), [0, 255]),
  i16: storage<number>(Int16Array, (v, at) => v.getInt16(at, true), (v, at, x) => v.setInt16(at, x, true), [-32768, 32767]),
  u16: storage<number>(Uint16Array, (v, at) => v.getUint16(at, true), (v, at, x) => v.setUint16(at, x, true), [0, 65535]),
  i32: storage<number>(Int32Array, (v, at) => v.getInt32(at, true), (v, at, x) => v.setInt32(at, x, true), [-0x80000000, 0x7fffffff]),
  u32: storage<number>(Uint32Array, (v, at) => v.getUint32(at, true), (v, at, x) => v.setUint32(at, x, true), [0, 0xffffffff]),
  i64: storage<bigint>(BigInt64Array, (v, at) => v.getBigInt64(at, true), (v, at, x) => v.setBigInt64(at, x, true), [-(1n << 63n), (1n << 63n) - 1n]),
  u64: storage<bigint>(BigUint64Array, (v, at) => v.getBigUint64(at, true), (v, at, x) => v.setBigUint64(at, x, true), [0n, (1n << 64n) - 1n]),
  f32: storage<number>(Float32Array, (v, at) => v.getFloat32(at, true), (v, at, x) => v.setFloat32(at, x, true)),
  f64: storage<number>(Float64Array, (v, at) => v.getFloat64(at, true), (v, at, x) => v.setFloat64(at, x, true)),
};

/** How each scalar type lies in memory. A reference is two words: its kind and slot, then its stamp. */
export const STORAGE: Readonly<Record<ScalarType, Storage>> = {
  ...NUMBERS,
  bool: NUMBERS.u8,
  enum: NUMBERS.u8,
  axis: NUMBERS.i8,
  angle: NUMBERS.i16,
  ref: NUMBERS.u64,
};

export const AXIS_STEPS = 127;
export const ANGLE_STEP = Math.fround(Math.PI / 32768);

export const axisStep = (value: number): number => Math.round(Math.max(-1, Math.min(1, value)) * AXIS_STEPS) | 0;
export const angleStep = (radians: number): number => (Math.round(radians / ANGLE_STEP) << 16) >> 16;

/** The field itself, or an array's element. */
export function scalarOf(field: Field): Field {
  return field instanceof ArrayField ? field.element : field;
}

export function storageOf(field: Field): Storage {
  return STORAGE[scalarOf(field).type as ScalarType];
}

/** The function from what is stored to what a user reads. */
export function decoderOf(field: Field): (stored: Stored) => unknown {
  if (field instanceof EnumField) return (stored) => field.values[stored as number];
  if (field.type === "bool") return (stored) => stored !== 0;
  if (field.type === "axis") return (stored) => Math.fround((stored as number) / AXIS_STEPS);
  if (field.type === "angle") return (stored) => Math.fround((stored as number) * ANGLE_STEP);
  return (stored) => stored;
}

/** The function from what a simulation writes to what is stored. Numbers are left to wrap as in a typed array. */
export function encoderOf(field: Field): (value: unknown) => Stored {
  switch (field.type) {
    case "enum":
      return (value) => {
        const { values } = field as EnumField;
        const index = typeof value === "number" ? value : values.indexOf(value as string);
        if (values[index] === undefined) {
          throw new RetickError("usage", `${show(value)} is not one of ${values.join(", ")}.`);
        }
        return index;
      };
    case "bool":
      return (value) => (value ? 1 : 0);
    case "axis":
      return (value) => axisStep(value as number);
    case "angle":
      return (value) => angleStep(value as number);
    default:
      return (value) => value as Stored;
  }
}

/** What a value from outside should have been, or undefined if it is fit for the field. */
export function faultOf(field: Field, value: unknown): string | undefined {
  switch (field.type) {
    case "enum":
      return (field as EnumField).values.includes(value as string)
        ? undefined
        : `one of ${(field as EnumField).values.join(", ")}`;
    case "bool":
      return typeof value === "boolean" ? undefined : "true or false";
    case "string":
      return typeof value === "string" ? undefined : "text";
    case "ref":
      return Number.isInteger(value) && (value as number) >= -1 ? undefined : "an entity id";
    case "f32":
    case "f64":
    case "axis":
    case "angle": {
      const { min = -Infinity, max = Infinity } = field;
      const finite = typeof value === "number" && Number.isFinite(field.type === "f32" ? Math.fround(value) : value);
      if (finite && isWithin(field, value, min, max)) return undefined;
      return field.min === undefined ? "a finite number" : `a number from ${min} to ${max}`;
    }
    default: {
      const [lowest, highest] = storageOf(field).bounds as [Stored, Stored];
      const { min = lowest, max = highest } = field;
      const whole = Number.isSafeInteger(value) || (typeof value === "bigint" && typeof lowest === "bigint");
      return whole && (value as Stored) >= min && (value as Stored) <= max
        ? undefined
        : `a whole number from ${min} to ${max}`;
    }
  }
}

// A bound such as 0.1 must still admit itself once it is rounded to float32.
function isWithin(field: Field, value: number, min: number, max: number): boolean {
  if (field.type !== "f32") return value >= min && value <= max;
  return Math.fround(value) >= Math.fround(min) && Math.fround(value) <= Math.fround(max);
}

/** A checked value in the form that the simulation sees. */
export function normalize(field: Field, value: unknown): unknown {
  if (field.type === "i64" || field.type === "u64") return BigInt(value as Stored);
  return field.type === "f32" ? Math.fround(value as number) : value;
}
