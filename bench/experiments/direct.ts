// What python/bench.py compares itself with: `direct.ts SIMULATION WORLDS STEPS` prints the steps a second of each round.

import { createInterface } from "node:readline";
import { startWorlds } from "retick";
import { loadSimulation } from "retick/node";

const [file, count, steps] = [process.argv[2], Number(process.argv[3]), Number(process.argv[4])];
const worlds = startWorlds(await loadSimulation(file, { compile: "wait" }), { count, measures: ["score"] });
const inputs = Float32Array.from({ length: count * worlds.inputSize }, (_, index) => index % 2);

// A round for each line of input, so that the two sides take turns.
const turns = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
while (!(await turns.next()).done) {
  for (let world = 0; world < count; world++) worlds.reset(world, world);
  const started = performance.now();
  for (let step = 0; step < steps; step++) {
    worlds.step(inputs);
    for (let world = 0; world < count; world++) if (worlds.done[world] !== 0) worlds.reset(world, step * count + world);
  }
  console.log((count * steps * 1000) / (performance.now() - started));
}
