import type { TurnQueue } from "../turn-queue.ts";
import { Claims, type Ledger } from "./ledger.ts";
import type { FullHash, Play } from "./messages.ts";
import { Resender } from "./resender.ts";
import type { Departure } from "./roster.ts";
import type { TurnCodec } from "./turn-codec.ts";

/** How much of a new measurement goes into an average. */
export const SMOOTHING = 0.1;

/** One player's end of its conversation with another. Times are counted in calls of `advance`. */
export class PlayerLink {
  readonly claims = new Claims();
  /** The other's turns. */
  readonly queue: TurnQueue;
  /** The latest roster that the other is known to have. */
  epoch = -1;
  heardAt: number;
  confirmed = 0;
  /** How far the other has run beyond the turns that it has from here. */
  lead = 0;
  roundTrip: number | undefined;
  hashes: readonly FullHash[] = [];
  /** Set once the other is known to be gone, and not merely out of reach. */
  departure: Departure | undefined;
  readonly #own: TurnQueue;
  readonly #resender: Resender;
  /** By tick: when this player's turn was first sent. */
  readonly #sentAt = new Map<number, number>();
  #lastSent: number;
  #lastSeen = 0;

  constructor(own: TurnQueue, queue: TurnQueue, acknowledged: number, now: number) {
    this.#own = own;
    this.queue = queue;
    this.#resender = new Resender(acknowledged);
    this.#lastSent = acknowledged;
    this.heardAt = now;
  }

  get acknowledged(): number {
    return this.#resender.acknowledged;
  }

  play(codec: TurnCodec, ledger: Ledger, ticks: number, now: number): Play {
    const first = this.#resender.firstToSend(this.#own.lastTick);
    const turns = codec.fitting(this.#own.after(first - 1), (turn) => [turn]);
    const last = first + turns.length - 1;
    this.#resender.noteSent(last);
    while (this.#lastSent < last) this.#sentAt.set(++this.#lastSent, now);
    const has = this.queue.lastTick;
    const { session, chain } = ledger;
    return { confirmed: session.ticks, chain, has, hasGap: this.#lastSeen > has, lead: ticks - has, first, turns };
  }

  /** Gives the first tick that was not as predicted, or Infinity. */
  receive({ confirmed, chain, has, hasGap, lead, first, turns }: Play, now: number): number {
    const { queue } = this;
    const last = first + turns.length - 1;
    this.heardAt = now;
    this.confirmed = Math.max(this.confirmed, confirmed);
    this.claims.add(confirmed, chain);
    if (last >= this.#lastSeen) [this.#lastSeen, this.lead] = [last, lead];
    this.#measure(has, now);
    this.#resender.acknowledge(has, hasGap);
    let surprise = Infinity;
    while (first <= queue.lastTick + 1 && queue.lastTick < last) {
      if (!queue.push(turns[queue.lastTick + 1 - first])) surprise = Math.min(surprise, queue.lastTick);
    }
    return surprise;
  }

  #measure(has: number, now: number): void {
    const sentAt = this.#sentAt.get(has);
    for (let tick = has; this.#sentAt.delete(tick);) tick--;
    if (sentAt === undefined) return;
    const before = this.roundTrip ?? now - sentAt;
    // One turn that waited out a break in the link says little of the link.
    this.roundTrip = before + SMOOTHING * Math.min(now - sentAt - before, before + 2);
  }
}
