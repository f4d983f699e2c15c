// Compares random systems, compiled and interpreted: `npm run test:random -- --from 0 --to 500`.
// Prints a line of JSON for each seed as it ends, so a run that was stopped goes on from the next, and then the totals.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { compare, Tally } from "./compare.ts";
import { shrink } from "./shrink.ts";
import { moduleSource, randomProgram } from "./systems.ts";

/** Seeds take these in turn. */
const SETTINGS = [
  { compile: { lanes: "always", threads: "always" }, start: { threads: 2 } },
  { compile: { lanes: "always" }, start: { threads: 1 } },
  { compile: {}, start: {} },
  { compile: { lanes: false, threads: "always" }, start: { threads: 3 } },
  { compile: { lanes: "always", threads: "always" }, start: { threads: 1 } },
  { compile: { lanes: false, threads: false }, start: {} },
];
/** Threads take rows 64 at a time, so a shorter loop would all go to one. */
const SHARED_SIZES = { kind0: 139, list: 203 };

const { values: flags } = parseArgs({
  options: {
    from: { type: "string", default: "0" },
    /** One past the last seed. Each seed is one module. */
    to: { type: "string", default: "500" },
    systems: { type: "string", default: "200" },
    /** The name of the one system to run. */
    only: { type: "string" },
    /** Runs only the systems of one shape: varied, arithmetic, independent or dependent. */
    shape: { type: "string" },
    /** Gives every seed the first setting, which forces lanes and threads. */
    forced: { type: "boolean", default: false },
    /** A folder for the module of each finding, which is shrunk first. */
    shrink: { type: "string" },
    /** Stops after the first seed with a finding. */
    bail: { type: "boolean", default: false },
  },
});

// A fault of the compiler then shows as one system's fallback, and the rest of the module still runs. Alone, it has its stack.
process.env.RETICK_COMPILER_FAULTS = flags.only && !flags.shrink ? "throw" : "";

async function reportOf(program, setting, finding) {
  const { system, sort, detail } = flags.shrink ? await shrink(program, setting, finding) : finding;
  const { name } = finding.system;
  if (!flags.shrink) return { name, sort, detail };
  writeFileSync(join(flags.shrink, `seed${program.seed}-${name}.mjs`), moduleSource({ ...program, systems: [system] }));
  return { name, sort, detail, source: system.source.replace(/\n+/g, "\n"), shrunkFrom: finding.system.source.length };
}

const tally = new Tally();
let found = 0;
for (let seed = Number(flags.from); seed < Number(flags.to) && !(flags.bail && found > 0); seed++) {
  const program = randomProgram(seed, Number(flags.systems));
  if (flags.only) program.systems = program.systems.filter(({ name }) => name === flags.only);
  if (flags.shape) program.systems = program.systems.filter(({ shape }) => shape === flags.shape);
  const setting = SETTINGS[flags.forced ? 0 : seed % SETTINGS.length];
  if (setting.start.threads > 1) Object.assign(program.schema.sizes, SHARED_SIZES);
  const findings = [];
  for (const finding of await compare(program, setting, tally))
    findings.push(await reportOf(program, setting, finding));
  found += findings.length;
  console.log(JSON.stringify({ seed, findings, soFar: { ...tally, unsupported: undefined } }));
}
console.log(JSON.stringify({ ...tally, found }));
process.exitCode = found > 0 ? 1 : 0;
