import * as bitecs from "bitecs";
import { RetickError } from "../../errors.ts";
import { COMPONENT, KIND } from "../memory/abi.ts";
import { ALWAYS, OPTIONAL, type BoundComponent, type Entities } from "../entities/entities.ts";
import type { KindPlan } from "../memory/layout.ts";
import type { WorldMemory } from "../memory/world-memory.ts";
import { isHidden } from "../schema/hidden.ts";
import { Ancestry } from "./ancestry.ts";

/** In place of a stamp that the view has seen, for an entity that it must make anew. */
const STALE = -1;

/** Each world's view, once something has asked for it. */
export const bitecsViews = new WeakMap<WorldMemory, BitecsView>();

function refuseWrite(): never {
  const remedy = "Spawn, despawn and change components through retick's own world, in a system.";
  throw new RetickError("usage", `world.ecs is a view, and cannot be changed through bitECS. ${remedy}`);
}

function readOnly<Target extends object>(target: Target): Target {
  return new Proxy(target, { set: refuseWrite });
}

/** bitECS's internals, with a trap on the first thing that each of its structural writes touches. */
function guard(context: bitecs.WorldContext): bitecs.WorldContext {
  const { entityIndex } = context;
  const masks = new WeakMap<number[], number[]>();
  const guardedMask = (mask: number[]): number[] =>
    masks.get(mask) ?? masks.set(mask, readOnly(mask)).get(mask) ?? mask;
  const guarded: Record<PropertyKey, unknown> = {
    entityIndex: new Proxy(entityIndex, {
      set: refuseWrite,
      get: (index, key: keyof typeof entityIndex) => (Array.isArray(index[key]) ? guardedMask(index[key]) : index[key]),
    }),
    entityMasks: new Proxy(context.entityMasks, {
      get: (all, key) =>
        Array.isArray(Reflect.get(all, key)) ? guardedMask(Reflect.get(all, key)) : Reflect.get(all, key),
    }),
    entitiesWithRelations: { has: refuseWrite },
  };
  return new Proxy(context, {
    get: (target, key) => guarded[key] ?? Reflect.get(target, key),
    set: (target, key, value) => (key in guarded ? refuseWrite() : Reflect.set(target, key, value)),
  });
}

/** A real bitECS world with the same ids, brought up to date whenever bitECS looks at it. */
export class BitecsView {
  readonly world: bitecs.World;
  readonly #index = bitecs.createEntityIndex();
  readonly #inner = bitecs.createWorld<object>(this.#index);
  readonly #memory: WorldMemory;
  readonly #entities: Entities;
  /** The declared ones, relations among them. */
  readonly #components: readonly BoundComponent[];
  readonly #seenStamps: Float64Array;
  /** By kind: one past the highest id in the view. */
  readonly #seenEnds: number[];
  readonly #ancestry = new Ancestry();
  #seenChanges: number | undefined;

  constructor(memory: WorldMemory, entities: Entities) {
    this.#memory = memory;
    this.#entities = entities;
    this.#components = entities.components
      .filter(({ name }) => !isHidden(name))
      .map((component) => ({ ...component, columns: entities.keyOf(component) as BoundComponent["columns"] }));
    this.#seenStamps = new Float64Array(entities.stamps.length);
    this.#seenEnds = entities.kinds.map((kind) => kind.begin);
    const context = guard((this.#inner as bitecs.InternalWorld)[bitecs.$internal]);
    const look = (): bitecs.WorldContext => {
      this.update();
      return context;
    };
    this.world = Object.defineProperty({}, bitecs.$internal, { get: look });
    bitecsViews.set(memory, this);
  }

  /** `spawned` is by kind: how many spawns the state has in common with this world. */
  noteCopy(state: object, spawned: readonly number[] = this.#entities.spawnCounts()): void {
    this.#ancestry.note(state, spawned);
  }

  noteRestore(state: object): void {
    const kept = this.#ancestry.restore(state, this.#entities.spawnCounts());
    const seen = this.#seenStamps;
    for (const { index, begin } of this.#entities.kinds) {
      for (let id = begin; id < this.#seenEnds[index]; id++) if (seen[id] > kept[index]) seen[id] = STALE;
    }
    this.#seenChanges = undefined;
  }

  update(): void {
    const { kinds, components } = this.#entities;
    let changes = 0;
    for (const kind of kinds) changes += this.#entities.read(kind, KIND.changes);
    for (const { address } of components) changes += this.#memory.words[address / 4 + COMPONENT.changes];
    if (changes === this.#seenChanges) return;
    // Set first, since an observer that is told of a change may look again.
    this.#seenChanges = changes;
    for (const kind of kinds) if (!kind.isHidden) this.#updateKind(kind);
  }

  #updateKind(kind: KindPlan): void {
    const [{ stamps }, components] = [this.#entities, this.#components];
    const always = components.filter(({ holding }) => holding[kind.index] === ALWAYS);
    const optional = components.filter(({ holding }) => holding[kind.index] === OPTIONAL);
    const end = this.#entities.read(kind, KIND.end);
    const last = (this.#seenEnds[kind.index] = Math.max(end, this.#seenEnds[kind.index]));
    let id = kind.begin;
    try {
      for (; id < last; id++) {
        if (stamps[id] !== this.#seenStamps[id]) this.#replace(id, always);
        if (stamps[id] !== 0) this.#toggle(id, optional);
      }
    } catch (error) {
      // An observer threw and left this entity half done, so the next look makes it anew.
      this.#seenStamps[id] = STALE;
      this.#seenChanges = undefined;
      throw error;
    }
    this.#seenEnds[kind.index] = end;
  }

  #replace(id: number, always: readonly BoundComponent[]): void {
    const inner = this.#inner;
    const stamp = this.#entities.stamps[id];
    if (this.#seenStamps[id] !== 0) {
      bitecs.removeEntity(inner, id);
      // Until removals are committed, bitECS takes the same id coming back for the same entity.
      if (stamp !== 0) bitecs.commitRemovals(inner);
    }
    this.#seenStamps[id] = stamp;
    if (stamp === 0) return;
    // bitECS takes its next id from here.
    this.#index.dense[this.#index.aliveCount] = id;
    if (bitecs.addEntity(inner) !== id) {
      throw new RetickError(
        "incompatible",
        "world.ecs needs bitECS 0.4.0, and this version numbers entities otherwise.",
      );
    }
    for (const { columns } of always) bitecs.addComponent(inner, id, { component: columns });
  }

  #toggle(id: number, optional: readonly BoundComponent[]): void {
    const inner = this.#inner;
    for (const { columns, present } of optional) {
      if (Boolean(present?.[id]) === bitecs.hasComponent(inner, id, columns)) continue;
      if (present?.[id]) bitecs.addComponent(inner, id, { component: columns });
      else bitecs.removeComponent(inner, id, columns);
    }
  }
}
