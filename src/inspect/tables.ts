// A replay as rows, for export.

import { readsOf, type FieldType } from "../ecs/schema/field-types.ts";
import type { Fields } from "../ecs/schema/fields.ts";
import type { ReadonlyTable } from "../ecs/events/table.ts";
import { isText } from "../ecs/state/state-reader.ts";
import { RetickError, unknownName } from "../errors.ts";
import type { TickResult } from "../sim/tick-result.ts";
import { toJson } from "../replay/format/json.ts";
import type { SeekOptions, TickRange } from "../replay/format/recording.ts";
import type { Replay } from "../replay/play/replay.ts";
import { pathAt, select, type Selected } from "./select.ts";
import { liveView, WHOLE, type ViewColumn } from "./state-view.ts";
import { compileWhere } from "./where.ts";

export const TABLE_NAMES = ["ticks", "actions", "events", "commands", "entities"] as const;

export interface TableOptions extends TickRange, SeekOptions {
  /** `ticks` unless given. */
  readonly table?: (typeof TABLE_NAMES)[number];
  /** Patterns of the fields to add to `ticks`, or to keep in `entities`. */
  readonly fields?: readonly string[];
  /** For `entities`: keeps those that meet a condition. */
  readonly where?: string;
  /**
   * Adds the seed and the settings, leaves out the columns of players where there are none, and gives an array in
   * `ticks` a row for each element. Each column of JSON Lines then has one type.
   */
  readonly tidy?: boolean;
}

export interface TableColumn {
  readonly name: string;
  readonly type: FieldType;
}

export interface Table {
  /** Those after `tick`. */
  readonly columns: readonly TableColumn[];
  /** The rows of the session's present tick, which has no result where a span begins. */
  rows(result: TickResult | undefined): Iterable<unknown[]>;
}

/** The columns of `ticks` that are no input. */
const RESERVED = ["recording", "tick", "player", "actions"];
export const inputColumnName = (name: string): string =>
  RESERVED.includes(name.toLowerCase()) ? `input.${name}` : name;

function refuse(message: string): never {
  throw new RetickError("usage", message);
}

/** In state, a reference reads as text, and so does a whole list. A text's stored type is that of its bytes. */
function columnOf({ column: { reader }, element }: Selected, name: string): TableColumn {
  const readsAsText = element === WHOLE || isText(reader) || readsOf(reader.info) === "entity";
  return { name, type: readsAsText ? "string" : reader.info.type };
}

/** One value of the state in each row, or with `length`, the element at the row's index. */
interface Observed {
  readonly column: TableColumn;
  readonly length?: number;
  read(index: number): unknown;
}

function observedBy(view: readonly ViewColumn[], pattern: string, tidy: boolean): Observed[] {
  const chosen = select(view, [pattern]);
  const namesElement = /\..*\]$/.test(pattern);
  return chosen.flatMap((field): Observed | [] => {
    const {
      column,
      element,
      slot = refuse(`${pathAt(field, 0)} is one of many. Give a slot, or export the table "entities".`),
    } = field;
    const { length } = column.reader.info;
    const asRows = tidy && length !== undefined && element !== WHOLE && !namesElement;
    if (asRows && element > 0) return [];
    const path = pathAt(field, slot);
    if (!asRows) return { column: columnOf(field, path), read: () => column.value(slot, element) };
    const read = (index: number): unknown => (index < length ? column.value(slot, index) : null);
    return { column: columnOf(field, path.replace(/\[0\]$/, "")), length, read };
  });
}

/** The chosen fields: one row, or with arrays as rows, one for each index of the longest. */
function fieldsTable({ session }: Replay, { fields = [], tidy = false }: TableOptions): Table {
  const view = liveView(session);
  const all = fields.flatMap((pattern) => observedBy(view, pattern, tidy));
  const unique = [...new Map(all.map((field) => [field.column.name, field])).values()];
  const longest = unique.reduce((most, { length = 0 }) => Math.max(most, length), 0);
  const indexColumns: TableColumn[] = longest > 0 ? [{ name: "index", type: "u32" }] : [];
  return {
    columns: [...indexColumns, ...unique.map(({ column }) => column)],
    *rows() {
      if (longest === 0) yield unique.map(({ read }) => read(0));
      for (let index = 0; index < longest; index++) yield [index, ...unique.map(({ read }) => read(index))];
    },
  };
}

