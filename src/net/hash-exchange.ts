import type { Session, Snapshot } from "../sim/session.ts";

/** A confirmed tick that was hashed. */
export interface Witness {
  readonly snapshot: Snapshot;
  readonly stateHash: string;
}

export interface Disagreement {
  /** This peer's own. */
  readonly lastAgreed: Witness | undefined;
  readonly first: Witness;
  /** By player: the state hash, then the command hash. An empty seat has neither. */
  readonly hashes: readonly string[];
}

/** Compares all peers' hashes in order, and keeps this peer's snapshots until they are agreed. */
export class HashExchange {
  disagreement: Disagreement | undefined;
  readonly #player: number;
  /** By player: those not yet compared. */
  readonly #waiting: string[][];
  readonly #witnesses: Witness[] = [];
  /** This peer's, from the first that someone has not acknowledged. */
  readonly #unsent: string[] = [];
  #acknowledged = 0;
  #agreed = 0;
  #lastAgreed: Witness | undefined;
  readonly #spares: Snapshot[] = [];

  constructor(player: number, players: number) {
    this.#player = player;
    this.#waiting = Array.from({ length: players }, () => []);
  }

  get agreedTick(): number | null {
    return this.#lastAgreed?.snapshot.tick ?? null;
  }

  /** This peer's hashes that are not yet agreed. */
  get open(): number {
    return this.#witnesses.length;
  }

  countFrom(player: number): number {
    return this.#agreed + this.#waiting[player].length;
  }

  ownAfter(count: number): string[] {
    return this.#unsent.slice(count - this.#acknowledged);
  }

  forgetOwn(count: number): void {
    for (; this.#acknowledged < count; this.#acknowledged++) this.#unsent.shift();
  }

  witness(session: Session): void {
    const { stateHash, commandHash } = session;
    this.#witnesses.push({ snapshot: session.snapshot(this.#spares.pop()), stateHash });
    this.#unsent.push(stateHash + commandHash);
    this.add(this.#player, [stateHash + commandHash]);
  }

  // It waits for every peer's hash, so that all name the same tick.
  add(player: number, hashes: readonly string[]): void {
    this.#waiting[player].push(...hashes);
    while (!this.disagreement && this.#waiting.every(({ length }) => length > 0)) {
      const next = this.#waiting.map(([hash]) => hash);
      if (next.every((hash) => hash === next[0])) this.#agree();
      else this.disagreement = { lastAgreed: this.#lastAgreed, first: this.#witnesses[0], hashes: next };
    }
  }

  #agree(): void {
    if (this.#lastAgreed) this.#spares.push(this.#lastAgreed.snapshot);
    this.#lastAgreed = this.#witnesses.shift();
    for (const hashes of this.#waiting) hashes.shift();
    this.#agreed++;
  }
}
