import { RetickError } from "../../errors.ts";
import { toBits } from "../../math/index.ts";
import { STREAM_WORDS } from "../../math/rng/index.ts";
import {
  ASSET,
  COMPONENT,
  CONTEXT,
  HEADER,
  KIND,
  KIND_BYTES,
  TABLE,
  WORKSPACE_BYTES,
  wordsOf,
  WORLD_GROUPS,
} from "./abi.ts";
import { capacitiesOf, declaredCapacities, idsOf } from "./capacities.ts";
import { planUpkeep, type UpkeepPlan } from "./upkeep-plan.ts";
import { nameInPaths } from "../schema/hidden.ts";
import { kernelSettings } from "../schema/check-schema.ts";
import { t } from "../schema/fields.ts";
import { planGrid, type GridPlan } from "../spatial/grid-plan.ts";
import { Planner, type ColumnPlan } from "./planner.ts";
import { isOptional, mapValues, type Schema } from "../schema/schema.ts";
import { resolveCount, type Sizing } from "../schema/settings.ts";
import { planState, type StatePlan } from "../state/state-plan.ts";
import { Struct } from "../schema/struct.ts";

/** Addresses then stay positive as signed 32-bit integers. */
export const MAX_WORLD_BYTES = 2 ** 31 - 65536;
/** A range shorter than this per thread is done sooner than it is handed out. */
export const MIN_ROWS_PER_THREAD = 2048;

export interface KindPlan {
  readonly name: string;
  readonly index: number;
  readonly address: number;
  readonly begin: number;
  readonly capacity: number;
  readonly has: readonly string[];
  readonly may: readonly string[];
  readonly isHidden: boolean;
}

export interface ComponentPlan {
  readonly address: number;
  readonly columns: readonly ColumnPlan[];
  /** Who has it, if some kind may gain and lose it. */
  readonly present?: ColumnPlan;
}

export interface TablePlan {
  readonly name: string;
  readonly role: "event" | "command";
  readonly address: number;
  readonly capacity: number;
  readonly columns: readonly ColumnPlan[];
}

/** The part of a layout that is hashed and saved. */
export interface StateLayout {
  readonly kinds: readonly KindPlan[];
  readonly stamps: ColumnPlan;
  readonly components: Readonly<Record<string, ComponentPlan>>;
  readonly resources: Readonly<Record<string, readonly ColumnPlan[]>>;
  readonly streams: Readonly<Record<string, number>>;
}

/** Where everything in a world's memory lies. It depends on the schema, the sizing and the number of threads. */
export interface Layout extends StateLayout {
  readonly bytes: number;
  readonly image: Planner["image"];
  readonly header: number;
  /** A bit for each id: whether its slot is taken, and whether queries see it. */
  readonly occupied: number;
  readonly visible: number;
  readonly state: StatePlan;
  readonly settings: number;
  readonly inputs: number;
  readonly assets: Readonly<Record<string, number>>;
  readonly grids: Readonly<Record<string, GridPlan>>;
  /** Each lattice's and search grid's own plan. */
  readonly spaces: Readonly<Record<string, unknown>>;
  readonly scratch: readonly ColumnPlan[];
  /** The first thread's events and commands, into which the others' are merged. */
  readonly tables: readonly TablePlan[];
  /** What each thread passes to a kernel. */
  readonly contexts: readonly number[];
  readonly workspace: number;
  /** Absent with no relation, no watch and no paged hash. */
  readonly upkeep: UpkeepPlan | undefined;
}

export interface LayoutOptions extends Sizing {
  /** The module's `__heap_base`. */
  readonly base: number;
  readonly assets: Readonly<Record<string, Uint8Array>>;
  readonly threads: number;
  /** Compiled systems share a loop among threads if it has this many rows. */
  readonly fewestSharedRows?: number;
  readonly dt: number;
}

const idsThrough = (kinds: readonly KindPlan[]): number =>
  Math.max(0, ...kinds.map((kind) => kind.begin + idsOf(kind.capacity)));

