// Declaring a search grid, and giving it its memory.

import { RetickError } from "../../errors.ts";
import type { Entities } from "../entities/entities.ts";
import { bindColumn } from "../memory/columns.ts";
import type { StateLayout } from "../memory/layout.ts";
import type { Planner } from "../memory/planner.ts";
import type { WorldMemory } from "../memory/world-memory.ts";
import { refuse } from "../schema/check-fields.ts";
import { readsOf } from "../schema/field-types.ts";
import type { Schema } from "../schema/schema.ts";
import { resolveNumber } from "../schema/settings.ts";
import type { Axis } from "./axis.ts";
import { gridOver, type SearchGrid, type SearchGrid3D } from "./search-grid.ts";
import { MOST_NEAREST, type SearchIndex } from "./search-index.ts";
import { BoundResident, checkSpace, coordinatesOf, MAX_CELLS, membersOf, SIDES, wrapsAlong } from "./space.ts";
import type { Numbers, Space, SpaceOptions, SpaceSize } from "./space.ts";

export interface SearchGridOptions extends SpaceOptions {
  /** The side of a cell. Searches are fastest when it is near their radius. */
  readonly cellSize: SpaceSize;
  /** The lowest x, y and z of the area: 0 unless given. */
  readonly left?: SpaceSize;
  readonly top?: SpaceSize;
  readonly front?: SpaceSize;
}

const ORIGINS = ["left", "top", "front"] as const;
/** What compiled code reads of an axis, as doubles at its `address`. */
export const AXIS_NUMBERS = ["origin", "size", "cellsPerUnit"] as const;

export interface SearchPlan extends Readonly<Record<"builtIn" | "starts" | "ids" | "rankStamps" | "keys", number>> {
  readonly axes: readonly (Axis & { readonly address: number; readonly places: number })[];
  readonly cells: number;
}

function check(name: string, options: SearchGridOptions, schema: Schema): void {
  const owner = `the grid "${name}"`;
  const fields = checkSpace(owner, options, schema, ["cellSize", ...ORIGINS]);
  if (options.cellSize === undefined) refuse(`In ${owner}: it needs a cellSize.`);
  if (options.front !== undefined && options.depth === undefined) refuse(`In ${owner}: a front goes with a depth.`);
  if (fields.some((field) => readsOf(field) !== "number" && readsOf(field) !== "bigint"))
    refuse(`In ${owner}: each coordinate must be a number, such as t.f32 or t.i32.`);
}

function plan(name: string, options: SearchGridOptions, planner: Planner, layout: StateLayout): SearchPlan {
  const measure = (member: (typeof SIDES | typeof ORIGINS)[number] | "cellSize", least = -Infinity): number => {
    const what = `The ${member} of the grid "${name}"`;
    const value = resolveNumber(options[member] ?? 0, planner.sizing, what);
    if (value > least) return value;
    throw new RetickError("settings", `${what} must be above ${least}, not ${value}.`);
  };
  const cellSize = measure("cellSize", 0);
  const ranks = membersOf(options, layout.kinds).reduce((sum, { capacity }) => sum + capacity, 0);
  const byRank = (bytes: number): number => planner.reservePadded(ranks * bytes);
  const axes = coordinatesOf(options, layout).map((_, index) => {
    const [origin, size] = [measure(ORIGINS[index]), measure(SIDES[index], 0)];
    const cells = Math.max(Math.ceil(size / cellSize), 1);
    const axis = { wraps: wrapsAlong(options, index), origin, size, cellsPerUnit: 1 / cellSize, cells };
    const numbers = Float64Array.from(AXIS_NUMBERS, (member) => axis[member]);
    return { ...axis, address: planner.words([...new Int32Array(numbers.buffer)]), places: byRank(8) };
  });
  const cells = axes.reduce((product, axis) => product * axis.cells, 1);
  if (cells > MAX_CELLS) {
    const message = `The grid "${name}" needs ${cells} cells, and may have at most ${MAX_CELLS}. Use larger cells.`;
    throw new RetickError("limit", message);
  }
  const [builtIn, starts] = [planner.reserve(4), planner.reservePadded((cells + 1) * 4)];
  return { axes, cells, builtIn, starts, ids: byRank(4), rankStamps: byRank(4), keys: byRank(4) };
}

