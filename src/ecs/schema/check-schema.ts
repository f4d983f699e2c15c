import { SCALAR_TYPES } from "./field-types.ts";
import { show, unknownName } from "../../errors.ts";
import { STREAM_TYPES, type StreamType } from "../../math/rng/index.ts";
import { ALLOWED, checkField, checkFields, checkKeys, checkNames, refuse } from "./check-fields.ts";
import { Field, type Fields } from "./fields.ts";
import { withRelation } from "./hidden.ts";
import { mapValues, type HashChoice, type Schema, type SchemaSpec, type TableSpec } from "./schema.ts";
import { flattenSettings, type SettingsSpec } from "./settings.ts";

const MAX_KINDS = 255;
const DEFAULT_TABLE_CAPACITY = 1024;
const GRID_MEMBERS = ["kind", "position", "width", "height", "cellSize", "cellHeight", "left", "top"];
const TABLE_MEMBERS = ["count", "capacity", "add", "emit", "at"];

function checkSettings(spec: SettingsSpec, path: string): void {
  checkNames("setting", Object.keys(spec));
  for (const [name, entry] of Object.entries(spec)) {
    const isGroup = typeof entry === "object" && entry !== null && !(entry instanceof Field);
    if (isGroup) checkSettings(entry, `${path}.${name}`);
    else checkField(`${path}.${name}`, entry, ALLOWED.setting);
  }
}

function completeTables(what: string, tables: Readonly<Record<string, TableSpec>> = {}): Schema["events"] {
  checkNames(what, Object.keys(tables));
  return mapValues(tables, ({ fields = {}, capacity = DEFAULT_TABLE_CAPACITY, ...rest }, name) => {
    const [stray] = Object.keys(rest);
    if (stray) refuse(`The ${what} "${name}" has "${stray}" outside its fields. Write { fields: { ${stray}: … } }.`);
    checkFields(name, fields, ALLOWED.table, TABLE_MEMBERS);
    return { fields, capacity };
  });
}

function completeStreams(streams: SchemaSpec["streams"] = []): Schema["streams"] {
  const pairs: [string, StreamType][] = Array.isArray(streams)
    ? streams.map((name: string) => [name, "pcg64"])
    : Object.entries(streams as Schema["streams"]);
  checkNames(
    "stream",
    pairs.map(([name]) => name),
  );
  for (const [, algorithm] of pairs) {
    if (!STREAM_TYPES.includes(algorithm)) refuse(unknownName("algorithm", algorithm, STREAM_TYPES));
  }
  return Object.fromEntries(pairs);
}

function checkKinds({ kinds, components, grids }: Schema): void {
  checkNames("kind or grid", [...Object.keys(kinds), ...Object.keys(grids)]);
  for (const [name, { has, may }] of Object.entries(kinds)) {
    checkNames(`component of "${name}"`, [...has, ...may]);
    for (const component of [...has, ...may]) {
      if (components[component]) continue;
      refuse(`In the kind "${name}": ${unknownName("component", component, Object.keys(components))}`);
    }
  }
  for (const [name, grid] of Object.entries(grids)) {
    checkKeys(`the grid "${name}"`, grid, GRID_MEMBERS);
    const { kind, position, width, height, cellSize } = grid;
    if ([width, height, cellSize].some((size) => size === undefined))
      refuse(`The grid "${name}" needs a width, a height and a cellSize.`);
    if (!kinds[kind]) refuse(`In the grid "${name}": ${unknownName("kind", kind, Object.keys(kinds))}`);
    const fields = components[position];
    if (kinds[kind].has.includes(position) && fields.x?.type === "f32" && fields.y?.type === "f32") continue;
    refuse(`The grid "${name}" needs a position that every ${kind} has, with t.f32 fields x and y.`);
  }
}

