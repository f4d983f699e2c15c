import { botInputs } from "./bot.ts";
import type { Inputs } from "./inputs.ts";
import type { Session } from "./session.ts";
import type { Shape } from "../ecs/schema/schema.ts";

/** Supplies a headless run: gives the next tick's inputs, and submits its actions. */
export type Driver = (session: Session) => Inputs<Shape> | undefined;

/** Ticks until `lastTick`, the simulation's end or `shouldStop`. Gives the milliseconds that the ticks alone took. */
export function runUntil(
  session: Session,
  lastTick: number,
  driver: Driver = botInputs,
  shouldStop?: () => boolean,
): number {
  let elapsedMs = 0;
  while (session.ticks < lastTick && !session.done && !shouldStop?.()) {
    const inputs = driver(session);
    const started = performance.now();
    session.tick(inputs);
    elapsedMs += performance.now() - started;
  }
  return elapsedMs;
}