function planKinds(planner: Planner, schema: Schema): KindPlan[] {
  const first = planner.reserve(Object.keys(schema.kinds).length * KIND_BYTES);
  let nextId = 0;
  const capacities = capacitiesOf(schema, planner.sizing);
  return Object.entries(schema.kinds).map(([name, { has, may, isHidden = false }], index) => {
    const capacity = capacities[index];
    const begin = nextId;
    nextId += idsOf(capacity);
    return { name, index, address: first + index * KIND_BYTES, begin, capacity, has, may, isHidden };
  });
}

function planComponents(planner: Planner, schema: Schema, kinds: readonly KindPlan[]): Record<string, ComponentPlan> {
  return mapValues(schema.components, (fields, name) => {
    const holders = kinds.filter((kind) => kind.has.includes(name) || kind.may.includes(name));
    const columns = planner.columns(nameInPaths(name), fields, idsThrough(holders), holders[0]?.begin);
    const present = isOptional(schema, name) ? planner.column(name, "", t.bool, idsThrough(kinds)) : undefined;
    const words = wordsOf(COMPONENT, { present: present?.address, ...planner.extents(columns) });
    return { address: planner.words([...words, ...columns.map((column) => planner.handle(column))]), columns, present };
  });
}

/** What a spawn writes: the defaults of what the kind always has, and zeros for the rest. */
function columnsOfKind(kind: KindPlan, components: StateLayout["components"]): ColumnPlan[] {
  return [...kind.has, ...kind.may].flatMap((name) => {
    const { columns, present } = components[name];
    if (kind.may.includes(name)) {
      return [...columns, ...(present ? [present] : [])].map((column) => ({ ...column, field: t.u8, isSparse: true }));
    }
    if (name.endsWith("$Seen")) return columns.map((column) => ({ ...column, isSparse: true }));
    return present ? [...columns, { ...present, field: t.bool.default(true) }] : columns;
  });
}

function planTables(planner: Planner, schema: Schema): TablePlan[] {
  const specs = [
    ...Object.entries(schema.events).map(([name, spec]) => ({ name, role: "event" as const, ...spec })),
    ...Object.entries(schema.commands).map(([name, spec]) => ({ name, role: "command" as const, ...spec })),
  ];
  return specs.map(({ name, role, fields, ...spec }, index) => {
    const capacity = resolveCount(spec.capacity, planner.sizing, `The capacity of the ${role} "${name}"`);
    const columns = planner.columns(name, fields, capacity);
    const words = wordsOf(TABLE, { capacity, index, ...planner.extents(columns) });
    const address = planner.words([...words, ...columns.map((column) => planner.handle(column))]);
    return { name, role, address, capacity, columns };
  });
}

/** The most memory that a world's declared capacities can come to use. The rest of its address space is never touched. */
export function usableBytes(
  schema: Schema,
  sizing: Sizing,
  { bytes, kinds, components, stamps, upkeep }: Layout,
): number {
  const declared = declaredCapacities(schema, sizing);
  const byId = [
    stamps,
    ...Object.values(components).flatMap(({ columns, present }) => [...columns, ...(present ? [present] : [])]),
  ];
  const lastOfIds = Math.max(...byId.map(({ address, rows, rowBytes }) => address + rows * rowBytes));
  const inKinds = kinds.map(
    (kind) =>
      (declared[kind.index] ?? 0) * columnsOfKind(kind, components).reduce((sum, { rowBytes }) => sum + rowBytes, 4),
  );
  return inKinds.reduce((sum, each) => sum + each, bytes - (lastOfIds - stamps.address) - (upkeep?.bytes ?? 0));
}

