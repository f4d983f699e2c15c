import { COMPONENT } from "../memory/abi.ts";
import type { ComponentPlan, KindPlan } from "../memory/layout.ts";
import type { Gate, WorldMemory } from "../memory/world-memory.ts";
import { initialWords } from "../memory/planner.ts";

/**
 * The usual case of adding or removing a component, with all it needs one load away and no call into the core:
 * a tag or a component of whole words, on a live entity of the kind that was last changed.
 */
export class Toggle {
  readonly #gate: Gate;
  readonly #words: Int32Array;
  readonly #bytes: Uint8Array;
  // Starting as numbers, these are read with no check of their type.
  readonly #stamps: number = 0;
  readonly #present: number = 0;
  readonly #changes: number = 0;
  /** Each column's word index, then its default. */
  readonly #columns: readonly number[];
  readonly #isInWords: boolean;
  #begin = 0;
  #end = 0;

  constructor({ gate, words, bytes, layout }: WorldMemory, { address, columns, present }: ComponentPlan) {
    this.#gate = gate;
    this.#words = words;
    this.#bytes = bytes;
    this.#stamps = layout.stamps.address >>> 2;
    this.#present = present?.address ?? 0;
    this.#changes = (address >>> 2) + COMPONENT.changes;
    this.#columns = columns.flatMap((column) => [column.address >>> 2, initialWords(column.field)[0] | 0]);
    this.#isInWords = columns.every(({ rowBytes }) => rowBytes === 4);
  }

  /** The kind must list the component under `may`. */
  serve({ begin, capacity }: KindPlan): void {
    this.#begin = begin;
    this.#end = this.#isInWords ? begin + capacity : begin;
  }

  /** Does what the core's `$toggle` does, or gives false. */
  trySet(id: number, isPresent: 0 | 1): boolean {
    const words = this.#words;
    const isServed = (id | 0) === id && id >= this.#begin && id < this.#end;
    if (!isServed || !this.#gate.open || words[this.#stamps + id] === 0) return false;
    const bytes = this.#bytes;
    const present = this.#present + id;
    if (bytes[present] === isPresent) return true;
    bytes[present] = isPresent;
    const columns = this.#columns;
    for (let at = 0; at < columns.length; at += 2) words[columns[at] + id] = columns[at + 1] & -isPresent;
    words[this.#changes]++;
    return true;
  }
}
