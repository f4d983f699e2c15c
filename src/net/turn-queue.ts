import type { EncodedAction } from "../sim/actions.ts";

export const MAX_TURN_ACTIONS = 256;

/** What one player does in one tick. */
export interface Turn {
  readonly input: Uint8Array;
  readonly actions: readonly EncodedAction[];
}

/** One player's turns, with no gaps, from the oldest that is still needed. */
export class TurnQueue {
  /** The first stands for the tick before those in use, so that there is always an input to repeat. */
  readonly #turns: Turn[];
  #firstTick: number;

  /** The first turn that it is given will be for the tick after `lastTick`. */
  constructor(neutral: Uint8Array, lastTick = 0) {
    this.#firstTick = lastTick;
    this.#turns = [{ input: neutral, actions: [] }];
  }

  get lastTick(): number {
    return this.#firstTick + this.#turns.length - 1;
  }

  /** Past the last turn, this is the prediction: the same input again, and no action. */
  at(tick: number): Turn {
    return this.#turns[tick - this.#firstTick] ?? { input: this.#turns[this.#turns.length - 1].input, actions: [] };
  }

  after(tick: number): Turn[] {
    return this.#turns.slice(Math.max(tick - this.#firstTick, 0) + 1);
  }

  /** Gives whether it is what was predicted. */
  push(turn: Turn): boolean {
    const { input } = this.at(this.lastTick);
    this.#turns.push(turn);
    return turn.actions.length === 0 && input.every((byte, at) => byte === turn.input[at]);
  }

  forgetBefore(tick: number): void {
    for (; this.#firstTick < tick; this.#firstTick++) this.#turns.shift();
  }
}
