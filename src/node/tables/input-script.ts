// Inputs and actions from a table, in the form that the export of ticks has.

import { EnumField, type Field } from "../../ecs/schema/fields.ts";
import type { Payload } from "../../ecs/schema/payload.ts";
import { typeOf } from "../../ecs/schema/scalars.ts";
import { Struct } from "../../ecs/schema/struct.ts";
import { messageOf, RetickError, show, unknownName } from "../../errors.ts";
import { inputColumnName } from "../../inspect/tables.ts";
import { isObject, type JsonObject } from "../../replay/format/json.ts";
import { DEFAULT_LIMITS } from "../../replay/format/limits.ts";
import { checkPlayer, type AnyAction, type EncodedAction } from "../../sim/actions.ts";
import type { Driver } from "../../sim/driver.ts";
import type { Simulation } from "../../sim/simulation.ts";
import { aboutFile } from "../files/files.ts";
import { booleanIn, matchName, numberIn, readTableFile, type TableFile } from "./table-reader.ts";
import { TurnTable } from "./turn-table.ts";

export interface InputScript {
  readonly lastTick: number;
  /** One more than the highest player that it names. */
  readonly players: number;
  /** The columns that it does not know. */
  readonly ignored: readonly string[];
  /** Ticks, players and fields that the table leaves out are neutral. */
  readonly driver: Driver;
}

type Spelling = Pick<TableFile, "decimalMark">;

