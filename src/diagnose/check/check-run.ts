import { SystemError } from "../../sim/errors.ts";
import type { Driver } from "../../sim/driver.ts";
import type { Session } from "../../sim/session.ts";
import type { Simulation } from "../../sim/simulation.ts";
import type { StartOptions } from "../../sim/start-options.ts";
import { compareBackends } from "../parity.ts";
import { lookClosely } from "./close-look.ts";
import { finding, type Finding } from "./finding.ts";
import { FirstRun, type Script } from "./first-run.ts";
import { cacheWarnings, withCarriers } from "./outside-state.ts";
import { rerun, type RerunKind } from "./reruns.ts";
import type { TracedTick } from "./trace.ts";

export interface RunCheck {
  readonly ticks: number;
  /** The comparisons that were made. They stop at the first that fails, since the rest would fail with it. */
  readonly checks: readonly (RerunKind | "backend")[];
  readonly findings: readonly Finding[];
}

/** Undefined if no kernel ran. */
function backendFindings(
  simulation: Simulation,
  start: StartOptions,
  trace: readonly TracedTick[],
): Finding[] | undefined {
  const driver: Driver = (session) => {
    const { frame, actions } = trace[session.ticks + 1];
    for (const action of actions) session.submit(action as never);
    return frame;
  };
  try {
    const { divergence, kernels } = compareBackends(simulation, { ...start, ticks: trace.length - 1, driver });
    if (!divergence) return kernels.length > 0 ? [] : undefined;
    const { system = "done", tick, fields } = divergence;
    return [finding("backend", system, "Its output differs between TypeScript and WASM.", { tick, fields })];
  } catch (error) {
    if (!(error instanceof SystemError)) throw error;
    const remedy = "Look in the kernel for an integer division by zero, an index past its column, or a failed assert.";
    return [finding("backend", error.system, `It fails only in WASM. ${error.message}`, { tick: error.tick, remedy })];
  }
}

/** Runs the TypeScript bodies, which is where a run can reach outside its world, and then holds the kernels to them. */
export function checkRun(simulation: Simulation, options: StartOptions, script: Script): RunCheck {
  const startOf = (rules: Simulation, seed = options.seed): Session =>
    rules.start({ ...options, seed, backend: "ts", threads: 1 });
  const start = (seed?: number): Session => startOf(simulation, seed);
  const { trace, findings } = new FirstRun(start, script);
  const report = { ticks: Math.max(trace.length - 1, 0), checks: [] as RunCheck["checks"][number][], findings };
  if (trace.length === 0) return report;
  const written = script.outside?.written() ?? [];
  const surroundings = { start, forget: () => script.outside?.forget() };
  const kinds: RerunKind[] = ["repeat", "rollback", "save", ...(written.length > 0 ? (["neighbour"] as const) : [])];
  let difference: Finding | undefined;
  for (const kind of kinds) {
    difference = rerun(kind, surroundings, trace, Number(options.seed) === 1 ? 2 : 1);
    report.checks.push(kind);
    if (difference) break;
  }
  surroundings.forget();
  // In a run that differs from itself, a comparator would get the blame for any difference.
  const slips = lookClosely(simulation, startOf, trace).filter(
    ({ kind }) => kind !== "sort" || difference?.kind !== "repeat",
  );
  const isExplained = findings.some(
    ({ kind, system }) => system === difference?.system && (kind === "random" || kind === "clock"),
  );
  findings.push(
    ...slips,
    ...(difference ? (isExplained ? [] : [withCarriers(difference, written)]) : cacheWarnings(written)),
  );
  if (difference) return report;
  const { systems, schema } = simulation.definition;
  const kernels = systems.flatMap(({ kernel }) => kernel ?? []);
  const hasWasm =
    kernels.every((name) => simulation.module.kernels.includes(name)) &&
    kernels.length + Object.keys(schema.grids).length > 0;
  const differences = hasWasm && options.backend !== "ts" ? backendFindings(simulation, options, trace) : undefined;
  return differences
    ? { ...report, checks: [...report.checks, "backend"], findings: [...findings, ...differences] }
    : report;
}
