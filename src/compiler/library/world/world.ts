// The world that a system is specialised on. It has the members of the real one, in ecs/bind-world.ts.

import { isHidden } from "../../../ecs/schema/hidden.ts";
import { mapValues, type Schema } from "../../../ecs/schema/schema.ts";
import { Linked, Region } from "../../ir/node.ts";
import { demand, gate, LibraryObject, load, store, unsupported } from "../intrinsics.ts";
import { elementsOf, View } from "../typed-arrays.ts";
import { isAlive } from "./columns.ts";
import * as changes from "./entities.ts";
import { Grid } from "./grids.ts";
import { MOST, Places, type KindPlace } from "./places.ts";
import { Queries, query } from "./queries.ts";
import { Inputs, resourceOf, settingsOf } from "./records.ts";
import { relationOf } from "./relations.ts";
import { Spaces } from "./spaces.ts";
import { KeyedStream, Stream } from "./streams.ts";
import { Table } from "./tables.ts";

export interface WorldModel {
  readonly world: {
    readonly kinds: Record<string, { begin: number; end: number }>;
    readonly grids: Record<string, Grid>;
  };
  readonly places: Places;
  readonly queries: Queries;
  readonly spaces: Spaces;
  readonly streams: readonly Stream[];
}

function clockOf({ header }: Places): object {
  return {
    get tick(): number {
      return load(header.tick, 0);
    },
    get time(): number {
      return load(header.time, 0);
    },
    get dt(): number {
      return load(header.dt, 0);
    },
    set dt(seconds: number) {
      demand(gate() !== "closed" && seconds >= 0 && Math.fround(seconds) < Infinity);
      store(header.dt, 0, seconds);
    },
    get ecs(): never {
      return unsupported("world.ecs is used", "Use the world's own query().");
    },
  };
}

function hidden(object: object): object {
  for (const name of Object.keys(object)) Object.defineProperty(object, name, { enumerable: false });
  return object;
}

function rangeOf(places: Places, kind: KindPlace): object {
  const live = {
    get end(): number {
      return changes.endOf(places, kind);
    },
    get count(): number {
      return load(places.kind.count, kind.at);
    },
  };
  return Object.assign(Object.create(hidden(live)), { begin: kind.begin, capacity: kind.capacity });
}

function functionsOf(entities: changes.Entities, queries: Queries): object {
  return {
    query: (terms: unknown) => query(queries, terms),
    spawn: (kind: unknown, values?: unknown) => changes.spawn(entities, kind, values, true),
    trySpawn: (kind: unknown, values?: unknown) => changes.spawn(entities, kind, values, false),
    despawn: (id: number) => changes.despawn(entities, id),
    isAlive: (id: unknown) => isAlive(entities.places, id),
    hasComponent: (id: number, component: unknown) => changes.hasComponent(entities, id, component),
    presence: (component: unknown) => changes.presenceOf(entities, component),
    addComponent: (id: number, component: unknown, values?: unknown) =>
      changes.setComponent(entities, id, component, 1, values),
    removeComponent: (id: number, component: unknown) => changes.setComponent(entities, id, component, 0),
    first: (kind: unknown) => changes.firstOf(entities, kind),
    kindOf: (id: number) => changes.kindOf(entities, id)?.name,
    ref: (id: number) => changes.refTo(entities, id),
    deref: (ref: null) => changes.deref(entities, ref),
  };
}

function assetOf(name: string): View {
  const length = new Linked(["assetLength", name], MOST);
  return new View(
    elementsOf(new Region(`assets.${name}`, "constant", { base: new Linked(["assets", name]), length }), "u8", true),
    0,
    length,
  );
}

function customState(names: readonly string[]): object {
  const refuse = (name: string): PropertyDescriptor => {
    const use = (): never => unsupported(`The custom state "${name}" is used`, "Keep it in components or resources.");
    return { get: use, set: use, enumerable: true };
  };
  return Object.defineProperties({}, Object.fromEntries(names.map((name) => [name, refuse(name)])));
}

/** Reading a stream that was never declared is an error, and not `undefined`. */
class Streams extends LibraryObject {}

export function modelWorld(schema: Schema): WorldModel {
  const places = new Places(schema);
  const entities = changes.entitiesOf(places);
  const queries = new Queries(entities);
  const declared = entities.components.filter(({ name, isRelation }) => !isHidden(name) && !isRelation);
  const components = Object.fromEntries(declared.map(({ name, member }) => [name, member]));
  const eventCount = Object.keys(schema.events).length;
  const streams = mapValues(schema.streams, (algorithm, name) =>
    algorithm === "keyed" ? new KeyedStream(name, places.header.tick) : Stream.named(name, algorithm),
  );
  const spaces = new Spaces(entities);
  const inputs = new Inputs(schema.input);
  const members = {
    players: inputs.length,
    settings: settingsOf(places),
    assets: Object.fromEntries(schema.assets.map((name) => [name, assetOf(name)])),
    inputs,
    rng: Object.assign(new Streams(), streams),
    events: mapValues(schema.events, (spec, name, index) => new Table(places, `events.${name}`, spec, index)),
    commands: mapValues(
      schema.commands,
      (spec, name, index) => new Table(places, `commands.${name}`, spec, eventCount + index),
    ),
    grids: mapValues(schema.grids, (_, name, index) => new Grid(places, name, index)),
    spaces: spaces.members,
    scratch: resourceOf(places, "scratch", schema.scratch, ["scratch"]),
    state: customState(Object.keys(schema.state)),
    kinds: Object.fromEntries(
      places.kinds.filter(({ name }) => !isHidden(name)).map((kind) => [kind.name, rangeOf(places, kind)]),
    ),
    components,
    stamps: new View(places.stamps, 0, places.ids),
    ...functionsOf(entities, queries),
    ...components,
    ...mapValues(schema.relations, (spec, name) => relationOf(entities, name, spec)),
    ...mapValues(schema.resources, (fields, name) => resourceOf(places, name, fields, ["resources", name])),
  };
  return {
    world: Object.assign(Object.create(hidden(clockOf(places))), members),
    places,
    queries,
    spaces,
    streams: Object.values(streams).filter((stream) => stream instanceof Stream),
  };
}
