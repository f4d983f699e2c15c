import type { CustomState } from "../ecs/schema/schema.ts";
import type { World } from "../ecs/world.ts";
import { RetickError } from "../errors.ts";
import type { Action, SimulationShape } from "./definition.ts";
import type { TickResult } from "./tick-result.ts";

export interface ListenerTurn<S extends SimulationShape, State> {
  /** To read only. */
  readonly world: World<S>;
  /** The listener's own slot. Change it in place, or assign a new value. */
  state: State;
  /** Queues an action for the next tick, where it is checked and logged as any other. */
  submit(action: Action<S["actions"]>): void;
}

/** Watches a live session from outside the simulation. A replay never calls it. */
export interface Listener<S extends SimulationShape, State = undefined> {
  readonly name: string;
  /** Kept in snapshots and saves under the listener's name, outside the state hash. */
  readonly state?: CustomState<State>;
  afterTick(result: TickResult<S>, turn: ListenerTurn<S, State>): void;
}

export interface Listening<State> {
  readonly state: State;
  stop(): void;
}

type AnyListener = Listener<SimulationShape, unknown>;
type AnyTurn = ListenerTurn<SimulationShape, unknown>;
export type ListenerStates = Readonly<Record<string, Uint8Array>>;

export class Listeners {
  readonly #attached = new Map<string, { listener: AnyListener; turn: AnyTurn }>();
  /** Restored slots, which wait here for a listener of their name. */
  #unclaimed = new Map<string, Uint8Array>();

  get isEmpty(): boolean {
    return this.#attached.size === 0;
  }

  add(listener: AnyListener, access: Omit<AnyTurn, "state">): Listening<unknown> {
    if (typeof listener?.afterTick !== "function" || typeof listener.name !== "string") {
      throw new RetickError("usage", "A listener is an object with a `name` and an `afterTick` function.");
    }
    const { name } = listener;
    if (this.#attached.has(name)) throw new RetickError("usage", `A listener named "${name}" is already listening.`);
    const turn = { ...access, state: stateFrom(listener, this.#unclaimed.get(name)) };
    this.#unclaimed.delete(name);
    this.#attached.set(name, { listener, turn });
    return {
      get state() {
        return turn.state;
      },
      stop: () => void (this.#attached.get(name)?.turn === turn && this.#attached.delete(name)),
    };
  }

  tell(result: TickResult): void {
    for (const { listener, turn } of this.#attached.values()) listener.afterTick(result, turn);
  }

  /** By name, in order of name, so that the order of attaching does not show in a save. */
  save(): ListenerStates {
    const states = [...this.#unclaimed];
    for (const [name, { listener, turn }] of this.#attached) {
      if (listener.state) states.push([name, saveSlot(name, listener.state, turn.state)]);
    }
    return Object.fromEntries(states.sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  /** Loads the slots, and gives the function that puts them in place, so that a refused restore changes nothing. */
  prepare(states: ListenerStates): () => void {
    const unclaimed = new Map(Object.entries(states));
    const loaded = [...this.#attached].map(([name, { listener, turn }]) => {
      const state = stateFrom(listener, unclaimed.get(name));
      unclaimed.delete(name);
      return { turn, state };
    });
    return () => {
      this.#unclaimed = unclaimed;
      for (const { turn, state } of loaded) turn.state = state;
    };
  }
}

// Both copy the bytes, since a slot's value may be those very bytes and go on changing.

function saveSlot(name: string, slot: CustomState, value: unknown): Uint8Array {
  const bytes = slot.save(value);
  if (bytes instanceof Uint8Array) return new Uint8Array(bytes);
  throw new RetickError("usage", `The save function of the listener "${name}" must return a Uint8Array.`);
}

function stateFrom({ state }: AnyListener, saved: Uint8Array | undefined): unknown {
  return saved ? state?.load(new Uint8Array(saved)) : state?.create();
}
