// The compiler runs only from dist, in a plain Node process.
import { startWorlds } from "retick";
import { loadSimulation } from "retick/node";
import { Session } from "../../dist/sim/session.js";

const simulation = await loadSimulation(new URL("hive.ts", import.meta.url), { compile: "wait" });
const { tick } = Session.prototype;
let ticksInHost = 0;
Session.prototype.tick = function (...args) {
  ticksInHost++;
  return tick.apply(this, args);
};

function measured(backend, measures) {
  const worlds = startWorlds(simulation, { count: 3, backend, measures });
  for (let step = 0; step < 5; step++) worlds.step(new Float32Array(0));
  return [...worlds.measures];
}

const compiled = measured("wasm", ["first", "total"]);
const outcome = { compiled, hostTicks: ticksInHost, interpreted: measured("ts", ["first", "total"]) };
try {
  measured("wasm", ["meddle"]);
} catch (error) {
  outcome.refusal = error.message;
}
console.log(JSON.stringify(outcome));
