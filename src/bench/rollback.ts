import { frameOf } from "../diagnose/turn-differences.ts";
import { RetickError } from "../errors.ts";
import { Prediction } from "../net/prediction.ts";
import { Timeline } from "../net/timeline.ts";
import { botInputs } from "../sim/bot.ts";
import { runUntil } from "../sim/driver.ts";
import type { Session } from "../sim/session.ts";
import type { Simulation } from "../sim/simulation.ts";
import type { StartOptions } from "../sim/start-options.ts";
import { timeAlone, type Timing } from "./timing.ts";

export const ROLLBACK_TICKS = 8;
/** The tick to roll back to, which the bot reaches first. */
const FROM_TICK = 120;

/** Lets the bot play on to a tick, and gives its turns. */
function botTimeline(session: Session, lastTick: number): Timeline {
  const timeline = new Timeline(session);
  const { bytes } = session.simulation.input;
  while (session.ticks < lastTick && !session.done) {
    const inputs = botInputs(session);
    const { submitted } = session;
    session.tick(inputs);
    const frame = frameOf(session);
    timeline.queues.forEach((queue, player) => {
      const actions = submitted.filter((action) => action.player === player);
      queue.push({ input: frame.subarray(player * bytes, (player + 1) * bytes), actions });
    });
  }
  if (session.ticks === lastTick) return timeline;
  throw new RetickError(
    "usage",
    `The run ends at tick ${session.ticks}, and a rollback needs it to reach ${lastTick}.`,
  );
}

/** Times what a peer does on a late input: it copies the confirmed state, restores it, and runs the ticks again. */
export function timeRollback(simulation: Simulation, start: StartOptions, budgetMs: number): Timing {
  const [confirmed, predicted] = [simulation.start(start), simulation.start(start)];
  try {
    const timeline = botTimeline(predicted, FROM_TICK + ROLLBACK_TICKS);
    runUntil(confirmed, FROM_TICK);
    const prediction = new Prediction(predicted, timeline);
    const run = (): void => {
      prediction.doubt(FROM_TICK + 1);
      prediction.update(confirmed, FROM_TICK + ROLLBACK_TICKS);
    };
    return timeAlone({ run }, budgetMs);
  } finally {
    confirmed.dispose();
    predicted.dispose();
  }
}
