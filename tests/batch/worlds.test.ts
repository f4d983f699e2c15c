import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { query } from "bitecs";
import { afterEach, expect, test, vi } from "vitest";
import { defineSimulation, load, record, startWorlds, t, verify } from "retick";
import { ROOT } from "../support/cli.ts";
import herds from "../compiler/fixtures/herds.js";
import { stepBeside } from "./step-beside.js";

const rally = await load(
  defineSimulation({
    id: "rally",
    input: {
      gas: t.axis,
      turn: t.angle,
      horn: t.bool,
      gear: t.enum(["low", "high"]),
      trim: t.f32.range(0, 1),
      lap: t.u8,
    },
    resources: { Car: { far: t.f32 } },
    streams: ["wind"],
    systems: [
      function drive({ Car, inputs, rng }) {
        for (const { gas, turn, horn, gear, trim, lap } of inputs) {
          if (lap === 99) throw new Error("Off the track.");
          Car.far += gas + turn / 3 + trim / 7 + lap + (horn ? 0.5 : 0) + (gear === "high" ? 2 : 0) + rng.wind.float();
        }
      },
    ],
    done: ({ Car }) => Car.far > 100,
  }),
);
const observe = (world, observation) => observation.set([world.Car.far, world.tick]);
const open = (options) => startWorlds(rally, { count: 3, seed: 10, observationSize: 2, observe, ...options });
const node = (...args) => execFileSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" });

afterEach(() => vi.restoreAllMocks());

test("a set steps as its sessions would alone, and a world that has ended waits for its reset", () => {
  const worlds = open({ players: 2 });
  const alone = [10, 11, 12].map((seed) => rally.start({ seed, players: 2 }));
  const recorder = record(worlds.session(1));
  const inputs = new Float32Array(3 * worlds.inputSize);
  for (let step = 0; step < 15; step++) {
    alone.forEach((session, world) => {
      const given = [0, 1].map((player) => {
        const row = Float32Array.of(step / 4 - 1.7, step * 0.9 + player, step % 2, player, step / 15, world * 2);
        inputs.set(row, (world * 2 + player) * 6);
        return {
          gas: row[0],
          turn: row[1],
          horn: row[2] === 1,
          gear: ["low", "high"][player],
          trim: row[4],
          lap: row[5],
        };
      });
      if (!session.done) session.tick(given);
    });
    expect([...worlds.step(inputs)]).toEqual(alone.flatMap(({ world }) => [world.Car.far, world.tick]));
  }
  expect([...worlds.done]).toEqual([0, 1, 1]);
  worlds.reset(2, 77);
  expect([worlds.done[2], worlds.observations[5]]).toEqual([0, 0]);
  expect(worlds.session(2).stateHash).toBe(rally.start({ seed: 77, players: 2 }).stateHash);
  return recorder.finish().then((bytes) => expect(verify(rally, bytes).stateHash).toBe(alone[1].stateHash));
});

test.each([
  [0, NaN, '"gas" must be a finite number'],
  [2, NaN, '"horn" must be true or false'],
  [3, 2, '"gear" must be the index of one of low, high'],
  [4, 1.5, '"trim" must be a number from 0 to 1'],
  [5, 0.5, '"lap" must be a whole number'],
])("input %i as %f is refused before any world moves", (field, value, fault) => {
  const worlds = open();
  const inputs = new Float32Array(18).fill(value, 12 + field, 13 + field);
  expect(() => worlds.step(inputs)).toThrow(`World 2, player 0: the input field ${fault}`);
  expect(worlds.session(0).ticks).toBe(0);
});

test("other mistakes name their cause", () => {
  const worlds = open();
  expect(() => worlds.step(new Float32Array(6))).toThrow("18 inputs (6 for each of 3 worlds), not 6");
  expect(() => worlds.step(new Float32Array(18).fill(99, 11, 12))).toThrow(/^World 1: .*Off the track/);
  expect(() => worlds.reset(3)).toThrow("from 0 to 2");
  worlds.dispose();
  expect(() => worlds.step(new Float32Array(18))).toThrow("disposed");
});

const { observe: observeHerd } = herds.behaviour;

