import { join } from "node:path";
import { expect, test } from "vitest";
import { interpretedIn, runBothWays } from "../compiler/both-ways.ts";
import { expectSameBothWays } from "../compiler/spaces.ts";
import { retick, ROOT } from "../support/cli.ts";

test.each(["box", "tube", "field"])("a lattice and a search grid compile as a %s", (name) => expectSameBothWays(name));

test("a stream's shuffles, choices and distributions compile", () => {
  const [run] = Object.values(runBothWays(["language/sampling.js"]));
  expect(run.interpreted.error).toBeUndefined();
  expect(run.compiled).toEqual(run.interpreted);
  expect(Object.keys(interpretedIn(run))).toEqual([]);
});

test("what a stream shuffles or hands back is not taken for a constant", () => {
  const [run] = Object.values(runBothWays(["state/drawn.js"]));
  expect(run.compiled).toEqual(run.interpreted);
  expect(Object.keys(interpretedIn(run))).toEqual(Object.keys(run.systems));
});

test("loops that search are split among threads, and keep their bits", () => {
  const sim = ["--sim", join(ROOT, "tests/compiler/fixtures/spaces/torus.js"), "--json"];
  const threaded = retick(["build", ...sim]).json.systems.filter(({ threads }) => threads);
  expect(threaded.map(({ name }) => name)).toEqual(expect.arrayContaining(["look", "search"]));
  const settings = ["side=5000", "room=13000", "crowd=24000"].flatMap((setting) => ["--set", setting]);
  expect(retick(["parity", ...sim, ...settings, "--ticks", 3, "--threads", 2]).json).toMatchObject({
    status: "ok",
    compiled: expect.arrayContaining(["look", "search"]),
  });
});
