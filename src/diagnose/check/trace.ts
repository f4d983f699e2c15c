// A run that is not deterministic cannot be run again to look closer, so every system's output is digested at once.

import type { State } from "../../ecs/state/snapshot.ts";
import type { EncodedAction } from "../../sim/actions.ts";
import { ACTIONS_STEP, type Probe } from "../../sim/pipeline.ts";
import type { Session } from "../../sim/session.ts";
import { unlessNan } from "../steps.ts";

/** One tick of the first run. Tick 0 has one step, the setup. */
export interface TracedTick {
  readonly frame: Uint8Array;
  /** Those that were accepted. */
  readonly actions: readonly EncodedAction[];
  /** By step. */
  readonly digests: readonly number[];
  /** With what was emitted. Left out once the run has used up its memory. */
  readonly state: State | undefined;
}

export const HAS_NAN = -1;

/** 32 bits for the state and all that has been emitted. */
export function digestNow(session: Session): number {
  const hash = unlessNan(() => session.stateHash);
  return hash === undefined ? HAS_NAN : session.state.digestOfEmitted(parseInt(hash.slice(8), 16));
}

/** Runs a tick, and gives a digest for the actions, each system, and `done`. */
export function digestsOf(session: Session, tick: (probe: Probe) => void): number[] {
  const digests: number[] = [];
  tick(() => digests.push(digestNow(session)));
  return [...digests, digestNow(session)];
}

export function stepName(session: Session, step: number): string {
  const { ticks, pipeline } = session;
  if (ticks === 0) return "setup";
  return step === 0 ? ACTIONS_STEP : (pipeline.systems[step - 1]?.name ?? "done");
}
