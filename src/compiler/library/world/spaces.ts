// Lattices and search grids. Their code is the engine's own, in ecs/spatial: this gives it the memory to work on.

import { BoundLattice, type LatticeParts } from "../../../ecs/spatial/lattice.ts";
import { CAUGHT_UP, type LatticeOptions } from "../../../ecs/spatial/lattice-space.ts";
import { hasNewborn, reconcile } from "../../../ecs/spatial/occupancy.ts";
import type { Axis } from "../../../ecs/spatial/axis.ts";
import { gridOver } from "../../../ecs/spatial/search-grid.ts";
import type { SearchIndex } from "../../../ecs/spatial/search-index.ts";
import { AXIS_NUMBERS } from "../../../ecs/spatial/search-space.ts";
import { fieldsOf, MAX_CELLS, membersOf, wrapsAlong } from "../../../ecs/spatial/space.ts";
import type { Numbers, Resident, SpaceOptions } from "../../../ecs/spatial/space.ts";
import { mapValues } from "../../../ecs/schema/schema.ts";
import type { NumberType } from "../../../ecs/schema/storage.ts";
import { Linked, Region, type Access, type WholeRange } from "../../ir/node.ts";
import { addressOf, allocate, assume, demand, eachKnown, gate, isNoted, keepBytes } from "../intrinsics.ts";
import { instruction, LibraryObject, load, note, store } from "../intrinsics.ts";
import { elementsOf, type Elements, type View } from "../typed-arrays.ts";
import { endOf, findComponent, type Component, type Entities } from "./entities.ts";
import { COUNTS, number, wordAt, type Path, type Places } from "./places.ts";

const BEST: Access = { region: new Region("neighbours", "temporary"), type: "f64", shift: 3, offset: 0 };

/** A table whose indexes are inside it by construction, and so are not checked. */
class Unchecked extends LibraryObject {
  [index: number]: number;
  readonly $access: Access;
  readonly $start: number;

  constructor(access: Access, start = 0) {
    super();
    this.$access = access;
    this.$start = start;
  }

  $get(index: number): number {
    return load(this.$access, this.$start === 0 ? index : (this.$start + index) | 0);
  }

  $set(index: number, value: number): void {
    store(this.$access, this.$start === 0 ? index : (this.$start + index) | 0, value);
  }
}

export const wholeUpTo = (value: number, most: number): number =>
  assume(Math.min(Math.max(instruction("i32.trunc_sat_f64_s", value), 0), most), COUNTS);

const tableAt = (path: Path, role: Region["role"], type: NumberType, values?: WholeRange): Unchecked =>
  new Unchecked(elementsOf(new Region(path.slice(1).join("."), role, { base: new Linked(path), values }), type));

const countAt = (...path: Path): number => number(new Linked(["spaces", ...path], MAX_CELLS));

function coordinatesOf(entities: Entities, options: SpaceOptions): Elements[] {
  const { columns } = findComponent(entities, options.position) as Component;
  return fieldsOf(options).flatMap((field) =>
    columns.filter(({ name }) => name === field).map(({ values }) => (values as View).$elements),
  );
}

function residentsOf(places: Places, options: SpaceOptions): Resident[] {
  return membersOf(options, places.kinds).map((kind) => ({
    name: kind.name,
    begin: kind.begin,
    get end(): number {
      return endOf(places, kind);
    },
    get bornFrom(): number {
      return assume(load(places.kind.bornFrom, kind.at), COUNTS);
    },
    get bornTo(): number {
      return assume(load(places.kind.bornTo, kind.at), COUNTS);
    },
  }));
}

function axisOf(name: string, options: SpaceOptions, index: number): Axis {
  const axis = { wraps: wrapsAlong(options, index), cells: countAt(name, "axes", index, "cells") };
  for (const [at, member] of AXIS_NUMBERS.entries()) {
    const word = wordAt(`${name}.${member}`, ["spaces", name, "axes", index, "address"], at * 2, "f64", "constant");
    Object.defineProperty(axis, member, { get: () => load(word, 0) });
  }
  return axis as Axis;
}

