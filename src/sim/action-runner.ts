import type { LiveState } from "../ecs/live-state.ts";
import { HEADER } from "../ecs/memory/abi.ts";
import type { ActionTypes, EncodedAction } from "./actions.ts";
import { ActionRejectedError } from "./errors.ts";

/** Checks and applies actions, as TypeScript. */
export class ActionRunner {
  readonly #types: ActionTypes;
  readonly #live: LiveState;

  constructor(types: ActionTypes, live: LiveState) {
    this.#types = types;
    this.#live = live;
  }

  /** Why the next tick would reject the action if it came first, or undefined. */
  dryRun(action: EncodedAction): string | undefined {
    const { words, header } = this.#live.memory;
    words[header + HEADER.tick]++;
    try {
      const { world } = this.#live;
      return this.#check(action, this.#types.decode(this.#types.resolve(action, world), world));
    } finally {
      words[header + HEADER.tick]--;
    }
  }

  // With the gate shut a check can neither draw nor spawn, so a rejection changes nothing.
  #check({ type, player }: EncodedAction, payload: Record<string, unknown>): string | undefined {
    const reason = this.#types.get(type).spec.check?.(this.#live.world, payload, player);
    if (reason === undefined || typeof reason === "string") return reason;
    throw new TypeError("An action's check must give the reason to reject it as text, or undefined to accept it.");
  }

  /** Gives the reason if it is rejected. With `replay`, that is an error. */
  act(action: EncodedAction, replay: boolean): string | undefined {
    const { memory, world } = this.#live;
    const { type, player } = action;
    const payload = this.#types.decode(action, world);
    const reason = this.#check(action, payload);
    if (reason !== undefined && replay) throw new ActionRejectedError(memory.tick, type, player, reason);
    if (reason !== undefined) return reason;
    memory.open();
    this.#types.get(type).spec.apply(world, payload, player);
    memory.close();
    return undefined;
  }
}
