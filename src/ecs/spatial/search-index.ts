// Entities sorted by cell, and the searches among them. Two dimensions are three with a z of 0. The engine runs this text,
// and compiled systems are specialised on it.

import { RetickError, show } from "../../errors.ts";
import { NONE } from "../memory/abi.ts";
import {
  cellAfter,
  cellAlong,
  intervalOf,
  isBetween,
  offsetAlong,
  spanOf,
  wrapped,
  type Axis,
  type Span,
} from "./axis.ts";
import { wholeUpTo, type Numbers } from "./space.ts";

/** Offsets lead from the search's center to the entity, the shorter way round. */
export type Visit = (id: number, distanceSquared: number, dx: number, dy: number, dz: number) => void;
export type Accept = (id: number) => boolean;

export interface Point {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** An entity's place in the order of cells is its rank. */
export interface SearchIndex {
  readonly name: string;
  readonly axes: readonly Axis[];
  readonly cells: number;
  readonly kinds: readonly { readonly begin: number; readonly end: number }[];
  readonly stamps: Numbers;
  /** By axis, and then by id. */
  readonly sources: readonly { readonly [id: number]: number | bigint }[];
  /** By cell: its first rank. One more entry holds the count. */
  readonly starts: Numbers;
  /** By rank: the entity and its stamp, and by axis its wrapped place. */
  readonly ids: Numbers;
  readonly rankStamps: Numbers;
  readonly places: readonly Numbers[];
  /** While it is built: each entity's cell, in the order of ids. */
  readonly keys: Numbers;
  readonly isBuilt: boolean;
  /** Comes before a build's first store. */
  beginBuild(): void;
  /** Room for so many numbers, until it is given back. */
  borrow(length: number): Numbers;
  giveBack(room: Numbers): void;
}

export const MOST_NEAREST = 1024;
const MOST_RANKS = 2 ** 28;
const FLAT: Span = { first: 0, last: 0, beforeGap: -1, gap: 0 };
/** A search for the nearest starts with a box that would hold this many times as many, if all were spread evenly. */
const FIRST_SURPLUS = 2;

const isDeep = ({ axes }: SearchIndex): boolean => axes.length > 2;

export function countOf(index: SearchIndex): number {
  if (index.isBuilt) return index.starts[index.cells];
  throw new RetickError("usage", `The grid "${index.name}" was not built in this tick. Call its rebuild() first.`);
}

const placeOf = ({ axes, sources }: SearchIndex, axis: number, id: number): number =>
  wrapped(axes[axis], Number(sources[axis][id]));

function cellOf(index: SearchIndex, id: number): number {
  const { axes } = index;
  const layer = isDeep(index) ? Math.imul(cellAlong(axes[2], placeOf(index, 2, id)), axes[1].cells) : 0;
  const row = (layer + cellAlong(axes[1], placeOf(index, 1, id))) | 0;
  return (Math.imul(row, axes[0].cells) + cellAlong(axes[0], placeOf(index, 0, id))) | 0;
}

/** A stable counting sort by cell. */
export function sortByCell(index: SearchIndex): void {
  const { kinds, stamps, starts, keys, ids, places, cells } = index;
  for (let cell = 0; cell <= cells; cell++) starts[cell] = 0;
  let count = 0;
  for (let kind = 0; kind < kinds.length; kind++) {
    for (let id = kinds[kind].begin, { end } = kinds[kind]; id < end; id++) {
      if (stamps[id] === 0) continue;
      const cell = cellOf(index, id);
      keys[count] = cell;
      starts[cell] = (starts[cell] + 1) | 0;
      count = (count + 1) | 0;
    }
  }
  for (let cell = 0, total = 0; cell <= cells; cell++) starts[cell] = total = (total + starts[cell]) | 0;
  // Filling each cell from its end leaves `starts` at its start.
  for (let kind = kinds.length - 1, left = count; kind >= 0; kind--) {
    for (let id = kinds[kind].end - 1, { begin } = kinds[kind]; id >= begin; id--) {
      if (stamps[id] === 0) continue;
      left = (left - 1) | 0;
      const rank = (starts[keys[left]] - 1) | 0;
      starts[keys[left]] = rank;
      ids[rank] = id;
    }
  }
  for (let rank = 0; rank < count; rank++) {
    const id = ids[rank];
    index.rankStamps[rank] = stamps[id];
    for (let axis = 0; axis < places.length; axis++) places[axis][rank] = placeOf(index, axis, id);
  }
}

const isAlive = ({ stamps, ids, rankStamps }: SearchIndex, rank: number): boolean =>
  stamps[ids[rank]] === rankStamps[rank];

/** Visits, in ascending order, the runs of ranks in all cells that lie within `reach` of a box. */
function forEachRun(
  index: SearchIndex,
  low: Point,
  high: Point,
  reach: number,
  visit: (from: number, to: number) => void,
): void {
  const { axes, starts } = index;
  const columns = spanOf(axes[0], low.x, high.x, reach);
  const rows = spanOf(axes[1], low.y, high.y, reach);
  const layers = isDeep(index) ? spanOf(axes[2], low.z, high.z, reach) : FLAT;
  for (let layer = layers.first; layer <= layers.last; layer = cellAfter(layers, layer)) {
    for (let row = rows.first; row <= rows.last; row = cellAfter(rows, row)) {
      const start = Math.imul((Math.imul(layer, axes[1].cells) + row) | 0, axes[0].cells);
      // The cells of a row lie together, so it takes one run of ranks, or two around a gap.
      let column = columns.first;
      do {
        const last = column <= columns.beforeGap ? columns.beforeGap : columns.last;
        visit(starts[(start + column) | 0], starts[(start + last + 1) | 0]);
        column = cellAfter(columns, last);
      } while (axes[0].wraps && column <= columns.last);
    }
  }
}

const wrappedPoint = (index: SearchIndex, { x, y, z }: Point): Point => ({
  x: wrapped(index.axes[0], +x),
  y: wrapped(index.axes[1], +y),
  z: isDeep(index) ? wrapped(index.axes[2], +z) : 0,
});

const offsetTo = ({ axes, places }: SearchIndex, axis: number, from: number, rank: number): number =>
  axis < axes.length ? offsetAlong(axes[axis], from, places[axis][rank]) : 0;

/** `visit` is given a rank in the id's place. */
function forEachRankWithin(index: SearchIndex, center: Point, radius: number, visit: Visit): void {
  if (!(radius >= 0)) return;
  const most = radius * radius;
  forEachRun(index, center, center, +radius, (from, to) => {
    for (let rank = from; rank < to; rank++) {
      const dx = offsetTo(index, 0, center.x, rank);
      const dy = offsetTo(index, 1, center.y, rank);
      const dz = offsetTo(index, 2, center.z, rank);
      const square = isDeep(index) ? dx * dx + dy * dy + dz * dz : dx * dx + dy * dy;
      if (square <= most && isAlive(index, rank)) visit(rank, square, dx, dy, dz);
    }
  });
}

export function forEachWithin(index: SearchIndex, point: Point, radius: number, visit: Visit): void {
  if (countOf(index) === 0) return;
  forEachRankWithin(index, wrappedPoint(index, point), radius, (rank, square, dx, dy, dz) =>
    visit(index.ids[rank], square, dx, dy, dz),
  );
}

export function forEachInBox(index: SearchIndex, low: Point, high: Point, visit: (id: number) => void): void {
  const { axes, places } = index;
  if (countOf(index) === 0 || !(low.x <= high.x && low.y <= high.y && low.z <= high.z)) return;
  const xs = intervalOf(axes[0], low.x, high.x);
  const ys = intervalOf(axes[1], low.y, high.y);
  const zs = isDeep(index) ? intervalOf(axes[2], low.z, high.z) : undefined;
  forEachRun(index, low, high, 0, (from, to) => {
    for (let rank = from; rank < to; rank++) {
      const isInside =
        isBetween(xs, places[0][rank]) && isBetween(ys, places[1][rank]) && (!zs || isBetween(zs, places[2][rank]));
      if (isInside && isAlive(index, rank)) visit(index.ids[rank]);
    }
  });
}

/** Calls `search` with ever larger radii, until it says that it has enough or the radius is the limit. */
function widen(index: SearchIndex, wanted: number, limit: number, search: (radius: number) => boolean): void {
  const { axes } = index;
  const across = axes[0].size + axes[1].size + (isDeep(index) ? axes[2].size : 0);
  const area = axes[0].size * axes[1].size;
  const share = (FIRST_SURPLUS * (wanted + 1)) / (countOf(index) + 1);
  let radius = Math.sqrt(area * share) * 0.5;
  if (isDeep(index)) while (8 * radius * radius * radius < area * axes[2].size * share) radius *= 1.25;
  for (;;) {
    const isLast = !(radius > 0 && radius < limit && radius < across);
    if (search(isLast ? limit : radius) || isLast) return;
    radius *= 2;
  }
}

export function nearest(index: SearchIndex, point: Point, limit: number, accept: Accept | undefined): number {
  const center = wrappedPoint(index, point);
  let best = NONE;
  let least = Infinity;
  widen(index, 1, limit, (radius) => {
    forEachRankWithin(index, center, radius, (rank, square) => {
      const id = index.ids[rank];
      const isNearer = square < least || (square === least && (best === NONE || id < best));
      if (!isNearer || (accept !== undefined && !accept(id))) return;
      best = id;
      least = square;
    });
    return best !== NONE;
  });
  return best;
}

export function forEachNearest(
  index: SearchIndex,
  point: Point,
  k: number,
  visit: Visit,
  limit: number,
  accept: Accept | undefined,
): void {
  if (!Number.isInteger(k) || k < 0 || k > MOST_NEAREST)
    throw new RetickError("usage", `forEachNearest() needs a whole number from 0 to ${MOST_NEAREST}, not ${show(k)}.`);
  if (countOf(index) === 0 || k === 0) return;
  const { ids } = index;
  const center = wrappedPoint(index, point);
  const wanted = k | 0;
  // The nearest so far, in order, each as its distance squared and its rank.
  const best = index.borrow(wanted << 1);
  let found = 0;
  const rankAt = (at: number): number => wholeUpTo(best[(at << 1) | 1], MOST_RANKS);
  const precedes = (square: number, id: number, at: number): boolean =>
    square < best[at << 1] || (square === best[at << 1] && id < ids[rankAt(at)]);
  widen(index, wanted, limit, (radius) => {
    found = 0;
    forEachRankWithin(index, center, radius, (rank, square) => {
      const id = ids[rank];
      if (found === wanted && !precedes(square, id, (found - 1) | 0)) return;
      if (accept !== undefined && !accept(id)) return;
      found = Math.min((found + 1) | 0, wanted);
      let at = (found - 1) | 0;
      for (; at > 0 && precedes(square, id, (at - 1) | 0); at = (at - 1) | 0) {
        best[at << 1] = best[((at << 1) - 2) | 0];
        best[(at << 1) | 1] = best[((at << 1) - 1) | 0];
      }
      best[at << 1] = square;
      best[(at << 1) | 1] = rank;
    });
    return found === wanted;
  });
  for (let at = 0; at < found; at++) {
    const rank = rankAt(at);
    const dx = offsetTo(index, 0, center.x, rank);
    const dy = offsetTo(index, 1, center.y, rank);
    if (isAlive(index, rank)) visit(ids[rank], best[at << 1], dx, dy, offsetTo(index, 2, center.z, rank));
  }
  index.giveBack(best);
}
