import fc from "fast-check";
import { t } from "retick";
import { createRng } from "retick/math";
import { expect, test } from "vitest";
import { start } from "../fixtures/small-worlds.ts";

const field = {
  settings: { capacity: t.u32.default(200), width: t.f32.default(100), height: t.f32.default(60) },
  components: { Position: { x: t.f32, y: t.f32 } },
  kinds: { other: { capacity: 5, has: ["Position"] }, dot: { capacity: "capacity", has: ["Position"] } },
  grids: {
    near: {
      kind: "dot",
      position: "Position",
      width: "width",
      height: "height",
      cellSize: 7,
      cellHeight: 3,
      left: -20,
      top: 5,
    },
  },
  systems: [({ grids }) => grids.near.rebuild()],
};

function fill(session, points) {
  session.reset();
  session.edit(({ spawn, despawn }) => {
    spawn("other");
    const ids = points.map(({ x, y }) => spawn("dot", { Position: { x, y } }));
    points.forEach(({ dead }, index) => dead && despawn(ids[index]));
  });
  session.tick();
}

/** Typed arrays as text, which compares far faster than they do. */
function contents({ grids: { near } }) {
  const byRank = [near.ids, near.x, near.y].map((column) => column.subarray(0, near.count));
  return [near.starts, ...byRank].map((column) => column.join());
}

function bruteForce({ grids: { near }, query, Position }) {
  const cellOf = (id) => near.rowOf(Position.y[id]) * near.columns + near.columnOf(Position.x[id]);
  const ids = [...query(["dot"])].sort((a, b) => cellOf(a) - cellOf(b));
  const starts = new Int32Array(near.columns * near.rows + 1);
  for (const id of ids) starts[cellOf(id) + 1]++;
  for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
  return [starts, ids, ids.map((id) => Position.x[id]), ids.map((id) => Position.y[id])].map((column) => column.join());
}

const coordinate = fc.oneof(
  { arbitrary: fc.integer({ min: -160, max: 400 }).map((quarters) => quarters / 4), weight: 8 },
  fc.float({ noNaN: true }),
);

test.each(["ts", "wasm"])("on %s the grid and its search agree with brute force", async (backend) => {
  const session = await start(field, { backend });
  const { grids, query, Position } = session.world;
  const points = fc.array(fc.record({ x: coordinate, y: coordinate, dead: fc.boolean() }), {
    maxLength: 200,
    size: "max",
  });
  const place = fc.integer({ min: -40, max: 110 });
  const property = fc.property(points, place, place, fc.nat(40), (dots, x, y, radius) => {
    fill(session, dots);
    expect(contents(session.world)).toEqual(bruteForce(session.world));
    const found = [];
    grids.near.forEachWithin(x, y, radius, (id) => found.push(id));
    const within = query(["dot"]).filter((id) => (Position.x[id] - x) ** 2 + (Position.y[id] - y) ** 2 <= radius ** 2);
    expect(found.sort((a, b) => a - b)).toEqual(within);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test.each(["ts", "wasm"])("on %s a search includes what lies exactly at its radius", async (backend) => {
  const session = await start(field, { backend });
  const { grids, Position } = session.world;
  const within = (radius) => {
    const offsets = [];
    grids.near.forEachWithin(10, 20, radius, (id) => offsets.push(`${Position.x[id] - 10},${Position.y[id] - 20}`));
    return offsets;
  };
  const dots = [
    { x: 10, y: 15 },
    { x: 5, y: 20 },
    { x: 10, y: 20 },
    { x: 13, y: 24 },
    { x: 15.001, y: 20 },
  ];
  fill(session, dots);
  expect(within(5)).toEqual(["0,-5", "-5,0", "0,0", "3,4"]);
  expect(within(4.999)).toEqual(["0,0"]);
  expect(within(0)).toEqual(["0,0"]);
});

test("cells are counted from the area's corner, and what lies outside is in the nearest", async () => {
  const { near } = (await start(field)).world.grids;
  expect([near.columns, near.rows]).toEqual([15, 20]);
  expect([-1e9, -13.5, -12.5, 84, Infinity].map((x) => near.columnOf(x))).toEqual([0, 0, 1, 14, 14]);
  expect([0, 7.5, 8.5, 99].map((y) => near.rowOf(y))).toEqual([0, 0, 1, 19]);
});

test.each([
  ["spread out", 1],
  ["crowded into a corner", 0.002],
])("a large grid, %s, is the same on both backends and on threads", async (_, spread) => {
  const rng = createRng({ algorithm: "xorshift32", seed: 3 });
  const dots = Array.from({ length: 40_001 }, () => ({
    x: rng.float() * 1500 * spread - 30,
    y: rng.float() * 700 * spread,
    dead: rng.chance(0.1),
  }));
  const settings = { capacity: dots.length, width: 1400, height: 660 };
  const reference = await start(field, { settings, backend: "ts" });
  fill(reference, dots);
  const expected = bruteForce(reference.world);
  expect(contents(reference.world)).toEqual(expected);
  for (const threads of [1, 2, 3]) {
    const session = await start(field, { settings, threads });
    session.restore(reference.snapshot());
    for (let tick = 0; tick < 20; tick++) session.tick();
    expect(session.pipeline.memory.layout.grids.near.bandCount > 1).toBe(threads > 1);
    expect(session.state.footprint.threads).toBe(threads);
    expect(contents(session.world)).toEqual(expected);
    session.dispose();
  }
});

test("a grid from an earlier tick cannot be read", async () => {
  const systems = [({ grids, tick }) => (tick === 1 ? grids.near.rebuild() : grids.near.count)];
  const session = await start({ ...field, systems });
  session.tick();
  expect(() => session.tick()).toThrow(/"near" was not built in this tick/);
});

test("a grid too large for memory is refused", async () => {
  await expect(start(field, { settings: { width: 1e9 } })).rejects.toThrow(/grid "near" needs .* Use larger cells/);
  await expect(start(field, { settings: { width: 1e6, height: 1e6 } })).rejects.toThrow(/too large for memory/);
});
