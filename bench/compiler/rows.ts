// The compiler's targets, in the groups that --only chooses among.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { duration } from "../../dist/bench/chart.js";
import { count } from "../../dist/cli/reports/output.js";
import { atLeast, atMost, ratio, type Target } from "../target.ts";
import { ROOT, type Conditions } from "./checkout.ts";
import { timeBuilding, timeStarting, timeVerifying, weighBundle } from "./commands.ts";
import type { Census, Times } from "./in-process.ts";
import { PORTS } from "./native.ts";
import { WORKLOAD_HASHES } from "./workloads.ts";

export interface LeftOut {
  readonly what: string;
  readonly needs: string;
}

type Row = Target | LeftOut;

export const WORKLOADS = Object.keys(WORKLOAD_HASHES);
const EXAMPLES = ["agents", "boids", "crits", "orbit", "strategy"];
const RELEASE = "--release DIR, a built checkout of the release";

function inProcess<Result = Required<Times>>(kind: string, name: string, conditions: Conditions): Result {
  const script = fileURLToPath(new URL("in-process.ts", import.meta.url));
  const args = [
    "--import",
    new URL("../register.js", import.meta.url).href,
    script,
    kind,
    name,
    JSON.stringify(conditions),
  ];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }));
}

function compiledShare(what: string, files: readonly string[], conditions: Conditions): Target {
  const { systems, left } = inProcess<Census>("census", files.join(), conditions);
  return atMost(`not compiled, ${what}`, 0, [
    left.length,
    `${systems} systems${left.length ? `: ${left.join(", ")}` : ""}`,
  ]);
}

function withMean(what: string, rows: readonly Target[], bound: number): Target[] {
  if (rows.length < WORKLOADS.length) return [...rows];
  const mean = rows.reduce((product, { value }) => product * value, 1) ** (1 / rows.length);
  return [...rows, atLeast(`${what}, geometric mean`, bound, [mean, ""])];
}

export function workloadRows(names: readonly string[], conditions: Conditions): Row[] {
  const timed = names.map((name) => ({ name, ...inProcess("workload", name, conditions) }));
  const [plain, released] = ["ts / compiled", "release / two threads"];
  return [
    ...withMean(
      plain,
      timed.map(({ name, ts, compiled }) => atLeast(`${plain}, ${name}`, 1.5, ratio(ts, compiled))),
      4,
    ),
    ...(conditions.release
      ? withMean(
          released,
          timed.map(({ name, release, twoThreads }) => atLeast(`${released}, ${name}`, 4, ratio(release, twoThreads))),
          12,
        )
      : [{ what: "the workloads on two threads", needs: RELEASE }]),
    ...timed
      .filter(({ name }) => name in PORTS)
      .map(({ name, besideNative, native }) =>
        native
          ? atMost(`compiled / C, ${name}`, 1.5, ratio(besideNative, native))
          : { what: `${name} in C`, needs: "a C compiler, as cc or in CC" },
      ),
  ];
}

function withoutKernels(name: string, what: string, conditions: Conditions): Row[] {
  const { ts, compiled } = inProcess("withoutKernels", name, conditions);
  return [atLeast(`ts / compiled with no kernels, ${what}`, 4, ratio(ts, compiled))];
}

const needingRelease =
  (what: string, measure: (conditions: Conditions, release: string) => Row[]) =>
  (conditions: Conditions): Row[] =>
    conditions.release ? measure(conditions, conditions.release) : [{ what, needs: RELEASE }];

export const GROUPS: Readonly<Record<string, (conditions: Conditions) => Row[]>> = {
  systems: (conditions) => [
    compiledShare(
      "workloads",
      WORKLOADS.map((name) => `bench/workloads/${name}.ts`),
      conditions,
    ),
    compiledShare(
      "examples",
      EXAMPLES.map((name) => `examples/${name}/simulation.ts`),
      conditions,
    ),
    compiledShare("arena", ["dist/systems/index.js"], conditions),
  ],
  workloads: (conditions) => workloadRows(WORKLOADS, conditions),
  horde: (conditions) => withoutKernels("horde", "horde of 100,000", conditions),
  boids: (conditions) => withoutKernels("boids", "boids", conditions),
  shipped: needingRelease("the horde against the release's", (conditions) =>
    Object.entries({
      "1000000,2,wasm": ["1,000,000 on two threads", 1.3],
      "100000,1,wasm": ["100,000", 1],
      "10000,1,ts": ["10,000, interpreted", 1],
    } as const).map(([name, [what, bound]]) => {
      const { release, compiled } = inProcess("shipped", name, conditions);
      return atLeast(`release / now, a horde of ${what}`, bound, ratio(release, compiled));
    }),
  ),
  verify: needingRelease("verifying Survival", (conditions, release) => {
    const [now, before] = timeVerifying(conditions, release);
    return [atLeast("release / now, verifying Survival on one thread", 3, ratio(before, now))];
  }),
  worlds: needingRelease("1,000 small worlds", (conditions) => {
    const { release, compiled, given } = inProcess("worlds", "arena", conditions);
    return [
      atLeast("release / now, a step of 1,000 small worlds", 5, ratio(release, compiled)),
      atLeast("the same, with `observe` as an option", 5, ratio(release, given)),
    ];
  }),
  build(conditions) {
    const [skirmish, crits, boids] = timeBuilding(conditions);
    const what = "the slower of those / the release building boids";
    return [
      atMost("seconds to build skirmish", 2, [skirmish / 1000, ""]),
      atMost("seconds to build crits", 2, [crits / 1000, ""]),
      boids
        ? atMost(what, 1, ratio(Math.max(skirmish, crits), boids))
        : { what: "the build against the release's", needs: RELEASE },
    ];
  },
  start: needingRelease("the start of a run", (conditions, release) => {
    const [cached, uncached, before] = timeStarting(conditions, release);
    return Object.entries({ cached, "not cached": uncached }).map(([what, ms]) =>
      atMost(`seconds added to a start, ${what}`, 0.1, [(ms - before) / 1000, `${duration(ms)} − ${duration(before)}`]),
    );
  }),
  bundle({ release }) {
    const from = release ? `${count(weighBundle(release))} bytes in the release` : "";
    return [atMost("KB of the smallest bundle, gzipped", 45, [weighBundle(ROOT) / 1000, from])];
  },
};
