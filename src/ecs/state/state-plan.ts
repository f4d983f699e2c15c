import { STREAM_WORDS } from "../../math/rng/index.ts";
import { EXTENT, HEADER, KIND, wordsOf } from "../memory/abi.ts";
import type { ScalarTypeIn } from "../schema/field-types.ts";
import { EnumField, hasElements, t, type Field } from "../schema/fields.ts";
import type { KindPlan, StateLayout } from "../memory/layout.ts";
import { floatBytes, type ColumnPlan, type Planner } from "../memory/planner.ts";
import { scalarOf, storageOf } from "../schema/scalars.ts";
import { nameInPaths } from "../schema/hidden.ts";
import type { Schema } from "../schema/schema.ts";

/** One column of a world's state, described well enough to read it without the simulation's code. */
export interface ColumnInfo {
  /** The kind whose slots are its rows. A column with no kind has one row. */
  readonly kind?: string;
  /** Such as `Position.x`, `stamp`, `rng.loot`, or an optional component's name for who has it. */
  readonly name: string;
  /** `bytes` is custom state. */
  readonly type: ScalarTypeIn<"state"> | "bytes";
  /** The elements in a row, if it is an array. That of a list has a column `NAME.length`, and that of a text `NAME.bytes`. */
  readonly length?: number;
  /** An enum's names. */
  readonly values?: readonly string[];
}

/** Where a column's first row lies. */
export interface StateExtent {
  readonly address: number;
  readonly rowBytes: number;
  readonly kind?: KindPlan;
}

export interface StatePlan {
  /** All of the state, in the order that it is hashed and saved. Custom state comes last. */
  readonly columns: readonly ColumnInfo[];
  /** Where each column lies, but for custom state. */
  readonly extents: readonly StateExtent[];
  /** The extents as the core reads them. */
  readonly address: number;
}

interface Entry extends StateExtent {
  readonly info: ColumnInfo;
  readonly field: Field;
}

type Placed = Pick<ColumnPlan, "field" | "address" | "length" | "rowBytes">;

export function infoOf(
  name: string,
  { field, length }: Pick<ColumnPlan, "field" | "length">,
  kind?: string,
): ColumnInfo {
  const scalar = scalarOf(field);
  return {
    ...(kind !== undefined && { kind }),
    name,
    type: scalar.type as ColumnInfo["type"],
    ...(hasElements(field) && { length }),
    ...(scalar instanceof EnumField && { values: scalar.values }),
  };
}

function entry(name: string, placed: Placed, kind?: KindPlan): Entry {
  const { field, address, rowBytes } = placed;
  return {
    info: infoOf(name, placed, kind?.name),
    field,
    address: address + (kind?.begin ?? 0) * rowBytes,
    rowBytes,
    kind,
  };
}

function single(name: string, field: Field, address: number, length = 1): Entry {
  return entry(name, { field, address, length, rowBytes: storageOf(field).bytes * length });
}

function kindEntries(kind: KindPlan, { stamps, components }: StateLayout): Entry[] {
  return [
    single(`spawned.${kind.name}`, t.u32, kind.address + KIND.spawned * 4),
    entry("stamp", stamps, kind),
    ...[...kind.has, ...kind.may].flatMap((name) => {
      const { columns, present } = components[name];
      const fields = columns.map((column) => entry(`${nameInPaths(name)}.${column.name}`, column, kind));
      return present && kind.may.includes(name) ? [entry(name, present, kind), ...fields] : fields;
    }),
  ];
}

export function planState(planner: Planner, schema: Schema, layout: StateLayout): StatePlan {
  const entries = [
    single("clock.tick", t.u32, planner.header + HEADER.tick * 4),
    single("clock.time", t.f64, planner.header + HEADER.time * 4),
    single("clock.done", t.bool, planner.header + HEADER.done * 4),
    ...Object.entries(layout.streams).map(([name, address]) =>
      single(`rng.${name}`, t.array(t.u32, STREAM_WORDS), address, STREAM_WORDS),
    ),
    ...Object.entries(layout.resources).flatMap(([name, columns]) =>
      columns.map((column) => entry(`${name}.${column.name}`, column)),
    ),
    ...layout.kinds.flatMap((kind) => kindEntries(kind, layout)),
  ];
  const custom = Object.keys(schema.state).map((name): ColumnInfo => ({ name: `state.${name}`, type: "bytes" }));
  const words = entries.flatMap(({ address, rowBytes, field, kind }) =>
    wordsOf(EXTENT, { data: address, rowBytes, floatBytes: floatBytes(field), kind: kind?.address }),
  );
  return { columns: [...entries.map(({ info }) => info), ...custom], extents: entries, address: planner.words(words) };
}
