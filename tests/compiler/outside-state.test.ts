import { beforeAll, expect, test } from "vitest";
import { interpretedIn, runBothWays } from "./both-ways.ts";

const FILES = ["state/inside.js", "state/outside.js", "state/tangled.js", "language/buffers.js"];
let runs;
beforeAll(() => void (runs = runBothWays(FILES)));

test.each(FILES)("%s gives the interpreter's results", (file) => {
  expect(runs[file].interpreted.error).toBeUndefined();
  expect(runs[file].compiled).toEqual(runs[file].interpreted);
});

test("a system that reads state outside the world is refused at a line of its own", () => {
  const { variable, readsPrivate, readsPrototype } = runs["state/inside.js"].systems;
  expect(variable.fallback.construct).toBe("count may still hold what an earlier call left in it");
  expect(variable.fallback.source).toContain("count++");
  expect(readsPrivate.fallback.source).toContain("this.#count");
  expect(readsPrototype.fallback.construct).toMatch(/is changed after loading, at inside\.js:\d+/);
});

test("of what a program can reach, only the frozen is a constant", () => {
  const { frozen, ...others } = runs["state/outside.js"].systems;
  expect(frozen.as).toBe("compiled");
  expect(Object.keys(interpretedIn(runs["state/outside.js"]))).toEqual(Object.keys(others));
});

test("a module's typed array compiles where each read follows a write", () => {
  const run = runs["language/buffers.js"];
  const stale = Object.keys(run.systems).filter((name) => name.startsWith("stale"));
  expect(Object.keys(interpretedIn(run))).toEqual(stale);
});

test("a constant stays one when only its neighbours or its copies change", () => {
  const left = Object.keys(interpretedIn(runs["state/tangled.js"]));
  expect(left.filter((name) => name.startsWith("safe"))).toEqual([]);
});
