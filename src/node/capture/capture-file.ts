// Reads what another program saw, from JSON Lines or CSV.

import type { Sample } from "../../diagnose/capture/compare-capture.ts";
import { gaugesOf, type Gauge } from "../../diagnose/capture/gauges.ts";
import { messageOf, RetickError, show, unknownName } from "../../errors.ts";
import { inputColumnName } from "../../inspect/tables.ts";
import { isObject, type JsonObject } from "../../replay/format/json.ts";
import { DEFAULT_LIMITS } from "../../replay/format/limits.ts";
import type { Session } from "../../sim/session.ts";
import type { Simulation } from "../../sim/simulation.ts";
import { capturedValue } from "./capture-values.ts";
import { scriptOf, valueIn, wholeIn, type InputScript } from "../tables/input-script.ts";
import { matchName, readTableFile, type TableFile } from "../tables/table-reader.ts";

export interface Capture {
  /** Its inputs and actions, if it has any. */
  readonly script: InputScript | undefined;
  /** In order of tick. A path that the session does not have is an error. */
  samplesFor(session: Session): Sample[];
}

interface Row {
  readonly line: number;
  readonly tick: number;
  /** By player: inputs by field, and the actions. */
  readonly turns: Map<number, { input: JsonObject; actions?: unknown }>;
  readonly observed: (readonly [name: string, cell: unknown])[];
}

const GROUPS = ["fields", "events", "rngState", "inputs"];
const OWN = ["tick", "player", "actions", "recording"];
const INPUT = /^inputs?(?:\[(\d+)\])?\.(.+)$/i;

/** Gives JSON's nested members the names that they have as CSV columns. */
function flatten([name, cell]: readonly [string, unknown]): (readonly [string, unknown])[] {
  const group = typeof cell === "object" ? matchName(name, GROUPS) : undefined;
  const members = (value: unknown, prefix: string): [string, unknown][] => {
    if (isObject(value)) return Object.entries(value).map(([member, inner]) => [prefix + member, inner]);
    throw new Error(`"${name}" must hold names and values, not ${show(value)}.`);
  };
  if (group === undefined) return [[name, cell]];
  if (group !== "inputs") return members(cell, group === "fields" ? "" : `${group}.`);
  return Array.isArray(cell)
    ? cell.flatMap((input, player) => members(input ?? {}, `inputs[${player}].`))
    : members(cell, "inputs.");
}

type Role = { own?: string; input?: string; player?: number };

function roleOf(name: string, inputs: readonly string[]): Role {
  const own = matchName(name, OWN);
  const [, player, field] = INPUT.exec(name) ?? [];
  const input = own ? undefined : matchName(field ?? name, inputs);
  if (field !== undefined && input === undefined) throw new RetickError("input", unknownName("input", field, inputs));
  return { own, input, player: player === undefined ? undefined : Number(player) };
}

function cached<Value>(find: (name: string) => Value): (name: string) => Value {
  const known = new Map<string, Value>();
  return (name) => known.get(name) ?? (known.set(name, find(name)).get(name) as Value);
}

function atLine<Value>(line: number, work: () => Value): Value {
  try {
    return work();
  } catch (cause) {
    throw new RetickError("input", `Line ${line}: ${messageOf(cause)}`, { cause });
  }
}

function rowOf(line: number, cells: JsonObject, role: (name: string) => Role, table: TableFile, players: number): Row {
  const entries = Object.entries(cells).flatMap(flatten);
  const own = (wanted: string): unknown => entries.find(([name]) => role(name).own === wanted)?.[1];
  const tick = wholeIn(own("tick"), "tick", DEFAULT_LIMITS.ticks, table);
  const rowPlayer = wholeIn(own("player") ?? 0, "player", Math.max(players - 1, 0), table);
  const row: Row = { line, tick, turns: new Map(), observed: [] };
  for (const [name, cell] of entries) {
    const { own: column, input, player = rowPlayer } = role(name);
    if (!column && !input) row.observed.push([name, cell]);
    if (!input && column !== "actions") continue;
    const turn = row.turns.get(player) ?? { input: {} };
    row.turns.set(player, input ? { ...turn, input: { ...turn.input, [input]: cell } } : { ...turn, actions: cell });
  }
  return row;
}

function scriptFrom(simulation: Simulation, rows: readonly Row[], table: TableFile): InputScript | undefined {
  const turns = rows.flatMap(({ line, tick, turns }) =>
    [...turns].map(([player, { input, actions }]) => {
      const fields = Object.entries(input).map(([name, cell]) => [inputColumnName(name), cell]);
      return { line, cells: { tick, player, actions, ...Object.fromEntries(fields) } };
    }),
  );
  const columns = [...OWN, ...Object.keys(simulation.definition.schema.input).map(inputColumnName)];
  return turns.length > 0 ? scriptOf(simulation, { ...table, columns, rows: turns }) : undefined;
}

function addRow(sample: Sample, row: Row, session: Session, gauge: (name: string) => Gauge, table: TableFile): void {
  for (const [name, cell] of row.observed) {
    const value = capturedValue(cell, gauge(name), table);
    if (sample.values.has(gauge(name)) && !Object.is(sample.values.get(gauge(name)), value)) {
      throw new Error(`Tick ${row.tick} has another value for ${gauge(name).path} already. Keep one run in a capture.`);
    }
    sample.values.set(gauge(name), value);
  }
  for (const [player, { input }] of row.turns) {
    const fields = session.simulation.definition.schema.input;
    const values = Object.entries(input).map(([name, cell]) => [name, valueIn(cell, fields[name], table)]);
    sample.inputs.set(player, Object.fromEntries(values));
  }
}

export async function readCapture(simulation: Simulation, file: string): Promise<Capture> {
  const table = await readTableFile(file, "The capture");
  const { schema, players } = simulation.definition;
  const role = cached((name) => roleOf(name, Object.keys(schema.input)));
  const rows = table.rows.map(({ line, cells }) => atLine(line, () => rowOf(line, cells, role, table, players.max)));
  return {
    script: scriptFrom(simulation, rows, table),
    samplesFor(session) {
      const gauge = cached(gaugesOf(session, matchName));
      // A column with no cell filled may be misspelt too.
      for (const name of table.columns)
        if (!role(name).own && !role(name).input && !matchName(name, GROUPS)) gauge(name);
      const samples = new Map<number, Sample>();
      for (const row of rows) {
        const sample = samples.get(row.tick) ?? { tick: row.tick, values: new Map(), inputs: new Map() };
        samples.set(row.tick, sample);
        atLine(row.line, () => addRow(sample, row, session, gauge, table));
      }
      return [...samples.values()].sort((a, b) => a.tick - b.tick);
    },
  };
}
