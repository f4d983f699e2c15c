// Scratch is in no hash, and a kernel may leave in it what it likes. Only what a later system reads has to agree.

import { scalarOf } from "../ecs/schema/scalars.ts";
import { mapValues, type Shape } from "../ecs/schema/schema.ts";
import type { World } from "../ecs/world.ts";
import type { Divergence } from "../replay/verify/divergence.ts";
import type { DiagnosticOptions } from "../sim/diagnostics.ts";
import type { Session, Snapshot } from "../sim/session.ts";
import type { Simulation } from "../sim/simulation.ts";
import type { StartOptions } from "../sim/start-options.ts";
import { mismatchOf } from "./capture/closeness.ts";
import type { Gauge } from "./capture/gauges.ts";
import { overlay, watchElements, withView } from "./overlay.ts";
import { unlessNan } from "./steps.ts";

type Values = Record<string, ArrayLike<number>>;
type Tick = (session: Session, diagnostics: DiagnosticOptions) => unknown;

/** Leftovers that nothing reads may differ on every tick, and a watched access is slow. So looks soon become rare. */
const [EAGER_LOOKS, EAGER_ACCESSES] = [64, 2_000_000];

/** A single value counts as a list of one. */
function scratchOf({ world }: Session, copies: boolean): Values {
  return mapValues({ ...world.scratch } as Record<string, unknown>, (value) => {
    if (!ArrayBuffer.isView(value)) return typeof value === "object" ? [] : [value as number];
    return copies ? (value as Float32Array).slice() : (value as Float32Array);
  });
}

export class ScratchParity {
  readonly #simulation: Simulation;
  readonly #start: StartOptions;
  #sessions: readonly [Session, Session] | undefined;
  #onAccess: (field: string, index: number, isWrite: boolean) => void = () => undefined;
  #looks = 0;
  #accesses = 0;

  constructor(simulation: Simulation, start: StartOptions) {
    this.#simulation = simulation;
    this.#start = start;
  }

  /** Whether the tick that both sessions have just run is worth running again, system by system. */
  isDue(expected: Session, actual: Session): boolean {
    const { ticks } = expected;
    const [first, second] = [scratchOf(expected, false), scratchOf(actual, false)];
    const names = Object.keys(first);
    const isCheap = this.#accesses < EAGER_ACCESSES;
    // A later system may have overwritten what differed.
    if ((ticks & (ticks - 1)) === 0 && (isCheap || ticks >= EAGER_LOOKS)) return names.length > 0;
    if ((!isCheap || this.#looks >= EAGER_LOOKS) && ticks % EAGER_LOOKS !== 0) return false;
    return names.some((name) =>
      Array.prototype.some.call(first[name], (value, at) => !Object.is(value, second[name][at])),
    );
  }

  /** The first value that one system leaves different, and another reads. */
  look(before: Snapshot, tick: Tick): Divergence | undefined {
    const [ts, wasm] = (this.#sessions ??= this.#open());
    const stepsOf = (session: Session, steps: { system: string; values: Values }[]): void => {
      session.restore(before);
      unlessNan(() => tick(session, { probe: (system) => steps.push({ system, values: scratchOf(session, true) }) }));
    };
    const [expected, actual]: { system: string; values: Values }[][] = [[], []];
    let found: Divergence | undefined;
    // By field and element: the step that last wrote it.
    const written = mapValues(scratchOf(ts, false), ({ length }) => new Int32Array(length).fill(-1));
    this.#looks++;
    stepsOf(wasm, actual);
    this.#onAccess = (field, index, isWrite) => {
      const step = expected.length - 1;
      this.#accesses++;
      if (isWrite) written[field][index] = step;
      if (found || step < 0 || written[field][index] === step) return;
      if (Object.is(expected[step].values[field][index], actual[step]?.values[field][index])) return;
      const pairAt = (at: number): number[] => [expected, actual].map((steps) => steps[at]?.values[field][index]);
      const [value, other] = pairAt(step);
      let writer = step;
      while (writer > 0 && pairAt(writer - 1).every((each, side) => Object.is(each, [value, other][side]))) writer--;
      // What was there before the tick is for `check` to find.
      if (writer === 0) return;
      const declared = this.#simulation.definition.schema.scratch[field];
      const path = `scratch.${field}${declared.type === "array" ? `[${index}]` : ""}`;
      const gauge = { path, channel: "state", type: scalarOf(declared).type, read: () => other } as Gauge;
      const fields = [mismatchOf(gauge, value, {}) ?? []].flat();
      found = {
        tick: before.tick + 1,
        lastGoodTick: before.tick,
        channel: "state",
        system: expected[writer].system,
        fields,
      };
    };
    stepsOf(ts, expected);
    return found;
  }

  #open(): [Session, Session] {
    const views = new WeakMap<object, World<Shape>>();
    const viewOf = (world: World<Shape>): World<Shape> =>
      views.get(world) ??
      (views.set(world, overlay(world, { scratch: this.#watch(world.scratch) })).get(world) as World<Shape>);
    const ts = withView(this.#simulation, viewOf).start({ ...this.#start, backend: "ts" });
    return [ts, this.#simulation.start({ ...this.#start, backend: "wasm" })];
  }

  #watch(scratch: object): object {
    const view = {};
    for (const [field, value] of Object.entries(scratch)) {
      const items =
        ArrayBuffer.isView(value) &&
        watchElements(value, (index, written) => this.#onAccess(field, index, written !== undefined));
      Object.defineProperty(view, field, {
        enumerable: true,
        get: () => items || (this.#onAccess(field, 0, false), Reflect.get(scratch, field)),
        set: (given) => (this.#onAccess(field, 0, true), Reflect.set(scratch, field, given)),
      });
    }
    return view;
  }
}
