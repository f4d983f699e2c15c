import type { StreamType } from "../../math/rng/index.ts";
import type { Space } from "../spatial/space.ts";
import type { Field, Fields, Size } from "./fields.ts";
import type { SettingsOf, SettingsSpec } from "./settings.ts";

export interface KindSpec<Settings = never, Component extends string = string> {
  /** The most that can be alive at once. Left out, it is 262,144, or less in a world of very many kinds and fields. */
  readonly capacity?: Size<Settings>;
  /** The components that it always has. */
  readonly has?: readonly Component[];
  /** The components that it may gain and lose. */
  readonly may?: readonly Component[];
}

/** Links from one entity, the source, to another, the target. */
export interface RelationSpec<Settings = never, F = Fields, Kind extends string = string> {
  /** What each link holds. */
  readonly fields?: F;
  /** The kinds that may be a source, and those that may be a target: all unless given. */
  readonly from?: readonly Kind[];
  readonly to?: readonly Kind[];
  /** A source has at most one target, which a new link replaces. */
  readonly exclusive?: boolean;
  /** What a target's despawn does to its sources: they lose the link (`unlink`, the default), or go too (`cascade`). */
  readonly onDespawn?: "unlink" | "cascade";
  /** The most links at once. Left out, it is as a kind's. */
  readonly capacity?: Size<Settings>;
}

/** A type of event or presentation command. */
export interface TableSpec<Settings = never, F = Fields> {
  readonly fields?: F;
  /** The most in one tick: 1,024 unless given. */
  readonly capacity?: Size<Settings>;
}

export interface GridSpec<Settings = never, Kind extends string = string, Component extends string = string> {
  readonly kind: Kind;
  /** A component with float32 fields `x` and `y`. */
  readonly position: Component;
  readonly width: Size<Settings>;
  readonly height: Size<Settings>;
  readonly cellSize: Size<Settings>;
  /** For cells that are not square: `cellSize` is then their width. */
  readonly cellHeight?: Size<Settings>;
  /** The lowest x and y of the area: 0 unless given. */
  readonly left?: Size<Settings>;
  readonly top?: Size<Settings>;
}

/** State that does not fit in columns. Equal values must save to equal bytes. */
export interface CustomState<Value = unknown> {
  create(): Value;
  save(value: Value): Uint8Array;
  load(bytes: Uint8Array): Value;
}

export type Groups = Readonly<Record<string, Fields>>;
export type StreamsSpec = readonly string[] | Readonly<Record<string, StreamType>>;

/** The types that a declaration implies, which `World` and `Session` are generic over. */
export interface Shape {
  settings: SettingsSpec;
  assets: string;
  input: Fields;
  components: Groups;
  resources: Groups;
  kinds: string;
  streams: StreamsSpec;
  events: object;
  commands: object;
  grids: string;
  scratch: Fields;
  state: object;
  spaces: object;
  relations?: object;
}

/** What a world is made of. The type parameters are inferred, one for each member. */
export interface SchemaSpec<
  Settings extends SettingsSpec = SettingsSpec,
  Asset extends string = string,
  Input extends Fields = Fields,
  Components extends Groups = Groups,
  Resources extends Groups = Groups,
  Kind extends string = string,
  Streams extends StreamsSpec = StreamsSpec,
  Events = Groups,
  Commands = Groups,
  Grid extends string = string,
  Scratch extends Fields = Fields,
  State = Record<string, unknown>,
  Spaces = Record<string, unknown>,
  Relations = Groups,
> {
  readonly settings?: Settings;
  readonly assets?: { readonly [Name in Asset]: Field<Uint8Array> };
  /** One player's input for one tick. */
  readonly input?: Input;
  /** A component with no fields is a tag. */
  readonly components?: Components;
  readonly resources?: Resources;
  readonly kinds?: {
    readonly [Name in Kind]: KindSpec<NoInfer<SettingsOf<Settings>>, NoInfer<keyof Components & string>>;
  };
  readonly relations?: {
    readonly [Name in keyof Relations]: RelationSpec<NoInfer<SettingsOf<Settings>>, Relations[Name], NoInfer<Kind>>;
  };
  /** With `paged`, a hash, a snapshot and a restore cost what has changed, and not what exists. */
  readonly hash?: HashChoice;
  /** Random streams: a list of names, each a `pcg64`, or the algorithm or `"keyed"` by name. */
  readonly streams?: Streams;
  readonly events?: { readonly [Name in keyof Events]: TableSpec<NoInfer<SettingsOf<Settings>>, Events[Name]> };
  /** The presentation's data: sounds, decals, music cues. */
  readonly commands?: { readonly [Name in keyof Commands]: TableSpec<NoInfer<SettingsOf<Settings>>, Commands[Name]> };
  readonly grids?: {
    readonly [Name in Grid]: GridSpec<NoInfer<SettingsOf<Settings>>, NoInfer<Kind>, NoInfer<keyof Components & string>>;
  };
  /** What `lattice` and `searchGrid` declare. */
  readonly spaces?: { readonly [Name in keyof Spaces]: Space<Spaces[Name]> };
  /** Working arrays that both languages can use. They are not state: write them before reading, in every tick. */
  readonly scratch?: Scratch;
  readonly state?: { readonly [Name in keyof State]: CustomState<State[Name]> };
  /** Numbers that `retick build` declares for the kernels. */
  readonly constants?: Constants;
}

export type HashChoice = "columns" | "paged";

export interface Constants {
  readonly f32?: Readonly<Record<string, number>>;
  readonly i32?: Readonly<Record<string, number>>;
}

export interface CheckedKind extends KindSpec {
  readonly has: readonly string[];
  readonly may: readonly string[];
  /** The engine made it, for a relation or a watch. No query matches it. */
  readonly isHidden?: boolean;
  /** In place of a capacity: the kinds whose capacities it has together. */
  readonly sizedBy?: readonly string[];
}

export type CheckedRelation = Required<Pick<RelationSpec, "from" | "to" | "exclusive" | "onDespawn">>;

/** A component that a system asks about with `Added`, `Removed` or `Changed`. */
export interface WatchSpec {
  readonly system: string;
  readonly component: string;
}

/** A declaration with every member present and checked. */
export interface Schema {
  readonly settings: SettingsSpec;
  readonly assets: readonly string[];
  readonly input: Fields;
  readonly components: Groups;
  readonly resources: Groups;
  readonly kinds: Readonly<Record<string, CheckedKind>>;
  readonly relations: Readonly<Record<string, CheckedRelation>>;
  readonly watches: readonly WatchSpec[];
  readonly hash: HashChoice;
  readonly streams: Readonly<Record<string, StreamType>>;
  readonly events: Readonly<Record<string, Required<TableSpec>>>;
  readonly commands: Readonly<Record<string, Required<TableSpec>>>;
  readonly grids: Readonly<Record<string, GridSpec>>;
  /** Undefined unless declared, which leaves the digests of other declarations as they are. */
  readonly spaces?: Readonly<Record<string, Space>>;
  readonly scratch: Fields;
  readonly state: Readonly<Record<string, CustomState>>;
  readonly constants: Required<Constants>;
}

/** Whether some kind may gain and lose the component. It then has a column that says who has it. */
export function isOptional(schema: Schema, component: string): boolean {
  return Object.values(schema.kinds).some((kind) => kind.may.includes(component));
}

export function mapValues<From, To>(
  record: Readonly<Record<string, From>>,
  convert: (value: From, name: string, index: number) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, value], index) => [name, convert(value, name, index)]));
}
