import type { ColumnInfo } from "./state-plan.ts";

/** The path of a column's value number `index`: `kind[slot].Component.field[element]`, less what does not apply. */
export function pathOf({ kind, name, length }: ColumnInfo, index: number): string {
  const slot = kind === undefined ? "" : `${kind}[${Math.floor(index / (length ?? 1))}].`;
  return length === undefined ? slot + name : `${slot}${name}[${index % length}]`;
}

/** A whole column's name: `kind[].Component.field`. */
export const keyOf = ({ kind, name }: Pick<ColumnInfo, "kind" | "name">): string =>
  kind === undefined ? name : `${kind}[].${name}`;
