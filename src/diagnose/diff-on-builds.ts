// One recording, replayed on the build that made it and on another.

import { messageOf, RetickError } from "../errors.ts";
import type { EngineOptions } from "../replay/format/identity.ts";
import { throughJson } from "../replay/format/json.ts";
import type { Recording } from "../replay/format/recording.ts";
import { Replay } from "../replay/play/replay.ts";
import { jsonDifferences } from "../replay/verify/claims.ts";
import type { DivergenceError } from "../replay/verify/diverged.ts";
import type { Divergence } from "../replay/verify/divergence.ts";
import type { DiagnosticOptions } from "../sim/diagnostics.ts";
import { SystemError } from "../sim/errors.ts";
import type { Simulation } from "../sim/simulation.ts";
import { buildCause } from "./causes.ts";
import type { Diff } from "./diff-recordings.ts";
import { Follower } from "./follower.ts";
import { SideBySide } from "./side-by-side.ts";

export interface BuildsDiff extends Diff {
  /** Where the recording ends, or the run if that is sooner. Null if there is none, or the build threw. */
  readonly oldResult: unknown;
  readonly newResult: unknown;
  /** The columns that only one build has. */
  readonly unshared: readonly string[];
  /** What the new build threw, at the divergence or after it. */
  readonly newError?: string;
}

/** Plays both to the end, and compares them until they part. */
class Comparison {
  compared = 0;
  divergence: Divergence | null = null;
  failure: RetickError | undefined;
  readonly pair: SideBySide;
  readonly #replay: Replay;
  readonly #follower: Follower;
  #mismatch: DivergenceError | undefined;

  constructor(replay: Replay, follower: Follower) {
    this.#replay = replay;
    this.#follower = follower;
    this.pair = new SideBySide(replay.session, follower.session);
    replay.onMismatch = (error) => (this.#mismatch ??= error);
  }

  play(): void {
    const replay = this.#replay;
    const { session } = replay;
    for (const { from, to } of replay.recording.spans) {
      replay.seek(from);
      if (from > 0) {
        // A keyframe holds no events.
        session.restore(session.snapshot());
        this.#follower.catchUp();
      }
      if (!this.divergence) this.#judge(this.pair.compare());
      for (; !this.divergence && session.ticks < to; this.compared++) this.#judge(this.#stepBoth());
      while (session.ticks < to && !session.done) {
        replay.step();
        if (!this.failure && !this.#follower.session.done) this.#unlessItFails(() => this.#follower.step());
      }
    }
  }

  /** If both part from the file in the same way, neither is the build that made it. */
  #judge(found: Divergence | null): void {
    if (this.#mismatch && !found) throw this.#mismatch;
    this.divergence = found;
    if (found) this.#replay.verify = false;
  }

  #unlessItFails(step: () => void): void {
    try {
      step();
    } catch (error) {
      if (!(error instanceof RetickError)) throw error;
      this.failure = error;
    }
  }

  #stepBoth(): Divergence | null {
    const [replay, follower] = [this.#replay, this.#follower];
    const lastGoodTick = replay.session.ticks;
    const found = this.pair.step(replay.step.bind(replay), (diagnostics?: DiagnosticOptions) =>
      this.#unlessItFails(() => follower.step(diagnostics)),
    );
    const [{ failure }, { rejected }] = [this, follower];
    const bare = { tick: lastGoodTick + 1, lastGoodTick, fields: [] };
    if (failure instanceof SystemError) return { ...bare, channel: "state", system: failure.system };
    if (failure) return { ...bare, channel: "input" };
    if (rejected) return { ...bare, channel: "action", system: `action:${rejected.type}` };
    // Only `done` changes the state after the last system.
    return found && { system: "done", ...found };
  }
}

function diffResults(tick: number, oldResult: unknown, newResult: unknown): Divergence | null {
  const fields = [...jsonDifferences("result", throughJson(oldResult), throughJson(newResult))];
  return fields.length > 0 ? { tick, lastGoodTick: tick, channel: "result", fields } : null;
}

function causeOf(
  old: Simulation,
  { session, rejected }: Follower,
  { channel, system, fields }: Divergence,
  error?: string,
): string {
  if (channel === "result") return "The states agree, so the builds differ in `result`.";
  if (channel === "action") return `The second build rejects the action "${rejected?.type}": ${rejected?.reason}`;
  if (fields.length === 0 && error !== undefined) return `The second build fails. ${error}`;
  return buildCause(old, session.simulation, system);
}

/** `old` has the recording's rules. `changed` may have any, and other fields: the columns that both have are compared. */
export function diffOnBuilds(
  [old, changed]: readonly [Simulation, Simulation],
  recording: Recording,
  [oldOptions, changedOptions]: readonly [EngineOptions, EngineOptions],
): BuildsDiff {
  const replay = new Replay(old, recording, oldOptions);
  let follower: Follower | undefined;
  try {
    follower = new Follower(changed, replay, changedOptions);
    const comparison = new Comparison(replay, follower);
    comparison.play();
    const { compared, failure, pair } = comparison;
    const [oldResult, newResult] = [replay.session.result ?? null, failure ? null : (follower.session.result ?? null)];
    const divergence = comparison.divergence ?? diffResults(replay.session.ticks, oldResult, newResult);
    const newError = failure && messageOf(failure);
    return {
      status: divergence ? "diverged" : "ok",
      compared,
      divergence,
      ...(divergence && { cause: causeOf(old, follower, divergence, newError) }),
      // Copied, since the sessions' memory may be used again.
      ...{ oldResult: throughJson(oldResult), newResult: throughJson(newResult), unshared: pair.unshared },
      ...(newError !== undefined && { newError }),
    };
  } finally {
    replay.session.dispose();
    follower?.session.dispose();
  }
}
