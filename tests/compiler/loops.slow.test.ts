import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { retick, ROOT, tempFolder } from "../support/cli.ts";

const FILE = join(ROOT, "tests/compiler/fixtures/loops.ts");
const SOURCE = readFileSync(FILE, "utf8");
const lineOf = (text) => SOURCE.split("\n").findIndex((line) => line.includes(text)) + 1;

describe("lanes and threads", () => {
  let systems;
  beforeAll(() => {
    const report = retick(["build", "--sim", FILE, "--strict", "--json"]).json;
    systems = Object.fromEntries(report.systems.map((system) => [system.name, system]));
  }, 110_000);

  it("go to the loops whose rows are independent", () => {
    for (const name of ["wander", "retire", "blur", "chase"])
      expect(systems[name]).toMatchObject({ lanes: 4, threads: true });
    expect(systems.gather.threads).toBe(true);
  });

  it.each([
    ["smear", "now[at] = sin", "writes Table.now"],
    ["warmFriends", "Body.heat[friend] =", "writes Body.heat"],
    ["shake", "rng.placing.float() - 0.5", "keyed stream"],
    ["add", "total += Body.heat", "variable that the next one needs"],
  ])("are kept from %s, and the report says by which line", (name, text, cause) => {
    expect(systems[name]).toMatchObject({ lanes: 1, threads: false });
    expect(systems[name].advice).toContain(`loops.ts:${lineOf(text)}: `);
    expect(systems[name].advice).toContain(cause);
  });

  it.each([1, 2, 5])("give TypeScript's bits on %i threads", (threads) => {
    const report = retick(["parity", "--sim", FILE, "--ticks", 3, "--threads", threads, "--json"]).json;
    expect(report).toMatchObject({
      status: "ok",
      ticks: 3,
      compiled: Object.keys(systems).filter((name) => name !== "done"),
    });
  });
});

it("parity names the line of the first store that differs", () => {
  const wrong = join(tempFolder(), "wrong.ts");
  writeFileSync(wrong, SOURCE.replace("dice.below(250)", "dice.below(251)"));
  const output = execFileSync(process.execPath, [join(ROOT, "tests/compiler/run-mismatched.js"), FILE, wrong]);
  const { divergence, lines } = JSON.parse(output);
  expect(divergence).toMatchObject({ tick: 1, system: "wander" });
  expect(lines).toEqual([expect.stringMatching(new RegExp(`wrong.ts:${lineOf("dice.below")}$`))]);
});

it("searches and sums get lanes, and keep the source's order", () => {
  const file = join(ROOT, "tests/compiler/fixtures/searches.ts");
  const { systems } = retick(["build", "--sim", file, "--strict", "--json"]).json;
  const inLanes = systems.filter(({ lanes }) => lanes === 4).map(({ name }) => name);
  expect(inLanes).toEqual(["addFloats", "addWholes", "findPairs", "findFirst"]);
  expect(retick(["parity", "--sim", file, "--ticks", 12, "--json"]).json).toMatchObject({ status: "ok", ticks: 12 });
}, 110_000);

it("stencils get lanes, and keep their edges at any size", () => {
  const file = join(ROOT, "tests/compiler/fixtures/stencils.ts");
  const { systems } = retick(["build", "--sim", file, "--strict", "--json"]).json;
  expect(systems.map(({ lanes }) => lanes)).toEqual([4, 4, 4, 4]);
  for (const side of [5, 26, 67])
    expect(retick(["parity", "--sim", file, "--set", `side=${side}`, "--ticks", 4, "--json"]).json.status).toBe("ok");
}, 110_000);

it("a stencil's inner loop keeps its lanes in the code that threads run", () => {
  const emitted = join(tempFolder(), "stencils.txt");
  retick(["build", "--sim", join(ROOT, "tests/compiler/fixtures/stencils.ts"), "--emit", emitted]);
  const shares = readFileSync(emitted, "utf8")
    .split(/^function /m)
    .filter((text) => text.startsWith("share"));
  // The first counts in whole numbers.
  expect(shares.map((text) => /f(32x4|64x2)\.mul/.test(text))).toEqual([false, true, true, true]);
});
