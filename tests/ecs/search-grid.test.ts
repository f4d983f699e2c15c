import fc from "fast-check";
import { defineSimulation, load, NONE, searchGrid, t } from "retick";
import { describe, expect, it } from "vitest";

const AXES = ["x", "y", "z"];
const SIZES = [10, 7, 4.5];
const ORIGINS = [-3, 0, 1];

function define(field, options) {
  const [width, height] = SIZES;
  const kind = { capacity: 40, has: ["At"] };
  return defineSimulation({
    id: "air",
    settings: { cell: t.f64.default(2) },
    components: { At: { x: field, y: field, z: field } },
    kinds: { ant: kind, rock: kind, bee: kind },
    spaces: {
      air: searchGrid({ kinds: ["bee", "ant"], position: "At", width, height, left: -3, cellSize: "cell", ...options }),
    },
    systems: [],
  });
}

// Quarters are exact, and so give ties and points on edges.
const quarter = fc.oneof(fc.integer({ min: -16, max: 32 }), fc.integer({ min: -99, max: 99 })).map((n) => n / 4);
const point = fc.tuple(quarter, quarter, quarter);
const reach = fc.oneof(...[12, 50].map((most) => fc.nat(most).map((n) => n / 4)), fc.constant(Infinity));
const turn = fc.record({
  born: fc.array(fc.tuple(fc.constantFrom("ant", "bee", "rock"), point), { minLength: 3, maxLength: 10 }),
  dying: fc.array(fc.nat(999), { maxLength: 3 }),
  searches: fc.array(fc.tuple(point, fc.tuple(reach, reach, reach), fc.nat(9)), { minLength: 3, maxLength: 5 }),
  restores: fc.boolean(),
});

/** Answers by looking at every entity. */
function modelOf({ At, stamps, kindOf }, wraps, cellSize) {
  const modulo = (value, axis) => ((value % SIZES[axis]) + SIZES[axis]) % SIZES[axis];
  const inside = (at, axis) => (wraps[axis] ? modulo(at - ORIGINS[axis], axis) + ORIGINS[axis] : at);
  const cellAlong = (at, axis) =>
    Math.max(0, Math.min(Math.floor((at - ORIGINS[axis]) / cellSize), Math.ceil(SIZES[axis] / cellSize) - 1));
  const sorted = [...stamps.keys()]
    .filter((id) => /ant|bee/.test(kindOf(id)))
    .map((id) => ({ id, stamp: stamps[id], at: wraps.map((_, axis) => inside(Number(At[AXES[axis]][id]), axis)) }))
    .map((each) => ({ ...each, cell: each.at.reduceRight((sum, at, axis) => sum * 100 + cellAlong(at, axis), 0) }))
    .sort((a, b) => a.cell - b.cell);
  const live = () => sorted.filter(({ id, stamp }) => stamps[id] === stamp);
  const offset = (from, to, axis) =>
    (wraps[axis] ? [0, SIZES[axis], -SIZES[axis]] : [0])
      .map((lap) => to - inside(from, axis) + lap)
      .sort((a, b) => Math.abs(a) - Math.abs(b))[0];
  const within = (center, radius) =>
    live()
      .map(({ id, at }) => [id, at.map((to, axis) => offset(center[axis], to, axis))])
      .map(([id, by]) => [id, by.reduce((sum, each) => sum + each * each, 0), ...by])
      .filter(([, square]) => square <= radius * radius);
  const isBetween = (at, low, extent, axis) =>
    wraps[axis] ? modulo(at - low, axis) <= extent : at >= low && at <= low + extent;
  const inBox = (low, extents) =>
    live().flatMap(({ id, at }) =>
      at.every((each, axis) => isBetween(each, low[axis], extents[axis], axis)) ? [id] : [],
    );
  return { count: sorted.length, within, inBox };
}

