import type { Backend } from "../ecs/memory/world-memory.ts";
import { RetickError } from "../errors.ts";
import { botInputs } from "../sim/bot.ts";
import type { SystemState } from "../sim/compiled/execution.ts";
import { runUntil, type Driver } from "../sim/driver.ts";
import type { Session, Snapshot } from "../sim/session.ts";
import type { Simulation } from "../sim/simulation.ts";
import type { StartOptions } from "../sim/start-options.ts";
import { notesOn, type SystemNote } from "./notes.ts";
import { iterationsFor, timeAlone, timeTogether, type Subject, type Timing } from "./timing.ts";

export interface TickBenchOptions {
  readonly name: string;
  readonly start: StartOptions;
  readonly backends: readonly Backend[];
  readonly driver?: Driver;
  /** About how long the slowest backend is timed, unless `ticks` is given. */
  readonly budgetMs: number;
  readonly ticks?: number;
  /** Ticks before any is timed, so that the world is in its usual state. */
  readonly settleTicks: number;
}

export interface BackendCost extends Timing {
  readonly ticksPerSecond: number;
  readonly nsPerEntity: number;
  /** The mean milliseconds of each system, from separate ticks with a clock read between systems. */
  readonly systems: Readonly<Record<string, number>>;
  /** What ran each system in the last of those ticks. */
  readonly as: Readonly<Record<string, SystemState["as"]>>;
  /** Both hashes after the last timed tick. */
  readonly stateHash: string;
  readonly commandHash: string;
}

export interface TickBench {
  readonly name: string;
  readonly threads: number;
  /** Of all kinds, alive when the timing began. */
  readonly entities: number;
  /** The world's whole memory, of which only the pages in use are resident. */
  readonly memoryBytes: number;
  readonly snapshotBytes: number;
  readonly backends: Readonly<Partial<Record<Backend, BackendCost>>>;
  /** What holds systems back on the wasm backend. */
  readonly notes: readonly SystemNote[];
  readonly hashesAgree: boolean;
  readonly hashMs: number;
  readonly snapshotMs: number;
  readonly restoreMs: number;
}

/** Ticks a session, the driver's time left out. When the simulation ends, it starts again from `origin`. */
export function ticking(session: Session, origin: Snapshot, driver: Driver = botInputs): Subject {
  let inputs: ReturnType<Driver>;
  return {
    prepare() {
      if (session.done) session.restore(origin);
      inputs = driver(session);
    },
    run: () => session.tick(inputs),
  };
}

function profile(session: Session, origin: Snapshot, driver: Driver, ticks: number): Record<string, number> {
  const systems: Record<string, number> = {};
  for (let tick = 0; tick < ticks; tick++) {
    if (session.done) session.restore(origin);
    const costs = session.tick(driver(session), { profile: true }).profile ?? {};
    for (const [name, ms] of Object.entries(costs)) systems[name] = (systems[name] ?? 0) + ms / ticks;
  }
  return systems;
}

function settle(session: Session, ticks: number, driver: Driver): Snapshot {
  const first = session.snapshot();
  if (session.done)
    throw new RetickError("usage", "The simulation ends before its first tick, so there is nothing to time.");
  runUntil(session, ticks, driver);
  return session.done ? first : session.snapshot();
}

/** Times the same ticks on each backend, and compares where they end. */
export function benchTicks(simulation: Simulation, options: TickBenchOptions): TickBench {
  const { name, start, backends, budgetMs, driver = botInputs } = options;
  const sessions = backends.map((backend) => simulation.start({ ...start, backend }));
  try {
    const last = sessions[sessions.length - 1];
    const origin = settle(last, options.settleTicks, driver);
    const subjects = sessions.map((session) => ticking(session, origin, driver));
    const rewind = (): void => sessions.forEach((session) => session.restore(origin));
    rewind();
    const slowestMs = Math.max(...subjects.map((subject) => timeAlone(subject, budgetMs / 4).medianMs));
    rewind();
    const entities = Object.values(last.world.kinds).reduce((sum, kind) => sum + kind.count, 0);
    const timings = timeTogether(subjects, options.ticks ?? iterationsFor(slowestMs, budgetMs));

    const costs = sessions.map((session, index): BackendCost => {
      const { stateHash, commandHash } = session;
      const timing = timings[index];
      const ticks = iterationsFor(timing.medianMs, budgetMs / 8, 2, 2000);
      // The first ticks with a clock between systems recompile the pipeline.
      profile(session, origin, driver, ticks);
      const systems = profile(session, origin, driver, ticks);
      const rates = {
        ticksPerSecond: 1000 / timing.meanMs,
        nsPerEntity: (timing.medianMs * 1e6) / Math.max(1, entities),
      };
      const as = Object.fromEntries(session.pipeline.execution.describe().map(({ name, as }) => [name, as]));
      return { ...timing, ...rates, systems, as, stateHash, commandHash };
    });
    rewind();
    let spare = last.snapshot();
    const cost = (run: () => unknown): number => timeAlone({ run }, budgetMs / 16).medianMs;
    return {
      name,
      threads: last.state.footprint.threads,
      entities,
      memoryBytes: last.state.footprint.bytes,
      snapshotBytes: origin.state.bytes.length,
      backends: Object.fromEntries(backends.map((backend, index) => [backend, costs[index]])),
      notes: sessions.flatMap((session, index) =>
        session.backend === "wasm" ? notesOn(session.pipeline.execution.describe(), costs[index].systems) : [],
      ),
      hashesAgree: costs.every(
        (each) => each.stateHash === costs[0].stateHash && each.commandHash === costs[0].commandHash,
      ),
      hashMs: cost(() => last.stateHash),
      snapshotMs: cost(() => (spare = last.snapshot(spare))),
      restoreMs: cost(() => last.restore(origin)),
    };
  } finally {
    for (const session of sessions) session.dispose();
  }
}
