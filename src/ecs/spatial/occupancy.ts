// Who is in each cell of a lattice, as a cache of the positions. Each cell has a list in ascending order of id, so
// nothing about it depends on history, and it can be brought up to date with any state. Compiled systems are specialised
// on this text.

import { NONE } from "../memory/abi.ts";
import type { Numbers, Resident } from "./space.ts";

/** Every table holds its numbers plus one, so that untouched memory is an empty lattice. */
export interface OccupancyParts {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  /** By axis, and then by id. */
  readonly coordinates: readonly Numbers[];
  readonly stamps: Numbers;
  /** A bit for each id. */
  readonly visible: Numbers;
  readonly residents: readonly Resident[];
  /** By cell: its lowest id. */
  readonly heads: Numbers;
  /** By id: the cell that lists it, and its neighbours in that list. The first's `previous` is the last. */
  readonly listedIn: Numbers;
  readonly next: Numbers;
  readonly previous: Numbers;
  /** By resident, as they are: the end of the ids that may be listed, and of the newborn that have been. */
  readonly listedTo: Numbers;
  readonly bornTo: Numbers;
}

const isBelow = (value: number, limit: number): boolean => value >= 0 && value < limit;

export const indexOf = ({ width, height }: OccupancyParts, x: number, y: number, z: number): number =>
  (Math.imul((Math.imul(z, height) + y) | 0, width) + x) | 0;

/** The cell that an entity's fields name, or `NONE`. */
function cellNamed(parts: OccupancyParts, id: number): number {
  const { coordinates } = parts;
  const x = coordinates[0][id];
  const y = coordinates[1][id];
  const z = coordinates.length > 2 ? coordinates[2][id] : 0;
  const isInside = isBelow(x, parts.width) && isBelow(y, parts.height) && isBelow(z, parts.depth);
  return isInside ? indexOf(parts, x | 0, y | 0, z | 0) : NONE;
}

function unlist({ heads, next, previous }: OccupancyParts, id: number, cell: number): void {
  const head = heads[cell];
  const before = previous[id];
  const after = next[id];
  if (head === id + 1) heads[cell] = after;
  else next[before - 1] = after;
  previous[(after === 0 ? head : after) - 1] = before;
}

function list({ heads, next, previous }: OccupancyParts, id: number, cell: number): void {
  const own = id + 1;
  const head = heads[cell];
  const last = head === 0 ? own : previous[head - 1];
  if (head === 0 || own < head) {
    heads[cell] = own;
    next[id] = head;
    previous[id] = last;
    if (head !== 0) previous[head - 1] = own;
    return;
  }
  // From the end, since entities mostly arrive in ascending order.
  let before = last;
  while (before > own) before = previous[before - 1];
  const after = next[before - 1];
  next[before - 1] = own;
  next[id] = after;
  previous[id] = before;
  previous[(after === 0 ? head : after) - 1] = own;
}

export function relist(parts: OccupancyParts, id: number, cell: number): void {
  const old = parts.listedIn[id] - 1;
  if (old === cell) return;
  if (old !== NONE) unlist(parts, id, old);
  if (cell !== NONE) list(parts, id, cell);
  parts.listedIn[id] = cell + 1;
}

/** Brings the lists up to date with all positions, or only with those of the entities spawned since the last time. */
export function reconcile(parts: OccupancyParts, isWhole: boolean): void {
  const { residents, stamps, listedTo } = parts;
  for (let index = 0; index < residents.length; index++) {
    const { begin, end, bornFrom, bornTo } = residents[index];
    const from = isWhole ? begin : Math.max(bornFrom, parts.bornTo[index]);
    const to = isWhole ? Math.max(end, listedTo[index]) : bornTo;
    for (let id = from; id < to; id++) {
      // The newborn lie among older entities, which queries see.
      if (!isWhole && ((parts.visible[id >> 5] >> id) & 1) !== 0) continue;
      relist(parts, id, stamps[id] === 0 ? NONE : cellNamed(parts, id));
    }
    listedTo[index] = end;
    parts.bornTo[index] = bornTo;
  }
}

export function hasNewborn({ residents, bornTo }: OccupancyParts): boolean {
  let isAny = false;
  for (let index = 0; index < residents.length; index++) isAny ||= residents[index].bornTo !== bornTo[index];
  return isAny;
}
