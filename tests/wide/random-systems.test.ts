// A longer run of the random systems, and proof that they find faults: each is planted in a copy of the compiler.

import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { ROOT, runRandomSystems } from "../compiler/random/run.ts";

const SEARCH = "--to 40 --systems 25";
const AMONG_LOOPS = "--to 12 --systems 125 --shape dependent --forced";
const MINUTES = 60_000;

/** By name: a file of the compiler, a piece of its source, what takes its place, and where to look if not everywhere. */
const FAULTS = {
  "negative zero is dropped": ["analyse/representation", "exact.negZero && this.#needs(node, SIGN)", "false"],
  "a bounds check is dropped": ["analyse/conditions", "a.lo >= 0 && isBelow(a, b, args[1])", "a.lo >= 0"],
  "an overflow check is dropped": ["transform/lower-numbers", 'out.guard(out.op("i64.le_u"', 'void (out.op("i64.le_u"'],
  "an undo mark is dropped": ["transform/undo", 'out.node("keep", "none", [args[0]], { access });', ";"],
  "doubles are rounded to float32 too early": ["transform/views", "operands.every(({ facts }) => facts.f32)", "true"],
  "unsigned numbers are compared as signed": ["transform/lower-numbers", 'all(isInt) ? "s" : "u"', '"s"'],
  "a large number saturates where it should wrap": [
    "transform/views",
    "facts.lo > INT_MIN - 1 && facts.hi < INT_MAX + 1",
    "true",
  ],
  "a neighbour's row is taken for the row's own": [
    "rows/ownership",
    "keys.size === 1 && !keys.has(undefined)",
    "!keys.has(undefined)",
    AMONG_LOOPS,
  ],
  "a row that gave up on a thread keeps its stores": [
    "threads/share",
    "isLate ? saved.values() : []",
    "[]",
    AMONG_LOOPS,
  ],
  "a half is rounded down": [
    "transform/lower-numbers",
    'out.op("f64.gt", out.op("f64.sub", up',
    'out.op("f64.ge", out.op("f64.sub", up',
  ],
};

let copy;

beforeAll(() => {
  copy = mkdtempSync(join(tmpdir(), "retick-planted-"));
  for (const path of ["package.json", "dist", "wasm", "bench/register.js", "tests/compiler/random"])
    cpSync(join(ROOT, path), join(copy, path), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"), "junction");
});

afterAll(() => rmSync(copy, { recursive: true }));

function plant([file, sound, faulty]) {
  const source = readFileSync(join(ROOT, `src/compiler/${file}.ts`), "utf8");
  expect(source).toContain(sound);
  const { code } = transformSync(source.replace(sound, faulty), { loader: "ts" });
  const built = `dist/compiler/${file}.js`;
  writeFileSync(join(copy, built), code.replaceAll('.ts";', '.js";'));
  onTestFinished(() => cpSync(join(ROOT, built), join(copy, built)));
}

test.for([SEARCH, AMONG_LOOPS])("the real compiler passes %s", { timeout: 10 * MINUTES }, async (search) => {
  const { findings, systems, compiled } = await runRandomSystems(search, copy);
  expect(findings).toEqual([]);
  expect(compiled).toBeGreaterThan(systems * 0.95);
});

test.for(Object.keys(FAULTS))("random systems find that %s", { timeout: 10 * MINUTES }, async (name) => {
  plant(FAULTS[name]);
  const { findings, systems } = await runRandomSystems(`${FAULTS[name][3] ?? SEARCH} --bail`, copy);
  console.log(`${name}: ${findings.length} of the first ${systems} systems`);
  expect(findings.map(({ sort }) => sort)).toContain("difference");
});

test("a finding is shrunk to a small program", { timeout: 10 * MINUTES }, async () => {
  plant(FAULTS["negative zero is dropped"]);
  const { findings } = await runRandomSystems(`--to 200 --systems 3 --bail --shrink ${copy}`, copy);
  const [{ sort, source, shrunkFrom }] = findings;
  expect(sort).toBe("difference");
  expect(source.length).toBeLessThan(shrunkFrom);
  expect(source.split("\n").length).toBeLessThan(12);
});
