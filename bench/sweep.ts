// Holds a sweep against its target: for runs of 10 ms, under 10% more CPU time than the ticks take by themselves.
// A missed target is reported. Only a wrong hash fails the run.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { loadSimulation } from "retick/node";
import { count, print, table } from "../dist/cli/reports/output.js";
import { FrameRun } from "../dist/sim/inputs.js";
import { medianBy } from "./median.ts";

const { values: flags } = parseArgs({ options: { brief: { type: "boolean" } } });
const [FEW, MANY] = flags.brief ? [2, 8] : [100, 500];
const ROUNDS = flags.brief ? 1 : 5;
const [RUN_MS, TARGET, DROPS] = [10, 0.1, 500];

const here = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const SIMULATION = here("experiments/catcher.ts");
const settings = { drops: DROPS, length: 1_000_000 };
const session = (await loadSimulation(SIMULATION, { compile: "wait" })).start({ settings: settings as never });
const folder = mkdtempSync(join(tmpdir(), "retick-bench-"));

/** The mean CPU milliseconds that a run's ticks take, with no setup. It leaves the session at the end of seed 0. */
function ticksAlone(ticks: number, runs: number): number {
  let total = 0;
  for (let seed = runs - 1; seed >= 0; seed--) {
    session.reset(seed);
    // All in one call, as a sweep makes them, which is the least that they can take.
    const frames = Object.assign(new FrameRun(new Uint8Array(ticks)), { end: ticks });
    const started = process.cpuUsage();
    session.tick(frames as never);
    const { user, system } = process.cpuUsage(started);
    total += (user + system) / 1000;
  }
  return total / runs;
}

/** The CPU milliseconds of the whole command. Its first run has the default settings and seed 0. */
function sweep(ticks: number, shape: readonly string[]): number {
  const fixed = Object.entries(settings).flatMap(([key, value]) => ["--set", `${key}=${value}`]);
  const args = ["sweep", "--sim", SIMULATION, ...fixed, ...shape, "--ticks", String(ticks), "--jobs", "1"];
  const node = ["--import", new URL("batch/usage.js", import.meta.url).href, here("../dist/cli/main.js")];
  execFileSync(process.execPath, [...node, ...args, "-o", "sweep.csv", "--force"], { cwd: folder, stdio: "pipe" });
  if (!readFileSync(join(folder, "sweep.csv"), "utf8").includes(session.stateHash))
    throw new Error(`The sweep has no row with the hash ${session.stateHash}.`);
  const usage = join(folder, "usage.jsonl");
  const processes = readFileSync(usage, "utf8").trim().split("\n");
  rmSync(usage);
  return processes.reduce((sum, line) => sum + JSON.parse(line).cpuSeconds * 1000, 0);
}

type Shape = (runs: number) => string[];

const SHAPES: Record<string, Shape> = {
  "many seeds of two values": (runs) => ["--vary", "fall=6,6.001", "--seeds", String(runs / 2)],
  "one seed of many values": (runs) => ["--vary", `fall=6:${(6 + (runs - 1) / 1e5).toFixed(5)}:0.00001`],
};

/** The ticks are timed on both sides of the sweeps, since a machine's speed drifts. */
function measure(ticks: number, shapeOf: Shape): Record<"own" | "each" | "start" | "overhead", number> {
  const before = ticksAlone(ticks, FEW);
  const [few, many] = [FEW, MANY].map((runs) => sweep(ticks, shapeOf(runs)));
  const [own, each] = [(before + ticksAlone(ticks, FEW)) / 2, (many - few) / (MANY - FEW)];
  return { own, each, start: few - each * FEW, overhead: each / own - 1 };
}

try {
  ticksAlone(5000, 10);
  const ticks = Math.ceil((RUN_MS / ticksAlone(5000, 10)) * 5000);
  const rows = Object.entries(SHAPES).map(([name, shapeOf]) => {
    const rounds = Array.from({ length: ROUNDS }, () => measure(ticks, shapeOf));
    const { own, each, start, overhead } = medianBy(rounds, (round) => round.overhead);
    const verdict = `${(overhead * 100).toFixed(1)}% (${overhead < TARGET ? "met" : "missed"})`;
    return [name, `${own.toFixed(2)} ms`, `${each.toFixed(2)} ms`, verdict, `${count(start)} ms`];
  });
  print(`Runs of ${count(ticks)} ticks, on one core. The target is an overhead under ${TARGET * 100}%.`);
  print(...table([["sweep", "ticks alone", "CPU a run", "overhead", "CPU to start"], ...rows], [1, 2, 3, 4]));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
