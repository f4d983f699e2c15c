import fc from "fast-check";
import { defineSimulation, lattice, load, NONE, startWorlds, t } from "retick";
import { createRng } from "retick/math";
import { describe, expect, it } from "vitest";
import agents from "../../examples/agents/simulation.ts";

const KINDS = ["ant", "bee"];

const define = (options = {}, systems = [], Cell = { x: t.i16, y: t.i16, z: t.i16 }) =>
  defineSimulation({
    id: "board",
    settings: { width: t.u32.default(4), height: t.u32.default(3), depth: t.u32.default(1) },
    components: { Cell },
    kinds: { ant: { capacity: 40, has: ["Cell"] }, rock: { capacity: 40 }, bee: { capacity: 40, has: ["Cell"] } },
    spaces: { board: lattice({ kinds: KINDS, position: "Cell", width: "width", height: "height", ...options }) },
    systems,
  });

const start = async (options, settings) => (await load(define(options))).start({ settings });
const listed = (walk) => {
  const seen = [];
  walk((item) => seen.push(item));
  return seen;
};

/** Answers by looking at every entity and every cell. */
function modelOf({ Cell, stamps, kindOf }, sides, wraps) {
  const cells = [];
  for (let z = 0; z < sides[2]; z++)
    for (let y = 0; y < sides[1]; y++) for (let x = 0; x < sides[0]; x++) cells.push([x, y, z]);
  const live = () => [...stamps.keys()].filter((id) => KINDS.includes(kindOf(id)));
  const cellOf = (id) => cells.findIndex(([x, y, z]) => x === Cell.x[id] && y === Cell.y[id] && z === Cell.z[id]);
  const within = (cell, kind) => live().filter((id) => cellOf(id) === cell && (!kind || kindOf(id) === kind));
  const offset = (from, to, axis) => {
    const ways = wraps[axis] ? [sides[axis], 0, -sides[axis]] : [0];
    return ways.map((lap) => to[axis] - from[axis] + lap).sort((a, b) => Math.abs(a) - Math.abs(b))[0];
  };
  function around(cell, { shape, radius, center, empty }) {
    const distance = (steps) => (shape === "moore" ? Math.max(...steps) : steps[0] + steps[1] + steps[2]);
    return cells
      .map((other, index) => ({ index, by: [0, 1, 2].map((axis) => offset(cells[cell], other, axis)) }))
      .filter(({ index, by }) => distance(by.map(Math.abs)) <= radius && (center || index !== cell))
      .filter(({ index }) => !empty || within(index).length === 0)
      .sort((a, b) => a.by[2] - b.by[2] || a.by[1] - b.by[1] || a.by[0] - b.by[0])
      .map(({ index }) => index);
  }
  return { cells, live, cellOf, within, around };
}

const operation = fc.record({
  type: fc.constantFrom("spawn", "spawn", "spawn", "despawn", "move", "move", "swap", "write", "query", "herd"),
  pick: fc.nat(999),
  other: fc.nat(999),
  neighbourhood: fc.record({
    ...{ shape: fc.constantFrom("moore", "vonNeumann"), radius: fc.nat(4) },
    ...{ center: fc.boolean(), empty: fc.boolean() },
  }),
});
const turns = fc.array(fc.tuple(fc.array(operation, { maxLength: 8 }), fc.nat(9)), { minLength: 6, maxLength: 10 });

function apply(world, model, { type, pick, other }) {
  const { board } = world.spaces;
  const [ids, cell] = [model.live(), other % board.cells];
  const [id, second] = [ids[pick % ids.length], ids[other % ids.length]];
  const [x, y, z] = model.cells[cell];
  if (type === "spawn") world.trySpawn(KINDS[pick % 2], { Cell: { x, y, z } });
  else if (type === "query") world.query(["ant"]);
  else if (id === undefined) return;
  else if (type === "despawn") world.despawn(id);
  else if (type === "move") {
    board.move(id, cell);
    expect(model.cellOf(id)).toBe(cell);
  } else if (type === "write") {
    world.Cell.x[id] = (other % 8) - 1;
    board.refresh();
  } else if (type === "herd") {
    const herd = model.within(cell);
    const drive = (visit) =>
      board.forEachIn(cell, (each) => (visit(each), each % 2 || board.move(each, pick % board.cells)));
    expect(listed(drive)).toEqual(herd);
  } else {
    const before = [id, second].map(model.cellOf);
    if (before.includes(NONE)) return expect(() => board.swap(id, second)).toThrow("is not on it");
    board.swap(id, second);
    expect([second, id].map(model.cellOf)).toEqual(before);
  }
}

