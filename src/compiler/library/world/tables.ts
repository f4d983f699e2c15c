// Events and commands.

import { TABLE } from "../../../ecs/memory/abi.ts";
import type { TableSpec } from "../../../ecs/schema/schema.ts";
import { Linked, type Access } from "../../ir/node.ts";
import { Iterable } from "../arrays.ts";
import { demand, eachKnown, gate, isIndex, load, store } from "../intrinsics.ts";
import { columnsOf, declaredIn, readRow, resetRow, writeRow, type Column } from "./columns.ts";
import { number, upTo, wordAt, type Places } from "./places.ts";

export class Table extends Iterable {
  readonly capacity: number;
  readonly $count: Access;
  readonly $columns: readonly Column[];
  readonly $declared: readonly Column[];

  constructor(places: Places, owner: string, { fields, capacity: size }: Required<TableSpec>, index: number) {
    super();
    const capacity = places.size(size, ["tables", index, "capacity"]);
    const counts = capacity instanceof Linked ? upTo(capacity) : { lo: 0, hi: capacity };
    this.capacity = number(capacity);
    this.$count = wordAt(`${owner}.count`, ["tables", index, "address"], TABLE.count, "i32", "state", counts);
    this.$columns = columnsOf(places, owner, fields, ["tables", index, "columns"], capacity);
    this.$declared = declaredIn(this.$columns);
    for (const { name, member } of this.$declared) Object.defineProperty(this, name, { value: member });
  }

  get count(): number {
    return load(this.$count, 0);
  }

  add(): number {
    const row = this.count;
    demand(gate() !== "closed" && row < this.capacity);
    store(this.$count, 0, row + 1);
    resetRow(this.$columns, row, true, true);
    return row;
  }

  emit(values?: object): void {
    const row = this.add();
    if (values) writeRow(this.$columns, row, values);
  }

  $row(row: number): object {
    const values: Record<string, unknown> = {};
    eachKnown(this.$declared, (column) => (values[column.name] = readRow(column, row)));
    return values;
  }

  at(row: number): object {
    demand(typeof row === "number" && isIndex(row, this.count));
    return this.$row(row);
  }

  $each(visit: (item: unknown) => void): void {
    for (let row = 0; row < this.count; row++) visit(this.$row(row));
  }
}
