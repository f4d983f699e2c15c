import type { Snapshot } from "../../sim/session.ts";

const FIRST_INTERVAL = 60;
/** What a snapshot takes beside its state, for each column. */
const BYTES_PER_COLUMN = 8;

const bytesOf = ({ state }: Snapshot): number => state.bytes.length + state.sizes.length * BYTES_PER_COLUMN;

/** Snapshots at even intervals. Past its budget it keeps every other one, so that no stretch is left without. */
export class KeyframeCache {
  bytes = 0;
  readonly #budget: number;
  readonly #snapshots = new Map<number, Snapshot>();
  #interval = FIRST_INTERVAL;

  constructor(budget: number) {
    this.#budget = budget;
  }

  wants(tick: number): boolean {
    return tick % this.#interval === 0 && this.#budget > 0 && !this.#snapshots.has(tick);
  }

  add(snapshot: Snapshot): void {
    this.#snapshots.set(snapshot.tick, snapshot);
    this.bytes += bytesOf(snapshot);
    while (this.bytes > this.#budget) {
      this.#interval *= 2;
      for (const [tick, kept] of this.#snapshots) {
        if (tick % this.#interval === 0 && tick > 0) continue;
        this.#snapshots.delete(tick);
        this.bytes -= bytesOf(kept);
      }
    }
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
