import { RetickError } from "../../errors.ts";
import { GRID, KIND } from "../memory/abi.ts";
import type { Entities } from "../entities/entities.ts";
import type { GridPlan } from "./grid-plan.ts";
import type { WorldMemory } from "../memory/world-memory.ts";

/**
 * One kind's entities sorted by cell, row by row, and by id within a cell. An entity's place in that order is its
 * rank. Positions outside the area count as in the nearest cell. It is scratch: rebuild it in each tick that uses it.
 */
export interface Grid {
  readonly columns: number;
  readonly rows: number;
  readonly count: number;
  /** Cell `row * columns + column` holds the ranks from `starts[cell]` up to `starts[cell + 1]`. */
  readonly starts: Int32Array;
  /** By rank: the entity, and its position when the grid was built. */
  readonly ids: Int32Array;
  readonly x: Float32Array;
  readonly y: Float32Array;
  rebuild(): void;
  columnOf(x: number): number;
  rowOf(y: number): number;
  /** Visits, by rank, each entity that was within `radius` of the point when the grid was built and is still alive. */
  forEachWithin(x: number, y: number, radius: number, visit: (id: number) => void): void;
}

function cellAlong(position: number, origin: number, cellsPerUnit: number, count: number): number {
  const scaled = Math.fround(Math.fround(position - origin) * cellsPerUnit);
  return scaled >= count ? count - 1 : scaled > 0 ? scaled | 0 : 0;
}

export class BoundGrid implements Grid {
  readonly columns: number;
  readonly rows: number;
  readonly ids: Int32Array;
  readonly x: Float32Array;
  readonly y: Float32Array;
  readonly #starts: Int32Array;
  readonly #keys: Int32Array;
  readonly #sourceX: Float32Array;
  readonly #sourceY: Float32Array;
  readonly #name: string;
  readonly #plan: GridPlan;
  readonly #memory: WorldMemory;
  readonly #entities: Entities;

  constructor(name: string, plan: GridPlan, memory: WorldMemory, entities: Entities) {
    const { buffer } = memory;
    const { begin, capacity } = plan.kind;
    this.columns = plan.columns;
    this.rows = plan.rows;
    this.ids = new Int32Array(buffer, plan.ids, capacity);
    this.x = new Float32Array(buffer, plan.x, capacity);
    this.y = new Float32Array(buffer, plan.y, capacity);
    this.#starts = new Int32Array(buffer, plan.starts, plan.columns * plan.rows + 1);
    this.#keys = new Int32Array(buffer, plan.keys, capacity);
    this.#sourceX = new Float32Array(buffer, plan.sourceX, begin + capacity);
    this.#sourceY = new Float32Array(buffer, plan.sourceY, begin + capacity);
    this.#name = name;
    this.#plan = plan;
    this.#memory = memory;
    this.#entities = entities;
  }

  get starts(): Int32Array {
    this.#requireBuilt();
    return this.#starts;
  }

  get count(): number {
    this.#requireBuilt();
    return this.#memory.words[(this.#plan.address >> 2) + GRID.count];
  }

  // A grid from an earlier tick is not in a snapshot, so reading one would make a restored run differ.
  #requireBuilt(): void {
    if (this.#memory.words[(this.#plan.address >> 2) + GRID.builtIn] === this.#memory.scratchEpoch) return;
    throw new RetickError("usage", `The grid "${this.#name}" was not built in this tick. Call its rebuild() first.`);
  }

  columnOf(x: number): number {
    return cellAlong(x, this.#plan.left, this.#plan.columnsPerUnit, this.columns);
  }

  rowOf(y: number): number {
    return cellAlong(y, this.#plan.top, this.#plan.rowsPerUnit, this.rows);
  }

  rebuild(): void {
    const memory = this.#memory;
    const { address, bandCount, kind } = this.#plan;
    memory.words[(address >> 2) + GRID.builtIn] = memory.scratchEpoch;
    if (memory.backend === "ts") return this.#sort();
    if (bandCount === 1) return memory.core.sortGrid(address);
    const count = this.#entities.read(kind, KIND.count);
    memory.runShares("countBands", address, count);
    memory.runShares("fillBands", address, count);
    memory.runShares("sortBands", address, count);
  }

  /** A stable counting sort by cell. */
  #sort(): void {
    const { ids, x, y, columns, rows } = this;
    const { left, top, columnsPerUnit, rowsPerUnit, kind, address } = this.#plan;
    const { stamps } = this.#entities;
    const [starts, keys, sourceX, sourceY] = [this.#starts, this.#keys, this.#sourceX, this.#sourceY];
    const { begin } = kind;
    const end = this.#entities.read(kind, KIND.end);
    starts.fill(0);
    for (let id = begin; id < end; id++) {
      if (stamps[id] === 0) continue;
      const row = cellAlong(sourceY[id], top, rowsPerUnit, rows);
      const cell = row * columns + cellAlong(sourceX[id], left, columnsPerUnit, columns);
      keys[id - begin] = cell;
      starts[cell]++;
    }
    let count = 0;
    for (let cell = 0; cell < starts.length; cell++) starts[cell] = count += starts[cell];
    // Filling each cell from its end leaves `starts` at its start.
    for (let id = end - 1; id >= begin; id--) {
      if (stamps[id] === 0) continue;
      const rank = --starts[keys[id - begin]];
      ids[rank] = id;
      x[rank] = sourceX[id];
      y[rank] = sourceY[id];
    }
    this.#memory.words[(address >> 2) + GRID.count] = count;
  }

  forEachWithin(centerX: number, centerY: number, radius: number, visit: (id: number) => void): void {
    const { starts, ids, x, y, columns } = this;
    const { stamps } = this.#entities;
    const firstColumn = this.columnOf(centerX - radius);
    const lastColumn = this.columnOf(centerX + radius);
    for (let row = this.rowOf(centerY - radius), lastRow = this.rowOf(centerY + radius); row <= lastRow; row++) {
      const end = starts[row * columns + lastColumn + 1];
      for (let rank = starts[row * columns + firstColumn]; rank < end; rank++) {
        const dx = x[rank] - centerX;
        const dy = y[rank] - centerY;
        if (dx * dx + dy * dy <= radius * radius && stamps[ids[rank]] !== 0) visit(ids[rank]);
      }
    }
  }
}
