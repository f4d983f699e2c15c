import type { Ref } from "../ecs/entities/entities.ts";
import type { RefColumn } from "../ecs/memory/columns.ts";
import type { Fields, Size, ValuesOf } from "../ecs/schema/fields.ts";
import type { HashChoice, Schema, Shape } from "../ecs/schema/schema.ts";
import type { FieldsOf, World } from "../ecs/world.ts";

/** A shape, with the types that a simulation's behaviour adds to it. */
export interface SimulationShape extends Shape {
  actions: object;
  result: unknown;
}

export interface SystemSpec<S extends Shape> {
  /** Named in errors, profiles and divergences. */
  readonly name: string;
  /** Groups systems in RNG marks and profiles. The system's name unless given. */
  readonly phase?: string;
  /** The specification. `begin` and `end` are the range that `over` names. */
  run(world: World<S>, begin: number, end: number): void;
  /** An exported AssemblyScript function that does the same to the bit. `true` stands for the system's name. */
  readonly kernel?: string | true;
  /** A kind, for a range of ids, or a grid, for a range of ranks. */
  readonly over?: NoInfer<S["kinds"] | S["grids"]>;
  /** Promises that it writes only its own rows and events, so that its range may be split among threads. */
  readonly parallel?: boolean;
  /** Skips the system in a tick where this gives false. */
  when?(world: World<S>): boolean;
  /** The components and relations that it asks about with `Added`, `Removed` or `Changed`. What it remembers of them is state. */
  readonly watch?: readonly NoInfer<(keyof S["components"] | keyof S["relations"]) & string>[];
}

/** A plain function is a system with its own name and no kernel. */
export type System<S extends Shape> = SystemSpec<S> | ((world: World<S>) => void);

export interface ActionSpec<S extends Shape, Payload = Fields> {
  readonly payload?: Payload;
  /** Gives the reason to reject the action, or nothing to accept it. It only reads. */
  check?(world: World<S>, payload: ValuesOf<FieldsOf<Payload>>, player: number): string | undefined;
  apply(world: World<S>, payload: ValuesOf<FieldsOf<Payload>>, player: number): void;
}

/** A reference may also be given as what `world.ref` made, which stays safe to use after its entity is gone. */
type PayloadOf<F extends Fields> = {
  [Name in keyof F]?: F[Name]["$column"] extends RefColumn
    ? number | Ref | null
    : F[Name]["$value"] extends readonly number[]
      ? readonly (number | Ref | null)[]
      : F[Name]["$value"];
};

/** A request that a player makes between ticks. The player is 0 unless given. */
export type Action<Actions> = {
  [Type in keyof Actions & string]: {
    readonly type: Type;
    readonly player?: number;
    readonly payload?: PayloadOf<FieldsOf<Actions[Type]>>;
  };
}[keyof Actions & string];

export type Input<S extends Shape> = Partial<ValuesOf<S["input"]>>;

/** `Actions` has each action's payload fields by its type, such as `{ build: { x: typeof t.u8 } }`. */
export interface BotTurn<Actions> {
  readonly player: number;
  /** The session's seed, folded to 32 bits. */
  readonly seed: number;
  /** Submits an action for this player. */
  act(action: Action<Actions>): void;
}

/** A save's state as plain data. Columns are named as in a JSON save: `miner[].Bag.gold`, `Score.points`. */
export interface SavedState {
  readonly settings: Record<string, unknown>;
  /** A kind's column is a list by slot. */
  readonly columns: Record<string, unknown>;
  /** Adds a column. In a kind's, each entity that has the component gets the value, or what a function gives. */
  add(column: string, value: unknown): void;
  /** Renames a column, or all that begin with a name, such as a component's. */
  rename(from: string, to: string): void;
  remove(name: string): void;
}

export type Migration = (state: SavedState) => void;

