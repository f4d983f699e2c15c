import { beforeAll, expect, test } from "vitest";
import { interpretedIn, runBothWays } from "./both-ways.ts";

const FAILING = { throw: 4, "type-error": 4, "wide-store": 4, "full-kind": 5, "empty-draw": 4 };
let runs;
beforeAll(() => {
  runs = runBothWays(["refused.ts", "limits.js", ...Object.keys(FAILING).map((name) => `failing/${name}.js`)]);
});

test.each([
  ["usesTry", "try {", /^try/, /Test for the case/],
  ["usesGenerator", "upTo(n)", /generator/, /plain function/],
  ["usesAsync", "later(n)", /async/, /plain function/],
  ["buildsKey", "seen.add(", /string that is known only at run time/, /y \* width \+ x/],
  ["buildsString", '"unit" + n', /string is built/, /enum/],
  ["usesPattern", "/a/", /regular expression/, /enum/],
  ["usesClock", "Date.now()", /^Date belongs to the host/, /only the world/],
  ["usesSine", "Math.sin(n)", /^Math\.sin/, /retick\/math/],
  ["usesHelper", "Math.hypot(x, y)", /^Math\.hypot/, /Math\.sqrt/],
  ["usesPower", "n ** 1.5", /^\*\*/, /pow from retick\/math/],
  ["usesState", "state.notes", /custom state "notes"/, /resources/],
])("%s falls back, with its line, its construct and a remedy", (name, source, construct, remedy) => {
  expect(runs["refused.ts"].systems[name].fallback).toEqual({
    file: "refused.ts",
    source: expect.stringContaining(source),
    construct: expect.stringMatching(construct),
    remedy: expect.stringMatching(remedy),
  });
});

test("a system that falls back leaves the others compiled, and the results as they were", () => {
  const { systems, compiled, interpreted } = runs["refused.ts"];
  expect(systems.compiles.as).toBe("compiled");
  expect(compiled).toEqual(interpreted);
});

test("a full heap, deep recursion, a wrong guess and a long bigint change no result", () => {
  const run = runs["limits.js"];
  expect(run.interpreted.error).toBeUndefined();
  expect(run.compiled).toEqual(run.interpreted);
  expect(interpretedIn(run)).toEqual({});
});

test.each(Object.entries(FAILING))("%s fails as it does interpreted, and leaves the same state", (name, tick) => {
  const run = runs[`failing/${name}.js`];
  expect(run.interpreted.error).toMatchObject({ tick, system: "risky", place: expect.stringContaining(`${name}.js:`) });
  expect(run.compiled).toEqual(run.interpreted);
  expect(interpretedIn(run)).toEqual({});
});
