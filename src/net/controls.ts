import { RetickError, show } from "../errors.ts";
import type { AnyAction, EncodedAction } from "../sim/actions.ts";
import type { SimulationShape } from "../sim/definition.ts";
import type { Listener, Listening } from "../sim/listeners.ts";
import { untyped } from "../sim/untyped.ts";
import type { Session } from "../sim/session.ts";
import type { Simulation } from "../sim/simulation.ts";
import { isObject } from "../replay/format/json.ts";
import { HeldInput } from "./held-input.ts";
import { MAX_TURN_ACTIONS, type Turn } from "./turn-queue.ts";

/** Makes turns of what the player at this peer gives. */
export class Controls {
  readonly #simulation: Simulation;
  readonly #players: number;
  readonly #player: number;
  readonly #held: HeldInput;
  #submitted: EncodedAction[] = [];

  constructor({ simulation, players }: Session, player: number) {
    this.#simulation = simulation;
    this.#players = players;
    this.#player = player;
    this.#held = new HeldInput(simulation.input);
  }

  take(given: object | undefined): Turn {
    const turn = { input: this.#held.take(this.#encode(given)), actions: this.#submitted };
    this.#submitted = [];
    return turn;
  }

  /** For an input that no tick can take yet. */
  hold(given: object | undefined): void {
    if (given !== undefined) this.#held.hold(this.#encode(given));
  }

  /** `session` is the one in which the player saw what the action refers to. */
  submit(action: unknown, session: Pick<Session, "world">): void {
    if (this.#player >= this.#players) throw new RetickError("usage", "A spectator cannot submit an action.");
    const own = isObject(action) ? { ...action, player: action.player ?? this.#player } : action;
    const encoded = this.#simulation.actionTypes.encode(own as AnyAction, this.#players, session.world);
    if (encoded.player !== this.#player) {
      throw new RetickError("input", `This peer acts for player ${this.#player}, not for player ${encoded.player}.`);
    }
    if (this.#submitted.length === MAX_TURN_ACTIONS) {
      const message = `A turn holds at most ${MAX_TURN_ACTIONS} actions. Advance before you submit more.`;
      throw new RetickError("limit", message);
    }
    this.#submitted.push(encoded);
  }

  /** What the listener submits goes into a turn, and not into its own session alone. */
  listen<S extends SimulationShape, State>(session: Session<S>, listener: Listener<S, State>): Listening<State> {
    const submit = (action: unknown): void => this.submit(action, untyped(session));
    return session.listen<State>({
      name: listener.name,
      state: listener.state,
      afterTick: (result, turn) => listener.afterTick(result, Object.assign(turn, { submit })),
    });
  }

  #encode(given: object | undefined): Uint8Array {
    if (given !== undefined && !isObject(given)) {
      throw new RetickError("input", `A peer takes its own player's input as one object, not ${show(given)}.`);
    }
    const struct = this.#simulation.input;
    const input = struct.neutral.slice();
    struct.write(new DataView(input.buffer), 0, given ?? {}, "input");
    return input;
  }
}
