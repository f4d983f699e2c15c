import { RetickError, show } from "../../errors.ts";
import { ListColumn } from "../lists/list.ts";
import { TextColumn } from "../lists/text.ts";
import { TABLE } from "../memory/abi.ts";
import { bindColumn, RefColumn, withMembers, type IdSpace } from "../memory/columns.ts";
import type { ColumnsOf, Fields, ValuesOf } from "../schema/fields.ts";
import type { TablePlan } from "../memory/layout.ts";
import type { WorldMemory } from "../memory/world-memory.ts";
import { declaredIn } from "../memory/planner.ts";
import { rowWriter, type RowWriter } from "../memory/row-writer.ts";
import { decoderOf, typeOf } from "../schema/scalars.ts";
import type { NumberArray } from "../schema/storage.ts";

export interface ReadonlyRows<F extends Fields> extends Iterable<ValuesOf<F>> {
  readonly count: number;
  /** One row as a new object. A reference reads as the id that its entity had, alive or not. */
  at(row: number): ValuesOf<F>;
}

export interface Rows<F extends Fields> extends ReadonlyRows<F> {
  readonly capacity: number;
  /** Appends a row of defaults and gives its index, for writing through the columns. */
  add(): number;
  emit(values?: Partial<ValuesOf<F>>): void;
}

/** This tick's events or commands of one type: rows in the order they were emitted, and a column for each field. */
export type Table<F extends Fields = Fields> = Rows<F> & ColumnsOf<F>;
export type ReadonlyTable<F extends Fields = Fields> = ReadonlyRows<F> & ColumnsOf<F>;

export class BoundTable implements Rows<Fields> {
  readonly capacity: number;
  readonly #memory: WorldMemory;
  /** A view of the one word, since each load from a table is slow: tables have many shapes. */
  readonly #count: Int32Array;
  readonly #address: number;
  readonly #write: RowWriter;
  readonly #readers: readonly (readonly [string, (row: number) => unknown])[];

  constructor(plan: TablePlan, memory: WorldMemory, ids: IdSpace) {
    const plans = declaredIn(plan.columns);
    const columns = plans.map((column) => bindColumn(column, memory.buffer, ids));
    this.capacity = plan.capacity;
    this.#memory = memory;
    this.#count = new Int32Array(memory.buffer, plan.address + TABLE.count * 4, 1);
    this.#address = plan.address;
    this.#write = rowWriter(plan.name, plans, columns);
    this.#readers = plans.map(({ name, field, length }, index) => {
      const column = columns[index];
      if (column instanceof ListColumn && typeOf(field).reads === "entity") {
        const refs = bindColumn({ ...plans[index], counted: undefined }, memory.buffer, ids) as RefColumn;
        return [name, (row) => column.get(row).map((_, at) => refs.idAt(row * length + at))];
      }
      if (column instanceof ListColumn || column instanceof TextColumn) return [name, (row) => column.get(row)];
      if (column instanceof RefColumn) return [name, (row) => column.idAt(row)];
      const decode = decoderOf(field);
      return [name, (row) => decode((column as NumberArray)[row])];
    });
    withMembers(
      this,
      plans.map(({ name }, index) => [name, columns[index]]),
    );
  }

  get count(): number {
    return this.#count[0];
  }

  add(): number {
    this.#memory.requireOpen("emit");
    return this.#memory.core.addRow(this.#address);
  }

  emit(values?: object): void {
    const row = this.add();
    if (values) this.#write(row, values);
  }

  at(row: number): Record<string, unknown> {
    if (!(Number.isInteger(row) && row >= 0 && row < this.count)) {
      throw new RetickError("usage", `There is no row ${show(row)}: this tick has ${this.count}.`);
    }
    const values: Record<string, unknown> = {};
    for (const [name, read] of this.#readers) values[name] = read(row);
    return values;
  }

  *[Symbol.iterator](): Iterator<Record<string, unknown>> {
    for (let row = 0; row < this.count; row++) yield this.at(row);
  }
}