function ticksTable(replay: Replay, options: TableOptions): Table {
  const { session, frame } = replay;
  const { input, definition } = session.simulation;
  const state = fieldsTable(replay, options);
  // A simulation that takes nothing from anyone has one player all the same, unless it says otherwise.
  const takesTurns = input.members.length + Object.keys(definition.behaviour.actions ?? {}).length > 0;
  if (options.tidy && (session.players === 0 || !takesTurns)) return state;
  const view = new DataView(frame.buffer);
  const actionsOf = (player: number): string | null => {
    const own = replay.actions.filter((action) => action.player === player);
    const decoded = own.map((action) => ({
      type: action.type,
      payload: session.simulation.actionTypes.decode(action),
    }));
    return own.length > 0 ? toJson(decoded) : null;
  };
  function* turnsOf(result: TickResult | undefined): Generator<unknown[]> {
    if (result ? session.players === 0 : state.columns.length > 0) yield [null, ...input.members.map(() => null), null];
    for (let player = 0; result && player < session.players; player++) {
      yield [player, ...Object.values(input.read(view, player * input.bytes)), actionsOf(player)];
    }
  }
  return {
    columns: [
      { name: "player", type: "u8" },
      ...input.members.map(({ name, field }) => ({ name: inputColumnName(name), type: field.type })),
      { name: "actions", type: "string" },
      ...state.columns,
    ],
    *rows(result) {
      for (const turn of turnsOf(result)) for (const observed of state.rows(result)) yield [...turn, ...observed];
    },
  };
}

/** Gives the types' fields a column each, so that one table holds them all. */
function union(types: Readonly<Record<string, Fields>>): {
  columns: TableColumn[];
  cells(type: string, values: Record<string, unknown>): unknown[];
} {
  const members = Object.entries(types).flatMap(([owner, fields]) =>
    Object.entries(fields).map(([name, { type }]) => ({ owner, name, type })),
  );
  return {
    columns: members.map(({ owner, name, type }) => ({
      name: `${owner}.${name}`,
      type: readsOf({ type }) === "entity" ? "i32" : type,
    })),
    cells: (type, values) => members.map(({ owner, name }) => (owner === type ? values[name] : null)),
  };
}

function actionsTable(replay: Replay): Table {
  const { definition, actionTypes } = replay.session.simulation;
  const specs = Object.entries(definition.behaviour.actions ?? {});
  const { columns, cells } = union(Object.fromEntries(specs.map(([type, { payload = {} }]) => [type, payload])));
  return {
    columns: [{ name: "player", type: "u8" }, { name: "type", type: "string" }, ...columns],
    rows: (result) =>
      (result ? replay.actions : []).map((action) => [
        action.player,
        action.type,
        ...cells(action.type, actionTypes.decode(action)),
      ]),
  };
}

function emittedTable({ session }: Replay, role: "events" | "commands"): Table {
  const specs = Object.entries(session.simulation.definition.schema[role]);
  const { columns, cells } = union(Object.fromEntries(specs.map(([type, { fields }]) => [type, fields])));
  return {
    columns: [{ name: "type", type: "string" }, ...columns],
    *rows(result) {
      for (const [type, table] of Object.entries((result?.[role] ?? {}) as Record<string, ReadonlyTable>)) {
        for (const values of table) yield [type, ...cells(type, values)];
      }
    },
  };
}

function entitiesTable({ session }: Replay, { fields = [], where }: TableOptions): Table {
  const view = liveView(session);
  const meets = where === undefined ? undefined : compileWhere(view, where);
  const chosen = select(view, fields.length > 0 ? fields : Object.keys(session.world.kinds)).map((field) => {
    const path = pathAt(field, 0);
    const { kind = refuse(`${path} is no field of an entity. Export it in the table "ticks".`) } =
      field.column.reader.info;
    return { ...field, kind, name: path.slice(path.indexOf(".") + 1) };
  });
  const named = new Map(chosen.filter(({ name }) => name !== "stamp").map((field) => [field.name, field]));
  const kinds = [...new Set(chosen.map(({ kind }) => kind))].map((kind) => {
    const own = chosen.filter((field) => field.kind === kind);
    const cells = [...named.keys()].map((name) => own.find((field) => field.name === name));
    const slots = own.some(({ slot }) => slot === undefined) ? undefined : new Set(own.map(({ slot }) => slot));
    return { kind, cells, slots, range: session.world.kinds[kind] };
  });
  return {
    columns: [
      { name: "kind", type: "string" },
      { name: "slot", type: "u32" },
      { name: "stamp", type: "u32" },
      ...[...named].map(([name, field]) => columnOf(field, name)),
    ],
    *rows() {
      for (const { kind, cells, slots, range } of kinds) {
        for (let slot = 0; slot < range.end - range.begin; slot++) {
          const stamp = session.world.stamps[range.begin + slot];
          if (stamp === 0 || slots?.has(slot) === false || meets?.(kind, slot) === false) continue;
          yield [kind, slot, stamp, ...cells.map((cell) => cell?.column.value(slot, cell.element) ?? null)];
        }
      }
    },
  };
}

export function tableOf(replay: Replay, options: TableOptions): Table {
  const { table = "ticks", fields, where } = options;
  if (!TABLE_NAMES.includes(table)) refuse(unknownName("table", table, TABLE_NAMES));
  if (table === "entities") return entitiesTable(replay, options);
  if (where !== undefined) refuse('A condition chooses entities, so it goes with the table "entities".');
  if (table === "ticks") return ticksTable(replay, options);
  if (fields?.length) refuse('Fields go with the tables "ticks" and "entities".');
  return table === "actions" ? actionsTable(replay) : emittedTable(replay, table);
}
