// A lattice as systems see it. The engine runs this text, and compiled systems are specialised on it.

import { RetickError, show, unknownName } from "../../errors.ts";
import type { Sampling } from "../../math/rng/sampler.ts";
import { NONE } from "../memory/abi.ts";
import { indexOf, reconcile, relist, type OccupancyParts } from "./occupancy.ts";

/** Which cells lie around a cell. */
export interface Neighbourhood {
  /** `moore`, a square or a cube, unless given. `vonNeumann` is what `radius` steps along the axes reach. */
  readonly shape?: "moore" | "vonNeumann";
  /** A whole number: 1 unless given. */
  readonly radius?: number;
  /** Whether the cell itself counts. It does not unless told. */
  readonly center?: boolean;
  /** Only the cells that nobody is in. */
  readonly empty?: boolean;
}

/** A stream, or a keyed stream's draws. */
type Dice = Pick<Sampling, "below">;

/**
 * Cells that entities stand in. A cell is a number from 0 up to `cells`, so an array in a resource can hold its data.
 * Spawns, despawns and moves show at once. Where a method takes a `kind`, it sees only the entities of that kind.
 */
export interface Lattice<Kind extends string = string> {
  readonly width: number;
  readonly height: number;
  /** 1 in two dimensions. */
  readonly depth: number;
  readonly cells: number;
  /** `(z * height + y) * width + x`, for whole numbers. Past an edge it wraps, or gives `NONE`. */
  cellAt(x: number, y: number, z?: number): number;
  xOf(cell: number): number;
  yOf(cell: number): number;
  zOf(cell: number): number;
  /** `NONE` if the entity is dead, or is not on the lattice. */
  cellOf(id: number): number;
  /** Writes the entity's position. On a `single` lattice, a cell that another entity is in is an error. */
  move(id: number, cell: number): void;
  /** Exchanges the cells of two entities. */
  swap(id: number, other: number): void;
  /** Takes in the positions that this system has written by itself. Later systems see them without it. */
  refresh(): void;
  isEmpty(cell: number): boolean;
  count(cell: number, kind?: Kind): number;
  /** The lowest id in the cell, or `NONE`. */
  first(cell: number, kind?: Kind): number;
  /** Any of those in the cell. With nobody there it gives `NONE`, and draws nothing. */
  randomIn(cell: number, rng: Dice, kind?: Kind): number;
  /** Visits those in the cell, in ascending order. */
  forEachIn(cell: number, visit: (id: number) => void): void;
  /** Visits each cell of a neighbourhood once, by its offset in z, then y, then x. */
  forEachAround(cell: number, visit: (cell: number) => void, neighbourhood?: Neighbourhood): void;
  /** Visits those in each cell of a neighbourhood. */
  forEachNeighbour(cell: number, visit: (id: number, cell: number) => void, neighbourhood?: Neighbourhood): void;
  /** Any cell of a neighbourhood. If it has none, this gives `NONE` and draws nothing. */
  randomAround(cell: number, rng: Dice, neighbourhood?: Neighbourhood): number;
  /** Any empty cell, or `NONE`. */
  randomEmpty(rng: Dice): number;
}

export interface LatticeParts extends OccupancyParts {
  readonly name: string;
  readonly cells: number;
  /** By axis, all three. */
  readonly wraps: readonly boolean[];
  readonly isSingle: boolean;
  /** Takes in all positions at the first call in a system, and the newborn's at later ones. */
  catchUp(): void;
  /** Refuses a move outside setup, a system or an action. */
  requireOpen(): void;
}

const NEAREST: Neighbourhood = {};
const NEIGHBOURHOOD_MEMBERS = ["shape", "radius", "center", "empty"];
/** A random cell is tried this often, and once more for every eight cells, before the empty ones are counted. */
const LEAST_TRIES = 16;

const quotient = (whole: number, divisor: number): number => (whole / divisor) | 0;

function refuse({ name }: LatticeParts, message: string): never {
  throw new RetickError("usage", `In the lattice "${name}": ${message}`);
}

