import { PagedState } from "../../ecs/state/pager.ts";
import type { Snapshot } from "../../sim/session.ts";

const FIRST_INTERVAL = 60;
/** What a snapshot takes beside its state, for each column. */
const BYTES_PER_COLUMN = 8;

/** What a page takes beside its bytes. */
const BYTES_PER_PAGE = 200;

/** A paged snapshot shares most of its pages with the one before it. */
function bytesOf({ state }: Snapshot, before: Snapshot | undefined): number {
  if (!(state instanceof PagedState)) return state.bytes.length + state.sizes.length * BYTES_PER_COLUMN;
  let bytes = state.custom.reduce((sum, { length }) => sum + length, 0);
  state.eachBeyond(before?.state as PagedState | undefined, (page) => (bytes += page.bytes.length + BYTES_PER_PAGE));
  return bytes;
}

/** Snapshots at even intervals. Past its budget it keeps every other one, so that no stretch is left without. */
export class KeyframeCache {
  bytes = 0;
  readonly #budget: number;
  readonly #snapshots = new Map<number, Snapshot>();
  #last: Snapshot | undefined;
  #interval = FIRST_INTERVAL;

  constructor(budget: number) {
    this.#budget = budget;
  }

  wants(tick: number): boolean {
    return tick % this.#interval === 0 && this.#budget > 0 && !this.#snapshots.has(tick);
  }

  add(snapshot: Snapshot): void {
    this.#snapshots.set(snapshot.tick, snapshot);
    this.#count(snapshot);
    while (this.bytes > this.#budget) {
      this.#interval *= 2;
      [this.bytes, this.#last] = [0, undefined];
      for (const [tick, kept] of this.#snapshots) {
        if (tick % this.#interval === 0 && tick > 0) this.#count(kept);
        else this.#snapshots.delete(tick);
      }
    }
  }

  clear(): void {
    this.#snapshots.clear();
    [this.bytes, this.#last, this.#interval] = [0, undefined, FIRST_INTERVAL];
  }

  #count(snapshot: Snapshot): void {
    this.bytes += bytesOf(snapshot, this.#last);
    this.#last = snapshot;
  }

  /** The last one from `from` up to `to`. */
  latest(from: number, to: number): Snapshot | undefined {
    for (let tick = to - (to % this.#interval); tick >= from; tick -= this.#interval) {
      const snapshot = this.#snapshots.get(tick);
      if (snapshot) return snapshot;
    }
    return undefined;
  }
}
