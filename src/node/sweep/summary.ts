import { FIELD_TYPES } from "../../ecs/schema/field-types.ts";
import type { SweptRun } from "../batch/tasks/sweep.ts";
import type { SweepPlan } from "./plan.ts";
import type { SweepTable } from "./sweep-table.ts";

/** Of the values that are finite. `sd` is the sample's standard deviation, which takes two. */
export interface Spread {
  readonly n: number;
  readonly mean: number | null;
  readonly sd: number | null;
}

export interface Combination {
  readonly settings: Readonly<Record<string, unknown>>;
  readonly runs: number;
  readonly failed: number;
  /** By measure and numeric member of the result: over the last rows of the runs that did not fail. */
  readonly last: Readonly<Record<string, Spread>>;
}

/** Welford's method, which loses no digits to a large mean. */
class Moments {
  #n = 0;
  #mean = 0;
  #squares = 0;

  get spread(): Spread {
    const n = this.#n;
    return { n, mean: n > 0 ? this.#mean : null, sd: n > 1 ? Math.sqrt(this.#squares / (n - 1)) : null };
  }

  add(cell: unknown): void {
    const value = Number(cell ?? NaN);
    if (!Number.isFinite(value)) return;
    const step = value - this.#mean;
    this.#mean += step / ++this.#n;
    this.#squares += step * (value - this.#mean);
  }
}

/** Means and spreads by combination, at a few sampled ticks. A run that has ended keeps its last values. */
export class Summary {
  /** The outcomes that are numbers. A bool's mean is the share that is true. */
  readonly names: readonly string[];
  /** The last is the sweep's last. */
  readonly ticks: readonly number[];
  readonly #plan: SweepPlan;
  readonly #table: SweepTable;
  readonly #places: readonly number[];
  /** By combination, tick and name. */
  readonly #moments: Moments[][][] = [];
  readonly #failed: number[] = [];

  constructor(plan: SweepPlan, table: SweepTable, ticks: readonly number[]) {
    this.#plan = plan;
    this.#table = table;
    this.ticks = ticks;
    this.#places = table.outcomes.flatMap(({ type }, place) => (FIELD_TYPES[type].exported === "text" ? [] : place));
    this.names = this.#places.map((place) => table.outcomes[place].name);
  }

  get combinations(): Combination[] {
    const { spec } = this.#plan;
    return Array.from({ length: this.#plan.combinations }, (_, combination) => {
      const values = this.#plan.valuesOf(combination);
      const last = this.names.map((name, index) => [name, this.spreadAt(combination, this.ticks.length - 1, index)]);
      return {
        settings: Object.fromEntries(spec.axes.map(({ key }, axis) => [key, values[axis]])),
        runs: spec.seeds,
        failed: this.#failed[combination] ?? 0,
        last: Object.fromEntries(last),
      };
    });
  }

  /** Takes indexes into `ticks` and `names`. */
  spreadAt(combination: number, tick: number, name: number): Spread {
    return (this.#moments[combination]?.[tick][name] ?? new Moments()).spread;
  }

  add(run: number, { samples, failure }: SweptRun): void {
    const combination = this.#plan.combinationOf(run);
    if (failure) return void (this.#failed[combination] = (this.#failed[combination] ?? 0) + 1);
    const moments = (this.#moments[combination] ??= this.ticks.map(() => this.names.map(() => new Moments())));
    let at = 0;
    for (const [index, tick] of this.ticks.entries()) {
      while (at + 1 < samples.length && samples[at + 1][0] <= tick) at++;
      const cells = this.#table.outcomesOf(samples[at]);
      this.#places.forEach((place, name) => moments[index][name].add(cells[place]));
    }
  }
}
