// Small simulations in many hands' styles. Together they take too long to build for the core project.

import { expect, test } from "vitest";
import { interpretedIn, runBothWays } from "../compiler/both-ways.ts";

// prettier-ignore
const STRANGERS = [
  "cards.js", "cloth.ts", "epidemic.ts", "evolve.js", "gravity.js", "guards.ts", "life.js", "market.ts", "paths.ts",
  "sand.js", "traffic.js",
];

test.each(["language/collections.js", ...STRANGERS.map((name) => `strangers/${name}`)])("%s runs compiled", (file) => {
  const run = runBothWays([file], 20)[file];
  expect(run.interpreted.error).toBeUndefined();
  expect(run.compiled).toEqual(run.interpreted);
  expect(interpretedIn(run)).toEqual({});
});
