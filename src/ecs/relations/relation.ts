// The compiler specialises this file as it stands, on a store of its own. assembly/ecs/links.ts takes out of the rings
// what was despawned, when the system ends. Until then a walk passes over it.

import { RetickError } from "../../errors.ts";
import { NONE } from "../memory/abi.ts";
import type { RefColumn } from "../memory/columns.ts";
import type { Fields, ValuesOf } from "../schema/fields.ts";

/** The links at one end, as a ring for each entity. Each number is a link's slot plus one, and 0 is none. */
export interface Rings {
  /** By link: the entity at the other end. */
  readonly others: RefColumn;
  readonly next: Int32Array;
  readonly previous: Int32Array;
  /** By entity. */
  readonly first: Int32Array;
  /** Whether it is alive, and of a kind that may be at this end. */
  admits(id: number): boolean;
}

export interface LinkStore {
  readonly name: string;
  readonly isExclusive: boolean;
  /** The id of the first link's slot. */
  readonly begin: number;
  readonly outgoing: Rings;
  readonly incoming: Rings;
  isAlive(id: number): boolean;
  /** Makes a link, and marks its source as one. */
  spawn(source: number): number;
  despawn(link: number): void;
  write(link: number, values: object): void;
}

/** A query's term: the sources of one target. */
export class Pair {
  readonly relation: Relation;
  readonly target: number;

  constructor(relation: Relation, target: number) {
    this.relation = relation;
    this.target = target;
  }
}

/** Visits the live links of a ring, oldest first. Those that `visit` adds are left out. */
function walk(store: LinkStore, rings: Rings, id: number, visit: (other: number, link: number) => void): void {
  if (!rings.admits(id) || rings.first[id] === 0) return;
  const base = store.begin - 1;
  const last = base + rings.previous[base + rings.first[id]];
  for (let link = base + rings.first[id]; ; link = base + rings.next[link]) {
    const other = rings.others.get(link);
    if (other !== NONE && store.isAlive(link)) visit(other, link);
    if (link === last) return;
  }
}

function append(base: number, { next, previous, first }: Rings, id: number, link: number): void {
  if (first[id] === 0) previous[link] = first[id] = link - base;
  const head = first[id];
  const last = previous[base + head];
  previous[link] = last;
  next[base + last] = link - base;
  next[link] = head;
  previous[base + head] = link - base;
}

/**
 * Links between entities. A link has an id, which indexes the relation's own fields: `MemberOf.rank[link]`. Links are
 * looked up from either end, in the order that they were added. In a query, a relation matches its sources.
 *
 * @example
 * ```ts
 * import { defineSimulation, t } from "retick";
 *
 * export default defineSimulation({
 *   id: "convoy",
 *   kinds: { truck: {}, crate: {} },
 *   relations: { CarriedBy: { to: ["truck"], exclusive: true, onDespawn: "cascade", fields: { order: t.u8 } } },
 *   setup({ spawn, CarriedBy }) {
 *     const truck = spawn("truck");
 *     for (const order of [1, 2]) CarriedBy.add(spawn("crate"), truck, { order });
 *     console.log(CarriedBy.sources(truck));
 *   },
 *   systems: [],
 * });
 * ```
 */
export class Relation<F extends Fields = Fields> {
  readonly #store: LinkStore;

  /** @internal */
  constructor(store: LinkStore) {
    this.#store = store;
  }

  /** Gives the link. One that is there already keeps its place, and the fields that `values` leaves out. */
  add(source: number, target: number, values?: Partial<ValuesOf<F>>): number {
    const store = this.#store;
    const { outgoing, incoming } = store;
    if (!outgoing.admits(source) || !incoming.admits(target)) {
      const remedy = "Both must be alive, and of the kinds that it lists under `from` and `to`.";
      throw new RetickError("usage", `${store.name} cannot link ${source} to ${target}. ${remedy}`);
    }
    let link = this.find(source, target);
    if (link === NONE) {
      const replaced = store.isExclusive ? this.#newest(source) : NONE;
      link = store.spawn(source);
      if (replaced !== NONE) store.despawn(replaced);
      outgoing.others.set(link, target);
      incoming.others.set(link, source);
      append(store.begin - 1, outgoing, source, link);
      append(store.begin - 1, incoming, target, link);
    }
    if (values !== undefined) store.write(link, values);
    return link;
  }

  /** Does nothing if there is no such link. */
  remove(source: number, target: number): void {
    this.#store.despawn(this.find(source, target));
  }

  /** Removes every link from a source. */
  clear(source: number): void {
    this.forEachTarget(source, (_, link) => this.#store.despawn(link));
  }

  /** The link, or `NONE`. It costs as much as the fewer of the two entities' links. */
  find(source: number, target: number): number {
    const store = this.#store;
    const { outgoing, incoming } = store;
    if (!outgoing.admits(source) || !incoming.admits(target)) return NONE;
    const [base, firstOut, firstIn] = [store.begin - 1, outgoing.first[source], incoming.first[target]];
    if (firstOut === 0 || firstIn === 0) return NONE;
    for (let out = firstOut, into = firstIn; ;) {
      if (outgoing.others.get(base + out) === target && store.isAlive(base + out)) return base + out;
      if (incoming.others.get(base + into) === source && store.isAlive(base + into)) return base + into;
      out = outgoing.next[base + out];
      into = incoming.next[base + into];
      if (out === firstOut || into === firstIn) return NONE;
    }
  }

  has(source: number, target: number): boolean {
    return this.find(source, target) !== NONE;
  }

  /** The source's first target, or `NONE`. */
  target(source: number): number {
    const store = this.#store;
    const { outgoing } = store;
    if (!outgoing.admits(source) || outgoing.first[source] === 0) return NONE;
    const base = store.begin - 1;
    for (let at = outgoing.first[source]; ;) {
      const target = outgoing.others.get(base + at);
      if (target !== NONE && store.isAlive(base + at)) return target;
      at = outgoing.next[base + at];
      if (at === outgoing.first[source]) return NONE;
    }
  }

  targets(source: number): number[] {
    const all: number[] = [];
    this.forEachTarget(source, (target) => all.push(target));
    return all;
  }

  sources(target: number): number[] {
    const all: number[] = [];
    this.forEachSource(target, (source) => all.push(source));
    return all;
  }

  /** These two make no list. `visit` may add and remove links. */
  forEachTarget(source: number, visit: (target: number, link: number) => void): void {
    walk(this.#store, this.#store.outgoing, source, visit);
  }

  forEachSource(target: number, visit: (source: number, link: number) => void): void {
    walk(this.#store, this.#store.incoming, target, visit);
  }

  /** A term that matches the target's sources: `query([Health, MemberOf.to(squad)])`. */
  to(target: number): object {
    if (typeof target !== "number")
      throw new RetickError(
        "usage",
        `${this.#store.name}.to takes an entity. For any target, query the relation itself.`,
      );
    return new Pair(this as Relation, target);
  }

  #newest(source: number): number {
    const { outgoing, begin } = this.#store;
    return outgoing.first[source] === 0 ? NONE : begin - 1 + outgoing.previous[begin - 1 + outgoing.first[source]];
  }
}

/** `column` gives one of the links' columns by its name. */
export function ringsOf(
  column: (name: string) => unknown,
  way: "From" | "To",
  first: unknown,
  admits: (id: number) => boolean,
): Rings {
  const [others, next, previous] = [way === "From" ? "target" : "source", `$next${way}`, `$previous${way}`].map(column);
  return { others, next, previous, first, admits } as Rings;
}