function compare({ spaces: { board } }, model, { pick, other, neighbourhood }) {
  const cell = pick % board.cells;
  const dice = { below: (n) => other % n };
  const chosen = (items) => items[other % items.length] ?? NONE;
  const around = model.around(cell, neighbourhood);
  const bees = model.within(cell, "bee");
  expect({
    cells: model.live().map((id) => board.cellOf(id)),
    place: [board.xOf(cell), board.yOf(cell), board.zOf(cell), board.cellAt(...model.cells[cell])],
    here: listed((visit) => board.forEachIn(cell, visit)),
    bees: [board.count(cell, "bee"), board.first(cell, "bee"), board.randomIn(cell, dice, "bee")],
    around: listed((visit) => board.forEachAround(cell, visit, neighbourhood)),
    neighbours: listed((visit) => board.forEachNeighbour(cell, visit, neighbourhood)),
    random: board.randomAround(cell, dice, neighbourhood),
  }).toEqual({
    cells: model.live().map(model.cellOf),
    place: [...model.cells[cell], cell],
    here: model.within(cell),
    bees: [bees.length, bees[0] ?? NONE, chosen(bees)],
    around,
    neighbours: around.flatMap((each) => model.within(each)),
    random: chosen(around),
  });
}

it.each([
  [2, [true, true, false]],
  [2, [false, false, false]],
  [3, [true, false, true]],
])("a lattice of %i dimensions that wraps as %j matches a plain model, through restores", async (axes, wraps) => {
  let act;
  const options = { wrap: wraps.slice(0, axes), ...(axes === 3 && { depth: "depth" }) };
  const simulation = await load(define(options, [(world) => act(world)]));
  const side = fc.integer({ min: 1, max: 5 });
  const property = fc.property(side, side, side, turns, (width, height, deep, script) => {
    const depth = axes === 3 ? Math.min(deep, 3) : 1;
    const session = simulation.start({ settings: { width, height, depth } });
    const model = modelOf(session.world, [width, height, depth], wraps);
    const snapshots = [];
    for (const [operations, turn] of script) {
      snapshots.push(session.snapshot());
      act = (world) => operations.forEach((each) => (apply(world, model, each), compare(world, model, each)));
      if (turn % 2) session.tick();
      else session.edit(act);
      if (turn > 6) session.restore(snapshots[turn % snapshots.length]);
      if (operations[0]) compare(session.world, model, operations[0]);
    }
    session.dispose();
  });
  fc.assert(property, { numRuns: 20 });
});

