import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { parquetReadObjects } from "hyparquet";
import { describe, expect, test } from "vitest";
import { load } from "retick";
import { axesFromFlags } from "../../src/cli/flags/vary.ts";
import { SweepPlan } from "../../src/node/sweep/plan.ts";
import { InferredColumns } from "../../src/node/tables/inferred-columns.ts";
import { retick, ROOT, tempFolder } from "../support/cli.ts";
import pond from "./pond.ts";

const SIM = ["--sim", join(ROOT, "tests/experiments/pond.ts"), "--no-compile"];
const cwd = tempFolder();
const sweep = (args) => retick(["sweep", ...SIM, ...args], { cwd });
const read = (file) => readFileSync(join(cwd, file), "utf8");
const rowsOf = (file) => parse(read(file), { columns: true });

describe("a sweep", () => {
  const grid = ["--vary", "fish=2,50", "--vary", "food.growth=0.1:0.3:0.1", "--seeds", 3, "--seed", 4];
  const args = [...grid, "--set", "name==1+1", "--ticks", 25, "--every", 10];
  const { status, json } = sweep([...args, "--jobs", 2, "-o", "grid.csv", "--plot", "grid.svg", "--json"]);
  const rows = rowsOf("grid.csv");

  test("has a row for each run and sampled tick, in order, which a session reproduces", async () => {
    const simulation = await load(pond);
    const expected = [];
    for (const fish of [2, 50])
      for (const growth of [0.1, 0.2, 0.3])
        for (const seed of [4, 5, 6]) {
          const session = simulation.start({ seed, settings: { fish, food: { growth } } });
          for (const tick of [0, 10, 20, 25]) {
            if (session.done) break;
            while (session.ticks < tick && !session.done) session.tick();
            const heaviest = Math.max(...session.world.Fish.weight);
            expected.push(
              [seed, session.ticks, fish, growth, heaviest, session.result.eaten, session.stateHash].join(),
            );
          }
        }
    const names = ["seed", "tick", "fish", "food.growth", "heaviest", "eaten", "stateHash"];
    expect(rows.map((row) => names.map((name) => row[name]).join())).toEqual(expected);
    expect([status, json.rows, json.runs]).toEqual([0, expected.length, 18]);
    expect(expected.length).toBeLessThan(18 * 4);
    expect(json.columns.slice(4).join()).toBe("heaviest,debt,eaten,result.fish,note.full,stateHash,error");
  });

  test("gives the mean and spread of each combination, and draws them", () => {
    const last = rows.filter((row) => row.tick === "25" && row.fish === "2" && row["food.growth"] === "0.2");
    const values = last.map(({ heaviest }) => Number(heaviest));
    const mean = values.reduce((a, b) => a + b) / 3;
    const sd = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / 2);
    expect(json.combinations[1]).toMatchObject({
      settings: { fish: 2, "food.growth": 0.2 },
      last: { heaviest: { n: 3, mean: expect.closeTo(mean, 9), sd: expect.closeTo(sd, 9) } },
    });
    expect(read("grid.svg").match(/<polyline/g)).toHaveLength(6 * 5);
    expect(read("grid.svg")).toContain("fish=50, food.growth=0.3");
    expect(read("grid.svg")).not.toMatch(/NaN|Infinity/);
  });

  test("gives the same rows on one core, as Parquet", async () => {
    sweep([...args, "--jobs", 1, "-o", "grid.parquet"]);
    const file = Uint8Array.from(readFileSync(join(cwd, "grid.parquet"))).buffer;
    const brief = (row) => [Number(row.seed), Number(row["food.growth"]), row.stateHash];
    expect((await parquetReadObjects({ file })).map(brief)).toEqual(rows.map(brief));
  });
});

test("a failed run is a row with its error, and text stays text", () => {
  const args = ["--vary", "fate=throw,none", "--vary", "name==1+1,<b>", "--ticks", 9, "--jobs", 1];
  const { status, stdout } = sweep([...args, "-o", "fates.csv", "--plot", "fates.svg"]);
  expect([status, stdout]).toEqual([1, expect.stringContaining("of which 2 failed")]);
  expect(rowsOf("fates.csv").filter((_, row) => row % 2 === 0)).toMatchObject([
    { tick: "7", name: "'=1+1", stateHash: "", error: expect.stringContaining("dried up") },
    { tick: "9", error: "" },
  ]);
  expect(read("fates.svg")).toContain("name=&#60;b&#62;");
});

test("a crash among runs that are sent together is that run's alone", () => {
  sweep(["--vary", "fish=1:50:1", "--vary", "crashAt=0,24", "--ticks", 1, "--jobs", 1, "-o", "crash.csv"]);
  const rows = rowsOf("crash.csv");
  expect(rows.filter(({ error }) => error).map(({ fish, crashAt }) => [fish, crashAt])).toEqual([["24", "24"]]);
  expect(rows.filter((row) => row["result.fish"] === row.fish)).toHaveLength(99);
});

test("a misspelt key is refused before any work", () => {
  const folder = tempFolder();
  const { status, stderr } = sweep(["--vary", "fsh=1,2", "--ticks", 5, "-o", join(folder, "out.csv")]);
  expect([status, stderr, readdirSync(folder)]).toEqual([2, expect.stringMatching(/"fsh".*fish, food.growth/), []]);
});

describe("--vary", () => {
  const valuesOf = (key, text) => {
    const axes = axesFromFlags(pond.schema.settings, [[key, text]], [["name", "set"]]);
    return new SweepPlan(pond, { axes, settings: {}, firstSeed: 0, seeds: 2, ticks: 1 }).spec.axes[0].values;
  };

  test.each([
    ["food.growth", "0.1:0.3:0.1", [0.1, 0.2, 0.3]],
    ["food.growth", ".5:-5e-1:-0.5, 7", [0.5, 0, -0.5, 7]],
    ["fish", "1:6:2", [1, 3, 5]],
    ["big", "9007199254740993:9007199254740994:1", [2n ** 53n + 1n, 2n ** 53n + 2n]],
    ["depths", "[1,2],[],3", [[1, 2], [], [3]]],
  ])("takes %s=%s", (key, text, values) => expect(valuesOf(key, text)).toEqual(values));

  test.each([
    ["fish", "1:5", "FROM:TO:STEP"],
    ["fish", "5:1:1", "does not lead"],
    ["fish", "1:5:0", "does not lead"],
    ["fish", "1,,2", "empty"],
    ["fish", "1,1.0", "twice"],
    ["fish", "1,51", 'Setting "fish"'],
    ["fate", "none,thorw", "thorw"],
    ["name", "a,b", "--set gives it too"],
    ["food.growth", "0:1:1e-30", "at most 1000000"],
    ["food.growth", "1:500001:1", "1000002 runs"],
  ])("refuses %s=%s", (key, text, message) => expect(() => valuesOf(key, text)).toThrow(message));
});

test("results get the narrowest column that holds them all", () => {
  const results = [null, { a: 1, b: 1, c: { d: 1n }, e: [1] }, { a: 2.5, b: "x", c: { d: 2n ** 63n } }];
  const inferred = new InferredColumns();
  for (const result of results) inferred.note(result);
  expect(inferred.columns.map(({ name, type }) => `${name}:${type}`).join()).toBe("a:f64,b:string,c.d:u64,e:string");
  expect(inferred.cells(results[1])).toEqual([1, "1", 1n, "[1]"]);
  expect(inferred.cells(results[0])).toEqual([null, null, null, null]);
});
