import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import ts from "typescript";
import { describe, expect, it } from "vitest";
import { VERSION } from "../../src/version.ts";
import { ROOT } from "../support/cli.ts";

const SOURCE = join(ROOT, "src");
const read = (file) => readFileSync(join(SOURCE, file), "utf8");
const files = readdirSync(SOURCE, { recursive: true })
  .map((file) => file.replaceAll("\\", "/"))
  .filter((file) => file.endsWith(".ts"));
const layerOf = (file) => file.split(/[/.]/)[0];

/** Files of this package by their path under src, and packages by name. */
function importsOf(file) {
  return ts
    .preProcessFile(read(file), true, true)
    .importedFiles.map(({ fileName: name }) =>
      name.startsWith(".") ? relative(SOURCE, join(SOURCE, dirname(file), name)).replaceAll("\\", "/") : name,
    );
}

/** Each may import those before it. */
const LAYERS = [
  "errors",
  "version",
  "math",
  "wasm",
  "ecs",
  "sim",
  "replay",
  "inspect",
  "saves",
  "net",
  "diagnose",
  "index",
  "bench",
  "compiler",
  "node",
  "vite",
  "cli",
];
const FEATURE_FOLDERS = ["perks", "bonuses", "weapons", "creatures/breeds"];
const listed = (folder) => importsOf(`systems/${folder}/all.ts`);

describe("imports", () => {
  const engine = files.filter((file) => layerOf(file) !== "systems");

  it("run one way", () => {
    expect(engine.filter((file) => !LAYERS.includes(layerOf(file)))).toEqual([]);
    const rank = (file) => LAYERS.indexOf(layerOf(file));
    const upward = engine.flatMap((file) =>
      importsOf(file)
        .filter((name) => files.includes(name) && rank(name) > rank(file))
        .map((name) => `${file} → ${name}`),
    );
    expect(upward).toEqual([]);
  });

  it("name the arena only from the command line", () => {
    const naming = engine.filter((file) => importsOf(file).some((name) => /^(systems\/|retick\/arena)/.test(name)));
    expect(new Set(naming.map(layerOf))).toEqual(new Set(["cli"]));
  });

  it("give the arena only the public API", () => {
    const outside = files
      .filter((file) => layerOf(file) === "systems")
      .flatMap(importsOf)
      .filter((name) => !name.startsWith("systems/"));
    expect(new Set(outside)).toEqual(new Set(["retick", "retick/math"]));
  });

  it("leave a world's memory to src/ecs and src/sim", () => {
    const above = files.filter((file) => LAYERS.indexOf(layerOf(file)) > LAYERS.indexOf("sim"));
    expect(above.filter((file) => /\.memory\.(layout|words|bytes|view|core)\b|\bLiveState\b/.test(read(file)))).toEqual(
      [],
    );
  });

  it("keep Node out of all that runs in a browser", () => {
    const portable = files.filter((file) => LAYERS.indexOf(layerOf(file)) <= LAYERS.indexOf("index"));
    expect(portable.filter((file) => /from "node:/.test(read(file)))).toEqual([]);
  });
});

describe("the pipeline", () => {
  it("stays small", () => {
    for (const [file, limit] of [
      ["sim/pipeline.ts", 160],
      ["systems/tick.ts", 80],
      ["systems/hooks.ts", 30],
    ]) {
      expect(read(file).split("\n").length, file).toBeLessThan(limit);
    }
  });

  it("knows no perk, bonus, weapon or breed by name", () => {
    const features = FEATURE_FOLDERS.flatMap(listed);
    expect(features.length).toBeGreaterThanOrEqual(10 + 8 + 6 + 5);
    for (const file of ["systems/tick.ts", "systems/hooks.ts", "systems/schema.ts"]) {
      expect(importsOf(file).filter((name) => features.includes(name))).toEqual([]);
    }
  });

  it("takes a perk as one file and one line in a list", () => {
    const perks = listed("perks");
    expect(read("systems/perks/all.ts").trim().split("\n")).toHaveLength(perks.length);
    expect(files.filter((file) => importsOf(file).some((name) => perks.includes(name)))).toEqual([
      "systems/perks/all.ts",
    ]);
  });
});

it("the engine knows its package's version", () => {
  expect(VERSION).toBe(JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).version);
});