class BoundIndex implements SearchIndex {
  readonly name: string;
  readonly axes: SearchIndex["axes"];
  readonly cells: number;
  readonly kinds: SearchIndex["kinds"];
  readonly stamps: Numbers;
  readonly sources: SearchIndex["sources"];
  readonly starts: Numbers;
  readonly ids: Numbers;
  readonly rankStamps: Numbers;
  readonly places: readonly Numbers[];
  readonly keys: Numbers;
  readonly #memory: WorldMemory;
  readonly #builtIn: number;
  /** A visit may start another search, so there can be several. */
  readonly #rooms: Numbers[] = [];

  constructor(name: string, options: SpaceOptions, at: SearchPlan, memory: WorldMemory, entities: Entities) {
    const { buffer, layout, words } = memory;
    this.name = name;
    this.axes = at.axes;
    this.cells = at.cells;
    this.kinds = membersOf(options, layout.kinds).map((kind) => new BoundResident(kind, words));
    this.stamps = entities.stamps;
    this.sources = coordinatesOf(options, layout).map((column) => bindColumn(column, buffer, entities) as Numbers);
    this.starts = new Int32Array(buffer, at.starts);
    this.ids = new Int32Array(buffer, at.ids);
    this.rankStamps = new Uint32Array(buffer, at.rankStamps);
    this.places = at.axes.map(({ places }) => new Float64Array(buffer, places));
    this.keys = new Int32Array(buffer, at.keys);
    this.#memory = memory;
    this.#builtIn = at.builtIn >> 2;
  }

  get isBuilt(): boolean {
    return this.#memory.words[this.#builtIn] === this.#memory.scratchEpoch;
  }

  beginBuild(): void {
    this.#memory.words[this.#builtIn] = this.#memory.scratchEpoch;
  }

  borrow(): Numbers {
    return this.#rooms.pop() ?? new Float64Array(2 * MOST_NEAREST);
  }

  giveBack(room: Numbers): void {
    this.#rooms.push(room);
  }
}

/**
 * Declares a search grid, under `spaces`: radius, box and nearest searches among the entities of some kinds.
 *
 * @example
 * ```ts
 * import { defineSimulation, searchGrid, t } from "retick";
 *
 * export default defineSimulation({
 *   id: "shoal",
 *   components: { Position: { x: t.f64, y: t.f64 }, Fish: { mate: t.ref } },
 *   kinds: { fish: { capacity: 1000, has: ["Position", "Fish"] } },
 *   spaces: { sea: searchGrid({ kinds: ["fish"], position: "Position", width: 80, height: 60, cellSize: 4 }) },
 *   systems: [
 *     function pair({ query, Position, Fish, spaces: { sea } }) {
 *       sea.rebuild();
 *       for (const id of query([Fish]))
 *         Fish.mate.set(id, sea.nearest(Position.x[id], Position.y[id], 10, (other) => other !== id));
 *     },
 *   ],
 * });
 * ```
 */
export function searchGrid(options: SearchGridOptions & { readonly depth?: undefined }): Space<SearchGrid>;
/** With a `depth`, it has three dimensions. */
export function searchGrid(options: SearchGridOptions): Space<SearchGrid3D>;
export function searchGrid(options: SearchGridOptions): Space {
  return {
    type: "grid",
    options,
    check: (name, schema) => check(name, options, schema),
    plan: (name, planner, layout) => plan(name, options, planner, layout),
    bind: (name, at, memory, entities) => gridOver(new BoundIndex(name, options, at as SearchPlan, memory, entities)),
  };
}
