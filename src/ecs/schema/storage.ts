// The numbers that memory can hold. Every scalar field type is stored as one of them.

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

export interface Storage<Column extends NumberArray = NumberArray> {
  /** Its size, and its alignment in a column. */
  readonly bytes: number;
  readonly array: new (buffer: ArrayBufferLike, byteOffset: number, length: number) => Column;
  /** The bounds of an integer type. */
  readonly bounds?: readonly [Stored, Stored];
  read(view: DataView, at: number): Stored;
  write(view: DataView, at: number, value: Stored): void;
}

type Read = Storage["read"];
type Write<Value> = (view: DataView, at: number, value: Value) => void;

function storage<Column extends NumberArray, Value extends Stored = Column[number]>(
  array: Storage<Column>["array"] & { BYTES_PER_ELEMENT: number },
  read: Read,
  write: Write<Value>,
  bounds?: readonly [Value, Value],
): Storage<Column> {
  return { bytes: array.BYTES_PER_ELEMENT, array, read, write: write as Write<Stored>, bounds };
}

// prettier-ignore
export const STORAGE = {
  i8: storage<Int8Array>(Int8Array, (v, at) => v.getInt8(at), (v, at, x) => v.setInt8(at, x), [-128, 127]),
  u8: storage<Uint8Array>(Uint8Array, (v, at) => v.getUint8(at), (v, at, x) => v.setUint8(at, x), [0, 255]),
  i16: storage<Int16Array>(Int16Array, (v, at) => v.getInt16(at, true), (v, at, x) => v.setInt16(at, x, true), [-32768, 32767]),
  u16: storage<Uint16Array>(Uint16Array, (v, at) => v.getUint16(at, true), (v, at, x) => v.setUint16(at, x, true), [0, 65535]),
  i32: storage<Int32Array>(Int32Array, (v, at) => v.getInt32(at, true), (v, at, x) => v.setInt32(at, x, true), [-0x80000000, 0x7fffffff]),
  u32: storage<Uint32Array>(Uint32Array, (v, at) => v.getUint32(at, true), (v, at, x) => v.setUint32(at, x, true), [0, 0xffffffff]),
  i64: storage<BigInt64Array>(BigInt64Array, (v, at) => v.getBigInt64(at, true), (v, at, x) => v.setBigInt64(at, x, true), [-(1n << 63n), (1n << 63n) - 1n]),
  u64: storage<BigUint64Array>(BigUint64Array, (v, at) => v.getBigUint64(at, true), (v, at, x) => v.setBigUint64(at, x, true), [0n, (1n << 64n) - 1n]),
  f32: storage<Float32Array>(Float32Array, (v, at) => v.getFloat32(at, true), (v, at, x) => v.setFloat32(at, x, true)),
  f64: storage<Float64Array>(Float64Array, (v, at) => v.getFloat64(at, true), (v, at, x) => v.setFloat64(at, x, true)),
};

export type NumberType = keyof typeof STORAGE;
