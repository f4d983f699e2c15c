import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { defineSimulation, load, t } from "retick";
import { reportOf } from "../../src/sim/run-report.ts";
import { ROOT } from "../support/cli.ts";

const counter = (measures) =>
  defineSimulation({
    id: "counter",
    resources: { Count: { value: t.u32 } },
    streams: ["luck"],
    systems: [({ Count, rng }) => void (Count.value += 1 + rng.luck.below(6))],
    measures,
  });

async function reportAfterTick(measures) {
  const session = (await load(counter(measures))).start();
  session.tick();
  return reportOf(session, 0);
}

test("a measure changes no hash", async () => {
  const [without, measured] = [await reportAfterTick(), await reportAfterTick({ age: ({ tick }) => tick })];
  expect(measured).toEqual({ ...without, measures: { age: 1 } });
});

test.each([
  [({ Count }) => Count.value++, 'the measure "bad" wrote to the world'],
  [({ rng }) => rng.luck.below(2), "measure:bad"],
  [() => true, "It must give a number"],
])("a measure that writes, draws or gives no number is an error", async (bad, message) => {
  await expect(reportAfterTick({ fine: () => 1, bad })).rejects.toThrow(message);
});

test("measures are named functions", () => {
  expect(() => counter(() => ({ a: 1 }))).toThrow("{ name: (world) => number }");
  expect(() => counter({ "a b": () => 1 })).toThrow("measure name");
});

test("compiled measures of live worlds are the interpreted ones, and one that writes is still caught", () => {
  const { stdout, stderr } = spawnSync(process.execPath, [join(ROOT, "tests/experiments/measured-worlds.js")], {
    encoding: "utf8",
  });
  expect(stderr).toBe("");
  const { compiled, interpreted, hostTicks, refusal } = JSON.parse(stdout);
  expect(compiled).toEqual(interpreted);
  expect(new Set(compiled).size).toBe(6);
  expect(hostTicks).toBe(0);
  expect(refusal).toContain('World 0: At tick 1, the measure "meddle" wrote to the world');
});
