// Runs simulations interpreted and compiled, and prints what became of each. The compiler reads its own library's text,
// so it needs a plain Node process.
//
//   node run-both-ways.js FOLDER TICKS FILE...

import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { moduleOf } from "../../dist/compiler/cache.js";
import { compileSimulation } from "../../dist/compiler/compile-simulation.js";
import { importTracked } from "../../dist/compiler/load/import-simulation.js";
import { load } from "../../dist/index.js";

const [folder, ticks, ...files] = process.argv.slice(2);
const temporary = realpathSync(mkdtempSync(join(tmpdir(), "retick-")));
const text = (value) => (Object.is(value, -0) ? "-0" : String(value));

/** Each run has its own copy of the modules, and so of their state. */
function importCopy(name, file) {
  cpSync(folder, join(temporary, name, file), { recursive: true });
  return importTracked(join(temporary, name, file, file));
}

async function run({ definition, exports }, supply) {
  const session = (await load(definition, { supply })).start({ seed: 5 });
  const values = Object.fromEntries(definition.systems.map(({ name }) => [name, []]));
  const outcome = { values, seenByHost: [] };
  try {
    while (session.ticks < Number(ticks)) {
      outcome.seenByHost.push(await exports.host?.(session, exports));
      session.tick();
      session.world.Out?.values.forEach((value, at) => values[definition.systems[at].name].push(text(value)));
    }
    outcome.result = session.result;
  } catch (error) {
    const { tick, system, code, message, place } = error;
    outcome.error = { tick, system, code, message, place: place && basename(place) };
  }
  return [{ ...outcome, stateHash: session.stateHash, commandHash: session.commandHash }, session];
}

function withSource({ file, line, ...rest }) {
  return { ...rest, file: basename(file), source: file && readFileSync(file, "utf8").split("\n")[line - 1]?.trim() };
}

const report = {};
for (const file of files) {
  const imported = await importCopy("compiled", file);
  const module = moduleOf(compileSimulation(imported).sections);
  const [compiled, session] = await run(imported, { take: () => module, isPrivate: false });
  const [interpreted] = await run(await importCopy("interpreted", file));
  const systems = session.pipeline.execution.describe().map(({ name, as, fallback, retreat }) => {
    return [name, { as, fallback: fallback && withSource(fallback), retreat: retreat && withSource(retreat) }];
  });
  report[file] = { interpreted, compiled, systems: Object.fromEntries(systems) };
}
rmSync(temporary, { recursive: true });
process.stdout.write(JSON.stringify(report), () => process.exit());
