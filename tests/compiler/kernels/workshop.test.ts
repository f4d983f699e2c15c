import { join } from "node:path";
import fc from "fast-check";
import { botInputs, load } from "retick";
import { beforeAll, describe, expect, test } from "vitest";
import workshop from "../../fixtures/workshop/simulation.ts";
import { retick } from "../../support/cli.ts";
import { project } from "./project.ts";

const KERNELS = ["crowd", "drift", "scorch", "recycle", "trade", "turn"];
const assets = { table: Uint8Array.of(3, 250, 17, 0, 99) };
const RUN = ["--asset", "table=table.bin", "--players", 3, "--seed", 7, "--ticks", 200, "--json"];

const user = project("workshop");
let built, simulation;

beforeAll(async () => {
  user.write("table.bin", assets.table);
  // Another copy of the engine, which neither the simulation nor its kernels may pick up.
  user.write("node_modules/retick/package.json", '{ "name": "retick", "type": "module", "main": "index.js" }');
  user.write("node_modules/retick/index.js", 'throw new Error("the wrong copy");');
  user.write("node_modules/retick/assembly/index.ts", "the wrong copy");
  built = user.build();
  simulation = await load(workshop, { assets, wasm: user.read("kernels.wasm") });
});

function hashes(options, ticks, prepare = () => {}) {
  const session = simulation.start({ seed: 7, players: 3, ...options });
  const seen = Array.from({ length: ticks }, () => {
    prepare(session);
    return `${session.tick(botInputs(session)).commandHash} ${session.stateHash}`;
  });
  session.dispose();
  return seen;
}

describe("from the command line", () => {
  test("build writes the accessors and a module with every kernel", () => {
    expect(built).toMatchObject({ kernels: KERNELS, bytes: user.read("kernels.wasm").length });
    expect(String(user.read("assembly/generated/world.ts"))).toContain("export class World");
  });

  test("parity finds every accessor equal to its TypeScript twin", () => {
    const { status, json } = user.run("parity", "--sim", "simulation.ts", ...RUN);
    expect(json).toMatchObject({ status: "ok", ticks: 200, kernels: [...KERNELS, "grid"], divergence: null });
    expect(status).toBe(0);
  });

  test.each(["ts", "wasm"])("run on %s, from another folder, ends as the library does", (backend) => {
    const args = ["run", "--sim", "../simulation.ts", "--backend", backend, ...RUN.with(1, "table=../table.bin")];
    const { json } = retick(args, { cwd: join(user.folder, "rules") });
    expect(`${json.commandHash} ${json.stateHash}`).toBe(hashes({}, 200).at(-1));
  });

  test("a build for an older declaration is refused, but the ts backend needs none", () => {
    const stale = project("workshop");
    stale.write("table.bin", assets.table);
    stale.write("kernels.wasm", user.read("kernels.wasm"));
    stale.write("rules/schema.ts", String(user.read("rules/schema.ts")).replace("heat: t.u16", "heat: t.u32"));
    const { status, stderr } = stale.run("run", "--sim", "simulation.ts", ...RUN);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/drift.*built for another layout.*retick build/)]);
    expect(stale.run("run", "--sim", "simulation.ts", "--backend", "ts", ...RUN).status).toBe(0);
  });
});

test.each([0, 1, 2, 3, 4, 5, 37, 1025])("both backends agree with %i entities", (motes) => {
  const settings = { motes, physics: { speed: 500 } };
  expect(hashes({ settings, backend: "wasm" }, 80)).toEqual(hashes({ settings, backend: "ts" }, 80));
});

test("the backend may change between any two ticks", () => {
  const alternate = (session) => (session.backend = session.ticks % 3 ? "ts" : "wasm");
  expect(hashes({}, 60, alternate)).toEqual(hashes({}, 60));
});

test("a compiled Module loads as its bytes do", async () => {
  const compiled = await load(workshop, { assets, wasm: new WebAssembly.Module(user.read("kernels.wasm")) });
  const session = compiled.start({ seed: 7, players: 3 });
  session.tick(botInputs(session));
  expect(hashes({}, 1)[0]).toContain(session.stateHash);
});

test.each(["ts", "wasm"])("any split of a parallel system's range gives the same hash on %s", (backend) => {
  const options = { backend, settings: { motes: 601, physics: { speed: 500 } } };
  const whole = hashes(options, 12);
  let splits = 0;
  const property = fc.property(fc.array(fc.nat(), { minLength: 1, maxLength: 12 }), (picks) => {
    const split = (begin, end) => (
      splits++,
      picks.map((pick) => begin + (pick % (end - begin + 1))).sort((a, b) => a - b)
    );
    expect(hashes(options, 12, ({ pipeline }) => pipeline.execution.splitRanges(split))).toEqual(whole);
  });
  fc.assert(property, { seed: 4, numRuns: 25 });
  expect(splits).toBe(25 * 12 * 4);
});

describe("threads", () => {
  const settings = { motes: 33_001 };

  test("1, 2, 3 and 4 threads give the hashes of the TypeScript backend", () => {
    const expected = hashes({ settings, backend: "ts" }, 25);
    for (const threads of [1, 2, 3, 4]) {
      const usesThem = ({ state }) => expect(state.footprint.threads).toBe(threads);
      expect(hashes({ settings, threads }, 25, usesThem)).toEqual(expected);
    }
  });

  test("a snapshot from threads goes on alike on one, and back", () => {
    const [one, many] = [1, 3].map((threads) => simulation.start({ settings, threads }));
    for (const [from, to] of [
      [many, one],
      [one, many],
    ]) {
      for (let tick = 0; tick < 5; tick++) from.tick();
      to.restore(from.snapshot());
      expect(to.tick([], { stateHash: true }).stateHash).toBe(from.tick([], { stateHash: true }).stateHash);
    }
    many.dispose();
  });

  test("a small world stays on one thread", () => {
    expect(simulation.start({ threads: 4 }).state.footprint.threads).toBe(1);
  });
});
