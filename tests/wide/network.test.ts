import { load } from "retick";
import { expect, it } from "vitest";
import tally from "../net/simulator/tally.ts";
import { runTrial } from "../net/simulator/trial.ts";

const simulation = await load(tally);
const SEEDS = Array.from({ length: 60 }, (_, at) => 5 + at);

it("every simulated match ends on one hash, through every kind of fault", async () => {
  const totals = {};
  for (const seed of SEEDS) {
    const counts = await runTrial(simulation, seed).catch((cause) => expect.fail(`Seed ${seed}: ${cause.stack}`));
    for (const [name, count] of Object.entries(counts)) totals[name] = (totals[name] ?? 0) + count;
  }
  const { abandoned, ...seen } = totals;
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(0);
  expect(abandoned).toBeLessThan(SEEDS.length / 10);
}, 300_000);
