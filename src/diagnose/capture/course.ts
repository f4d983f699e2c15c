// The two kinds of run that a capture can be held against.

import type { Replay } from "../../replay/play/replay.ts";
import type { Driver } from "../../sim/driver.ts";
import type { Session, Snapshot } from "../../sim/session.ts";
import type { Tick } from "../steps.ts";

export interface Arrival {
  /** How to run the last tick once more, if one was run. */
  readonly again?: { readonly before: Snapshot; readonly tick: Tick };
}

export interface Course {
  readonly session: Session;
  /** 0, or the tick of a keyframe that it takes on trust. */
  readonly provedFromTick: number;
  holds(tick: number): boolean;
  /** Only forwards. It stops short if the simulation ends. */
  goTo(tick: number): Arrival;
}

function arriveBy(session: Session, tick: Tick): Arrival {
  const before = session.snapshot();
  tick();
  return { again: { before, tick } };
}

export function liveCourse(session: Session, driver: Driver, lastTick: number): Course {
  return {
    session,
    provedFromTick: 0,
    holds: (tick) => tick <= lastTick,
    goTo(tick) {
      while (session.ticks < tick - 1 && !session.done) session.tick(driver(session));
      if (session.ticks === tick || session.done) return {};
      const inputs = driver(session);
      return arriveBy(session, (diagnostics) => session.tick(inputs, diagnostics));
    },
  };
}

export function replayCourse(replay: Replay): Course {
  const { session, recording } = replay;
  const last = recording.metadata.endTick;
  let spanStart = -1;
  return {
    session,
    provedFromTick: recording.provedFromTick(),
    // Past the end of a finished run, a sample is a difference.
    holds: (tick) =>
      (recording.spanAfter(tick - 1)?.from ?? Infinity) <= tick || (tick > last && !!recording.ending?.done),
    goTo(tick) {
      const { from, to } = recording.spanAt(Math.min(tick, last));
      if (from !== spanStart) replay.begin((spanStart = from));
      while (session.ticks < Math.min(tick - 1, to)) replay.step();
      return tick === from || tick > to ? {} : arriveBy(session, replay.step.bind(replay));
    },
  };
}
