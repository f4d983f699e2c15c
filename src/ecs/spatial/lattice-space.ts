// Declaring a lattice, and giving it its memory.

import { RetickError } from "../../errors.ts";
import { bindColumn } from "../memory/columns.ts";
import type { StateLayout } from "../memory/layout.ts";
import type { Planner } from "../memory/planner.ts";
import type { WorldMemory } from "../memory/world-memory.ts";
import type { Entities } from "../entities/entities.ts";
import { refuse } from "../schema/check-fields.ts";
import { readsOf } from "../schema/field-types.ts";
import { typeOf } from "../schema/scalars.ts";
import type { Schema } from "../schema/schema.ts";
import { resolveCount } from "../schema/settings.ts";
import { BoundLattice, type Lattice, type LatticeParts } from "./lattice.ts";
import { hasNewborn, reconcile } from "./occupancy.ts";
import { BoundResident, checkSpace, coordinatesOf, MAX_CELLS, membersOf, SIDES, wrapsAlong } from "./space.ts";
import type { Numbers, Space, SpaceOptions } from "./space.ts";

export interface LatticeOptions extends SpaceOptions {
  /** True lets no entity move to a cell that another is in. */
  readonly single?: boolean;
}

/** Who last took in all positions. Each compiled step starts by making it nobody. */
export const CAUGHT_UP = { nobody: 0, host: 1, compiled: 2 };

type Sizes = (typeof SIDES)[number] | "cells";
type Addresses = "listedIn" | "next" | "previous" | "heads" | "listedTo" | "bornTo" | "caughtUp";
export type LatticePlan = Readonly<Record<Sizes | Addresses, number>>;

function check(name: string, options: LatticeOptions, schema: Schema): void {
  const owner = `the lattice "${name}"`;
  const fields = checkSpace(owner, options, schema, ["single"]);
  if (typeof (options.single ?? false) !== "boolean") refuse(`In ${owner}: single must be true or false.`);
  if (fields.some((field) => readsOf(field) !== "number" || typeOf(field).isFloat))
    refuse(`In ${owner}: each coordinate must be a whole number of up to 32 bits, such as t.i16.`);
}

function plan(name: string, options: LatticeOptions, planner: Planner, layout: StateLayout): LatticePlan {
  const columns = coordinatesOf(options, layout);
  const [width, height, depth = 1] = columns.map(({ field, name: axis }, index) => {
    const what = `The ${SIDES[index]} of the lattice "${name}"`;
    const side = resolveCount(options[SIDES[index]] ?? 1, planner.sizing, what);
    const most = Number(typeOf(field).bounds?.[1]) + 1;
    if (side >= 1 && side <= most) return side;
    const range = `from 1 to ${most}, as ${options.position}.${axis} is t.${field.type}`;
    throw new RetickError("settings", `${what} must be ${range}, not ${side}.`);
  });
  const cells = width * height * depth;
  if (cells > MAX_CELLS)
    throw new RetickError("limit", `The lattice "${name}" needs ${cells} cells, and may have at most ${MAX_CELLS}.`);
  const kinds = membersOf(options, layout.kinds);
  const ids = Math.max(...kinds.map(({ begin, capacity }) => begin + capacity));
  const table = (length: number): number => planner.reservePadded(length * 4);
  return {
    ...{ width, height, depth, cells },
    ...{ caughtUp: table(1), listedTo: table(kinds.length), bornTo: table(kinds.length) },
    ...{ heads: table(cells), listedIn: table(ids), next: table(ids), previous: table(ids) },
  };
}

function bind(
  name: string,
  options: LatticeOptions,
  at: LatticePlan,
  memory: WorldMemory,
  entities: Entities,
): Lattice {
  const { buffer, layout, words } = memory;
  const table = (address: number): Int32Array => words.subarray(address >> 2);
  const caughtUp = table(at.caughtUp);
  let caughtUpIn = -1;
  const parts: LatticeParts = {
    ...{ name, width: at.width, height: at.height, depth: at.depth, cells: at.cells },
    wraps: SIDES.map((side, axis) => options[side] !== undefined && wrapsAlong(options, axis)),
    isSingle: options.single === true,
    coordinates: coordinatesOf(options, layout).map((column) => bindColumn(column, buffer, entities) as Numbers),
    residents: membersOf(options, layout.kinds).map((kind) => new BoundResident(kind, words)),
    ...{ stamps: entities.stamps, visible: table(layout.visible) },
    ...{ heads: table(at.heads), listedIn: table(at.listedIn), next: table(at.next), previous: table(at.previous) },
    ...{ listedTo: table(at.listedTo), bornTo: table(at.bornTo) },
    catchUp(): void {
      const now = memory.epoch + memory.settlings;
      const isStale = caughtUpIn !== now || caughtUp[0] !== CAUGHT_UP.host;
      if (!isStale && !hasNewborn(parts)) return;
      reconcile(parts, isStale);
      caughtUpIn = now;
      caughtUp[0] = CAUGHT_UP.host;
    },
    requireOpen: () => memory.requireOpen("move an entity"),
  };
  return new BoundLattice(parts);
}

/**
 * Declares a lattice, under `spaces`: cells that entities stand in, with neighbourhoods.
 *
 * @example
 * ```ts
 * import { defineSimulation, lattice, t } from "retick";
 *
 * export default defineSimulation({
 *   id: "ants",
 *   components: { Cell: { x: t.i16, y: t.i16 } },
 *   kinds: { ant: { capacity: 100, has: ["Cell"] } },
 *   streams: ["walk"],
 *   spaces: { yard: lattice({ kinds: ["ant"], position: "Cell", width: 50, height: 50, wrap: true }) },
 *   systems: [
 *     function walk({ query, rng, spaces: { yard } }) {
 *       for (const ant of query(["ant"])) yard.move(ant, yard.randomAround(yard.cellOf(ant), rng.walk));
 *     },
 *   ],
 * });
 * ```
 */
export function lattice<Kind extends string>(
  options: LatticeOptions & { readonly kinds: readonly Kind[] },
): Space<Lattice<Kind>> {
  return {
    type: "lattice",
    options,
    check: (name, schema) => check(name, options, schema),
    plan: (name, planner, layout) => plan(name, options, planner, layout),
    bind: (name, at, memory, entities) => bind(name, options, at as LatticePlan, memory, entities),
  };
}