function checkedCell(parts: LatticeParts, cell: number): number {
  if (typeof cell === "number" && (cell | 0) === cell && cell >= 0 && cell < parts.cells) return cell | 0;
  const given = cell === NONE ? "NONE" : show(cell);
  return refuse(parts, `a cell is a whole number from 0 to ${parts.cells - 1}, not ${given}.`);
}

function checkedRadius(parts: LatticeParts, neighbourhood: Neighbourhood): number {
  if (typeof neighbourhood !== "object")
    refuse(parts, `a neighbourhood is an object such as { radius: 2 }, not ${show(neighbourhood)}.`);
  for (const name in neighbourhood)
    if (!NEIGHBOURHOOD_MEMBERS.includes(name)) refuse(parts, unknownName("option", name, NEIGHBOURHOOD_MEMBERS));
  const { shape = "moore", radius = 1 } = neighbourhood;
  if (shape !== "moore" && shape !== "vonNeumann") refuse(parts, unknownName("shape", shape, ["moore", "vonNeumann"]));
  if (!Number.isInteger(radius) || radius < 0) refuse(parts, `a radius is a whole number, not ${show(radius)}.`);
  return Math.min(radius, 1 << 29) | 0;
}

/** Whether it is a live entity of one of the lattice's kinds. */
function isResident({ residents, stamps }: LatticeParts, id: number): boolean {
  if (typeof id !== "number" || (id | 0) !== id) return false;
  for (let index = 0; index < residents.length; index++)
    if (id >= residents[index].begin && id < residents[index].end) return stamps[id | 0] !== 0;
  return false;
}

/** The ids of a kind, or all ids. */
function idsOf(parts: LatticeParts, kind: string | undefined): { begin: number; end: number } {
  const { residents } = parts;
  if (kind === undefined) return { begin: 0, end: 1 << 30 };
  for (let index = 0; index < residents.length; index++)
    if (residents[index].name === kind) return { begin: residents[index].begin, end: residents[index].end };
  const names = residents.map(({ name }) => name);
  return refuse(parts, unknownName("kind", kind, names));
}

/** The live entity of a kind that has `skipped` others before it in the cell, or `NONE`. */
function occupant(parts: LatticeParts, cell: number, skipped: number, kind?: string): number {
  const { begin, end } = idsOf(parts, kind);
  let left = skipped;
  for (let id = parts.heads[cell] - 1; id !== NONE && id < end; id = parts.next[id] - 1) {
    if (id < begin || parts.stamps[id] === 0) continue;
    if (left === 0) return id;
    left = (left - 1) | 0;
  }
  return NONE;
}

/** How far a neighbourhood reaches back and ahead along a side. On a short ring, each cell is reached the shorter way. */
const back = (at: number, side: number, wraps: boolean, radius: number): number =>
  Math.min(radius, wraps ? (side - 1) >> 1 : at);
const ahead = (at: number, side: number, wraps: boolean, radius: number): number =>
  Math.min(radius, wraps ? side >> 1 : (side - 1 - at) | 0);

/** For a step that goes round at most once. */
function stepped(at: number, step: number, side: number, wraps: boolean): number {
  const to = (at + step) | 0;
  return !wraps ? to : (to + (side & (to >> 31)) - (side & ((side - 1 - to) >> 31))) | 0;
}

function placeAlong(parts: LatticeParts, at: number, side: number, wraps: boolean): number {
  if (!Number.isInteger(at)) refuse(parts, `a coordinate is a whole number, not ${show(at)}.`);
  if (at >= 0 && at < side) return at | 0;
  if (!wraps) return NONE;
  const rest = (at % side) | 0;
  return rest < 0 ? (rest + side) | 0 : rest;
}

export class BoundLattice implements Lattice {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly cells: number;
  private readonly parts: LatticeParts;

  constructor(parts: LatticeParts) {
    this.width = parts.width;
    this.height = parts.height;
    this.depth = parts.depth;
    this.cells = parts.cells;
    this.parts = parts;
  }

  cellAt(x: number, y: number, z = 0): number {
    const { parts } = this;
    const column = placeAlong(parts, x, parts.width, parts.wraps[0]);
    const row = placeAlong(parts, y, parts.height, parts.wraps[1]);
    const layer = placeAlong(parts, z, parts.depth, parts.wraps[2]);
    return (column | row | layer) < 0 ? NONE : indexOf(parts, column, row, layer);
  }

