import { expect, test } from "vitest";
import { runRandomSystems } from "./run.ts";
import { moduleSource, randomProgram } from "./systems.ts";

test("a seed always gives the same program, and another seed gives another", () => {
  const sourceOf = (seed) => moduleSource(randomProgram(seed, 20));
  expect(sourceOf(1)).toBe(sourceOf(1));
  expect(sourceOf(1)).not.toBe(sourceOf(2));
  expect(randomProgram(1, 5).systems).toEqual(randomProgram(1, 20).systems.slice(0, 5));
});

test("random systems do the same compiled and interpreted, in each form and after an undo", async () => {
  const { findings, systems, compiled, inLanes, onThreads, calls } = await runRandomSystems("--to 4 --systems 20");
  expect(findings).toEqual([]);
  expect(compiled).toBeGreaterThan(systems * 0.9);
  expect(inLanes).toBeGreaterThan(0);
  expect(onThreads).toBeGreaterThan(0);
  expect(calls.quick).toBeGreaterThan(calls.interpreted);
  expect(calls.exact).toBeGreaterThan(calls.interpreted);
  expect(calls.undone).toBeGreaterThan(0);
  expect(calls.threw).toBeGreaterThan(0);
});