describe("a lattice", () => {
  it("wraps coordinates on a torus, and has no cell past an edge", async () => {
    const { board } = (await start({ wrap: [true, false] })).world.spaces;
    expect([board.cellAt(-1, 0), board.cellAt(9, 2), board.cellAt(-8, 1), board.cellAt(0, 3)]).toEqual([3, 9, 4, NONE]);
  });

  it("sees, in the next system, a position that was written directly", async () => {
    const seen = [];
    const write = ({ spawn, Cell, spaces }) => {
      seen.push(spaces.board.cellOf(spawn("ant")));
      Cell.y[0] = 2;
      seen.push(spaces.board.cellOf(0));
    };
    (await load(define({}, [write, ({ spaces }) => void seen.push(spaces.board.cellOf(0))]))).start().tick();
    expect(seen).toEqual([0, 0, 8]);
  });

  it("gives each empty cell equally often, until none is left", async () => {
    const session = await start({ single: true }, { width: 8, height: 5 });
    const rng = createRng({ algorithm: "pcg64", seed: 1 });
    session.edit(({ spawn, spaces: { board } }) => {
      const fill = (count) => {
        for (let index = 0; index < count; index++) {
          const cell = board.randomEmpty(rng);
          board.move(spawn("ant"), cell);
        }
      };
      fill(38);
      const picks = Array.from({ length: 2000 }, () => board.randomEmpty(rng));
      expect([...new Set(picks)].map((cell) => board.isEmpty(cell))).toEqual([true, true]);
      expect(Math.abs(picks.filter((cell) => cell === picks[0]).length - 1000)).toBeLessThan(90);
      fill(2);
      expect(board.randomEmpty(rng)).toBe(NONE);
    });
  });

  it.each([
    [(board) => board.move(0, 1), /entity 0 cannot move to cell 1, which entity 1 is in/],
    [(board) => board.move(0, NONE), /"board": a cell is a whole number from 0 to 11, not NONE/],
    [(board) => board.move(64, 3), /64 is no live entity of its kinds/],
    [(board) => board.count(12), /not 12/],
    [(board) => board.cellAt(0.5, 0), /a coordinate is a whole number, not 0.5/],
    [(board) => board.first(0, "rock"), /Unknown kind "rock". Use one of: ant, bee/],
    [(board) => board.forEachAround(0, () => {}, { raduis: 2 }), /Unknown option "raduis"/],
    [(board) => board.forEachAround(0, () => {}, { shape: "hex" }), /Unknown shape "hex"/],
    [(board) => board.forEachAround(0, () => {}, { radius: -1 }), /a radius is a whole number/],
    [(board) => board.forEachAround(0, () => {}, 2), /such as { radius: 2 }/],
  ])("refuses %s, and changes nothing", async (misuse, message) => {
    const session = await start({ single: true });
    session.edit(({ spawn }) => [spawn("ant"), spawn("ant", { Cell: { x: 1 } }), spawn("rock")]);
    const hash = session.stateHash;
    session.edit(({ spaces }) => expect(() => misuse(spaces.board)).toThrow(message));
    expect(() => session.world.spaces.board.move(0, 5)).toThrow("outside setup or a tick");
    expect(session.stateHash).toBe(hash);
  });

  it.each([
    [{ kinds: ["wasp"] }, /Unknown kind "wasp"/],
    [{ kinds: ["rock"] }, /"rock" must list Cell under `has`/],
    [{ fields: ["x", "w"] }, /Unknown field of Cell "w"/],
    [{ fields: ["x", "y", "z"] }, /A third axis goes with a depth/],
    [{ wrap: [true] }, /a list of 2/],
    [{ torus: true }, /Unknown member "torus"/],
    [{ width: 0 }, /width of the lattice "board" must be from 1 to 32768, as Cell.x is t.i16, not 0/],
    [{ height: 40_000 }, /not 40000/],
    [{ width: 30_000, height: 30_000 }, /needs 900000000 cells/],
  ])("is not declared with %j", (options, message) => expect(start(options)).rejects.toThrow(message));

  it("needs whole coordinates", () => expect(() => define({}, [], { x: t.f32, y: t.f32 })).toThrow("such as t.i16"));
});

it("worlds that take turns in one memory each see their own lattice", async () => {
  const simulation = await load(agents);
  const settings = { side: 12, wolves: { density: 0.1 }, sheep: { density: 0.4 } };
  const worlds = startWorlds(simulation, { count: 3, seed: 1, settings, observationSize: 1, observe() {} });
  const alone = [1, 2, 3].map((seed) => simulation.start({ seed, settings }));
  for (let tick = 0; tick < 15; tick++) {
    worlds.step(new Float32Array(0));
    for (const session of alone) session.tick();
  }
  const hashOf = ({ stateHash }) => stateHash;
  expect(alone.map((_, world) => worlds.read(world, hashOf))).toEqual(alone.map(hashOf));
  worlds.dispose();
});