  xOf(cell: number): number {
    const { parts } = this;
    const at = checkedCell(parts, cell);
    return (at - Math.imul(quotient(at, parts.width), parts.width)) | 0;
  }

  yOf(cell: number): number {
    const { parts } = this;
    return (quotient(checkedCell(parts, cell), parts.width) - Math.imul(this.zOf(cell), parts.height)) | 0;
  }

  zOf(cell: number): number {
    const { parts } = this;
    const at = checkedCell(parts, cell);
    return parts.coordinates.length > 2 ? quotient(at, Math.imul(parts.width, parts.height)) : 0;
  }

  cellOf(id: number): number {
    const { parts } = this;
    parts.catchUp();
    return isResident(parts, id) ? parts.listedIn[id | 0] - 1 : NONE;
  }

  private put(id: number, cell: number): void {
    const { coordinates } = this.parts;
    coordinates[0][id] = this.xOf(cell);
    coordinates[1][id] = this.yOf(cell);
    if (coordinates.length > 2) coordinates[2][id] = this.zOf(cell);
    relist(this.parts, id, cell);
  }

  move(id: number, cell: number): void {
    const { parts } = this;
    const to = checkedCell(parts, cell);
    parts.requireOpen();
    parts.catchUp();
    if (!isResident(parts, id)) refuse(parts, `${show(id)} is no live entity of its kinds, and cannot be moved.`);
    if (parts.isSingle && parts.listedIn[id | 0] !== to + 1 && occupant(parts, to, 0) !== NONE)
      refuse(
        parts,
        `entity ${id} cannot move to cell ${to}, which entity ${this.first(to)} is in. Ask isEmpty() first.`,
      );
    this.put(id | 0, to);
  }

  swap(id: number, other: number): void {
    this.parts.requireOpen();
    const [own, others] = [this.cellOf(id), this.cellOf(other)];
    if (own === NONE || others === NONE) refuse(this.parts, `${show(own === NONE ? id : other)} is not on it.`);
    this.put(id | 0, others);
    this.put(other | 0, own);
  }

  refresh(): void {
    reconcile(this.parts, true);
  }

  isEmpty(cell: number): boolean {
    return this.first(cell) === NONE;
  }

  count(cell: number, kind?: string): number {
    const { parts } = this;
    const { begin, end } = idsOf(parts, kind);
    parts.catchUp();
    let count = 0;
    for (let id = parts.heads[checkedCell(parts, cell)] - 1; id !== NONE && id < end; id = parts.next[id] - 1)
      if (id >= begin && parts.stamps[id] !== 0) count = (count + 1) | 0;
    return count;
  }

  first(cell: number, kind?: string): number {
    this.parts.catchUp();
    return occupant(this.parts, checkedCell(this.parts, cell), 0, kind);
  }

  randomIn(cell: number, rng: Dice, kind?: string): number {
    const count = this.count(cell, kind);
    return count === 0 ? NONE : occupant(this.parts, cell | 0, rng.below(count) | 0, kind);
  }

  forEachIn(cell: number, visit: (id: number) => void): void {
    this.parts.catchUp();
    this.visitIn(checkedCell(this.parts, cell), visit);
  }

  private visitIn(cell: number, visit: (id: number) => void): void {
    const { parts } = this;
    const { heads, next, listedIn, stamps } = parts;
    let id = heads[cell] - 1;
    while (id !== NONE) {
      const last = id;
      if (stamps[id] !== 0) {
        visit(id);
        parts.catchUp();
      }
      // If the visit took this one away, the walk finds its place again.
      id = (listedIn[last] === cell + 1 ? next[last] : heads[cell]) - 1;
      while (id !== NONE && id < last) id = next[id] - 1;
    }
  }

