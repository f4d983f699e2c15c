// A search grid as systems see it. The engine runs this text, and compiled systems are specialised on it.

import { countOf, forEachInBox, forEachNearest, forEachWithin, nearest, sortByCell } from "./search-index.ts";
import type { Accept, SearchIndex, Visit } from "./search-index.ts";

/** Offsets lead from the search's center to the entity, the shorter way round. */
type FlatVisit = (id: number, distanceSquared: number, dx: number, dy: number) => void;

interface Rebuilt {
  /** The entities in it when it was built. */
  readonly count: number;
  /** Sorts the live entities by cell. Searches see them where they were then, less the despawned, until the tick ends. */
  rebuild(): void;
}

/** Finds entities by where they are. It is scratch: rebuild it in each tick that uses it. */
export interface SearchGrid extends Rebuilt {
  /** Visits each entity within `radius`, by cell and then by id. */
  forEachWithin(x: number, y: number, radius: number, visit: FlatVisit): void;
  /** Visits each entity in a box or on its edge, by cell and then by id. On a torus it may run over the area's edge. */
  forEachInBox(lowX: number, lowY: number, highX: number, highY: number, visit: (id: number) => void): void;
  /** Visits the `k` nearest within `radius` that `accept` takes, by distance and then by id. `accept` must only read. */
  forEachNearest(x: number, y: number, k: number, visit: FlatVisit, radius?: number, accept?: Accept): void;
  /** The first that `forEachNearest` would visit, or `NONE`. */
  nearest(x: number, y: number, radius?: number, accept?: Accept): number;
}

/** A {@link SearchGrid} with a `depth`. Each point has a z. */
export interface SearchGrid3D extends Rebuilt {
  forEachWithin(x: number, y: number, z: number, radius: number, visit: Visit): void;
  // prettier-ignore
  forEachInBox(lowX: number, lowY: number, lowZ: number, highX: number, highY: number, highZ: number, visit: (id: number) => void): void;
  forEachNearest(x: number, y: number, z: number, k: number, visit: Visit, radius?: number, accept?: Accept): void;
  nearest(x: number, y: number, z: number, radius?: number, accept?: Accept): number;
}

class Indexed implements Rebuilt {
  protected readonly index: SearchIndex;

  constructor(index: SearchIndex) {
    this.index = index;
  }

  get count(): number {
    return countOf(this.index);
  }

  rebuild(): void {
    this.index.beginBuild();
    sortByCell(this.index);
  }
}

class FlatGrid extends Indexed implements SearchGrid {
  forEachWithin(x: number, y: number, radius: number, visit: FlatVisit): void {
    forEachWithin(this.index, { x, y, z: 0 }, radius, visit);
  }

  forEachInBox(lowX: number, lowY: number, highX: number, highY: number, visit: (id: number) => void): void {
    forEachInBox(this.index, { x: +lowX, y: +lowY, z: 0 }, { x: +highX, y: +highY, z: 0 }, visit);
  }

  forEachNearest(x: number, y: number, k: number, visit: FlatVisit, radius = Infinity, accept?: Accept): void {
    forEachNearest(this.index, { x, y, z: 0 }, k, visit, radius, accept);
  }

  nearest(x: number, y: number, radius = Infinity, accept?: Accept): number {
    return nearest(this.index, { x, y, z: 0 }, radius, accept);
  }
}

class DeepGrid extends Indexed implements SearchGrid3D {
  forEachWithin(x: number, y: number, z: number, radius: number, visit: Visit): void {
    forEachWithin(this.index, { x, y, z }, radius, visit);
  }

  // prettier-ignore
  forEachInBox(lowX: number, lowY: number, lowZ: number, highX: number, highY: number, highZ: number, visit: (id: number) => void): void {
    forEachInBox(this.index, { x: +lowX, y: +lowY, z: +lowZ }, { x: +highX, y: +highY, z: +highZ }, visit);
  }

  forEachNearest(x: number, y: number, z: number, k: number, visit: Visit, radius = Infinity, accept?: Accept): void {
    forEachNearest(this.index, { x, y, z }, k, visit, radius, accept);
  }

  nearest(x: number, y: number, z: number, radius = Infinity, accept?: Accept): number {
    return nearest(this.index, { x, y, z }, radius, accept);
  }
}

export const gridOver = (index: SearchIndex): SearchGrid | SearchGrid3D =>
  index.axes.length > 2 ? new DeepGrid(index) : new FlatGrid(index);