function searchIndexOf(entities: Entities, name: string, options: SpaceOptions): SearchIndex {
  const { places } = entities;
  // A build is undone by its `builtIn` alone, unless it replaces one of the same tick.
  const table = (type: NumberType, values: WholeRange | undefined, ...path: Path): Unchecked =>
    tableAt(["spaces", name, ...path], "temporary", type, values);
  const builtIn = wordAt(`${name}.builtIn`, ["spaces", name, "builtIn"], 0, "i32", "state");
  const sources = coordinatesOf(entities, options).map((elements) => new Unchecked(elements));
  const [starts, ids] = [table("i32", COUNTS, "starts"), table("i32", places.idRange, "ids")];
  const rankStamps = table("u32", undefined, "rankStamps");
  const byAxis = sources.map((_, axis) => table("f64", undefined, "axes", axis, "places"));
  const byRank = [ids, rankStamps, ...byAxis];
  const keep = ({ $access }: Unchecked, length: number): void =>
    keepBytes(addressOf($access, 0), addressOf($access, length));
  return {
    ...{ name, sources, starts, ids, rankStamps, places: byAxis, keys: table("i32", COUNTS, "keys") },
    axes: sources.map((_, axis) => axisOf(name, options, axis)),
    cells: countAt(name, "cells"),
    kinds: residentsOf(places, options),
    stamps: new Unchecked(places.stamps),
    get isBuilt(): boolean {
      return load(builtIn, 0) === load(places.header.scratchEpoch, 0);
    },
    beginBuild(): void {
      if (this.isBuilt) {
        keep(starts, this.cells + 1);
        eachKnown(byRank, (each) => keep(each, starts[this.cells]));
      }
      store(builtIn, 0, load(places.header.scratchEpoch, 0));
    },
    borrow: (length): Numbers => new Unchecked(BEST, allocate(length, 8) >> 3),
    giveBack: () => undefined,
  };
}

interface LatticeModel extends LatticeParts {
  beginStep(): void;
}

function latticeOf(entities: Entities, name: string, options: LatticeOptions): LatticeModel {
  const { places } = entities;
  const table = (member: string): Unchecked => tableAt(["spaces", name, member], "state", "i32", COUNTS);
  const caughtUp = wordAt(`${name}.caughtUp`, ["spaces", name, "caughtUp"], 0, "i32", "temporary");
  const coordinates = coordinatesOf(entities, options);
  const [uses, writes] = [`uses ${name}`, `writes ${options.position}`];
  for (const elements of coordinates) Object.assign(elements, { noteOnWrite: writes });
  // To this lattice, another's move is a position that the system wrote.
  const sharesPosition = Object.values(places.schema.spaces ?? {}).some(
    (other) => other.type === "lattice" && other.options !== options && other.options.position === options.position,
  );
  // Where only `move` changes positions, taking them in as the step begins does the same, and leaves its loops free.
  const changes = [writes, ...options.kinds.map((kind) => `spawns ${kind}`)];
  const catchesUpFirst = (): boolean => !changes.some((change) => isNoted(change));
  return {
    ...{ name, width: countAt(name, "width"), height: countAt(name, "height"), cells: countAt(name, "cells") },
    depth: coordinates.length > 2 ? countAt(name, "depth") : 1,
    wraps: [0, 1, 2].map((axis) => axis < coordinates.length && wrapsAlong(options, axis)),
    isSingle: options.single === true,
    coordinates: coordinates.map((elements) => new Unchecked(elements)),
    residents: residentsOf(places, options),
    ...{ stamps: new Unchecked(places.stamps), visible: new Unchecked(places.visible) },
    ...{ heads: table("heads"), listedIn: table("listedIn"), next: table("next"), previous: table("previous") },
    ...{ listedTo: table("listedTo"), bornTo: table("bornTo") },
    beginStep(): void {
      store(caughtUp, 0, CAUGHT_UP.nobody);
      if (isNoted(uses) && catchesUpFirst()) reconcile(this, true);
    },
    catchUp(): void {
      note(uses);
      if (catchesUpFirst()) return;
      const isStale = load(caughtUp, 0) !== CAUGHT_UP.compiled;
      if (!isStale && !hasNewborn(this)) return;
      reconcile(this, isStale);
      store(caughtUp, 0, CAUGHT_UP.compiled);
    },
    requireOpen(): void {
      demand(gate() !== "closed");
      if (sharesPosition) note(writes);
    },
  };
}

export class Spaces {
  /** What a system sees. */
  readonly members: object;
  readonly #lattices: LatticeModel[] = [];

  constructor(entities: Entities) {
    this.members = mapValues(entities.places.schema.spaces ?? {}, ({ type, options }, name) => {
      if (type === "grid") return gridOver(searchIndexOf(entities, name, options));
      const parts = latticeOf(entities, name, options);
      this.#lattices.push(parts);
      return new BoundLattice(parts);
    });
  }

  /** Comes before each of a simulation's functions that the interpreter would call. */
  beginStep(): void {
    eachKnown(this.#lattices, (lattice) => lattice.beginStep());
  }
}
