// Patterns that choose fields: a path, of which the kind, the slot and any ending may be left out.

import { COUNT_SUFFIX } from "../ecs/schema/fields.ts";
import { isCount } from "../ecs/state/state-reader.ts";
import { pathOf } from "../ecs/state/paths.ts";
import { RetickError, show } from "../errors.ts";
import { WHOLE, type ViewColumn } from "./state-view.ts";

/** One element of a column, in one slot or in all. */
export interface Selected {
  readonly column: ViewColumn;
  /** Undefined for every slot of the column's kind. */
  readonly slot: number | undefined;
  readonly element: number;
}

const PATTERN = /^(\w+)(?:\[(\d+|\*|)\])?(?:\.([\w.]+?))?(?:\[(\d+)\])?$/;

const isWithin = (name: string, prefix: string | undefined): boolean =>
  prefix === undefined || name === prefix || name.startsWith(`${prefix}.`);

function matchColumn(column: ViewColumn, pattern: string): Selected[] {
  const { kind, name, length } = column.reader.info;
  // A list is one field, unless an element is asked for. Its length is then given only by name.
  if (isCount(column.reader.info) && !pattern.endsWith(COUNT_SUFFIX.list)) return [];
  const indexes = (only?: string): number[] => {
    if (only !== undefined) return Number(only) < (length ?? 0) ? [Number(only)] : [];
    return column.reader.counts ? [WHOLE] : Array.from({ length: length ?? 1 }, (_, element) => element);
  };
  const elements = (slot: number | undefined, only?: string): Selected[] =>
    indexes(only).map((element) => ({ column, slot: kind === undefined ? 0 : slot, element }));
  if (pattern === "*") return elements(undefined);
  const [, head, slot, rest, element] = PATTERN.exec(pattern.replace(/\.\*$/, "")) ?? [];
  if (head === undefined) return [];
  if (head === kind && isWithin(name, rest)) return elements(/\d/.test(slot ?? "") ? Number(slot) : undefined, element);
  return slot === undefined && isWithin(name, rest ? `${head}.${rest}` : head) ? elements(undefined, element) : [];
}

function suggest(view: readonly ViewColumn[], pattern: string): string {
  const infos = view.map(({ reader }) => reader.info);
  const [head] = pattern.split(/[.[]/);
  const near = infos.filter(({ kind, name }) => kind === head || isWithin(name, head)).map(({ name }) => name);
  const names = near.length > 0 ? near : infos.map(({ kind, name }) => kind ?? name.split(".")[0]);
  return `${near.length > 0 ? `${head} has` : "A path begins with one of"}: ${[...new Set(names)].join(", ")}.`;
}

/** A pattern that matches nothing is an error. */
export function select(view: readonly ViewColumn[], patterns: readonly string[]): Selected[] {
  return patterns.flatMap((pattern) => {
    const matches = view.flatMap((column) => matchColumn(column, pattern));
    if (matches.length > 0) return matches;
    throw new RetickError("usage", `No field matches ${show(pattern)}. ${suggest(view, pattern)}`);
  });
}

export function pathAt({ column, element }: Selected, slot: number): string {
  const { info } = column.reader;
  if (element === WHOLE) return pathOf({ ...info, length: undefined }, slot);
  return pathOf(info, slot * (info.length ?? 1) + element);
}
