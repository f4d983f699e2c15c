import { RetickError, show, unknownName } from "../errors.ts";
import { attachKeyed, attachStream, STREAM_WORDS } from "../math/rng/index.ts";
import { HEADER, KIND } from "./memory/abi.ts";
import { BitecsView } from "./compat/bitecs-view.ts";
import { kindOf, withMembers } from "./memory/columns.ts";
import type { Entities, Ref } from "./entities/entities.ts";
import { BoundGrid } from "./spatial/grid.ts";
import type { KindPlan } from "./memory/layout.ts";
import type { WorldMemory } from "./memory/world-memory.ts";
import type { Queries } from "./query/queries.ts";
import type { QueryTerm } from "./query/query-terms.ts";
import { bindInput, bindResource } from "./memory/records.ts";
import { bindRelation } from "./relations/bind-relation.ts";
import { isHidden } from "./schema/hidden.ts";
import { mapValues, type Schema, type Shape } from "./schema/schema.ts";
import type { Sizing } from "./schema/settings.ts";
import type { Struct } from "./schema/struct.ts";
import { BoundTable } from "./events/table.ts";
import type { KindRange, World } from "./world.ts";

export interface WorldParts extends Sizing {
  readonly schema: Schema;
  readonly memory: WorldMemory;
  readonly entities: Entities;
  readonly queries: Queries;
  readonly input: Struct;
  readonly assets: Readonly<Record<string, Uint8Array>>;
  readonly custom: Record<string, unknown>;
}

class BoundWorld {
  readonly #memory: WorldMemory;
  readonly #entities: Entities;
  #view: BitecsView | undefined;

  constructor({ memory, entities }: WorldParts) {
    this.#memory = memory;
    this.#entities = entities;
  }

  get tick(): number {
    return this.#memory.tick;
  }

  get dt(): number {
    return this.#memory.view.getFloat32((this.#memory.header + HEADER.dt) * 4, true);
  }

  set dt(seconds: number) {
    this.#memory.requireOpen("change dt");
    if (!(seconds >= 0 && Math.fround(seconds) < Infinity)) {
      throw new RetickError("usage", `dt must be a finite number of seconds, 0 or more, not ${show(seconds)}.`);
    }
    this.#memory.view.setFloat32((this.#memory.header + HEADER.dt) * 4, seconds, true);
  }

  get time(): number {
    return this.#memory.view.getFloat64((this.#memory.header + HEADER.time) * 4, true);
  }

  get ecs(): object {
    // The order of bitECS's queries depends on its past, so a world that uses it is moved to a memory of its own.
    if (this.#memory.shelf) throw new RetickError("usage", "Worlds that take turns have no bitECS view.");
    this.#view ??= new BitecsView(this.#memory, this.#entities);
    this.#view.update();
    return this.#view.world;
  }
}

class BoundKind implements KindRange {
  readonly begin: number;
  readonly capacity: number;
  readonly #words: Int32Array;
  readonly #record: number;

  constructor({ begin, capacity, address }: KindPlan, words: Int32Array) {
    this.begin = begin;
    this.capacity = capacity;
    this.#words = words;
    this.#record = address / 4;
  }

  get end(): number {
    return this.#words[this.#record + KIND.end];
  }

  get count(): number {
    return this.#words[this.#record + KIND.count];
  }
}

const group = (members: Readonly<Record<string, unknown>>, prototype: object = Object.prototype): object =>
  withMembers(Object.create(prototype), Object.entries(members));

const streamPrototypes = new WeakMap<Schema, object>();

/** Makes a stream that was never declared an error, at no cost to those that were. */
function undeclaredStreams(schema: Schema): object {
  const refuse = (target: object, name: string | symbol): unknown => {
    if (typeof name === "symbol" || name in target || name === "then" || name === "toJSON")
      return Reflect.get(target, name);
    const message = `${unknownName("random stream", name, Object.keys(schema.streams))} Declare it under \`streams\`.`;
    throw new RetickError("usage", message);
  };
  const prototype = streamPrototypes.get(schema) ?? new Proxy({}, { get: refuse });
  streamPrototypes.set(schema, prototype);
  return prototype;
}

function bindStreams({ schema, memory }: WorldParts): object {
  const streams = mapValues(schema.streams, (algorithm, name) => {
    const words = new Uint32Array(memory.buffer, memory.layout.streams[name], STREAM_WORDS);
    return algorithm === "keyed" ? attachKeyed(words, () => memory.tick) : attachStream(words, algorithm, memory.gate);
  });
  return group(streams, undeclaredStreams(schema));
}

function bindFunctions({ entities, queries }: WorldParts): object {
  return {
    query: (terms: readonly QueryTerm[]) => queries.run(terms),
    spawn: (kind: string, values?: object) => entities.spawn(kind, values),
    trySpawn: (kind: string, values?: object) => entities.trySpawn(kind, values),
    despawn: (id: number) => entities.despawn(id),
    isAlive: (id: number) => entities.isAlive(id),
    hasComponent: (id: number, component: object) => entities.hasComponent(id, component),
    presence: (component: object) => entities.presence(component),
    addComponent: (id: number, component: object, values?: object) => entities.addComponent(id, component, values),
    removeComponent: (id: number, component: object) => entities.removeComponent(id, component),
    first: (kind: string) => entities.first(kind),
    kindOf: (id: number) => (entities.isAlive(id) ? kindOf(entities, id).name : undefined),
    ref: (id: number) => entities.ref(id),
    deref: (ref: Ref | null) => entities.deref(ref),
  };
}

/** Builds the object that systems work on, out of views of a world's memory. */
export function bindWorld(parts: WorldParts): World<Shape> {
  const { schema, memory, entities, input, settings, players } = parts;
  const { layout, view, buffer } = memory;
  const tables = (role: "event" | "command"): object => {
    const plans = layout.tables.filter((plan) => plan.role === role);
    return group(Object.fromEntries(plans.map((plan) => [plan.name, new BoundTable(plan, memory, entities)])));
  };
  const declared = entities.components.filter(({ name, isRelation }) => !isHidden(name) && !isRelation);
  const components = Object.fromEntries(declared.map(({ name, columns }) => [name, columns]));
  const kinds = layout.kinds.filter(({ name }) => !isHidden(name));
  const members = {
    players,
    settings,
    assets: group(mapValues(parts.assets, ({ length }, name) => new Uint8Array(buffer, layout.assets[name], length))),
    inputs: Array.from({ length: players }, (_, player) =>
      bindInput(schema.input, input, view, layout.inputs + player * input.bytes),
    ),
    rng: bindStreams(parts),
    events: tables("event"),
    commands: tables("command"),
    grids: group(mapValues(layout.grids, (plan, name) => new BoundGrid(name, plan, memory, entities))),
    spaces: mapValues(schema.spaces ?? {}, (space, name) => space.bind(name, layout.spaces[name], memory, entities)),
    scratch: bindResource(schema.scratch, layout.scratch, view, entities),
    state: parts.custom,
    kinds: group(Object.fromEntries(kinds.map((kind) => [kind.name, new BoundKind(kind, memory.words)]))),
    components: group(components),
    stamps: entities.stamps,
    ...bindFunctions(parts),
    ...components,
    ...mapValues(schema.relations, (spec, name) => bindRelation(name, spec, memory, entities)),
    ...mapValues(schema.resources, (fields, name) => bindResource(fields, layout.resources[name], view, entities)),
  };
  return withMembers(new BoundWorld(parts), Object.entries(members)) as unknown as World<Shape>;
}
