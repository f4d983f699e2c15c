import { FIELD_TYPES } from "../../ecs/schema/field-types.ts";
import type { TableColumn } from "../../inspect/tables.ts";
import type { Sample, SweptRun } from "../batch/tasks/sweep.ts";
import { columnNamer } from "../tables/column-names.ts";
import { InferredColumns } from "../tables/inferred-columns.ts";
import { seedCell, seedTypeOf, settingCell, type SeedType } from "../tables/run-columns.ts";
import { hashCell, type TableFormat } from "../tables/table-writers.ts";
import type { SweepPlan } from "./plan.ts";

/** A sweep's columns, and the rows of each run. */
export class SweepTable {
  readonly columns: readonly TableColumn[];
  /** The measures, then the members of the result. */
  readonly outcomes: readonly TableColumn[];
  readonly #plan: SweepPlan;
  readonly #format: TableFormat;
  readonly #seedType: SeedType;
  readonly #results = new InferredColumns();

  /** It looks through all the runs for what their results hold. */
  constructor(plan: SweepPlan, measures: readonly string[], runs: Iterable<SweptRun>, format: TableFormat) {
    this.#plan = plan;
    this.#format = format;
    this.#seedType = seedTypeOf([plan.seedOf(plan.runs - 1)]);
    for (const { samples } of runs) for (const [, , , result] of samples) this.#results.note(result);
    const nameOf = columnNamer(["seed", "tick", "stateHash", "error"]);
    // A fraction stays as it was typed, so that it can be looked for.
    const keys = plan.spec.axes.map(({ key, field: { type } }): TableColumn => {
      return { name: nameOf("settings", key), type: FIELD_TYPES[type].isFloat ? "f64" : type };
    });
    this.outcomes = [
      ...measures.map((name) => ({ name: nameOf("measures", name), type: "f64" as const })),
      ...this.#results.columns.map(({ name, type }) => ({ name: nameOf("result", name), type })),
    ];
    this.columns = [
      { name: "seed", type: this.#seedType },
      { name: "tick", type: "u32" },
      ...keys,
      ...this.outcomes,
      { name: "stateHash", type: "string" },
      { name: "error", type: "string" },
    ];
  }

  outcomesOf([, , measures, result]: Sample): unknown[] {
    return [...measures, ...this.#results.cells(result)];
  }

  rowsOf(run: number, { samples, failure }: SweptRun): unknown[][] {
    const plan = this.#plan;
    const seed = seedCell(this.#seedType, plan.seedOf(run));
    const values = plan.valuesOf(plan.combinationOf(run));
    const keys = plan.spec.axes.map(({ field }, axis) => settingCell(field.type, values[axis]));
    const rows = samples.map((sample) => {
      const [tick, stateHash] = sample;
      return [seed, tick, ...keys, ...this.outcomesOf(sample), hashCell(this.#format, stateHash), null];
    });
    if (failure) rows.push([seed, failure.tick, ...keys, ...this.outcomes.map(() => null), null, failure.message]);
    return rows;
  }
}
