import { defineSchema, defineSimulation, load, t } from "retick";
import { describe, expect, test } from "vitest";
import { start, thrown, zoo } from "../fixtures/small-worlds.ts";

const run = () => {};
const grid = { kind: "cat", position: "Position", width: 9, height: 9, cellSize: 1 };

test.each([
  [{ id: "two words" }, /needs an id/],
  [{ rules: 1.5 }, /rules version must be a whole number/],
  [{ tickRate: 0 }, /tick rate must be above 0/],
  [{ players: { min: 3, max: 2 } }, /min and max/],
  [{ sytems: [] }, /Unknown member "sytems"/],
  [{ systems: undefined }, /needs `systems`/],
  [{ systems: [null] }, /System 0 must be a function/],
  [{ systems: [async function wait() {}] }, /"wait" is async/],
  [{ systems: [run, run] }, /system "run" is declared twice/],
  [{ systems: [{ name: "a", run, over: "dog" }] }, /"a": Unknown kind or grid "dog"/],
  [{ systems: [{ name: "a", run, parallel: true }] }, /needs `over`/],
  [{ actions: { go: {} } }, /"go" needs an apply function/],
  [{ components: { query: {} } }, /name "query" is taken/],
  [{ components: { "a-b": {} } }, /must be a letter followed by/],
  [{ components: { A: { x: "f32" } } }, /A.x must be a field type such as t.f32/],
  [{ components: { A: t.f32 } }, /A must be an object of fields/],
  [{ components: { A: { x: t.axis } } }, /A.x cannot be t.axis/],
  [{ components: { A: { x: t.array(t.u8) } } }, /needs a length/],
  [{ components: { A: { x: t.u8.default(256) } } }, /default of A.x must be a whole number from 0 to 255/],
  [{ components: { A: { x: t.enum(["a", "a"]) } } }, /different names/],
  [{ components: { A: {} }, resources: { A: {} } }, /"A" is declared twice/],
  [{ input: { x: t.u8.range(0, 1000) } }, /range of input.x must lie within t.u8/],
  [{ input: { x: t.f32.range(2, 1) } }, /two numbers in order/],
  [{ input: { x: t.bool.range(0, 1) } }, /cannot have a range/],
  [{ settings: { list: t.array(t.u8, "count") } }, /length must be a number/],
  [{ scratch: { x: t.u8.default(1) } }, /scratch.x cannot have a default/],
  [{ kinds: { a: { capacity: 1, has: ["B"] } } }, /Unknown component "B"/],
  [{ kinds: { a: { capacity: 1, have: [] } } }, /kind "a": Unknown member "have"/],
  [{ kinds: { a: { capacity: 1, has: "B" } } }, /must be lists/],
  [{ events: { hit: { damage: t.f32 } } }, /"damage" outside its fields/],
  [{ events: { hit: { fields: { count: t.u8 } } } }, /"count" is taken/],
  [{ streams: { a: "mersenne" } }, /Unknown algorithm "mersenne"/],
  [{ state: { heap: { create: run } } }, /needs the functions create, save and load/],
  [{ constants: { f64: {} } }, /Unknown member "f64"/],
  [{ constants: { i32: { HALF: 0.5 } } }, /HALF must be a whole number/],
  [{ ...zoo, grids: { near: { ...grid, kind: "stone" } } }, /position that every stone has/],
  [{ ...zoo, grids: { near: { ...grid, cellSize: undefined } } }, /needs a width, a height and a cellSize/],
  [{ ...zoo, grids: { near: { ...grid, lift: 1 } } }, /Unknown member "lift"/],
])("an unsound declaration is refused (%#: $1)", (declaration, message) => {
  const error = thrown(() => defineSimulation({ id: "test", systems: [], ...declaration }));
  expect(error).toMatchObject({ code: "definition", message: expect.stringMatching(message) });
});

test("a schema declared apart gives the same simulation", async () => {
  const behaviour = { id: "test", setup: ({ spawn }) => spawn("cat"), systems: [] };
  const apart = await load(defineSimulation(defineSchema(zoo), behaviour));
  expect(apart.start().stateHash).toBe((await start({ ...zoo, ...behaviour })).stateHash);
  await expect(load(defineSchema(zoo))).rejects.toThrow(/what `defineSimulation` returns/);
});

describe("starting", () => {
  const declaration = {
    players: { min: 2, max: 4 },
    settings: {
      mode: t.enum(["easy", "hard"]).default("easy"),
      world: { gravity: t.f32.range(0, 0.1).default(0.1), salt: t.u64.default(0n) },
      waves: t.array(t.u8).default([1]),
    },
  };

  test("fills in nested settings, rounds and freezes them", async () => {
    const { settings, players } = await start(declaration, { settings: { world: { salt: "18446744073709551615" } } });
    expect(settings).toEqual({ mode: "easy", world: { gravity: Math.fround(0.1), salt: 2n ** 64n - 1n }, waves: [1] });
    expect([players, ...[settings, settings.world, settings.waves].map(Object.isFrozen)]).toEqual([
      2,
      true,
      true,
      true,
    ]);
  });

  test.each([
    [{ settings: { mood: 1 } }, /Unknown setting "mood". Use one of: mode, world.gravity/],
    [{ settings: { mode: "mild" } }, /"mode" must be one of easy, hard/],
    [{ settings: { world: { gravity: 1 } } }, /"world.gravity" must be a number from 0 to 0.1/],
    [{ settings: { world: 1 } }, /"world" must be an object/],
    [{ settings: { waves: [1, 256] } }, /"waves\[1\]" must be a whole number from 0 to 255/],
    [{ players: 5 }, /players must be a whole number from 2 to 4/],
    [{ threads: 0 }, /threads must be a whole number from 1/],
    [{ backend: "gpu" }, /Unknown backend "gpu"/],
    [{ seed: 0.5 }, /seed/],
    [{ sead: 1 }, /Unknown option "sead"/],
  ])("refuses %o", async (options, message) => {
    await expect(start(declaration, options)).rejects.toThrow(message);
  });

  test("needs each setting that has no default", async () => {
    await expect(start({ settings: { size: t.u8 } })).rejects.toThrow(/"size" has no default/);
  });
});
