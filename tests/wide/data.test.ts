import { join } from "node:path";
import { expect, test } from "vitest";
import { runAgainstModel } from "../data/run.ts";
import { retick, ROOT } from "../support/cli.ts";

test("a longer run against the model", () => expect(runAgainstModel(150).ticks).toBeGreaterThan(1500), 300_000);

test.each(["strategy", "agents"])("every system of examples/%s compiles, to the same bits", (name) => {
  const sim = ["--sim", join(ROOT, "examples", name, "simulation.ts"), "--json"];
  expect(retick(["build", "--strict", ...sim]).status).toBe(0);
  expect(retick(["parity", ...sim, "--ticks", 600]).json.status).toBe("ok");
});

test("compiled loops mark the pages that they write, in lanes and on threads", () => {
  const sim = ["--sim", join(ROOT, "tests/data/drift.js"), "--json"];
  expect(retick(["build", ...sim]).json.systems[0]).toMatchObject({ lanes: 4, threads: true });
  const run = (...more) => retick(["run", ...sim, "--ticks", 20, ...more]).json.stateHash;
  expect(run("--threads", 2)).toBe(run("--backend", "ts"));
  expect(retick(["parity", ...sim, "--ticks", 20, "--threads", 2]).json.status).toBe("ok");
});
