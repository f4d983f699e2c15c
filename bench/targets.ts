// Holds the engine against its baselines and its speed targets, one process per measurement.
// A missed target is reported. Only a wrong result, such as unequal hashes, fails the run.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { duration } from "../dist/bench/chart.js";
import { count, print, printJson, table } from "../dist/cli/reports/output.js";
import { CASES } from "./ecs/cases.ts";
import { atLeast, atMost, ratio, tableOf } from "./target.ts";

const LIBRARIES = ["retick", "compiled", "bitecs", "koota", "piecs"];

const { values: flags } = parseArgs({ options: { brief: { type: "boolean" }, json: { type: "boolean" } } });
const [size, effort] = flags.brief ? [0.05, 0.05] : [1, 1];

function node(...args: unknown[]): Record<string, number> {
  const output = execFileSync(process.execPath, args.map(String), {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  return JSON.parse(output);
}

const here = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const measure = (...args: unknown[]): Record<string, number> =>
  node("--expose-gc", "--import", new URL("register.js", import.meta.url), here("measure.ts"), ...args, effort);

const [backends, threads, sizes, age, pile, hashing, memory] = [
  "backends",
  "threads",
  "sizes",
  "age",
  "pile",
  "hashing",
  "memory",
].map((name) => measure("horde", name, size));
const empty = node("--print", "JSON.stringify({ bytes: process.memoryUsage.rss() })");

/** Separate processes cannot take turns closely, so each library gets several, and its best median counts. */
function measureCase(name: string): Record<string, number> {
  const rounds = Array.from({ length: flags.brief ? 1 : 5 }, () =>
    LIBRARIES.map((library) => measure("ecs", library, name).medianMs),
  );
  return Object.fromEntries(LIBRARIES.map((library, at) => [library, Math.min(...rounds.map((round) => round[at]))]));
}
const ecs = Object.fromEntries(CASES.map((name) => [name, measureCase(name)]));

const targets = [
  atLeast("bitECS baseline / wasm, 100,000", 7, ratio(backends.baselineMs, backends.wasmMs)),
  atLeast("ts / wasm, 100,000", 9, ratio(backends.tsMs, backends.wasmMs)),
  atMost("ts / bitECS baseline, 100,000", 1.25, ratio(backends.tsMs, backends.baselineMs)),
  atLeast("one thread / two, 1,000,000", 1.6, ratio(threads.oneMs, threads.twoMs)),
  atMost("per creature, 1,000,000 / 100,000", 1.7, ratio(sizes.large / 1e6, sizes.medium / 1e6)),
  atMost("per creature, 300 / 100,000", 1.5, ratio(sizes.small / 1e6, sizes.medium / 1e6)),
  atMost("tick 5,000 / tick 100", 2, ratio(age.lateMs, age.earlyMs)),
  atMost("all in one spot / spread out", 2, ratio(pile.piledMs, pile.spreadMs)),
  atMost("hash on every tick / none", 1.12, ratio(hashing.hashedMs, hashing.plainMs)),
  atMost("bytes per creature, 1,000,000", 128, [
    (memory.lateBytes - empty.bytes) / memory.creatures,
    `${count(memory.lateBytes)} − ${count(empty.bytes)} resident`,
  ]),
  ...CASES.map((name) =>
    atLeast(
      `bitECS / retick, ${name}`,
      name.endsWith("iter") || name === "packed_5" ? 1 : 15,
      ratio(ecs[name].bitecs, ecs[name].retick),
    ),
  ),
  ...CASES.map((name) => atLeast(`bitECS / compiled, ${name}`, 1, ratio(ecs[name].bitecs, ecs[name].compiled))),
];

if (flags.json)
  printJson({ brief: Boolean(flags.brief), targets, backends, threads, sizes, age, pile, hashing, memory, ecs });
else {
  print(
    ...(flags.brief
      ? ["A brief run, on worlds a twentieth of the size: it checks results, and its figures mean nothing.", ""]
      : []),
    ...tableOf(targets),
    "",
    `The horde kills ${(backends.killedPerTick * 100).toFixed(2)}% of its creatures a tick. The baseline has ${backends.hitRatio.toFixed(3)} times its hits and ${backends.killRatio.toFixed(3)} times its kills.`,
    `Resident memory changed by ${count(memory.lateBytes - memory.earlyBytes)} bytes over the run, and a tick allocates ${count(memory.allocatedPerTick)} bytes.`,
    "",
    ...table(
      [
        ["per step", ...LIBRARIES],
        ...CASES.map((name) => [name, ...LIBRARIES.map((library) => duration(ecs[name][library]))]),
      ],
      [1, 2, 3, 4, 5],
    ),
  );
}
