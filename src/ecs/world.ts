import type { World as BitecsWorld } from "bitecs";
import type { KeyedRng, Rng, RngAlgorithm } from "../math/rng/index.ts";
import type { Ref } from "./entities/entities.ts";
import type { ColumnsOf, Fields, RecordOf, ValuesOf } from "./schema/fields.ts";
import type { Grid } from "./spatial/grid.ts";
import type { QueryTerm } from "./query/query-terms.ts";
import type { Relation } from "./relations/relation.ts";
import type { Shape } from "./schema/schema.ts";
import type { SettingsOf } from "./schema/settings.ts";
import type { Table } from "./events/table.ts";

declare const FIELDS: unique symbol;

/** A component's columns, indexed by entity id. */
export type Component<F extends Fields = Fields> = ColumnsOf<F> & { readonly [FIELDS]?: F };

export type ComponentsOf<S extends Shape> = {
  readonly [Name in keyof S["components"]]: Component<S["components"][Name]>;
};
type ResourcesOf<S extends Shape> = { readonly [Name in keyof S["resources"]]: RecordOf<S["resources"][Name]> };
export type FieldsOf<Spec> = Spec extends Fields ? Spec : Record<never, never>;
type TablesOf<Specs> = { readonly [Name in keyof Specs]: Table<FieldsOf<Specs[Name]>> };
type RelationsOf<Specs> = Specs extends object
  ? { readonly [Name in keyof Specs]: Relation<FieldsOf<Specs[Name]>> & ColumnsOf<FieldsOf<Specs[Name]>> }
  : unknown;
type StreamsOf<Spec> = Spec extends readonly (infer Name extends string)[]
  ? { readonly [Stream in Name]: Rng<"pcg64"> }
  : { readonly [Stream in keyof Spec]: Spec[Stream] extends "keyed" ? KeyedRng : Rng<Spec[Stream] & RngAlgorithm> };

/** Field values by component. Naming a component that the kind may have gives it. */
export type SpawnValues<S extends Shape> = {
  readonly [Name in keyof S["components"]]?: Partial<ValuesOf<S["components"][Name]>>;
};

/** The ids of one kind. Walk `begin` to `end` and pass over the dead, as a kernel does. */
export interface KindRange {
  readonly begin: number;
  /** One past the highest live id. */
  readonly end: number;
  readonly capacity: number;
  readonly count: number;
}

/** What every world has. Its functions need no `this`, so a system may destructure them. */
export interface WorldMembers<S extends Shape> {
  /** Within a tick, the number of the tick being computed. Between ticks, the number of ticks done. */
  readonly tick: number;
  /** This tick's step in seconds, a float32. A system may change it for the rest of the tick. */
  dt: number;
  /** The sum of the steps of all finished ticks. */
  readonly time: number;
  readonly players: number;
  readonly settings: SettingsOf<S["settings"]>;
  /** Do not write to them: they are neither hashed nor saved. */
  readonly assets: { readonly [Name in S["assets"]]: Uint8Array };
  /** This tick's quantised input, by player. */
  readonly inputs: readonly Readonly<ValuesOf<S["input"]>>[];
  readonly rng: StreamsOf<S["streams"]>;
  readonly events: TablesOf<S["events"]>;
  readonly commands: TablesOf<S["commands"]>;
  readonly grids: { readonly [Name in S["grids"]]: Grid };
  /** The lattices and search grids. */
  readonly spaces: Readonly<S["spaces"]>;
  readonly scratch: RecordOf<S["scratch"]>;
  /** Custom state. A restore replaces each value, so look it up here each time. */
  readonly state: S["state"];
  readonly kinds: { readonly [Name in S["kinds"]]: KindRange };
  readonly components: ComponentsOf<S>;
  /** By id: a number that no earlier entity of its kind had, or 0 for a dead slot. Only read it. */
  readonly stamps: Readonly<Uint32Array>;
  /** A bitECS world with the same ids and components, for renderers and tools. Its order is bitECS's own. */
  readonly ecs: BitecsWorld;

  /**
   * The matching entities in ascending order: those alive when this system began, less those despawned since.
   *
   * @example
   * ```ts
   * import type { WorldOf } from "retick";
   * import type { arena } from "retick/arena";
   *
   * function drift({ query, Position, Creature, dt }: WorldOf<typeof arena>): void {
   *   for (const id of query([Position, Creature])) Position.x[id] += 10 * dt;
   * }
   * ```
   */
  readonly query: (terms: readonly QueryTerm<S["kinds"]>[]) => readonly number[];
  /**
   * Takes the kind's lowest free slot. A full kind is an error.
   *
   * @example
   * ```ts
   * import type { WorldOf } from "retick";
   * import type { arena } from "retick/arena";
   *
   * function hatch({ spawn, Creature }: WorldOf<typeof arena>): void {
   *   const id = spawn("creature", { Position: { x: 100, y: 50 } });
   *   Creature.health[id] = 20;
   * }
   * ```
   */
  readonly spawn: (kind: S["kinds"], values?: SpawnValues<S>) => number;
  /** As `spawn`, but a full kind gives `NONE`. */
  readonly trySpawn: (kind: S["kinds"], values?: SpawnValues<S>) => number;
  /** The entity is dead at once. Its fields stay readable, and its slot taken, until the system ends. */
  readonly despawn: (id: number) => void;
  readonly isAlive: (id: number) => boolean;
  readonly hasComponent: (id: number, component: object) => boolean;
  /** By id, 1 or 0: who has a component that some kind may gain and lose. For hot loops. Only read it. */
  readonly presence: (component: object) => Readonly<Uint8Array>;
  readonly addComponent: <F extends Fields>(
    id: number,
    component: { readonly [FIELDS]?: F } & object,
    values?: Partial<ValuesOf<NoInfer<F>>>,
  ) => void;
  readonly removeComponent: (id: number, component: object) => void;
  /** The kind's lowest live id, or `NONE`. */
  readonly first: (kind: S["kinds"]) => number;
  readonly kindOf: (id: number) => S["kinds"] | undefined;
  /** A reference as plain data, for custom state. A dead entity gives null. */
  readonly ref: (id: number) => Ref | null;
  /** The entity's id, or `NONE` if it is gone. */
  readonly deref: (ref: Ref | null) => number;
}

/** What a system works on: its {@link WorldMembers}, and each component, resource and relation by its name. */
export type World<S extends Shape> = WorldMembers<S> & ComponentsOf<S> & ResourcesOf<S> & RelationsOf<S["relations"]>;

/** The names that a component or resource cannot take. */
// prettier-ignore
export const WORLD_MEMBERS: readonly string[] = [
  "tick", "dt", "time", "players", "settings", "assets", "inputs", "rng", "events", "commands", "grids", "scratch",
  "state", "kinds", "components", "stamps", "ecs", "query", "spawn", "trySpawn", "despawn", "isAlive", "hasComponent",
  "addComponent", "removeComponent", "first", "kindOf", "ref", "deref", "clock", "spawned", "stamp", "temp", "stampOf",
  "presence",
] satisfies (keyof WorldMembers<Shape> | "clock" | "spawned" | "stamp" | "temp" | "stampOf")[];
