import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { counter } from "../support/planted-cache.ts";
import { project } from "./project.ts";

test("an entry that is damaged, or is for an earlier source, is not used", async () => {
  const { cache, write, command, program } = project();
  command("build");
  const entry = join(cache, readdirSync(cache)[0]);
  const bytes = readFileSync(entry);
  writeFileSync(entry, bytes.with(-20, bytes.at(-20) ^ 1));
  expect(await program("cached")).toEqual({ as: "typescript", total: 10 });
  writeFileSync(entry, bytes);
  write("step.ts", "export const STEP = 2;");
  expect(await program("cached")).toEqual({ as: "typescript", total: 20 });
});

test("a run starts interpreted, and takes up compiled code between two ticks", async () => {
  const switched = { first: "typescript", last: "compiled", agrees: true, plain: "typescript" };
  expect(await project().program("switching")).toEqual(switched);
});

test("a program that imported some of the simulation's modules first gets compiled code too", async () => {
  const { write, program } = project();
  write("inner.mjs", "export const STEP = 3;");
  write("early.mjs", 'export { STEP } from "./inner.mjs";');
  write("step.ts", 'export { STEP } from "./early.mjs";');
  expect(await program("importedFirst")).toEqual({ as: "compiled", total: 30 });
  write("inner.mjs", "export const STEP = 4;");
  expect(await program("importedFirst")).toEqual({ as: "compiled", total: 40 });
});

test("--strict fails if a system is left to TypeScript", () => {
  const { write, command } = project();
  write("simulation.ts", counter("Math.round(Math.cos(Count.total))"));
  const { status, stdout, stderr } = command("build --strict");
  expect(status).toBe(1);
  expect(stdout).toContain("simulation.ts:5: Math.cos");
  expect(stderr).toContain("this did not: add");
});

test("a module from --out serves `load` until its source changes", async () => {
  const { command, program } = project();
  expect(command("build --strict --out built.wasm").status).toBe(0);
  expect(await program("module")).toEqual({
    fresh: { as: "compiled", total: 10 },
    fromBytes: { as: "compiled", total: 10 },
    stale: { code: "build", message: expect.stringContaining("step.ts changed") },
    without: { as: "typescript", total: 10 },
  });
});