/** A cell that is not of its field's type stays as it is, for the field's own check to refuse. */
export function valueIn(cell: unknown, field: Field, table: Spelling): unknown {
  if (field instanceof EnumField) {
    // The export puts an apostrophe before what a spreadsheet would take for a formula.
    return typeof cell === "string" ? (matchName(cell.replace(/^'(?=[-=+@])/, ""), field.values) ?? cell) : cell;
  }
  const { reads, isFractional } = typeOf(field);
  if (reads === "boolean") return booleanIn(cell) ?? cell;
  if (reads === "bigint" && typeof cell === "string" && /^-?\d{1,20}$/.test(cell)) return BigInt(cell);
  return numberIn(cell, table, !isFractional) ?? cell;
}

/** One that is neutral is left out, since a field's range need not include its neutral value. */
function valuesIn(cells: JsonObject, struct: Struct, table: Spelling): JsonObject {
  const neutral = struct.read(new DataView(struct.neutral.buffer), 0);
  const entries = Object.entries(cells).map(([name, cell]) => {
    const member = struct.members.find((candidate) => candidate.name === name);
    return [name, member ? valueIn(cell, member.field, table) : cell] as const;
  });
  return Object.fromEntries(entries.filter(([name, value]) => !Object.is(value, neutral[name])));
}

function inputIn(cells: JsonObject, struct: Struct, table: Spelling): Uint8Array {
  const bytes = struct.neutral.slice();
  struct.write(new DataView(bytes.buffer), 0, valuesIn(cells, struct, table), "input");
  return bytes;
}

function payloadIn(cells: JsonObject, { scalars, counted }: Payload): JsonObject {
  const spelling = { decimalMark: "." } as const;
  const lists = counted.map(({ name, field, isText }) => {
    const cell = cells[name];
    return [name, Array.isArray(cell) && !isText ? cell.map((each) => valueIn(each, field, spelling)) : cell];
  });
  const rest = Object.entries(cells).filter(([name]) => !counted.some((member) => member.name === name));
  return { ...valuesIn(Object.fromEntries(rest), scalars, spelling), ...Object.fromEntries(lists) };
}

function actionsIn(cell: unknown, player: number, { actionTypes, definition }: Simulation): EncodedAction[] {
  const example = '[{"type":"NAME","payload":{}}]';
  let list = cell ?? [];
  try {
    if (typeof cell === "string") list = JSON.parse(cell);
  } catch (cause) {
    throw new Error(`The actions must be JSON, such as ${example}.`, { cause });
  }
  if (!Array.isArray(list) || !list.every(isObject)) throw new Error(`The actions must be a list such as ${example}.`);
  return list.map(({ payload = {}, ...action }) => {
    const { struct } = actionTypes.get(action.type as string);
    const values = isObject(payload) ? payloadIn(payload, struct) : payload;
    return actionTypes.encode({ ...action, player, payload: values } as AnyAction, definition.players.max);
  });
}

export function wholeIn(cell: unknown, name: string, max: number, table: TableFile): number {
  const value = numberIn(cell, table, true);
  if (value !== undefined && Number.isInteger(value) && value >= 0 && value <= max) return value;
  const found = cell === undefined ? "nothing" : show(cell);
  throw new Error(`The ${name} must be a whole number from 0 to ${max}, with no separators, not ${found}.`);
}

const OWN_COLUMNS = ["recording", "tick", "player", "actions"];
/** A field of the state, which the export observed. */
const OBSERVED = /^(?!inputs?\.)\w+(\[\d+\])?\.\w/i;

interface Columns {
  /** By the file's spelling. */
  readonly own: Map<string, string>;
  readonly inputs: Map<string, string>;
  readonly ignored: string[];
}

function sortColumns({ members }: Struct, given: readonly string[]): Columns {
  const fields = new Map(members.map(({ name }) => [inputColumnName(name), name]));
  const names = [...OWN_COLUMNS, ...fields.keys()];
  const columns: Columns = { own: new Map(), inputs: new Map(), ignored: [] };
  for (const spelling of given) {
    const name = matchName(spelling, names);
    if (name) (fields.has(name) ? columns.inputs : columns.own).set(spelling, fields.get(name) ?? name);
    else if (!OBSERVED.test(spelling)) columns.ignored.push(spelling);
  }
  // While a field has no column, one that is unknown may be that field misspelt. With no fields, that holds of the actions.
  const isWhole =
    fields.size > 0
      ? new Set(columns.inputs.values()).size === fields.size
      : [...columns.own.values()].includes("actions");
  if (isWhole || columns.ignored.length === 0) return columns;
  throw new RetickError("input", unknownName("column", columns.ignored[0], names));
}

function pick(cells: JsonObject, columns: ReadonlyMap<string, string>): JsonObject {
  const picked: JsonObject = {};
  for (const [spelling, name] of columns) {
    if (!Object.hasOwn(cells, spelling)) continue;
    if (name in picked) throw new Error(`There are two columns for "${name}".`);
    picked[name] = cells[spelling];
  }
  return picked;
}

export function atLine<Value>(line: number, work: () => Value): Value {
  try {
    return work();
  } catch (cause) {
    throw new RetickError("input", `Line ${line}: ${messageOf(cause)}`, { cause });
  }
}

export function scriptOf(simulation: Simulation, table: TableFile): InputScript {
  const { schema, players: limits } = simulation.definition;
  const struct = new Struct(schema.input);
  const { own, inputs, ignored } = sortColumns(struct, table.columns);
  const turns = new TurnTable(struct.bytes);
  const recordings = new Set<unknown>();
  let [lastTick, players] = [0, 0];

  const take = (line: number, cells: JsonObject): void => {
    const [input, rest] = [pick(cells, inputs), pick(cells, own)];
    const tick = wholeIn(rest.tick, "tick", DEFAULT_LIMITS.ticks, table);
    if (rest.recording !== undefined && recordings.add(rest.recording).size > 1) {
      throw new Error("A second recording begins. Export one at a time.");
    }
    lastTick = Math.max(lastTick, tick);
    if (Object.keys(input).length === 0 && rest.actions === undefined && rest.player === undefined) return;
    if (tick === 0) throw new Error("Tick 0 is the start, and has no input. The first step is tick 1.");
    const player = wholeIn(rest.player ?? 0, "player", limits.max - 1, table);
    const actions = typeof rest.actions === "string" ? rest.actions : JSON.stringify(rest.actions);
    actionsIn(actions, player, simulation);
    turns.add(line, tick, { player, input: inputIn(input, struct, table), actions });
    players = Math.max(players, player + 1);
  };
  table.forEachRow(({ line, cells }) => atLine(line, () => take(line, cells)));
  if (lastTick === 0) throw new RetickError("input", "It has no rows of inputs.");
  turns.finish();

  const driver: Driver = (session) => {
    const frame = new Uint8Array(session.players * struct.bytes).map((_, at) => struct.neutral[at % struct.bytes]);
    for (const { player, input, actions } of turns.at(session.ticks + 1)) {
      checkPlayer(player, session.players);
      frame.set(input, player * struct.bytes);
      for (const action of actionsIn(actions, player, simulation)) session.submit(action as never);
    }
    return frame;
  };
  return { lastTick, players, ignored, driver };
}

export function readInputScript(simulation: Simulation, file: string): Promise<InputScript> {
  return aboutFile(file, async () => scriptOf(simulation, await readTableFile(file, "The inputs file")));
}