function compare(air, model, axes, [place, extents, k]) {
  const [center, [radius]] = [place.slice(0, axes), extents];
  const accept = (id) => id % 3 > 0;
  const found = { within: [], inBox: [], nearest: [] };
  const keepIn =
    (list) =>
    (...told) =>
      list.push(told.slice(0, 2 + axes).map((value) => value + 0));
  air.forEachWithin(...center, radius, keepIn(found.within));
  air.forEachInBox(...center, ...center.map((at, axis) => at + extents[axis]), (id) => found.inBox.push(id));
  air.forEachNearest(...center, k, keepIn(found.nearest), radius, accept);
  const within = model.within(center, radius);
  const byDistance = within.filter(([id]) => accept(id)).sort((a, b) => a[1] - b[1] || a[0] - b[0]);
  expect(found).toEqual({ within, inBox: model.inBox(center, extents), nearest: byDistance.slice(0, k) });
  expect([air.count, air.nearest(...center, radius, accept)]).toEqual([model.count, byDistance[0]?.[0] ?? NONE]);
}

it.each([
  ["f32", [true, true]],
  ["f64", [false, false]],
  ["i16", [true, false]],
  ["f64", [true, true, true]],
  ["i64", [false, true, false]],
])("a search grid on %s that wraps as %j matches a plain model, through restores", async (type, wrap) => {
  const simulation = await load(define(t[type], { wrap, ...(wrap.length > 2 && { depth: 4.5, front: 1 }) }));
  const stored = (value) => (type === "i64" ? BigInt(value | 0) : value);
  const script = fc.array(turn, { minLength: 2, maxLength: 4 });
  const property = fc.property(fc.constantFrom(0.5, 1, 2, 4, 16), script, (cell, turns) => {
    const session = simulation.start({ settings: { cell } });
    for (const { born, dying, searches, restores } of turns) {
      const before = session.snapshot();
      session.edit((world) => {
        const { air } = world.spaces;
        for (const [kind, [x, y, z]] of born) world.spawn(kind, { At: { x: stored(x), y: stored(y), z: stored(z) } });
        air.rebuild();
        const model = modelOf(world, wrap, cell);
        const ids = [...world.query([world.At])];
        for (const pick of dying) world.despawn(ids[pick % ids.length]);
        // The query frees the slots, and the newcomer that takes one is not in the grid.
        if (world.query(["ant"]).length < 9) world.spawn("ant");
        for (const search of searches) compare(air, model, wrap.length, search);
      });
      if (restores) session.restore(before);
    }
    session.dispose();
  });
  fc.assert(property, { numRuns: 40 });
});

describe("a search grid", () => {
  async function built(options) {
    const session = (await load(define(t.f64, options))).start();
    session.edit(({ spawn }) => [0, 1, 1e200].forEach((x) => spawn("ant", { At: { x } })));
    session.world.spaces.air.rebuild();
    return [session.world.spaces.air, session];
  }

  it("lasts only for its tick", async () => {
    const [air, session] = await built();
    session.tick();
    expect(() => air.nearest(0, 0)).toThrow('The grid "air" was not built in this tick');
  });

  it.each([true, false])("finds nothing at NaN or within a negative radius, with wrap %s", async (wrap) => {
    const [air] = await built({ wrap });
    expect([air.nearest(NaN, 0), air.nearest(0, 0, -1), air.nearest(0, 0, NaN)]).toEqual([NONE, NONE, NONE]);
  });

  it("finds all in a box as wide as the torus, wherever it starts", async () => {
    const [air] = await built({ wrap: true });
    for (let tenths = -200; tenths < 200; tenths++) {
      const found = [];
      air.forEachInBox(tenths / 10 + 0.03, 0, tenths / 10 + 10.03, 0, (id) => found.push(id));
      expect(found).toEqual(expect.arrayContaining([0, 1]));
    }
  });

  it("may be searched within a search, and far outside its area", async () => {
    const [air] = await built();
    const pairs = [];
    air.forEachNearest(0, 0, 3, (id) =>
      air.forEachNearest([0, 1, 1e200][id], 0, 2, (other) => pairs.push(`${id}${other}`)),
    );
    expect(pairs).toEqual(["00", "01", "11", "10", "22", "20"]);
    expect(() => air.forEachNearest(0, 0, 1025, () => {})).toThrow("from 0 to 1024, not 1025");
  });

  it.each([
    [{ cellSize: undefined }, /needs a cellSize/],
    [{ cellSize: 0 }, /cellSize of the grid "air" must be above 0/],
    [{ cellSize: 1e-6 }, /Use larger cells/],
    [{ front: 1 }, /a front goes with a depth/],
  ])("is not declared with %j", (options, message) => expect(built(options)).rejects.toThrow(message));

  it("needs numbers", () => expect(() => define(t.bool)).toThrow("each coordinate must be a number"));
});
