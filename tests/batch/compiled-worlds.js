// Steps a set of compiled worlds beside interpreted sessions, and prints how often the host ticked one of the set.

import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { startWorlds } from "retick";
import { loadSimulation } from "retick/node";
import { Session } from "../../dist/sim/session.js";
import { stepBeside } from "./step-beside.js";

const file = fileURLToPath(new URL("../compiler/fixtures/herds.js", import.meta.url));
const simulation = await loadSimulation(file, { compile: "wait" });
const { tick } = Session.prototype;
const counts = { inHost: 0, inAll: 0 };
Session.prototype.tick = function (...given) {
  if (this.backend === "wasm") counts.inHost++;
  else counts.inAll++;
  return tick.apply(this, given);
};
const worlds = startWorlds(simulation, { count: 12, seed: 3 });
stepBeside(simulation, worlds, 3);
const inputs = new Uint8Array(12).fill(255, 5, 6);
worlds.reset(5);
assert.throws(() => worlds.step(inputs), /^\w+: World 5: .*Too many lambs/);
console.log(JSON.stringify(counts));
