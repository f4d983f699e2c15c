import type { Divergence } from "../replay/verify/divergence.ts";
import { identityOf } from "../replay/format/identity.ts";
import { botInputs } from "../sim/bot.ts";
import type { Driver } from "../sim/driver.ts";
import type { Session, Snapshot } from "../sim/session.ts";
import type { Simulation } from "../sim/simulation.ts";
import type { StartOptions } from "../sim/start-options.ts";
import { buildCause, identityCauses } from "./causes.ts";
import type { Diff } from "./diff-recordings.ts";
import { linesOfFirstStore, type DivergentTick, type Tracer } from "./first-store.ts";
import { ScratchParity } from "./scratch-parity.ts";
import { SideBySide } from "./side-by-side.ts";
import { unlessNan } from "./steps.ts";

export interface ParityOptions extends StartOptions {
  readonly ticks: number;
  readonly driver?: Driver;
}

/** In its divergence, `expected` is TypeScript's or the first build's value. */
export interface ParityReport extends Diff {
  /** The ticks that were compared. */
  readonly ticks: number;
  /** The kernels that ran on the second side. */
  readonly kernels: readonly string[];
  /** The systems that ran compiled on it. */
  readonly compiled: readonly string[];
  /** The first side's, or null if it holds a NaN. */
  readonly stateHash: string | null;
  /** Where a compiled system differs: the `file:line` of each of its stores to the first place that does. */
  readonly lines?: readonly string[];
}

/** The driver watches the first session, and both get what it gives. */
function runBoth(
  expected: Session,
  actual: Session,
  lastTick: number,
  driver: Driver = botInputs,
  locate?: (system: string, run: DivergentTick["run"]) => string[],
  scratch?: ScratchParity,
): ParityReport {
  const pair = new SideBySide(expected, actual);
  let divergence: Divergence | null = pair.compare();
  let rerun: DivergentTick["run"] | undefined;
  while (!divergence && expected.ticks < lastTick && !expected.done) {
    const inputs = driver(expected);
    for (const action of expected.submitted) actual.submit(action as never);
    divergence = pair.step(
      (diagnostics) => expected.tick(inputs, diagnostics),
      (diagnostics) => actual.tick(inputs, diagnostics),
    );
    if (scratch && (divergence || scratch.isDue(expected, actual))) {
      const earlier = scratch.look(pair.before as Snapshot, (session, diagnostics) =>
        session.tick(inputs, diagnostics),
      );
      const place = (found: Divergence): number =>
        expected.pipeline.systems.findIndex(({ name }) => name === found.system);
      if (earlier && (!divergence || place(earlier) < place(divergence))) divergence = earlier;
    }
    rerun = (session, probe) => {
      session.restore(pair.before as Snapshot);
      session.tick(inputs, { probe });
    };
  }
  const { ticks } = expected;
  const compiled = actual.pipeline.execution.compiledRun();
  const { system = "" } = divergence ?? {};
  const lines = rerun && compiled.includes(system) ? locate?.(system, rerun) : undefined;
  return {
    status: divergence ? "diverged" : "ok",
    ticks,
    compared: ticks,
    kernels: actual.pipeline.execution.kernelsRun(),
    compiled,
    stateHash: unlessNan(() => expected.stateHash) ?? null,
    divergence,
    ...(lines && { lines }),
    ...(pair.unshared.length > 0 && { notes: [`Not compared, as one build lacks them: ${pair.unshared.join("; ")}.`] }),
  };
}

/** Runs both backends side by side, comparing their hashes, events and scratch on every tick. */
export function compareBackends(
  simulation: Simulation,
  options: Omit<ParityOptions, "backend">,
  trace?: Tracer,
): ParityReport {
  const { ticks, driver, threads, ...start } = options;
  const ts = simulation.start({ ...start, backend: "ts" });
  const wasm = simulation.start({ ...start, threads, backend: "wasm" });
  try {
    return runBoth(
      ts,
      wasm,
      ticks,
      driver,
      trace && ((system, run) => linesOfFirstStore({ simulation, start, system, run }, trace)),
      Object.keys(simulation.definition.schema.scratch).length > 0 ? new ScratchParity(simulation, start) : undefined,
    );
  } finally {
    wasm.dispose();
  }
}

/** The same for two builds of a simulation. */
export function compareBuilds(simulation: Simulation, against: Simulation, options: ParityOptions): ParityReport {
  const { ticks, driver, ...start } = options;
  const sessions: Session[] = [];
  try {
    for (const build of [simulation, against]) sessions.push(build.start(start));
    const report = runBoth(sessions[0], sessions[1], ticks, driver);
    if (!report.divergence) return report;
    const causes = identityCauses(identityOf(sessions[0]), identityOf(sessions[1]));
    return { ...report, cause: [...causes, buildCause(simulation, against, report.divergence.system)].join(" ") };
  } finally {
    for (const session of sessions) session.dispose();
  }
}
