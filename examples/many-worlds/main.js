// Steps 1,000 arena worlds together, as a training loop would: node examples/many-worlds/main.js [WORLDS] [STEPS]

import { load, startWorlds } from "retick";
import { arena } from "retick/arena";

const [count = 1000, steps = 600] = process.argv.slice(2).map(Number);

// The arena's own `observe` gives the way to the nearest creature, the health and the experience.
const worlds = startWorlds(await load(arena), { count, seed: 1 });
const size = worlds.observationSize;
const inputs = new Float32Array(count * worlds.inputSize);
const [moveX, moveY, aim, fire] = ["moveX", "moveY", "aim", "fire"].map((name) => worlds.inputFields.indexOf(name));

/** Stands in for a network: it shoots at the nearest creature, and backs away from it. */
function policy(observations) {
  for (let world = 0; world < count; world++) {
    const dx = observations[world * size];
    const dy = observations[world * size + 1];
    const row = world * worlds.inputSize;
    inputs[row + moveX] = -Math.sign(dx);
    inputs[row + moveY] = -Math.sign(dy);
    inputs[row + aim] = Math.atan2(dy, dx);
    inputs[row + fire] = dx !== 0 || dy !== 0 ? 1 : 0;
  }
}

let episodes = 0;
const started = globalThis.performance.now();
for (let step = 0; step < steps; step++) {
  policy(worlds.observations);
  worlds.step(inputs);
  for (let world = 0; world < count; world++) if (worlds.done[world]) worlds.reset(world, count + ++episodes);
}
const seconds = (globalThis.performance.now() - started) / 1000;

let experience = 0;
for (let world = 0; world < count; world++) experience += worlds.observations[world * size + 3];
worlds.dispose();

const whole = (value) => Math.round(value).toLocaleString("en-US");
console.log(`${whole(count)} worlds took ${whole(steps)} steps each in ${seconds.toFixed(1)} s.`);
console.log(`${whole((count * steps) / seconds)} world steps a second.`);
console.log(`${whole(episodes)} episodes ended, and the mean experience is now ${(experience / count).toFixed(1)}.`);
