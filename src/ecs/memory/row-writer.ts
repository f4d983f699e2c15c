import { RetickError, unknownName } from "../../errors.ts";
import { ListColumn } from "../lists/list.ts";
import { TextColumn } from "../lists/text.ts";
import { ArrayColumn, RefColumn, type AnyColumn } from "./columns.ts";
import type { ColumnPlan } from "./planner.ts";
import { encoderOf, scalarOf } from "../schema/scalars.ts";
import type { Stored } from "../schema/storage.ts";
import { withGetters } from "../schema/with-getters.ts";

type Setter = (row: number, value: unknown) => void;

/** Writes an object's values to one row of a set of columns. */
export type RowWriter = (row: number, values: object) => void;

function setterOf(owner: string, plan: ColumnPlan, column: AnyColumn): Setter {
  if (column instanceof ArrayColumn) {
    const setElement = setterOf(owner, plan, column.values);
    return (row, value) => {
      const elements = Array.from(value as ArrayLike<unknown>);
      if (elements.length > column.length) {
        throw new RetickError("usage", `${owner}.${plan.name} holds ${column.length} values, not ${elements.length}.`);
      }
      elements.forEach((element, index) => setElement(column.index(row, index), element));
    };
  }
  if (column instanceof RefColumn || column instanceof ListColumn || column instanceof TextColumn)
    return (row, value) => column.set(row, value as never);
  const encode = encoderOf(scalarOf(plan.field));
  return (row, value) => {
    (column as Record<number, Stored>)[row] = encode(value);
  };
}

export function rowWriter(owner: string, plans: readonly ColumnPlan[], columns: readonly AnyColumn[]): RowWriter {
  const setters = new Map(plans.map((plan, index) => [plan.name, setterOf(owner, plan, columns[index])]));
  return (row, given) => {
    const values = withGetters(given, setters);
    for (const name in values) {
      const set = setters.get(name);
      if (!set) throw new RetickError("usage", unknownName(`${owner} field`, name, setters.keys()));
      const value = (values as Record<string, unknown>)[name];
      if (value !== undefined) set(row, value);
    }
  };
}
