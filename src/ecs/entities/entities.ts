import { RetickError, show, unknownName } from "../../errors.ts";
import { KIND, NONE } from "../memory/abi.ts";
import { bindColumn, kindOf, withMembers, type IdSpace } from "../memory/columns.ts";
import { cannotChangeError, kindFullError } from "../memory/failures.ts";
import type { ComponentPlan, KindPlan } from "../memory/layout.ts";
import type { WorldMemory } from "../memory/world-memory.ts";
import { declaredIn } from "../memory/planner.ts";
import { rowWriter, type RowWriter } from "../memory/row-writer.ts";
import { Pair } from "../relations/relation.ts";
import { isHidden, nameInPaths } from "../schema/hidden.ts";
import { Toggle } from "./toggle.ts";

/** How a kind holds a component. */
export const NEVER = 0;
export const ALWAYS = 1;
export const OPTIONAL = 2;

export interface BoundComponent {
  readonly name: string;
  readonly address: number;
  /** The object of columns that users hold. */
  readonly columns: object;
  /** By kind index. */
  readonly holding: readonly number[];
  readonly present: Uint8Array | undefined;
  readonly isRelation: boolean;
  readonly toggle: Toggle;
  readonly write: RowWriter;
}

/** A reference as plain data, for custom state. */
export interface Ref {
  readonly kind: string;
  readonly slot: number;
  readonly stamp: number;
}

/** Who is alive and what they have. The core owns the allocator, so that kernels can spawn too. */
export class Entities implements IdSpace {
  readonly kinds: readonly KindPlan[];
  readonly stamps: Uint32Array;
  readonly components: readonly BoundComponent[];
  readonly #memory: WorldMemory;
  readonly #kindsByName: ReadonlyMap<string, KindPlan>;
  readonly #componentsByKey: Map<unknown, BoundComponent>;
  // Loops name the same kind or component over and over, and a map lookup costs as much as the change itself.
  #lastKind: KindPlan | undefined;
  #lastComponent: BoundComponent | undefined;

  constructor(memory: WorldMemory) {
    const { kinds, stamps, components } = memory.layout;
    this.#memory = memory;
    this.kinds = kinds;
    this.stamps = new Uint32Array(memory.buffer, stamps.address, stamps.rows);
    this.components = Object.entries(components).map(([name, plan]) => this.#bind(name, plan));
    this.#kindsByName = new Map(kinds.filter(({ isHidden }) => !isHidden).map((kind) => [kind.name, kind]));
    this.#componentsByKey = new Map<unknown, BoundComponent>(
      this.components.flatMap((component) =>
        [component.columns, component.name].map((key) => [key, component] as const),
      ),
    );
  }

  #bind(name: string, plan: ComponentPlan): BoundComponent {
    const { address, present } = plan;
    // Only the relation itself may set a link's ends.
    const plans = declaredIn(plan.columns).slice(nameInPaths(name) === name ? 0 : 2);
    const { buffer } = this.#memory;
    const columns = plans.map((plan) => bindColumn(plan, buffer, this));
    const members = plans.map((plan, index) => [plan.name, columns[index]] as const);
    return {
      name,
      address,
      columns: withMembers({}, members),
      holding: this.kinds.map(({ has, may }) => (has.includes(name) ? ALWAYS : may.includes(name) ? OPTIONAL : NEVER)),
      present: present && new Uint8Array(buffer, present.address, present.rows),
      toggle: new Toggle(this.#memory, plan),
      isRelation: plan.columns[0]?.name === "$first",
      write: rowWriter(nameInPaths(name), plans, columns),
    };
  }

