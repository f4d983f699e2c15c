// What runs inside an engine's shell, once bundled with the simulations.

import { botInputs, load } from "../../src/index.ts";

const [SEED, TICKS, HASH_EVERY] = [5, 100, 10];

function play(session) {
  const hashes = [];
  while (session.ticks < TICKS && !session.done) {
    session.tick(botInputs(session));
    const { ticks, stateHash, commandHash } = session;
    if (ticks % HASH_EVERY === 0 || session.done) hashes.push({ ticks, stateHash, commandHash });
  }
  return hashes;
}

async function compare({ definition, settings, assets, wasm }) {
  const bytes = Object.entries(assets).map(([name, values]) => [name, Uint8Array.from(values)]);
  const simulation = await load(definition, { wasm: Uint8Array.from(wasm), assets: Object.fromEntries(bytes) });
  const [compiled, plain] = ["wasm", "ts"].map((backend) => simulation.start({ seed: SEED, settings, backend }));
  const hashes = { wasm: play(compiled), ts: play(plain) };
  const systems = compiled.pipeline.execution
    .describe()
    .map(({ name, as, hasRunInWasm }) => ({ name, as, hasRunInWasm }));
  return { ...hashes, systems };
}

export async function compareAll(cases) {
  const report = {};
  for (const each of cases)
    report[each.name] = await compare(each).catch((error) => ({ error: `${error}\n${error.stack}` }));
  (globalThis.print ?? console.log)(JSON.stringify(report));
}