function completeKinds(kinds: SchemaSpec["kinds"] = {}): Schema["kinds"] {
  return mapValues(kinds, (kind, name) => {
    checkKeys(`the kind "${name}"`, kind, ["capacity", "has", "may"]);
    const { capacity, has = [], may = [] } = kind;
    if (![has, may].every(Array.isArray)) refuse(`In the kind "${name}": has and may must be lists of names.`);
    return { capacity, has, may };
  });
}

function completeConstants(constants: SchemaSpec["constants"] = {}): Schema["constants"] {
  checkKeys("the constants", constants, ["f32", "i32"]);
  const { f32 = {}, i32 = {} } = constants;
  checkNames("constant", [...Object.keys(f32), ...Object.keys(i32)]);
  for (const [name, value] of Object.entries(f32)) {
    if (typeof value !== "number" || Number.isNaN(value))
      refuse(`The constant ${name} must be a number, not ${show(value)}.`);
  }
  for (const [name, value] of Object.entries(i32)) {
    if (value === (value | 0) || value === value >>> 0) continue;
    refuse(`The i32 constant ${name} must be a whole number of 32 bits, not ${show(value)}.`);
  }
  return { f32, i32 };
}

/** Fills in what a declaration leaves out, and refuses one that is unsound. */
export function checkSchema(spec: SchemaSpec, worldMembers: readonly string[]): Schema {
  const { settings = {}, assets = {}, input = {}, components = {}, resources = {}, scratch = {}, state = {} } = spec;
  checkSettings(settings, "settings");
  checkFields("assets", assets, ALLOWED.asset);
  checkFields("input", input, ALLOWED.input);
  checkFields("scratch", scratch, ALLOWED.state);
  for (const [name, { initial }] of Object.entries(scratch)) {
    if (initial !== undefined)
      refuse(`scratch.${name} cannot have a default, since nothing resets it. Write it first.`);
  }
  const { relations = {} } = spec;
  checkNames("component or resource", [components, resources, relations].flatMap(Object.keys), worldMembers);
  checkNames("custom state", Object.keys(state));
  for (const [name, fields] of Object.entries({ ...components, ...resources })) {
    checkFields(name, fields, ALLOWED.state);
  }
  for (const [name, slot] of Object.entries(state)) {
    if ([slot?.create, slot?.save, slot?.load].every((method) => typeof method === "function")) continue;
    refuse(`The custom state "${name}" needs the functions create, save and load.`);
  }
  const schema: Schema = {
    settings,
    assets: Object.keys(assets),
    input,
    components,
    resources,
    kinds: completeKinds(spec.kinds),
    relations: {},
    watches: [],
    hash: checkHash(spec.hash ?? "columns"),
    streams: completeStreams(spec.streams),
    events: completeTables("event", spec.events),
    commands: completeTables("command", spec.commands),
    grids: spec.grids ?? {},
    spaces: spec.spaces,
    scratch,
    state,
    constants: completeConstants(spec.constants),
  };
  checkKinds(schema);
  for (const [name, space] of Object.entries(schema.spaces ?? {})) {
    if (!space?.check) refuse(`The space "${name}" must be made by lattice() or searchGrid().`);
    space.check(name, schema);
  }
  return checkKindCount(Object.entries(relations).reduce((more, entry) => withRelation(more, ...entry), schema));
}

export function checkKindCount(schema: Schema): Schema {
  if (Object.keys(schema.kinds).length <= MAX_KINDS) return schema;
  return refuse(`A simulation may declare at most ${MAX_KINDS} kinds. Each relation counts as one, and each watch.`);
}

export function checkHash(hash: HashChoice): HashChoice {
  return hash === "columns" || hash === "paged" ? hash : refuse(unknownName("hash", hash, ["columns", "paged"]));
}

/** The settings that kernels can read: all but text and lists. */
export function kernelSettings(schema: Schema): Fields {
  return Object.fromEntries(flattenSettings(schema.settings).filter(([, field]) => field.type in SCALAR_TYPES));
}
