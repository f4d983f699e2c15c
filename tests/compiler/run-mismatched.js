// Runs parity on one file's TypeScript with another's compiled code, as if the compiler had made a mistake.

import { moduleOf } from "../../dist/compiler/cache.js";
import { compileSimulation } from "../../dist/compiler/compile-simulation.js";
import { importTracked } from "../../dist/compiler/load/import-simulation.js";
import { tracedBuild } from "../../dist/compiler/traced-build.js";
import { compareBackends } from "../../dist/diagnose/parity.js";
import { load } from "../../dist/index.js";

const right = await importTracked(process.argv[2]);
const wrong = await importTracked(process.argv[3]);
const module = moduleOf(compileSimulation(wrong, { lanes: false, threads: false }).sections);
const simulation = await load(right.definition, { supply: { take: () => module, isPrivate: true } });
const report = compareBackends(simulation, { ticks: 2, settings: { count: 200 } }, (onStore) =>
  tracedBuild(wrong, onStore),
);
process.stdout.write(JSON.stringify(report), () => process.exit());
