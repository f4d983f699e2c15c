// What a capture may name, and how to read it from a session.

import { SCALAR_TYPES, type ScalarEntry, type ScalarType } from "../../ecs/schema/field-types.ts";
import type { FieldValue } from "../../ecs/state/state-reader.ts";
import type { ColumnInfo } from "../../ecs/state/state-plan.ts";
import { RetickError, show } from "../../errors.ts";
import type { Rng } from "../../math/rng/index.ts";
import type { Divergence } from "../../replay/verify/divergence.ts";
import { liveView, type ViewColumn } from "../../inspect/state-view.ts";
import type { Session } from "../../sim/session.ts";

export interface Gauge {
  /** As retick spells it. */
  readonly path: string;
  readonly channel: Divergence["channel"];
  /** `word` is a 32-bit generator's state, which a C program may print with a sign. */
  readonly type: ColumnInfo["type"] | "hash" | "word" | "u128";
  readonly values?: readonly string[];
  /** The path under which a system's writes to it show. */
  readonly written?: string;
  /** Null where there is no such entity or component. */
  read(): FieldValue;
}

/** Undefined for a gauge that reads no scalar field. */
export const scalarTypeOf = ({ type }: Gauge): ScalarEntry | undefined => SCALAR_TYPES[type as ScalarType];

/** Gives the one of `names` that a capture's spelling means. */
export type Matcher = (given: string, names: readonly string[]) => string | undefined;

const PATH = /^(?:([^.[\]]+)\[\s*(\d+)\s*\]\s*\.)?([^[\]]+?)\s*(?:\[\s*(\d+)\s*\])?$/;
const SUGGESTED_NAMES = 30;

function streamGauges({ world }: Session): [string, Gauge][] {
  const streams = Object.entries(world.rng as Record<string, Rng>);
  return streams.flatMap(([name, rng]) => {
    const type = rng.algorithm === "pcg64" ? "u128" : "word";
    const paths = streams.length === 1 ? ["rngState", `rngState.${name}`] : [`rngState.${name}`];
    const gauge: Gauge = { path: paths[0], channel: "rng", type, written: `rng.${name}`, read: () => rng.state };
    return paths.map((path): [string, Gauge] => [path, gauge]);
  });
}

function namedGauges(session: Session): Map<string, Gauge> {
  const events = Object.entries(session.world.events as Record<string, { count: number }>);
  const others: Gauge[] = [
    ...events.map(([name, table]): Gauge => {
      const path = `events.${name}`;
      return { path, channel: "command", type: "u32", written: `${path}.count`, read: () => table.count };
    }),
    { path: "stateHash", channel: "state", type: "hash", read: () => session.stateHash },
    { path: "commandHash", channel: "command", type: "hash", read: () => session.commandHash },
  ];
  return new Map([...streamGauges(session), ...others.map((gauge): [string, Gauge] => [gauge.path, gauge])]);
}

function fieldGauge(column: ViewColumn, slot: number, element: string | undefined, given: string): Gauge {
  const { reader } = column;
  const { kind, type, length, values } = reader.info;
  if (slot >= column.slots) {
    throw new RetickError("input", `Unknown path ${show(given)}: "${kind}" has slots 0 to ${column.slots - 1}.`);
  }
  const index = Number(element ?? 0);
  if ((element === undefined) !== (length === undefined) || index >= (length ?? 1)) {
    const rule = length === undefined ? "it is no array" : `it needs an index from [0] to [${length - 1}]`;
    throw new RetickError("input", `Unknown path ${show(given)}: ${rule}.`);
  }
  const path = reader.path(slot * (length ?? 1) + index);
  return { path, channel: "state", type, values, written: path, read: () => column.value(slot, index) };
}

/** Gives the function that finds a gauge by name. An unknown name is an error. */
export function gaugesOf(session: Session, match: Matcher): (given: string) => Gauge {
  const named = namedGauges(session);
  const keyOf = (kind: string | undefined, name: string): string => (kind ? `${kind}[N].${name}` : name);
  const columns = new Map(liveView(session).map((view) => [keyOf(view.reader.info.kind, view.reader.info.name), view]));
  const names = [...named.keys(), ...columns.keys()];
  return (given) => {
    const [, kind, slot = "0", name = given, element] = PATH.exec(given) ?? [];
    const key = match(keyOf(kind, name), names) ?? "";
    const column = columns.get(key);
    const gauge = column ? fieldGauge(column, Number(slot), element, given) : element === undefined && named.get(key);
    if (gauge) return gauge;
    const head = given.split(/[.[]/)[0].toLowerCase();
    const near = names.filter((known) => known.toLowerCase().split(/[.[]/)[0] === head);
    const listed = near.length > 0 ? near : names;
    const list = listed.slice(0, SUGGESTED_NAMES).join(", ") + (listed.length > SUGGESTED_NAMES ? ", …" : "");
    throw new RetickError("input", `Unknown path ${show(given)}. Use one of: ${list}.`);
  };
}
