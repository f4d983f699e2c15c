// Wolves eat sheep, and sheep eat grass that grows back, on a torus. It is modelled on NetLogo's Wolf Sheep Predation.

import { defineSchema, defineSimulation, lattice, NONE, t, type WorldOf } from "retick";

const share = t.f64.range(0, 1);
const energy = t.u16.range(1, 1000);
const animal = { capacity: ({ side }: { side: number }) => 8 * side * side, has: ["Cell", "Animal"] } as const;

const schema = defineSchema({
  settings: {
    side: t.u16.range(2, 1000).default(50),
    ticks: t.u32.default(500),
    /** The ticks that grass takes to grow back. */
    regrowth: t.u16.range(1, 1000).default(30),
    /** At the start, animals for each cell. Then the energy from a meal, and the chance of a birth in a tick. */
    sheep: { density: share.default(0.04), meal: energy.default(4), births: share.default(0.04) },
    wolves: { density: share.default(0.02), meal: energy.default(20), births: share.default(0.05) },
  },
  components: { Cell: { x: t.u16, y: t.u16 }, Animal: { energy: t.f32 } },
  resources: { Grass: { growsIn: t.array(t.u16, ({ side }: { side: number }) => side * side) } },
  kinds: { sheep: animal, wolf: animal },
  streams: ["placing", "turns", "walks", "hunts", "births"],
  spaces: {
    meadow: lattice({ kinds: ["sheep", "wolf"], position: "Cell", width: "side", height: "side", wrap: true }),
  },
});

type World = WorldOf<typeof schema>;

function setup({ spawn, settings, rng, Grass, spaces: { meadow } }: World): void {
  for (let cell = 0; cell < meadow.cells; cell++)
    Grass.growsIn[cell] = rng.placing.chance(0.5) ? 0 : 1 + rng.placing.below(settings.regrowth);
  for (const kind of ["sheep", "wolf"] as const) {
    const { density, meal } = kind === "sheep" ? settings.sheep : settings.wolves;
    for (let left = Math.round(density * meadow.cells); left > 0; left--)
      meadow.move(spawn(kind, { Animal: { energy: rng.placing.below(2 * meal) } }), rng.placing.below(meadow.cells));
  }
}

/** In a random order, each animal steps, eats if it can, and then starves or may give half its energy to a child. */
function live(world: World, kind: "sheep" | "wolf", eat: (cell: number) => boolean): void {
  const { query, despawn, trySpawn, rng, settings, Cell, Animal, spaces } = world;
  const { meal, births } = kind === "sheep" ? settings.sheep : settings.wolves;
  for (const id of rng.turns.shuffled(query([kind]))) {
    const cell = spaces.meadow.randomAround(spaces.meadow.cellOf(id), rng.walks);
    spaces.meadow.move(id, cell);
    Animal.energy[id] += eat(cell) ? meal - 1 : -1;
    if (Animal.energy[id] < 0) despawn(id);
    else if (rng.births.bernoulli(births))
      trySpawn(kind, { Cell: { x: Cell.x[id], y: Cell.y[id] }, Animal: { energy: (Animal.energy[id] /= 2) } });
  }
}

function graze(world: World): void {
  const { growsIn } = world.Grass;
  live(world, "sheep", (cell) => {
    if (growsIn[cell] > 0) return false;
    growsIn[cell] = world.settings.regrowth;
    return true;
  });
}

function hunt(world: World): void {
  live(world, "wolf", (cell) => {
    const prey = world.spaces.meadow.randomIn(cell, world.rng.hunts, "sheep");
    if (prey !== NONE) world.despawn(prey);
    return prey !== NONE;
  });
}

function grow({ Grass: { growsIn } }: World): void {
  for (let cell = 0; cell < growsIn.length; cell++) growsIn[cell] = Math.max(growsIn[cell] - 1, 0);
}

export default defineSimulation(schema, {
  id: "agents",
  setup,
  systems: [graze, hunt, grow],
  done: ({ tick, settings, kinds }) => tick >= settings.ticks || kinds.sheep.count + kinds.wolf.count === 0,
  result: ({ kinds, Grass }) => ({
    sheep: kinds.sheep.count,
    wolves: kinds.wolf.count,
    grass: Grass.growsIn.filter((ticks) => ticks === 0).length,
  }),
  measures: {
    wolfEnergy({ query, kinds, Animal }) {
      let total = 0;
      for (const id of query(["wolf"])) total += Animal.energy[id];
      return total / kinds.wolf.count;
    },
  },
});
