// Runs the first run's inputs and actions again, in ways that must make no difference.

import { diffStates } from "../../replay/verify/divergence.ts";
import { loadSave, save } from "../../saves/save.ts";
import { messageOf, RetickError } from "../../errors.ts";
import { ActionRejectedError, SystemError } from "../../sim/errors.ts";
import { ACTIONS_STEP } from "../../sim/pipeline.ts";
import type { Session, Snapshot } from "../../sim/session.ts";
import { observe } from "../steps.ts";
import { finding, type Finding } from "./finding.ts";
import { digestNow, digestsOf, stepName, type TracedTick } from "./trace.ts";

export type RerunKind = "repeat" | "rollback" | "save" | "neighbour";

const MESSAGES: Readonly<Record<RerunKind, string>> = {
  repeat: "Its output differs in a second run of the same inputs.",
  rollback: "Its output differs when the tick is rolled back and run again.",
  save: "Its output differs once the run is saved and loaded into a fresh session.",
  neighbour: "Its output differs when a run of another seed shares the process.",
};

const CHECK_REMEDY = "An action's `check` must only read, and its `apply` must use nothing from outside the world.";
const DEEP_ROLLBACK = 8;
const SAVES = 32;
const NEIGHBOURLY_TICKS = 600;

/** Stops at the first difference. */
class Rerun {
  found: Finding | undefined;
  session: Session;
  readonly #kind: RerunKind;
  readonly #trace: readonly TracedTick[];

  constructor(kind: RerunKind, session: Session, trace: readonly TracedTick[]) {
    this.session = session;
    this.#kind = kind;
    this.#trace = trace;
    this.#compare([digestNow(session)]);
  }

  get isOver(): boolean {
    return this.found !== undefined || this.session.ticks === this.#trace.length - 1;
  }

  tick(): void {
    if (this.found) return;
    const { session } = this;
    const { frame, actions: logged } = this.#trace[session.ticks + 1];
    this.#compare(digestsOf(session, (probe) => session.tick(frame, { logged, probe })));
  }

  /** Blames custom state that does not come back as it was. */
  restored(before: Snapshot): void {
    const { fields } = diffStates(before.state, this.session.state.copy());
    const message = "Its `load` does not give back the value that was saved.";
    if (fields.length > 0) this.found ??= finding("save", fields[0].path, message, { tick: before.tick, fields });
  }

  #compare(digests: readonly number[]): void {
    const { session } = this;
    const { digests: expected, state } = this.#trace[session.ticks];
    const step = digests.findIndex((digest, index) => digest !== expected[index]);
    if (step < 0) return;
    const system = stepName(session, step);
    const fields = state ? diffStates(state, observe(session)).fields : [];
    const remedy = system === ACTIONS_STEP && this.#kind === "repeat" ? { remedy: CHECK_REMEDY } : {};
    this.found = finding(this.#kind, system, MESSAGES[this.#kind], { tick: session.ticks, fields, ...remedy });
  }
}

/** Goes back one tick on every tick, and further on every eighth. */
function rollBack(run: Rerun): void {
  const { session } = run;
  const runAgainFrom = (snapshot: Snapshot): void => {
    if (run.found) return;
    const { ticks } = session;
    session.restore(snapshot);
    if (Object.keys(session.simulation.definition.schema.state).length > 0) run.restored(snapshot);
    while (session.ticks < ticks && !run.found) run.tick();
  };
  for (let far = session.snapshot(), near: Snapshot | undefined; !run.isOver;) {
    near = session.snapshot(near);
    run.tick();
    runAgainFrom(near);
    if (session.ticks - far.tick < DEEP_ROLLBACK || run.found) continue;
    runAgainFrom(far);
    far = session.snapshot(far);
  }
}

/** Changes session at every power of two, and at even intervals. */
function saveAndLoad(run: Rerun, ticks: number, forget?: () => void): void {
  // Odd, so as not to fall in step with a timer.
  const interval = Math.floor(ticks / SAVES) | 1;
  while (!run.isOver) {
    const old = run.session;
    if ((old.ticks & (old.ticks - 1)) === 0 || old.ticks % interval === 0) {
      const bytes = save(old);
      forget?.();
      run.session = loadSave(old.simulation, bytes, { backend: old.backend });
      old.dispose();
    }
    run.tick();
  }
}

/** The other run goes first, so that it is the one to fill any cache. */
function besideAnother(run: Rerun, other: Session, trace: readonly TracedTick[]): void {
  while (!run.isOver && run.session.ticks < NEIGHBOURLY_TICKS) {
    try {
      if (!other.done && !other.failure) other.tick(trace[run.session.ticks + 1].frame);
    } catch (error) {
      // These inputs were not made for that seed.
      if (!(error instanceof RetickError)) throw error;
    }
    run.tick();
  }
}

export interface Surroundings {
  start(seed?: number): Session;
  /** Makes what lies outside the world as it is in a new process. */
  forget?(): void;
}

export function rerun(
  kind: RerunKind,
  { start, forget }: Surroundings,
  trace: readonly TracedTick[],
  otherSeed: number,
): Finding | undefined {
  if (kind === "neighbour") forget?.();
  const other = kind === "neighbour" ? start(otherSeed) : undefined;
  const session = start();
  const run = new Rerun(kind, session, trace);
  try {
    if (kind === "rollback") rollBack(run);
    else if (kind === "save") saveAndLoad(run, trace.length, forget);
    else if (other) besideAnother(run, (other.reset(), other), trace);
    else while (!run.isOver) run.tick();
    return run.found;
  } catch (error) {
    // Custom state's own code may throw anything.
    if (error instanceof RetickError && error.code === "usage") throw error;
    const system =
      error instanceof SystemError ? error.system : error instanceof ActionRejectedError ? ACTIONS_STEP : "state";
    return finding(kind, system, `${MESSAGES[kind]} ${messageOf(error)}`, { tick: run.session.ticks });
  } finally {
    run.session.dispose();
    other?.dispose();
  }
}
