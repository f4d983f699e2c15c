import type { ArrayColumn, RefColumn } from "../memory/columns.ts";

export type NumberType = "i8" | "u8" | "i16" | "u16" | "i32" | "u32" | "i64" | "u64" | "f32" | "f64";
export type ScalarType = NumberType | "bool" | "enum" | "ref" | "axis" | "angle";
export type FieldType = ScalarType | "array" | "string" | "bytes";

/** A number, the dotted path of a setting, or a function of the settings and the number of players. */
export type Size<Settings = never> = number | string | ((settings: Settings, players: number) => number);

/** The type of one field. `Value` is what one entry reads as; `Column` is what holds one entry per entity. */
export class Field<Value = unknown, Column = unknown> {
  declare readonly $value: Value;
  declare readonly $column: Column;
  readonly type: FieldType;
  readonly initial?: Value;
  readonly min?: number;
  readonly max?: number;

  constructor(type: FieldType) {
    this.type = type;
  }

  /** The value of a setting that is left out, a neutral input, or a field that nobody has written. */
  default(value: Value): this {
    return copyWith(this, { initial: value });
  }

  /** Inclusive bounds, checked wherever a value comes from outside: settings, inputs and actions. */
  range(min: number, max: number): this {
    return copyWith(this, { min, max });
  }
}

export class EnumField<Name extends string = string> extends Field<Name, Uint8Array> {
  readonly values: readonly Name[];
  /** The number that a column holds for each name. */
  readonly of: Readonly<Record<Name, number>>;

  constructor(values: readonly Name[]) {
    super("enum");
    this.values = values;
    this.of = Object.fromEntries(values.map((name, index) => [name, index])) as Record<Name, number>;
  }
}

export class ArrayField<Element extends Field = Field> extends Field<
  readonly Element["$value"][],
  ArrayColumn<Element["$column"]>
> {
  readonly element: Element;
  readonly length: Size | undefined;

  constructor(element: Element, length?: Size) {
    super("array");
    this.element = element;
    this.length = length;
  }
}

function copyWith<F extends Field>(field: F, changes: Partial<Field>): F {
  return Object.assign(Object.create(Object.getPrototypeOf(field)), field, changes);
}

export type Fields = Readonly<Record<string, Field>>;
export type ValuesOf<F extends Fields> = { -readonly [Name in keyof F]: F[Name]["$value"] };
export type ColumnsOf<F extends Fields> = { readonly [Name in keyof F]: F[Name]["$column"] };
/** A resource: scalars read and write as plain properties, arrays as typed arrays. */
export type RecordOf<F extends Fields> = {
  -readonly [Name in keyof F]: F[Name] extends ArrayField<infer Element> ? Element["$column"] : F[Name]["$value"];
};

/** The field types. */
export const t = {
  i8: new Field<number, Int8Array>("i8"),
  u8: new Field<number, Uint8Array>("u8"),
  i16: new Field<number, Int16Array>("i16"),
  u16: new Field<number, Uint16Array>("u16"),
  i32: new Field<number, Int32Array>("i32"),
  u32: new Field<number, Uint32Array>("u32"),
  i64: new Field<bigint, BigInt64Array>("i64"),
  u64: new Field<bigint, BigUint64Array>("u64"),
  f32: new Field<number, Float32Array>("f32"),
  f64: new Field<number, Float64Array>("f64"),
  /** Reads as a boolean; a column holds 0 or 1. */
  bool: new Field<boolean, Uint8Array>("bool"),
  /** An entity. It reads as the entity's id, or as `NONE` once that entity is gone. */
  ref: new Field<number, RefColumn>("ref"),
  /** For inputs and actions: -1 to 1, quantised to 255 steps. */
  axis: new Field<number, never>("axis"),
  /** For inputs and actions: radians, wrapped to [-π, π) and quantised to 65,536 steps. */
  angle: new Field<number, never>("angle"),
  /** For settings. */
  string: new Field<string, never>("string"),
  /** For assets. */
  bytes: new Field<Uint8Array, never>("bytes"),
  /** One of up to 256 names. It reads as the name; a column holds the name's index. */
  enum: <const Name extends string>(values: readonly Name[]): EnumField<Name> => new EnumField(values),
  /** A fixed number of elements. Only a setting may leave the length open. */
  array: <Element extends Field>(element: Element, length?: Size): ArrayField<Element> =>
    new ArrayField(element, length),
} as const;
