import assert from "node:assert/strict";

const factsOf = ({ stateHash, commandHash, ticks, done, result, world }) => ({
  ...{ stateHash, commandHash, ticks, done, result },
  died: [...world.events.died].map(({ x }) => x),
  births: world.inputs[0].births,
});

/** Steps a set of herds, and holds every world to a session of its own after each step. */
export function stepBeside(simulation, worlds, firstSeed) {
  const { count, observationSize: size } = worlds;
  const alone = Array.from({ length: count }, (_, at) => simulation.start({ seed: firstSeed + at, backend: "ts" }));
  let resets = 0;
  for (let step = 0; step < 120; step++) {
    const inputs = Uint8Array.from(alone, (_, at) => (at * 7 + step) % (2 + at));
    alone.forEach((session, at) => session.done || session.tick([{ births: inputs[at] }]));
    worlds.step(inputs);
    if (step === 30) assert.deepEqual(factsOf(worlds.session(4)), factsOf(alone[4]));
    for (const [at, session] of alone.entries()) {
      if (session.done && step % 9 === 0) {
        session.reset(100 + resets);
        worlds.reset(at, 100 + resets++);
      }
      const expected = new Float32Array(size);
      simulation.definition.behaviour.observe(session.world, expected);
      assert.deepEqual(worlds.observations.slice(at * size, (at + 1) * size), expected);
      assert.equal(worlds.done[at], Number(session.done));
      assert.deepEqual(worlds.read(at, factsOf), factsOf(session));
    }
  }
  assert.ok(resets > 3);
  assert.equal(worlds.session(count - 1).seed, alone[count - 1].seed);
}
