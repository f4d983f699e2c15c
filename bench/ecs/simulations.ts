// Systems in TypeScript that use `query`, as a port from bitECS would. Each step is a whole tick.

import { defineSchema, defineSimulation, t, type Definition, type Simulation, type WorldOf } from "retick";
import {
  ENTITIES,
  LETTERS,
  PER_FRAGMENT,
  repeat,
  SIMPLE_KINDS,
  sumOf,
  SWAPS,
  type Case,
  type CaseName,
} from "./cases.ts";

interface Kind {
  readonly has: string[];
  readonly may?: string[];
  readonly capacity: number;
  readonly startsEmpty?: boolean;
}

const components = Object.fromEntries([...LETTERS, "Data"].map((name) => [name, { value: t.i32 }]));
type None = Record<never, never>;
const resources = { Met: { count: t.f64 } };
type Schema = ReturnType<typeof defineSchema<None, never, None, typeof components, typeof resources, string>>;

const schemaOf = (kinds: Kind[]): Schema =>
  defineSchema({
    components,
    resources,
    kinds: Object.fromEntries(kinds.map(({ has, may, capacity }, index) => [`kind${index}`, { has, may, capacity }])),
  });

type World = WorldOf<Schema>;
type System = (world: World) => void;

interface Scene {
  readonly definition: Definition;
  start(simulation: Simulation): Case;
}

function scene(
  kinds: Kind[],
  systems: System[],
  checksum: (world: World) => number,
  valueOf = (_name: string) => 1,
): Scene {
  const definition = defineSimulation(schemaOf(kinds), {
    id: "ecs-case",
    setup: (world) =>
      kinds.forEach(({ has, capacity, startsEmpty }, index) => {
        const values = Object.fromEntries(has.map((name) => [name, { value: valueOf(name) }]));
        repeat(startsEmpty ? 0 : capacity, () => world.spawn(`kind${index}`, values));
      }),
    systems: systems.map((run, index) => ({ name: `system${index}`, run })),
  });
  return {
    definition: definition as unknown as Definition,
    start(simulation) {
      const session = simulation.start();
      return { step: () => void session.tick(), checksum: () => checksum(session.world as unknown as World) };
    },
  };
}

const triple =
  (name: string): System =>
  ({ components, query }) => {
    const component = components[name];
    const { value } = component;
    const ids = query([component]);
    for (let index = 0; index < ids.length; index++) value[ids[index]] = (value[ids[index]] * 3) & 0xffff;
  };

const swap =
  (firstName: string, secondName: string): System =>
  ({ components, query }) => {
    const [first, second] = [components[firstName], components[secondName]];
    const [a, b] = [first.value, second.value];
    const ids = query([first, second]);
    for (let index = 0; index < ids.length; index++) {
      const id = ids[index];
      const value = a[id];
      a[id] = b[id];
      b[id] = value;
    }
  };

const total = ({ components, query }: World, name: string): number =>
  sumOf(query([components[name]]), (id) => components[name].value[id]);
const FIVE = LETTERS.slice(0, 5);

export const SCENES: Record<CaseName, () => Scene> = {
  packed_5: () =>
    scene([{ has: FIVE, capacity: ENTITIES }], FIVE.map(triple), (world) => sumOf(FIVE, (name) => total(world, name))),
  simple_iter: () =>
    scene(
      SIMPLE_KINDS.map((kind) => ({ has: kind.map((index) => LETTERS[index]), capacity: ENTITIES })),
      SWAPS.map(([a, b]) => swap(LETTERS[a], LETTERS[b])),
      (world) => sumOf(FIVE, (name, index) => total(world, name) * (index + 1)),
      (name) => LETTERS.indexOf(name) + 1,
    ),
  frag_iter: () =>
    scene(
      LETTERS.map((letter) => ({ has: [letter, "Data"], capacity: PER_FRAGMENT })),
      [triple("Data"), triple("Z")],
      (world) => total(world, "Data") + total(world, "Z"),
    ),
  entity_cycle() {
    const create: System = ({ components: { A, B }, query, spawn }) => {
      const sources = query([A]);
      for (let index = 0; index < sources.length; index++) B.value[spawn("kind1")] = A.value[sources[index]];
    };
    const destroy: System = ({ components: { B }, query, despawn, Met }) => {
      const ids = query([B]);
      Met.count += ids.length;
      for (let index = 0; index < ids.length; index++) despawn(ids[index]);
    };
    const kinds = [
      { has: ["A"], capacity: ENTITIES },
      { has: ["B"], capacity: ENTITIES, startsEmpty: true },
    ];
    return scene(kinds, [create, destroy], ({ components, query, Met }) => Met.count - query([components.B]).length);
  },
  add_remove() {
    const add: System = ({ components: { A, B }, query, addComponent }) => {
      const ids = query([A]);
      for (let index = 0; index < ids.length; index++) addComponent(ids[index], B);
    };
    const remove: System = ({ components: { B }, query, removeComponent, Met }) => {
      const ids = query([B]);
      Met.count += ids.length;
      for (let index = 0; index < ids.length; index++) removeComponent(ids[index], B);
    };
    return scene(
      [{ has: ["A"], may: ["B"], capacity: ENTITIES }],
      [add, remove],
      ({ components, query, Met }) => Met.count - query([components.B]).length,
    );
  },
};
