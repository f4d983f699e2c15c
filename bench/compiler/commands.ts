// The measurements that run the command as a user does.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { median } from "../median.ts";
import { inCheckout, ROOT, workloadFile, type Conditions } from "./checkout.ts";

/** The longest workload, and the example that is nearest to 200 lines. */
const [TYPICAL, LONG] = [workloadFile("skirmish"), inCheckout("examples/crits/simulation.ts")];

type Call = () => { ms: number; output: string };

function retick(root: string, cwd: string, cache: string, ...args: unknown[]): ReturnType<Call> {
  const env = { ...process.env, RETICK_CACHE: cache };
  const started = performance.now();
  const command = [join(root, "dist/cli/main.js"), ...args.map(String), "--json"];
  const output = execFileSync(process.execPath, command, { cwd, env, encoding: "utf8", stdio: "pipe" });
  return { ms: performance.now() - started, output };
}

const emptyCache = (folder: string): string => mkdtempSync(join(folder, "cache-"));

/** The median milliseconds of each, run in turns. `outcome` picks from the JSON what they must agree on. */
function inTurns(calls: readonly Call[], rounds: number, outcome?: (json: never) => unknown): number[] {
  const runs = Array.from({ length: rounds }, () => calls.map((call) => call()));
  const outcomes = new Set(runs.flat().map(({ output }) => JSON.stringify(outcome?.(JSON.parse(output) as never))));
  if (outcomes.size > 1) throw new Error(`Timed commands ended apart: ${[...outcomes].join(" and ").slice(0, 500)}`);
  return calls.map((_, at) => median(runs.map((round) => round[at].ms)));
}

/** This checkout's time, and then the release's. A recording that is not `ok` fails the command. */
export function timeVerifying({ brief, folder }: Conditions, release: string): number[] {
  const cache = emptyCache(folder);
  retick(ROOT, folder, cache, "record", "--count", brief ? 4 : 300, "--ticks", 3600, "-o", "survival");
  const calls = [ROOT, release].map((root) => () => retick(root, folder, cache, "verify", "survival", "--jobs", 1));
  return inTurns(calls, 1, ({ files }: { files: { stateHash: string }[] }) => files.map(({ stateHash }) => stateHash));
}

/** The builds of skirmish and of crits, and then the release's build of the boids' kernels. */
export function timeBuilding({ brief, folder, release }: Conditions): number[] {
  const calls: Call[] = [TYPICAL, LONG].map(
    (file) => () => retick(ROOT, folder, emptyCache(folder), "build", "--sim", file),
  );
  if (release) {
    cpSync(join(release, "examples/boids"), join(folder, "boids"), { recursive: true });
    calls.push(() => retick(release, join(folder, "boids"), emptyCache(folder), "build"));
  }
  return inTurns(calls, brief ? 1 : 3);
}

/** A run of one tick: cached, not cached, and in the release. */
export function timeStarting({ brief, folder }: Conditions, release: string): number[] {
  const filled = emptyCache(folder);
  retick(ROOT, folder, filled, "build", "--sim", TYPICAL);
  const run = (root: string, cache: string): ReturnType<Call> =>
    retick(root, folder, cache, "run", "--sim", TYPICAL, "--ticks", 1);
  const calls = [() => run(ROOT, filled), () => run(ROOT, emptyCache(folder)), () => run(release, filled)];
  return inTurns(calls, brief ? 1 : 9, ({ stateHash }: { stateHash: string }) => stateHash);
}

/** The gzipped bytes of the least that runs a simulation in a page. */
export function weighBundle(root: string): number {
  const contents = 'export { defineSimulation, load, t } from "./dist/index.js";';
  const options = { bundle: true, minify: true, format: "esm", write: false, metafile: true } as const;
  const { outputFiles, metafile } = buildSync({ stdin: { contents, resolveDir: root }, ...options });
  const stray = Object.keys(metafile.inputs).find((path) => /dist\/compiler\/|node_modules\/acorn/.test(path));
  if (stray) throw new Error(`The smallest bundle reaches the compiler: ${stray}.`);
  return gzipSync(outputFiles[0].contents, { level: 9 }).length;
}
