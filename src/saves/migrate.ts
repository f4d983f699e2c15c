import { messageOf, RetickError } from "../errors.ts";
import type { Migration, SavedState } from "../sim/definition.ts";
import type { Session } from "../sim/session.ts";
import type { JsonObject } from "../replay/format/json.ts";
import { keyOf, vacancyIn, valuesOf } from "./values.ts";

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

/** A stream that the rules have gained starts as in a new session, and a kind that they have gained is empty. */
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
  return { ...Object.fromEntries([...streams, ...empty]), ...columns };
}
