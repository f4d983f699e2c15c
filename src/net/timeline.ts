import type { Session } from "../sim/session.ts";
import type { TickResult } from "../sim/tick-result.ts";
import type { EncodedAction } from "../sim/actions.ts";
import { TurnQueue, type Turn } from "./turn-queue.ts";

/** Runs one tick on each player's turn. It leaves the inputs in `frame`. */
export function runTurns(session: Session, turns: readonly Turn[], frame: Uint8Array): TickResult {
  let all: EncodedAction[] | undefined;
  for (let player = 0; player < turns.length; player++) {
    const { input, actions } = turns[player];
    frame.set(input, player * input.length);
    if (actions.length > 0) (all ??= []).push(...actions);
  }
  return session.tick(frame, all && { actions: all as never });
}

/** Every player's turns, and the ticks that they make. */
export class Timeline {
  readonly queues: readonly TurnQueue[];
  /** The inputs of the last tick that was run. */
  readonly frame: Uint8Array;

  constructor({ players, simulation: { input } }: Session) {
    this.queues = Array.from({ length: players }, () => new TurnQueue(input.neutral));
    this.frame = new Uint8Array(players * input.bytes);
  }

  /** The last tick for which every turn is known. */
  get knownTick(): number {
    return this.queues.reduce((least, { lastTick }) => Math.min(least, lastTick), Infinity);
  }

  /** Runs a session's next tick, on predictions where turns are missing. */
  tick(session: Session): TickResult {
    const turns = this.queues.map((queue) => queue.at(session.ticks + 1));
    return runTurns(session, turns, this.frame);
  }
}
