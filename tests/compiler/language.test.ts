import { expect, test } from "vitest";
import { interpretedIn, runBothWays } from "./both-ways.ts";

test.each(["expressions", "objects"])("%s compile, and give JavaScript's results", (name) => {
  const [run] = Object.values(runBothWays([`language/${name}.js`]));
  expect(run.interpreted.error).toBeUndefined();
  expect(run.compiled).toEqual(run.interpreted);
  expect(interpretedIn(run)).toEqual({});
});
