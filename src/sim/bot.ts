import type { Action, Input, SimulationShape } from "./definition.ts";
import type { Session } from "./session.ts";

/** Asks the simulation's bot for one player's next input, and submits its actions. */
export function botInput<S extends SimulationShape>(session: Session<S>, player: number): Input<S> | undefined {
  const { bot } = session.simulation.definition.behaviour;
  const seed = typeof session.seed === "number" ? session.seed >>> 0 : Number(BigInt.asUintN(32, session.seed));
  const act = (action: object): void => session.submit({ ...action, player } as Action<S["actions"]>);
  return bot?.(session.world as never, { player, seed, act }) as Input<S> | undefined;
}

/** Asks the simulation's bot for each player's next input, and submits its actions. With no bot, all are neutral. */
export function botInputs<S extends SimulationShape>(session: Session<S>): (Input<S> | undefined)[] {
  const inputs: (Input<S> | undefined)[] = [];
  if (!session.simulation.definition.behaviour.bot) return inputs;
  for (let player = 0; player < session.players; player++) inputs.push(botInput(session, player));
  return inputs;
}
