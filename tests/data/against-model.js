// Holds the ledger to its model through random operations, restores and saves, interpreted and compiled, with either
// hash. The compiler needs a plain Node process: node against-model.js RUNS

import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { createXXHash3 } from "hash-wasm";
import { loadSave, save, saveAsJson, watch } from "retick";
import { loadSimulation } from "retick/node";
import { OPS, WORDS } from "./ledger.js";
import { changesOf, friendsOf, newModel, sightOf, tickModel } from "./model.js";

const xxh3 = await createXXHash3();
const digest = (bytes) => BigInt(`0x${xxh3.init().update(bytes).digest()}`);
const words = (...values) => new Uint8Array(BigUint64Array.from(values).buffer);

/** As docs/file-format.md defines it. */
function pagedHash({ sizes, bytes }) {
  let [sum, start] = [0n, 0];
  sizes.forEach((size, column) => {
    for (let page = 0; page * 1024 < size; page++) {
      const whole = bytes.subarray(start + page * 1024, start + Math.min(size, page * 1024 + 1024));
      const kept = whole.subarray(0, whole.findLastIndex(Boolean) + 1);
      if (kept.length > 0) sum += digest(words(digest(kept), (BigInt(column) << 32n) | BigInt(page)));
    }
    start += size;
  });
  return digest(words(BigInt.asUintN(64, sum)))
    .toString(16)
    .padStart(16, "0");
}

function assertHolds({ world }, model) {
  const { query, Spot, Bag, Desk, hasComponent } = world;
  const found = query([Spot]).map((id) => [
    ...[id, Spot.x[id], Spot.tag[id]],
    hasComponent(id, Bag) && [Bag.name.get(id), Bag.items.get(id), Bag.friends.get(id)],
  ]);
  const entities = [...model.entities.values()].sort((a, b) => a.id - b.id);
  assert.deepEqual(
    found,
    entities.map(({ id, x, tag, bag }) => [id, x, tag, bag ? [bag.name, bag.items, friendsOf(bag)] : false]),
  );
  assert.deepEqual([...Desk.queue], model.queue);
}

const simulations = [];
for (const name of ["paged", "columns"])
  simulations.push(await loadSimulation(fileURLToPath(new URL(`${name}.js`, import.meta.url)), { compile: "wait" }));
/** Two of one simulation, and then two of the other. */
const sessions = simulations.flatMap((simulation) => ["wasm", "ts"].map((backend) => simulation.start({ backend })));
const counts = { ticks: 0, restores: 0, saves: 0, interpreted: 0 };
for (const { pipeline } of [sessions[0], sessions[2]]) {
  for (const [owner, name] of [...pipeline.systems.map((system) => [system, "run"]), [pipeline.actions, "act"]]) {
    const interpret = owner[name].bind(owner);
    owner[name] = (...given) => (counts.interpreted++, interpret(...given));
  }
}

function tick(model, step) {
  const { word, ops, looks, about, isHashed } = step;
  const expected = tickModel(model, step);
  const payload = { word, ops: ops.map(([op]) => op), numbers: ops.flatMap(([, ...numbers]) => numbers) };
  for (const session of sessions) {
    const { commands } = session.tick([{ looks, about }], { actions: [{ type: "order", payload }] });
    assert.deepEqual(Object.fromEntries([...commands.found].map(({ what, ids }) => [what, ids])), expected);
  }
  counts.ticks++;
  if (!isHashed) return;
  assert.equal(sessions[0].stateHash, pagedHash(sessions[3].state.copy()));
  for (const at of [0, 2]) assert.equal(sessions[at].stateHash, sessions[at + 1].stateHash);
  assert.equal(new Set(sessions.map(({ commandHash }) => commandHash)).size, 1);
}

function throughSave(form) {
  for (const at of [0, 2]) {
    const loaded = loadSave(sessions[at].simulation, form(sessions[at]));
    assert.equal(loaded.stateHash, sessions[at + 1].stateHash);
    sessions[at].restore(loaded.snapshot());
  }
  counts.saves++;
}

function run(steps) {
  let model = newModel();
  const kept = [];
  for (const session of sessions) session.reset();
  const changesOfBags = watch(sessions[0], "Bag");
  for (const step of steps) {
    const before = sightOf(model);
    changesOfBags();
    tick(model, step);
    assert.deepEqual(changesOfBags(), changesOf(before, sightOf(model), "Bag"));
    if (step.then === "keep")
      kept.push([globalThis.structuredClone(model), sessions.map((session) => session.snapshot())]);
    if (step.then === "restore" && kept.length > 0) {
      const [earlier, snapshots] = kept[step.about % kept.length];
      model = globalThis.structuredClone(earlier);
      // Now and then each takes its twin's.
      sessions.forEach((session, at) => session.restore(snapshots[at ^ Number(step.looks)]));
      counts.restores++;
    }
    if (step.then === "save") throughSave(step.looks ? save : saveAsJson);
    for (const session of sessions) assertHolds(session, model);
  }
}

const id = fc.oneof(fc.integer({ min: 0, max: 4 }), fc.integer({ min: 32, max: 36 }), fc.constantFrom(287, 288, 631));
const common = fc.constantFrom("spawnAnt", "spawnBee", "like", "adopt");
const op = fc.tuple(
  fc.oneof({ weight: 3, arbitrary: fc.constantFrom(...OPS) }, common),
  id,
  id,
  fc.integer({ min: 0, max: 15 }),
);
const step = fc.record({
  ...{ word: fc.constantFrom(...WORDS), ops: fc.array(op, { maxLength: 12 }), about: id },
  ...{ looks: fc.boolean(), isHashed: fc.boolean() },
  then: fc.constantFrom(...Array(8).fill("go on"), "keep", "keep", "restore", "restore", "save"),
});
fc.assert(fc.property(fc.array(step, { maxLength: 40, size: "max" }), run), {
  numRuns: Number(process.argv[2]),
  seed: 16,
});
console.log(JSON.stringify(counts));
