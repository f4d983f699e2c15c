// What the engine knows of a lattice or a search grid. Each brings its own code, so a page that declares none ships none.

import { unknownName } from "../../errors.ts";
import type { Entities } from "../entities/entities.ts";
import { KIND } from "../memory/abi.ts";
import type { KindPlan, StateLayout } from "../memory/layout.ts";
import type { ColumnPlan, Planner } from "../memory/planner.ts";
import type { WorldMemory } from "../memory/world-memory.ts";
import { checkKeys, checkNames, refuse } from "../schema/check-fields.ts";
import type { Field, Size } from "../schema/fields.ts";
import type { Schema } from "../schema/schema.ts";

/** A space is made before its simulation, so its settings cannot be inferred: annotate them to have them checked. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type SpaceSize = Size<any>;

/** What both kinds of space are declared with. */
export interface SpaceOptions {
  /** The kinds whose entities are in it. */
  readonly kinds: readonly string[];
  /** A component that each of those kinds always has. */
  readonly position: string;
  /** The fields that hold the coordinates: `x`, `y` and, with a `depth`, `z` unless given. */
  readonly fields?: readonly string[];
  readonly width: SpaceSize;
  readonly height: SpaceSize;
  /** Gives it a third dimension. */
  readonly depth?: SpaceSize;
  /** True makes it a torus. A list says it for each axis. */
  readonly wrap?: boolean | readonly boolean[];
}

/** What `lattice` and `searchGrid` give. `Bound` is what systems see. */
export interface Space<Bound = unknown> {
  readonly type: "lattice" | "grid";
  readonly options: SpaceOptions;
  check(name: string, schema: Schema): void;
  plan(name: string, planner: Planner, layout: StateLayout): unknown;
  bind(name: string, plan: unknown, memory: WorldMemory, entities: Entities): Bound;
}

/** A column or a table: a typed array, or what stands for one in a compiled system. */
export type Numbers = { [index: number]: number };

/** A kind that lives in a space. */
export interface Resident {
  readonly name: string;
  readonly begin: number;
  readonly end: number;
  /** The ids spawned in this system lie in this range. */
  readonly bornFrom: number;
  readonly bornTo: number;
}

export class BoundResident implements Resident {
  readonly name: string;
  readonly begin: number;
  readonly #record: Int32Array;

  constructor({ name, begin, address }: KindPlan, words: Int32Array) {
    this.name = name;
    this.begin = begin;
    this.#record = words.subarray(address >> 2);
  }

  get end(): number {
    return this.#record[KIND.end];
  }

  get bornFrom(): number {
    return this.#record[KIND.bornFrom];
  }

  get bornTo(): number {
    return this.#record[KIND.bornTo];
  }
}

export const SIDES = ["width", "height", "depth"] as const;
/** Indexes of cells then stay small enough for compiled code to add them up. */
export const MAX_CELLS = 2 ** 27;

/** The whole part, held between 0 and `most`. NaN gives 0. Compiled systems have an instruction for it. */
export const wholeUpTo = (value: number, most: number): number => (value >= most ? most : value > 0 ? value | 0 : 0);

export const fieldsOf = ({ fields, depth }: SpaceOptions): readonly string[] =>
  fields ?? (depth === undefined ? ["x", "y"] : ["x", "y", "z"]);

export const wrapsAlong = ({ wrap = false }: SpaceOptions, axis: number): boolean =>
  typeof wrap === "boolean" ? wrap : wrap[axis] === true;

/** In the order of their ids. */
export const membersOf = <Kind extends Pick<KindPlan, "name">>(options: SpaceOptions, kinds: readonly Kind[]): Kind[] =>
  kinds.filter(({ name }) => options.kinds.includes(name));

export const coordinatesOf = (options: SpaceOptions, { components }: StateLayout): ColumnPlan[] =>
  fieldsOf(options).flatMap((field) => components[options.position].columns.filter(({ name }) => name === field));

/** Refuses what no space may be declared with, and gives the fields of its coordinates. */
export function checkSpace(owner: string, options: SpaceOptions, schema: Schema, more: readonly string[]): Field[] {
  if (Object.hasOwn({ ...schema.components, ...schema.resources }, "spaces"))
    refuse('The component or resource name "spaces" is taken. Rename it.');
  checkKeys(owner, options, ["kinds", "position", "fields", ...SIDES, "wrap", ...more]);
  const { kinds, position, width, height, depth, wrap = false } = options;
  const fail = (message: string): never => refuse(`In ${owner}: ${message}`);
  const axes = depth === undefined ? 2 : 3;
  const isListOf = (type: string, list: unknown): boolean =>
    Array.isArray(list) && list.length === axes && list.every((each) => typeof each === type);
  if (width === undefined || height === undefined) fail("it needs a width and a height.");
  if (!Array.isArray(kinds) || kinds.length === 0) fail("kinds must be a list of at least one name.");
  if (typeof wrap !== "boolean" && !isListOf("boolean", wrap)) fail(`wrap must be a boolean, or a list of ${axes}.`);
  if (!isListOf("string", fieldsOf(options))) fail(`fields must list ${axes} names. A third axis goes with a depth.`);
  checkNames(`coordinate of ${owner}`, fieldsOf(options));
  if (!Object.hasOwn(schema.components, position))
    fail(unknownName("component", position, Object.keys(schema.components)));
  for (const kind of kinds) {
    if (!Object.hasOwn(schema.kinds, kind)) fail(unknownName("kind", kind, Object.keys(schema.kinds)));
    if (!schema.kinds[kind].has.includes(position)) fail(`the kind "${kind}" must list ${position} under \`has\`.`);
  }
  const fields = schema.components[position];
  return fieldsOf(options).map(
    (name) => fields[name] ?? fail(unknownName(`field of ${position}`, name, Object.keys(fields))),
  );
}