export function planLayout(schema: Schema, options: LayoutOptions, overlaps = false): Layout {
  const planner = new Planner(options.base, Object.keys(HEADER).length * 4, options, overlaps);
  const { header } = planner;
  const kinds = planKinds(planner, schema);
  const ids = idsThrough(kinds);
  const stamps = planner.column("", "stamp", t.u32, ids);
  const components = planComponents(planner, schema, kinds);
  const resources = mapValues(schema.resources, (fields, name) => planner.columns(name, fields, 1));
  const { fewestSharedRows = Infinity } = options;
  const lengths = [ids, ...Object.values(resources).flatMap((columns) => columns.map(({ length }) => length))];
  const isLarge = kinds.some(({ capacity }) => capacity >= MIN_ROWS_PER_THREAD * options.threads);
  const threadCount = isLarge || Math.max(...lengths) >= fewestSharedRows ? options.threads : 1;
  const streams = mapValues(schema.streams, () => planner.reserve(STREAM_WORDS * 4, 8));
  const stateLayout = { kinds, stamps, components, resources, streams };
  const state = planState(planner, schema, stateLayout);

  const occupied = planner.reserve(ids / 8);
  const visible = planner.reserve(ids / 8);
  for (const kind of kinds) {
    const { begin, capacity, index } = kind;
    const slots = { stamps: stamps.address, occupied, visible, dying: planner.reserve(capacity * 4) };
    const extents = planner.extents(columnsOfKind(kind, components));
    planner.words(wordsOf(KIND, { begin, end: begin, capacity, index, header, ...slots, ...extents }), kind.address);
  }

  const settings = planner.reserve(new Struct(kernelSettings(schema)).bytes);
  const inputs = planner.reserve(new Struct(schema.input).bytes * options.players);
  const assets = mapValues(options.assets, (bytes) => planner.reservePadded(bytes.length));
  const grids = mapValues(schema.grids, (spec, name) => planGrid(planner, name, spec, stateLayout, threadCount));
  const spaces = mapValues(schema.spaces ?? {}, (space, name) => space.plan(name, planner, stateLayout));
  const scratch = planner.columns("scratch", schema.scratch, 1);
  const handles = (columns: readonly ColumnPlan[]): number => planner.words(columns.map((c) => planner.handle(c)));

  const asset = (name: string): number =>
    planner.words(wordsOf(ASSET, { bytes: assets[name], length: options.assets[name].length }));
  const members = [
    ...wordsOf(WORLD_GROUPS, {
      kinds: planner.words(kinds.map((kind) => kind.address)),
      settings,
      inputs,
      assets: planner.words(schema.assets.map(asset)),
      rng: planner.words(Object.values(streams)),
      grids: planner.words(Object.values(grids).map((grid) => grid.address)),
      scratch: handles(scratch),
    }),
    ...Object.values(components).map((component) => component.address),
    ...Object.values(resources).map(handles),
  ];
  const threads = Array.from({ length: threadCount }, () => {
    const workspace = planner.reserve(WORKSPACE_BYTES);
    const tables = planTables(planner, schema);
    const counts = { eventCount: Object.keys(schema.events).length, tableCount: tables.length };
    const list = planner.words(tables.map((table) => table.address));
    const context = planner.words([...wordsOf(CONTEXT, { header, workspace, tables: list, ...counts }), ...members]);
    return { workspace, tables, context };
  });

  const commandColumns = threads[0].tables.reduce((sum, table) => sum + table.columns.length + 1, 2);
  const headerWords = wordsOf(HEADER, {
    scratchEpoch: 1,
    dt: toBits(options.dt),
    baseDt: toBits(options.dt),
    players: options.players,
    stamps: stamps.address,
    kinds: kinds[0]?.address,
    kindCount: kinds.length,
    hashed: state.address,
    hashedCount: state.extents.length,
    digests: planner.reserve(Math.max(state.columns.length, commandColumns) * 8),
  });
  planner.words(headerWords, header);

  const upkeep = planUpkeep(planner, schema, stateLayout, state, threads[0].context);

  if (planner.top > MAX_WORLD_BYTES) {
    if (!overlaps) return planLayout(schema, options, true);
    const needed = Math.ceil(planner.top / 2 ** 20);
    const message = `The world is too large for memory: it needs ${needed} MiB, and a world has at most 2048 MiB.`;
    throw new RetickError("limit", `${message} Lower the settings that size it.`);
  }
  const [{ tables, workspace }] = threads;
  const contexts = threads.map((thread) => thread.context);
  const { top: bytes, image } = planner;
  return {
    ...stateLayout,
    ...{
      bytes,
      image,
      header,
      occupied,
      visible,
      state,
      settings,
      inputs,
      assets,
      grids,
      spaces,
      scratch,
      tables,
      contexts,
      workspace,
      upkeep,
    },
  };
}