/** What a simulation does, apart from what its world is made of. */
export interface Behaviour<S extends Shape, Actions, Result> {
  /** Names the simulation in recordings and saves. */
  readonly id: string;
  /** Raise it with any change that makes old recordings replay differently. 1 unless given. */
  readonly rules?: number;
  /** Earlier rules of this simulation, each a whole definition. A file is replayed by the rules that made it. */
  readonly older?: readonly Pick<Definition, "id" | "rules">[];
  /** By rules version: what brings a save of that version up to the next. */
  readonly migrations?: Readonly<Record<number, Migration>>;
  /** As in the schema, whose choice it replaces. */
  readonly hash?: HashChoice;
  /** Ticks in a second: 60 unless given. */
  readonly tickRate?: number;
  /** How many may play: 1 to 64 unless given. A session has `min` unless told otherwise. */
  readonly players?: { readonly min?: number; readonly max?: number };
  readonly actions?: { readonly [Type in keyof Actions]: ActionSpec<S, Actions[Type]> };
  setup?(world: World<S>): void;
  readonly systems: readonly System<S>[];
  /** Asked after setup and after each tick. */
  done?(world: World<S>): boolean;
  /** What a run came to, as plain JSON data. */
  result?(world: World<S>): Result;
  /** One player's input for the next tick, from the seed and the visible state alone. It only reads. */
  bot?(world: World<S>, turn: BotTurn<NoInfer<Actions>>): Input<S> | undefined;
  /** The numbers that `observe` writes. */
  readonly observationSize?: Size;
  /** What an agent sees of a world, for `startWorlds`. It only reads the world, and `observation` starts as zeros. */
  observe?(world: World<S>, observation: Float32Array): void;
  /** Named numbers, for sweeps and rewards. They are not state, and only read the world. */
  readonly measures?: Readonly<Record<string, (world: World<S>) => number>>;
  /** Where `retick build` puts the kernels: `new URL("./kernels.wasm", import.meta.url)`. */
  readonly wasm?: URL;
}

declare const SHAPE: unique symbol;

/** A checked world declaration. */
export interface WorldSchema<S extends Shape = Shape> {
  readonly [SHAPE]?: S;
  /** @internal */
  readonly schema: Schema;
}

/** A checked simulation, ready for `load`. */
export interface Definition<S extends SimulationShape = SimulationShape> extends WorldSchema<S> {
  readonly id: string;
  readonly rules: number;
  readonly tickRate: number;
  readonly players: { readonly min: number; readonly max: number };
  /** @internal */
  readonly systems: readonly CheckedSystem[];
  /** @internal */
  readonly behaviour: AnyBehaviour;
  /** @internal A class of the copy of retick that made it. Another copy would not know its fields. */
  readonly engine: unknown;
}

export type AnyBehaviour = Behaviour<Shape, Record<string, Fields>, unknown>;

export interface CheckedSystem extends SystemSpec<Shape> {
  readonly phase: string;
  readonly kernel: string | undefined;
  readonly watch: readonly string[];
}

/** The shape of a schema or a definition, for types such as `TickResult<ShapeOf<typeof game>>`. */
export type ShapeOf<Declared> = Declared extends WorldSchema<infer S> ? S : never;
export type WorldOf<Declared> = World<ShapeOf<Declared>>;
export type SystemOf<Declared> = System<ShapeOf<Declared>>;
export type InputOf<Declared> = Input<ShapeOf<Declared>>;
export type ActionOf<Declared> = Declared extends Definition<infer S> ? Action<S["actions"]> : never;

/** What the page gives a module's `controls` before each tick. */
export interface Hands<Declared = Definition> {
  /** The `KeyboardEvent.code` of each key that is down. */
  readonly keys: ReadonlySet<string>;
  /** Those that went down since the last tick. */
  readonly pressed: ReadonlySet<string>;
  /** In the world's units. */
  readonly pointer: { readonly x: number; readonly y: number; readonly down: boolean; readonly pressed: boolean };
  /** Submits an action for player 0. */
  act(action: ActionOf<Declared>): void;
}