test.each([
  ["its own observe", {}],
  ["an observe given to it", { observationSize: 5, observe: (world, seen) => observeHerd(world, seen.fill(0)) }],
])("worlds that take turns in one memory do not meet, with %s", async (_, options) => {
  const simulation = await load(herds);
  const { Memory } = WebAssembly;
  const made = vi.spyOn(WebAssembly, "Memory").mockImplementation(function (limits) {
    return new Memory(limits);
  });
  const worlds = startWorlds(simulation, { count: 12, seed: 3, ...options });
  expect(made).toHaveBeenCalledTimes(1);
  stepBeside(simulation, worlds, 3);
});

test("compiled worlds step without the host, which takes over those that retreat or throw", () => {
  const { inHost, inAll } = JSON.parse(node("tests/batch/compiled-worlds.js"));
  expect(inHost).toBeGreaterThan(0);
  expect(inHost).toBeLessThan(inAll / 4);
}, 60_000);

const swarm = (more) =>
  defineSimulation({
    id: "swarm",
    input: { births: t.u16 },
    components: { Bee: { cell: t.u32 } },
    kinds: { bee: { capacity: 20_000, has: ["Bee"] } },
    systems: [
      function hatch({ spawn, inputs, tick }) {
        for (let bee = 0; bee < inputs[0].births; bee++) spawn("bee", { Bee: { cell: tick + bee } });
      },
    ],
    observationSize: 1,
    observe: ({ kinds }, seen) => void (seen[0] = kinds.bee.count),
    ...more,
  });

test.each([
  ["outgrows the shelf", {}],
  ["looks through bitECS", { observe: ({ ecs, Bee }, seen) => void (seen[0] = query(ecs, [Bee]).length) }],
  ["has custom state", { state: { note: { create: () => 0, save: () => Uint8Array.of(1), load: () => 0 } } }],
])("a world that %s goes on in a memory of its own", async (_, more) => {
  const simulation = await load(swarm(more));
  const [worlds, alone] = [startWorlds(simulation, { count: 2 }), simulation.start({ seed: 1 })];
  for (let step = 1; step <= 5; step++) {
    alone.tick([{ births: 3000 }]);
    expect([...worlds.step(Int32Array.of(1, 3000))]).toEqual([step, step * 3000]);
    expect(worlds.read(1, ({ stateHash }) => stateHash)).toBe(alone.stateHash);
  }
});

test("a set may have more worlds than a process has memories", () => {
  const worlds = open({ count: 20_000 });
  worlds.step(new Float32Array(20_000 * 6));
  const alone = rally.start({ seed: 20_009 });
  alone.tick();
  expect(worlds.session(19_999).stateHash).toBe(alone.stateHash);
});

test("too many worlds are refused, by the stated limits or by the machine's", async () => {
  const simulation = await load(
    swarm({ state: { note: { create: () => 0, save: () => Uint8Array.of(), load() {} } } }),
  );
  const Memory = WebAssembly.Memory;
  let room = 3;
  vi.spyOn(WebAssembly, "Memory").mockImplementation(function (limits) {
    if (room-- <= 0) throw new RangeError("could not allocate memory");
    return new Memory(limits);
  });
  expect(() => open({ count: 1_000_001 })).toThrow("from 1 to 1000000");
  expect(() => startWorlds(simulation, { count: 10_001 })).toThrow("at most 10000 worlds");
  expect(() => startWorlds(simulation, { count: 3 })).toThrow("room for only 2 of the 3 worlds");
  expect(() => startWorlds(rally, { count: 3 })).toThrow("needs an `observe` function");
  expect(() => swarm({ observationSize: undefined })).toThrow("go together");
});

test("a step allocates nothing", () => {
  const bytesPerTick = node(join(ROOT, "tests/batch/allocation.js"));
  // The smallest object has 12 bytes.
  expect(Number(bytesPerTick)).toBeLessThan(1);
});

test("the example plays the arena", () => {
  const output = node("examples/many-worlds/main.js", "4", "900");
  expect(output).toContain("world steps a second");
  expect(Number(/experience is now ([\d.]+)\./.exec(output)[1])).toBeGreaterThan(0);
});