  kind(name: string): KindPlan {
    if (this.#lastKind !== undefined && this.#lastKind.name === name) return this.#lastKind;
    const kind = (this.#lastKind = this.#kindsByName.get(name));
    if (!kind) throw new RetickError("usage", unknownName("kind", name, this.#kindsByName.keys()));
    return kind;
  }

  /** By its object of columns, or by name. */
  component(key: unknown): BoundComponent {
    if (this.#lastComponent !== undefined && this.#lastComponent.columns === key) return this.#lastComponent;
    const component = (this.#lastComponent = this.#componentsByKey.get(key));
    if (component) return component;
    const names = this.components.map(({ name }) => name).filter((name) => !isHidden(name));
    if (typeof key === "string") throw new RetickError("usage", unknownName("component", key, names));
    if (key instanceof Pair) throw new RetickError("usage", "A relation's `to(…)` is only a term of a query.");
    throw new RetickError("usage", `Expected a component of this world, not ${show(key)}. Each world has its own.`);
  }

  alias(key: object, component: BoundComponent): void {
    this.#componentsByKey.set(key, component);
  }

  /** What users name it by. */
  keyOf(component: BoundComponent): object {
    return [...this.#componentsByKey].findLast(
      ([key, each]) => each === component && typeof key === "object",
    )?.[0] as object;
  }

  /** A word of a kind's record. */
  read(kind: KindPlan, member: number): number {
    return this.#memory.words[(kind.address >> 2) + member];
  }

  /** By kind: the last stamp that it gave. */
  spawnCounts(): number[] {
    return this.kinds.map((kind) => this.read(kind, KIND.spawned) >>> 0);
  }

  isAlive(id: number): boolean {
    return this.stamps[id] > 0;
  }

  trySpawn(kindName: string, values?: object): number {
    const memory = this.#memory;
    memory.requireOpen("spawn");
    const id = memory.core.trySpawn(this.kind(kindName).address);
    if (values === undefined || id === NONE) return id;
    for (const name in values) {
      const fields = (values as Record<string, object | undefined>)[name];
      if (fields !== undefined) this.addComponent(id, name, fields);
    }
    return id;
  }

  spawn(kindName: string, values?: object): number {
    const id = this.trySpawn(kindName, values);
    if (id === NONE) throw kindFullError(this.#memory, this.kind(kindName));
    return id;
  }

  spawnHidden(kind: KindPlan): number {
    this.#memory.requireOpen("add a link");
    const id = this.#memory.core.trySpawn(kind.address);
    if (id === NONE) throw kindFullError(this.#memory, kind);
    return id;
  }

  despawn(id: number): void {
    this.#memory.requireOpen("despawn");
    if (this.isAlive(id)) this.#memory.core.despawn(kindOf(this, id).address, id);
  }

  hasComponent(id: number, key: unknown): boolean {
    const { holding, present } = this.component(key);
    if (!this.isAlive(id)) return false;
    return present ? present[id] !== 0 : holding[kindOf(this, id).index] === ALWAYS;
  }

  presence(key: unknown): Uint8Array {
    const { name, present } = this.component(key);
    if (present) return present;
    throw new RetickError("usage", `No kind lists ${name} under \`may\`, so an entity's kind says whether it has it.`);
  }

  /** A component that the entity has already keeps the fields that `values` leaves out. */
  addComponent(id: number, key: unknown, values?: object): void {
    const component = this.component(key);
    if (!component.toggle.trySet(id, 1)) this.#toggle(id, component, 1);
    if (values !== undefined) component.write(id, values);
  }

  removeComponent(id: number, key: unknown): void {
    const component = this.component(key);
    if (!component.toggle.trySet(id, 0)) this.#toggle(id, component, 0);
  }

  #toggle(id: number, component: BoundComponent, isPresent: 0 | 1): void {
    this.#memory.requireOpen("add or remove a component");
    if (component.isRelation)
      throw new RetickError("usage", `${component.name} is a relation. Use its add and remove.`);
    if (!this.isAlive(id)) throw cannotChangeError(component.name, id);
    const kind = kindOf(this, id);
    const holding = component.holding[kind.index];
    if (holding === (isPresent ? ALWAYS : NEVER)) return;
    if (holding !== OPTIONAL) throw cannotChangeError(component.name, id);
    component.toggle.serve(kind);
    this.#memory.core.toggleComponent(component.address, id, isPresent);
  }

  first(kindName: string): number {
    const kind = this.kind(kindName);
    for (let id = kind.begin, end = this.read(kind, KIND.end); id < end; id++) if (this.stamps[id] !== 0) return id;
    return NONE;
  }

  ref(id: number): Ref | null {
    if (!this.isAlive(id)) return null;
    const { name, begin } = kindOf(this, id);
    return { kind: name, slot: id - begin, stamp: this.stamps[id] };
  }

  deref(ref: Ref | null): number {
    if (!ref) return NONE;
    const { begin, capacity } = this.kind(ref.kind);
    const isSlot = ref.slot >= 0 && ref.slot < capacity;
    return isSlot && ref.stamp > 0 && this.stamps[begin + ref.slot] === ref.stamp ? begin + ref.slot : NONE;
  }
}