  forEachAround(cell: number, visit: (cell: number) => void, neighbourhood = NEAREST): void {
    const { parts } = this;
    const { width, height, depth, wraps } = parts;
    const radius = checkedRadius(parts, neighbourhood);
    const { shape, center, empty } = neighbourhood;
    const cost = shape === "vonNeumann" ? 1 : 0;
    const x = this.xOf(cell);
    const y = this.yOf(cell);
    const z = this.zOf(cell);
    const isDeep = parts.coordinates.length > 2;
    const lastZ = isDeep ? ahead(z, depth, wraps[2], radius) : 0;
    for (let dz = isDeep ? -back(z, depth, wraps[2], radius) | 0 : 0; dz <= lastZ; dz++) {
      const reachY = (radius - Math.imul(cost, Math.abs(dz))) | 0;
      const lastY = ahead(y, height, wraps[1], reachY);
      for (let dy = -back(y, height, wraps[1], reachY) | 0; dy <= lastY; dy++) {
        const reachX = (reachY - Math.imul(cost, Math.abs(dy))) | 0;
        const lastX = ahead(x, width, wraps[0], reachX);
        const row = indexOf(parts, 0, stepped(y, dy, height, wraps[1]), stepped(z, dz, depth, wraps[2]));
        for (let dx = -back(x, width, wraps[0], reachX) | 0; dx <= lastX; dx++) {
          const other = (row + stepped(x, dx, width, wraps[0])) | 0;
          if ((center || other !== cell) && (!empty || this.isEmpty(other))) visit(other);
        }
      }
    }
  }

  forEachNeighbour(cell: number, visit: (id: number, cell: number) => void, neighbourhood?: Neighbourhood): void {
    this.parts.catchUp();
    this.forEachAround(cell, (other) => this.visitIn(other, (id) => visit(id, other)), neighbourhood);
  }

  /** What counting and walking would give, for a whole rectangle. */
  private randomInSquare(cell: number, rng: Dice, radius: number, hasCenter: boolean): number {
    const { parts } = this;
    const { width, height, wraps } = parts;
    const x = this.xOf(cell);
    const y = this.yOf(cell);
    const left = back(x, width, wraps[0], radius);
    const top = back(y, height, wraps[1], radius);
    const columns = (left + 1 + ahead(x, width, wraps[0], radius)) | 0;
    const count = (Math.imul(columns, top + 1 + ahead(y, height, wraps[1], radius)) - (hasCenter ? 0 : 1)) | 0;
    if (count === 0) return NONE;
    const drawn = rng.below(count) | 0;
    const place = hasCenter ? drawn : (drawn + +(drawn >= ((Math.imul(top, columns) + left) | 0))) | 0;
    const row = quotient(place, columns);
    const column = (place - Math.imul(row, columns)) | 0;
    return indexOf(parts, stepped(x, column - left, width, wraps[0]), stepped(y, row - top, height, wraps[1]), 0);
  }

  randomAround(cell: number, rng: Dice, neighbourhood = NEAREST): number {
    const radius = checkedRadius(this.parts, neighbourhood);
    if (this.parts.coordinates.length === 2 && neighbourhood.shape !== "vonNeumann" && !neighbourhood.empty)
      return this.randomInSquare(cell, rng, radius, !!neighbourhood.center);
    let count = 0;
    this.forEachAround(cell, () => (count = (count + 1) | 0), neighbourhood);
    if (count === 0) return NONE;
    let left = rng.below(count) | 0;
    let chosen = NONE;
    const take = (other: number): void => {
      if (left === 0) chosen = other;
      left = (left - 1) | 0;
    };
    this.forEachAround(cell, take, neighbourhood);
    return chosen;
  }

  randomEmpty(rng: Dice): number {
    const { parts, cells } = this;
    parts.catchUp();
    for (let tries = LEAST_TRIES + (cells >> 3); tries > 0; tries--) {
      const cell = rng.below(cells) | 0;
      if (occupant(parts, cell, 0) === NONE) return cell;
    }
    let count = 0;
    for (let cell = 0; cell < cells; cell++) if (occupant(parts, cell, 0) === NONE) count = (count + 1) | 0;
    if (count === 0) return NONE;
    let chosen = NONE;
    for (let left = rng.below(count) | 0; left >= 0;) {
      chosen = (chosen + 1) | 0;
      if (occupant(parts, chosen, 0) === NONE) left = (left - 1) | 0;
    }
    return chosen;
  }
}
