import type { ArrayColumn, RefColumn } from "../memory/columns.ts";
import type { List, ListColumn } from "../lists/list.ts";
import type { TextColumn } from "../lists/text.ts";
import { SCALAR_TYPES, type FieldType, type Scalars, type ScalarType, type ScalarTypeIn } from "./field-types.ts";
import type { STORAGE } from "./storage.ts";

/** A number, the dotted path of a setting, or a function of the settings and the number of players. */
export type Size<Settings = never> = number | string | ((settings: Settings, players: number) => number);

/** A field is made before its simulation, so its settings cannot be inferred: annotate them to have them checked. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type FieldSize = Size<any>;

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

/** Up to `length` elements. It is stored as an array with zeros after its last, and a column that counts them. */
export class CountedField<Value = unknown, Column = unknown> extends Field<Value, Column> {
  readonly element: Field;
  readonly length: Size;

  constructor(type: "list" | "text", element: Field, length: Size) {
    super(type);
    this.element = element;
    this.length = length;
  }
}

export type ListField<Value = unknown> = CountedField<readonly Value[], ListColumn<Value>>;

/** Whether a row of it has many elements. */
export const hasElements = (field: Field): field is ArrayField | CountedField =>
  field instanceof ArrayField || field instanceof CountedField;

/** What a counted field's name is followed by, in the name of the column that counts it. */
export const COUNT_SUFFIX = { list: ".length", text: ".bytes" } as const;

/** The fields as columns hold them: each as declared, and then the count of each list and text. */
export function storedFields(fields: Fields): Fields {
  const counts = Object.entries(fields).flatMap(([name, field]) =>
    field instanceof CountedField ? [[name + COUNT_SUFFIX[field.type as "list"], t.u32]] : [],
  );
  return { ...fields, ...Object.fromEntries(counts) };
}

function copyWith<F extends Field>(field: F, changes: Partial<Field>): F {
  return Object.assign(Object.create(Object.getPrototypeOf(field)), field, changes);
}

export type Fields = Readonly<Record<string, Field>>;
export type ValuesOf<F extends Fields> = { -readonly [Name in keyof F]: F[Name]["$value"] };
export type ColumnsOf<F extends Fields> = { readonly [Name in keyof F]: F[Name]["$column"] };
/** A resource: scalars and text read and write as plain properties, arrays as typed arrays, and lists as a `List`. */
export type RecordOf<F extends Fields> = {
  -readonly [Name in keyof F]: F[Name]["$column"] extends ListColumn<infer Value>
    ? List<Value>
    : F[Name] extends ArrayField<infer Element>
      ? Element["$column"]
      : F[Name]["$value"];
};

interface ValueByReads {
  number: number;
  bigint: bigint;
  boolean: boolean;
  name: string;
  entity: number;
}

type ScalarColumn<Type extends ScalarType> =
  Type extends ScalarTypeIn<"state" | "table">
    ? Scalars[Type]["reads"] extends "entity"
      ? RefColumn
      : InstanceType<(typeof STORAGE)[Scalars[Type]["stored"]]["array"]>
    : never;

/** A type that reads as a name needs its names, so `t` has a function for it. */
type ReadyFields = {
  readonly [Type in keyof Scalars as Scalars[Type]["reads"] extends "name" ? never : Type]: Field<
    ValueByReads[Scalars[Type]["reads"]],
    ScalarColumn<Type>
  >;
};

const readyFields = Object.fromEntries(
  Object.entries(SCALAR_TYPES)
    .filter(([, { reads }]) => reads !== "name")
    .map(([type]) => [type, new Field(type as ScalarType)]),
) as ReadyFields;

const otherFields = {
  /** For settings. */
  string: new Field<string, never>("string"),
  /** For assets. */
  bytes: new Field<Uint8Array, never>("bytes"),
  /** One of up to 256 names. It reads as the name; a column holds the name's index. */
  enum: <const Name extends string>(values: readonly Name[]): EnumField<Name> => new EnumField(values),
  /** A fixed number of elements. Only a setting may leave the length open. */
  array: <Element extends Field>(element: Element, length?: FieldSize): ArrayField<Element> =>
    new ArrayField(element, length),
  /** Up to `maxLength` elements. It starts empty. */
  list: <Element extends Field>(element: Element, maxLength: FieldSize): ListField<Element["$value"]> =>
    new CountedField("list", element, maxLength),
  /** A string of up to `maxBytes` bytes in UTF-8. It starts empty. */
  text: (maxBytes: FieldSize): CountedField<string, TextColumn> => new CountedField("text", readyFields.u8, maxBytes),
} as const;

/**
 * The field types. Besides the numbers:
 *
 * - `t.bool` reads as a boolean; a column holds 0 or 1.
 * - `t.ref` is an entity. It reads as the entity's id, or as `NONE` once that entity is gone.
 * - `t.axis` is for inputs and actions: -1 to 1, quantised to 255 steps.
 * - `t.angle` is for inputs and actions: radians, wrapped to [-π, π) and quantised to 65,536 steps.
 *
 * @example
 * ```ts
 * import { defineSchema, t } from "retick";
 *
 * const schema = defineSchema({
 *   settings: { frogs: t.u32.range(1, 500).default(20) },
 *   input: { dx: t.axis, jump: t.bool },
 *   components: { Frog: { name: t.text(16), mood: t.enum(["calm", "hungry"]), prey: t.ref, trail: t.list(t.f32, 8) } },
 *   kinds: { frog: { capacity: "frogs", has: ["Frog"] } },
 * });
 * ```
 */
export const t: ReadyFields & typeof otherFields = { ...readyFields, ...otherFields };
