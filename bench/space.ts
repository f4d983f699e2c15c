// The same searches on a plain grid, a search grid and a lattice: `retick bench --sim bench/space.ts` times each system.

import { defineSchema, defineSimulation, lattice, searchGrid, t, type WorldOf } from "retick";

/** About five others lie within it. */
const RADIUS = 2.5;
const sideOf = ({ agents }: { agents: number }): number => Math.ceil(Math.sqrt(agents * 4));
const area = { kinds: ["agent"], width: sideOf, height: sideOf } as const;

const schema = defineSchema({
  settings: { agents: t.u32.default(100_000) },
  components: { Position: { x: t.f32, y: t.f32 }, Cell: { x: t.i32, y: t.i32 }, Seen: { sum: t.i32 } },
  kinds: { agent: { capacity: "agents", has: ["Position", "Cell", "Seen"] } },
  streams: ["dice"],
  grids: { plain: { kind: "agent", position: "Position", width: sideOf, height: sideOf, cellSize: RADIUS } },
  spaces: {
    bounded: searchGrid({ ...area, position: "Position", cellSize: RADIUS }),
    torus: searchGrid({ ...area, position: "Position", cellSize: RADIUS, wrap: true }),
    board: lattice({ ...area, position: "Cell", wrap: true }),
  },
});

type World = WorldOf<typeof schema>;
type Search = (world: World, x: number, y: number, visit: (id: number) => void, id: number) => void;

const searching = (name: string, search: Search): { name: string; run(world: World): void } => ({
  name,
  run(world) {
    const { query, Position, Seen } = world;
    for (const id of query([Position])) {
      let sum = 0;
      search(world, Position.x[id], Position.y[id], (other) => (sum ^= other), id);
      Seen.sum[id] = sum;
    }
  },
});

export default defineSimulation(schema, {
  id: "space",
  setup({ spawn, settings, rng: { dice } }) {
    for (let agent = 0; agent < settings.agents; agent++) {
      const [x, y] = [dice.float() * sideOf(settings), dice.float() * sideOf(settings)];
      spawn("agent", { Position: { x, y }, Cell: { x: Math.floor(x), y: Math.floor(y) } });
    }
  },
  systems: [
    { name: "plainBuild", run: ({ grids }) => grids.plain.rebuild() },
    searching("plainWithin", ({ grids }, x, y, visit) => grids.plain.forEachWithin(x, y, RADIUS, visit)),
    { name: "boundedBuild", run: ({ spaces }) => spaces.bounded.rebuild() },
    searching("boundedWithin", ({ spaces }, x, y, visit) => spaces.bounded.forEachWithin(x, y, RADIUS, visit)),
    searching("boundedBox", ({ spaces }, x, y, visit) =>
      spaces.bounded.forEachInBox(x - 2, y - 2, x + 2, y + 2, visit),
    ),
    searching("boundedNearest", ({ spaces }, x, y, visit) => spaces.bounded.forEachNearest(x, y, 6, visit)),
    { name: "torusBuild", run: ({ spaces }) => spaces.torus.rebuild() },
    searching("torusWithin", ({ spaces }, x, y, visit) => spaces.torus.forEachWithin(x, y, RADIUS, visit)),
    searching("latticeNeighbours", ({ spaces: { board } }, _x, _y, visit, id) =>
      board.forEachNeighbour(board.cellOf(id), visit),
    ),
    function latticeWalk({ query, Cell, rng: { dice }, spaces: { board } }) {
      for (const id of dice.shuffled(query([Cell]))) board.move(id, board.randomAround(board.cellOf(id), dice));
    },
  ],
});
