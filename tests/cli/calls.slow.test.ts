import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { retick, tempFolder } from "../support/cli.ts";

const cwd = tempFolder();
const file = (name, contents) => (writeFileSync(join(cwd, name), contents), name);

describe("a wrong call", () => {
  it.each([
    ["an unknown setting", ["run", "--set", "mod=rush"], /Unknown setting "mod". Use one of: mode, quest, creatures/],
    ["a wrong value", ["run", "--set", "mode=zen"], /"mode" must be one of survival, rush, quest, horde, not "zen"/],
    ["a value out of range", ["run", "--set", "quest=99"], /"quest" must be a whole number from 1 to \d+, not 99/],
    ["a negative count", ["run", "--set", "creatures=-5"], /"creatures" must be a whole number/],
    ["a setting with no value", ["run", "--set", "mode"], /--set.*equals sign/],
    ["an unknown flag", ["run", "--tick", "5"], /unknown option '--tick'/],
    ["an unknown command", ["runn"], /unknown command 'runn'/],
    ["an unknown backend", ["run", "--backend", "gpu"], /ts, wasm/],
    ["a fractional tick", ["run", "--ticks", "1.5"], /--ticks.*whole number/],
    ["a seed out of range", ["run", "--seed", "4294967296"], /seed/i],
    ["too many players", ["run", "--players", "9"], /players must be .* 1 to 8/],
    ["a missing settings file", ["run", "--settings", "none.json"], /none.json cannot be read: it does not exist/],
    ["a missing simulation", ["run", "--sim", "none.ts"], /none.ts does not exist/],
    [
      "settings that are not JSON",
      ["run", "--settings", file("bad.json", "{ mode: rush }")],
      /bad.json.*not valid JSON/,
    ],
    [
      "a module with no simulation",
      ["run", "--sim", file("empty.ts", "export default 1;")],
      /empty.ts has no simulation/,
    ],
    ["a world too large for memory", ["run", "--set", "mode=horde", "--set", "creatures=16000000"], /too large/],
    ["a world with too many slots", ["run", "--set", "mode=horde", "--set", "creatures=4000000000"], /too large/],
  ])("with %s is named, with exit status 2 and no stack", (_, args, message) => {
    const { status, stdout, stderr } = retick(args, { cwd });
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  it("is one JSON document with --json", () => {
    expect(retick(["run", "--set", "mode=zen", "--json"]).json).toEqual({
      error: { code: "settings", message: expect.any(String) },
    });
  });
});

describe("run", () => {
  const run = (...args) => retick(["run", "--ticks", 300, "--json", ...args], { cwd }).json;

  it("gives the same hashes on each backend, and others for another seed", () => {
    const [wasm, ts, other] = [run("--seed", 4), run("--seed", 4, "--backend", "ts"), run("--seed", 5)];
    expect(wasm).toMatchObject({
      ticks: 300,
      stateHash: expect.stringMatching(/^[0-9a-f]{16}$/),
      result: { outcome: "playing" },
    });
    expect({ ...ts, elapsedMs: 0 }).toEqual({ ...wasm, elapsedMs: 0 });
    expect(other.stateHash).not.toBe(wasm.stateHash);
  });

  it("lays --set over a settings file, also one saved with a byte-order mark", () => {
    const settings = file("horde.json", '\ufeff{\r\n "mode": "horde", "creatures": 50\r\n}\r\n');
    expect(run("--settings", settings, "--set", "creatures=70").entitiesByKind.creature).toBe(70);
  });

  it("keeps what a simulation logs out of the JSON", () => {
    const source = `import { defineSimulation } from "retick";
      export default defineSimulation({ id: "chatty", systems: [() => console.log("tick")], done: (w) => w.tick === 3 });`;
    expect(run("--sim", file("chatty.ts", source))).toMatchObject({ ticks: 3, done: true });
  });
});

it("the demo records, verifies on both backends and seeks", () => {
  const { status, json } = retick(["demo", "--json", "--ticks", 900]);
  expect([status, json.status, json.ticks, json.seek.matches, json.horde.hashesAgree]).toEqual([
    0,
    "ok",
    900,
    true,
    true,
  ]);
  expect(json.verified.map(({ backend, status }) => `${backend} ${status}`)).toEqual(["ts ok", "wasm ok"]);
});

it("parity --math compares the two languages", () => {
  const { status, json } = retick(["parity", "--math", "--json"]);
  expect([status, json.status]).toEqual([0, "ok"]);
});
