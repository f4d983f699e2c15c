import { readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "retick";
import { arena } from "retick/arena";
import { sin } from "retick/math";
import { checkSimulation } from "retick/node";
import { describe, expect, it } from "vitest";
import agents from "../../examples/agents/simulation.ts";
import crits from "../../examples/crits/simulation.ts";
import orbit from "../../examples/orbit/simulation.ts";
import { project } from "../compiler/kernels/project.ts";
import { twinkle } from "../fixtures/unsound/helpers.ts";
import { river } from "../fixtures/unsound/river.ts";
import { retick, ROOT } from "../support/cli.ts";
import { fixture, loadFixture } from "./support.ts";

const check = async (definition, options) => checkSimulation(await load(definition), { ticks: 40, ...options });

describe("a faulty simulation is caught and located:", () => {
  it.each([
    ["closure", "repeat", 20, /second run/],
    ["reset-closure", "rollback", 20, /rolled back/],
    ["scratch", "rollback", 20, /rolled back/],
    ["per-world", "save", 20, /fresh session/],
    ["random", "random", 20, /Math\.random/],
    ["clock", "clock", 20, /new Date/],
    ["power", "math", null, /\*\* in growth\(\) of helpers\.ts/],
    ["alias", "math", null, /Math\.sin/],
    ["table", "math", null, /Math\.cos for WAVES/],
    ["nan", "nan", 20, /boat\[1\]\.Boat\.speed|boat\[1\]\.Boat\.x/],
  ])("%s", async (name, kind, tick, message) => {
    const { status, findings } = await checkSimulation(await loadFixture(name), { ticks: 40 });
    expect(status).toBe("failed");
    expect(findings).toMatchObject([
      { kind, tick, system: "meddle", message: expect.stringMatching(message), remedy: expect.stringMatching(/\w/) },
    ]);
  });

  it("a renderer that writes state", async () => {
    const render = ({ world, ticks }) => void (ticks >= 20 && world.Boat.x[2]++);
    expect((await check(river(), { render })).findings).toMatchObject([
      { kind: "outside-write", system: "render", tick: 20, fields: [{ path: "boat[2].Boat.x" }] },
    ]);
  });

  it("an action's check that writes", async () => {
    const pay = { check: ({ Bank }) => (Bank.mood++, "No."), apply() {} };
    const definition = river(undefined, { actions: { pay }, bot: (_, { act }) => act({ type: "pay" }) });
    expect((await check(definition)).findings).toMatchObject([{ kind: "repeat", system: "actions", tick: 1 }]);
  });

  it("custom state whose save leaves something out", async () => {
    const pile = { create: () => ({ count: 0 }), save: () => new Uint8Array(0), load: () => ({ count: 0 }) };
    const definition = river(({ state, Bank }) => void (Bank.mood = state.pile.count++), { state: { pile } });
    expect((await check(definition)).findings).toMatchObject([{ kind: "rollback", system: "meddle", tick: 2 }]);
  });

  it("an event that differs while the state does not", async () => {
    let calls = 0;
    const definition = river(({ commands }) => commands.splash.emit({ x: calls++ }));
    expect((await check(definition)).findings).toMatchObject([
      { kind: "repeat", system: "meddle", fields: [{ path: "commands.splash[0].x" }] },
    ]);
  });

  it("a system that throws", async () => {
    const definition = river(({ tick, spawn }) => void (tick === 5 && spawn("boat")));
    expect((await check(definition)).findings).toMatchObject([{ kind: "throw", system: "meddle", tick: 5 }]);
  });

  it("a wrong kernel", () => {
    const user = project("faulty");
    user.build();
    const { status, json } = user.run(
      "check",
      "--sim",
      "simulation.ts",
      "--ticks",
      9,
      "--set",
      "fault=field",
      "--json",
    );
    expect([status, json.status]).toEqual([1, "failed"]);
    expect(json.findings[0]).toMatchObject({ kind: "backend", system: "rolling", tick: 3, fields: [{ ulps: 1 }] });
  });
});

describe("the code is followed through", () => {
  const M = Math;
  const bound = performance.now.bind(performance);
  const RATE = 1.5 ** 0.3;
  const features = [{ scale: (x) => Math.exp(x) }];
  class Spring {
    pull(x) {
      return Math.hypot(x, 1);
    }
  }
  const spring = new Spring();

  it.each([
    ["an alias of Math", ({ tick }) => tick < 0 && M.atan2(1, 2), "Math.atan2"],
    ["a bound function", ({ tick }) => tick < 0 && bound(), "performance.now"],
    ["a constant", ({ Bank }) => (Bank.mood = RATE), "** for RATE"],
    ["a list of features", ({ tick }) => tick < 0 && features.map(({ scale }) => scale(1)), "Math.exp"],
    ["an instance", ({ tick }) => tick < 0 && spring.pull(1), "Math.hypot"],
    ["an assignment", ({ Bank }) => (Bank.mood **= 1.5), "**"],
  ])("%s", async (_, system, name) => {
    expect((await check(river(system), { ticks: 1 })).findings).toMatchObject([
      { system: "meddle", message: expect.stringContaining(name) },
    ]);
  });
});

describe("a sound simulation raises nothing:", () => {
  const map = readFileSync(join(ROOT, "examples/crits/map.txt"));

  it.each([
    ["river", () => load(river())],
    ["agents", () => load(agents)],
    ["orbit", () => load(orbit)],
    ["crits", () => load(crits, { assets: { map } })],
    ["arena", () => load(arena)],
  ])("%s", async (name, loading) => {
    const report = await checkSimulation(await loading(), { seed: 7, ticks: 300 });
    expect(report).toMatchObject({ status: "ok", findings: [] });
    expect(report.checks).toEqual(["repeat", "rollback", "save", ...(name === "arena" ? ["backend"] : [])]);
  });

  it("exact powers, retick's own maths, and a renderer or bot that uses anything", async () => {
    const system = ({ Bank, tick }) =>
      (Bank.mood = sin(tick) / 2 ** 32 + Number(BigInt(tick) ** 2n) + Math.sqrt("**".length));
    const definition = river(system, { bot: () => ({ row: Math.random() }) });
    expect((await check(definition, { render: twinkle })).findings).toEqual([]);
  });
});

it("warns of a stream that nothing drew from, and leaves the globals as they were", async () => {
  const before = [Math.random, Date, Date.now, performance.now];
  expect(await check(river(undefined, { streams: ["gusts", "idle"] }))).toMatchObject({
    status: "ok",
    findings: [{ kind: "unused-stream", severity: "warning", message: expect.stringContaining('"idle"') }],
  });
  expect([Math.random, Date, Date.now, performance.now]).toEqual(before);
});

it.each([
  ["chance", 1e-12, [{ kind: "chance", severity: "warning", system: "meddle", tick: 1 }]],
  ["chance", 2 ** -24, []],
  ["chance", 1e-4, []],
  ["bernoulli", 1e-12, []],
])("warns of %s(%s) only if it succeeds too often", async (method, p, findings) => {
  const system = ({ rng }) => rng.gusts[method](p);
  expect(await check(river(system), { ticks: 2 })).toMatchObject({ status: "ok", findings });
});

it("the command prints the system, the place and a remedy", () => {
  const { status, stdout } = retick(["check", "--sim", fixture("power"), "--ticks", 30]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/^error in "meddle": It uses \*\* in growth\(\) of helpers\.ts.*\n {2}Remedy: .*retick\/math/);
});
