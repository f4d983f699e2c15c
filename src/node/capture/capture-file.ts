// Reads what another program saw, from JSON Lines or CSV.

import type { Sample } from "../../diagnose/capture/compare-capture.ts";
import { gaugesOf, type Gauge } from "../../diagnose/capture/gauges.ts";
import { RetickError, show, unknownName } from "../../errors.ts";
import { inputColumnName } from "../../inspect/tables.ts";
import { isObject, type JsonObject } from "../../replay/format/json.ts";
import { DEFAULT_LIMITS } from "../../replay/format/limits.ts";
import type { Session } from "../../sim/session.ts";
import type { Simulation } from "../../sim/simulation.ts";
import { capturedValue } from "./capture-values.ts";
import { strangersAmong } from "./strangers.ts";
import { atLine, scriptOf, valueIn, wholeIn, type InputScript } from "../tables/input-script.ts";
import { matchName, readTableFile, type TableFile } from "../tables/table-reader.ts";

export interface Capture {
  /** Its inputs and actions, if it has any. */
  readonly script: InputScript | undefined;
  /** In order of tick. A path that the session does not have is an error, and a column that is no path is ignored. */
  samplesFor(session: Session): { samples: Sample[]; ignored: string[] };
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
const MAX_SAMPLES = 1_000_000;
const MAX_VALUES = 16_000_000;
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

type Rows = (visit: (row: Row) => void) => void;

function scriptFrom(simulation: Simulation, rows: Rows, table: TableFile): InputScript | undefined {
  let [hasTurns, values] = [false, 0];
  const ticks = new Set<number>();
  rows(({ tick, turns, observed }) => {
    hasTurns ||= turns.size > 0;
    if (ticks.add(tick).size <= MAX_SAMPLES && (values += observed.length) <= MAX_VALUES) return;
    throw new RetickError("limit", `It has more than ${MAX_SAMPLES} ticks or ${MAX_VALUES} values. Capture fewer.`);
  });
  const forEachRow: TableFile["forEachRow"] = (visit) =>
    rows(({ line, tick, turns }) => {
      for (const [player, { input, actions }] of turns) {
        const fields = Object.entries(input).map(([name, cell]) => [inputColumnName(name), cell]);
        visit({ line, cells: { tick, player, actions, ...Object.fromEntries(fields) } });
      }
    });
  const columns = [...OWN, ...Object.keys(simulation.definition.schema.input).map(inputColumnName)];
  return hasTurns ? scriptOf(simulation, { ...table, columns, forEachRow }) : undefined;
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
  const rows: Rows = (visit) =>
    table.forEachRow(({ line, cells }) => visit(atLine(line, () => rowOf(line, cells, role, table, players.max))));
  return {
    script: scriptFrom(simulation, rows, table),
    samplesFor(session) {
      const gauge = cached(gaugesOf(session, matchName));
      const named = table.columns.filter((name) => !role(name).own && !role(name).input && !matchName(name, GROUPS));
      const ignored = new Set(strangersAmong(named, session, gauge));
      const samples = new Map<number, Sample>();
      rows((row) => {
        const sample = samples.get(row.tick) ?? { tick: row.tick, values: new Map(), inputs: new Map() };
        const observed = row.observed.filter(([name]) => !ignored.has(name));
        samples.set(row.tick, sample);
        atLine(row.line, () => addRow(sample, { ...row, observed }, session, gauge, table));
      });
      return { samples: [...samples.values()].sort((a, b) => a.tick - b.tick), ignored: [...ignored] };
    },
  };
}
