import { readsOf } from "../ecs/schema/field-types.ts";
import { CountedField, type Fields } from "../ecs/schema/fields.ts";
import { linkComponentOf, nameInPaths } from "../ecs/schema/hidden.ts";
import type { Schema } from "../ecs/schema/schema.ts";
import type { ColumnInfo } from "../ecs/state/state-plan.ts";
import { messageOf, RetickError } from "../errors.ts";
import type { Migration, SavedState } from "../sim/definition.ts";
import type { Session } from "../sim/session.ts";
import { toJson, type JsonObject } from "../replay/format/json.ts";
import { isSaved, keyOf, vacancyIn, valuesOf } from "./values.ts";

class MigratingState implements SavedState {
  readonly settings: JsonObject;
  readonly columns: JsonObject;

  constructor(settings: JsonObject, columns: JsonObject) {
    this.settings = settings;
    this.columns = columns;
  }

  add(column: string, value: unknown): void {
    if (Object.hasOwn(this.columns, column)) throw new Error(`The save has ${column} already.`);
    const [, kind, name] = /^(\w+)\[\]\.(.+)/.exec(column) ?? [];
    if (kind === undefined) return void (this.columns[column] = value);
    const stamps = this.columns[keyOf({ kind, name: "stamp" })];
    if (!Array.isArray(stamps)) throw new Error(`The save has no kind "${kind}".`);
    const isVacant = vacancyIn(this.columns, { kind, name });
    const valueAt = typeof value === "function" ? value : () => value;
    this.columns[column] = stamps.map((_, slot) => (isVacant(slot) ? null : valueAt(slot)));
  }

  rename(from: string, to: string): void {
    for (const key of this.#keysUnder(from)) {
      const renamed = to + key.slice(from.length);
      if (Object.hasOwn(this.columns, renamed)) throw new Error(`The save has ${renamed} already.`);
      this.columns[renamed] = this.columns[key];
      Reflect.deleteProperty(this.columns, key);
    }
  }

  remove(name: string): void {
    for (const key of this.#keysUnder(name)) Reflect.deleteProperty(this.columns, key);
  }

  #keysUnder(name: string): string[] {
    const keys = Object.keys(this.columns).filter((key) => key === name || key.startsWith(`${name}.`));
    if (keys.length === 0) throw new Error(`The save has no column ${name}.`);
    return keys;
  }
}

/** Changes `settings` and `columns` in place. `from` is the rules version that the first step starts from. */
export function migrate(steps: readonly Migration[], from: number, settings: JsonObject, columns: JsonObject): void {
  for (const [index, step] of steps.entries()) {
    try {
      step(new MigratingState(settings, columns));
    } catch (cause) {
      const message = `The migration from rules version ${from + index} failed: ${messageOf(cause)}`;
      throw new RetickError("incompatible", message, { cause });
    }
  }
}

const COPIED = /^((\w+\[\]\.)\$\w+\$(\w+)\$Seen)\.(\w+)$/;

/** Each column of a watch's copies, with the name of that whole copy and the column that it follows. */
const copiesIn = (columns: JsonObject): { copy: string; seen: unknown[]; now: unknown[] }[] =>
  Object.entries(columns).flatMap(([key, seen]) => {
    const [, copy, kind, component, field] = COPIED.exec(key) ?? [];
    const now = columns[`${kind}${component}.${field}`];
    return Array.isArray(seen) && Array.isArray(now) ? { copy, seen, now } : [];
  });

/** A migration is no change to a watch. Call this before it, and what it gives after it. */
export function noteWatched(before: JsonObject): (after: JsonObject) => JsonObject {
  const changed = new Set<string>();
  for (const { copy, seen, now } of copiesIn(before))
    now.forEach((value, slot) => toJson(value) !== toJson(seen[slot]) && changed.add(`${copy} ${slot}`));
  return (after) => {
    for (const { copy, seen, now } of copiesIn(after)) {
      const had = after[`${copy}.$had`] as unknown[] | undefined;
      now.forEach((value, slot) => had?.[slot] && !changed.has(`${copy} ${slot}`) && (seen[slot] = value));
    }
    return after;
  };
}

/** A stream that the rules have gained starts as in a new session, a kind is empty, and a field has its default. */
export function withNewParts(columns: JsonObject, fresh: Session): JsonObject {
  const state = fresh.state.copy();
  const streams = Object.entries(valuesOf(state)).filter(([key]) => key.startsWith("rng."));
  const empty = state.columns.flatMap(({ kind, name }) => {
    if (kind === undefined || Object.hasOwn(columns, keyOf({ kind, name: "stamp" }))) return [];
    return [
      [keyOf({ kind, name }), []],
      [`spawned.${kind}`, 0],
    ];
  });
  const grown = new MigratingState({}, { ...Object.fromEntries([...streams, ...empty]), ...columns });
  for (const info of newColumns(grown.columns, state.columns)) {
    const [key, value] = [keyOf(info), defaultOf(fresh.simulation.definition.schema, info)];
    if (value !== undefined) grown.add(key, value);
    // A component that nobody has needs no values.
    else if (isNewlyOptional(info, columns, grown.columns)) grown.add(key, null);
  }
  return grown.columns;
}

const isNewlyOptional = ({ kind, name }: ColumnInfo, before: JsonObject, now: JsonObject): boolean =>
  kind !== undefined &&
  [before, now].map((all) => Object.hasOwn(all, keyOf({ kind, name: name.split(".")[0] }))).join() === "false,true";

/** The columns for which an earlier save needs no migration: fields with a default, lists, texts and optional components. */
export function startsAnew({ kinds, components, resources }: Schema): string[] {
  const inGroup = (kind: string | undefined, owner: string, fields: Fields): string[] =>
    Object.entries(fields).flatMap(([name, field]) =>
      field.initial !== undefined || field instanceof CountedField || name === "$had"
        ? keyOf({ kind, name: `${nameInPaths(owner)}.${name}` })
        : [],
    );
  return [
    ...Object.entries(resources).flatMap(([name, fields]) => inGroup(undefined, name, fields)),
    ...Object.entries(kinds).flatMap(([kind, { has, may }]) => [
      ...may.map((name) => keyOf({ kind, name })),
      ...[...has, ...may].flatMap((name) => inGroup(kind, name, components[name])),
    ]),
  ];
}

/** Those of a simulation's columns that a save lacks. */
const newColumns = (saved: JsonObject, columns: readonly ColumnInfo[]): ColumnInfo[] =>
  columns.filter((info) => isSaved(info) && !Object.hasOwn(saved, keyOf(info)));

/** What a column holds in a save that was made without it. Undefined if nobody has said. */
function defaultOf({ components, resources }: Schema, { kind, name, type, length }: ColumnInfo): unknown {
  const [owner, member] = name.split(".");
  // Nobody has a new optional component, and a new watch has seen nothing.
  if (member === undefined || member === "$had")
    return kind !== undefined && readsOf({ type }) === "boolean" ? false : undefined;
  const watched = /^\$\w+\$(\w+)\$Seen$/.exec(owner)?.[1];
  const fields =
    kind === undefined ? resources[owner] : (components[watched ?? owner] ?? components[linkComponentOf(kind)]);
  const field = fields?.[member];
  if (field instanceof CountedField) return field.type === "text" ? "" : [];
  if (!watched || field.initial !== undefined) return field?.initial;
  const zero = readsOf({ type }) === "entity" ? null : 0;
  return length === undefined ? zero : Array<unknown>(length).fill(zero);
}
