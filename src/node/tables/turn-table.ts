import { RetickError } from "../../errors.ts";
import { countWhile } from "../../replay/format/recording.ts";

/** More than any session has. */
const PLAYERS = 256;

export interface Turn {
  readonly player: number;
  /** Packed, as in a frame. */
  readonly input: Uint8Array;
  /** As JSON. */
  readonly actions: string | undefined;
}

/** Players' turns by tick, packed, so that a table of millions of rows takes about its file's size. */
export class TurnTable {
  readonly #inputBytes: number;
  /** By row: its tick and player as one number. */
  readonly #keys: number[] = [];
  readonly #lines: number[] = [];
  readonly #actions: (string | undefined)[] = [];
  #inputs = new Uint8Array(1024);
  /** The rows in order of their keys. */
  #order = new Uint32Array(0);

  constructor(inputBytes: number) {
    this.#inputBytes = inputBytes;
  }

  add(line: number, tick: number, { player, input, actions }: Turn): void {
    const end = this.#keys.push(tick * PLAYERS + player) * this.#inputBytes;
    this.#lines.push(line);
    this.#actions.push(actions);
    if (end > this.#inputs.length) {
      const earlier = this.#inputs;
      (this.#inputs = new Uint8Array(2 * end)).set(earlier);
    }
    this.#inputs.set(input, end - this.#inputBytes);
  }

  /** Comes after the last `add`. It refuses a second row for one player and tick. */
  finish(): void {
    const keys = this.#keys;
    const order = (this.#order = new Uint32Array(keys.length).map((_, row) => row));
    if (keys.some((key, row) => key < keys[row - 1])) order.sort((a, b) => keys[a] - keys[b] || a - b);
    const again = order.find((row, at) => at > 0 && keys[row] === keys[order[at - 1]]);
    if (again === undefined) return;
    const [tick, player] = [Math.floor(keys[again] / PLAYERS), keys[again] % PLAYERS];
    throw new RetickError("input", `Line ${this.#lines[again]}: Player ${player} has a row for tick ${tick} already.`);
  }

  /** In order of player. */
  at(tick: number): Turn[] {
    const [keys, order, size] = [this.#keys, this.#order, this.#inputBytes];
    const turns: Turn[] = [];
    for (
      let at = countWhile(order, (row) => keys[row] < tick * PLAYERS);
      keys[order[at]] < (tick + 1) * PLAYERS;
      at++
    ) {
      const row = order[at];
      turns.push({
        player: keys[row] % PLAYERS,
        input: this.#inputs.subarray(row * size, (row + 1) * size),
        actions: this.#actions[row],
      });
    }
    return turns;
  }
}
