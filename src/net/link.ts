import { RetickError, show } from "../errors.ts";
import type { Session } from "../sim/session.ts";
import { ensure } from "../replay/format/tables.ts";
import type { HashExchange } from "./hash-exchange.ts";
import { checkMessage, MAX_LEAD, newTurns, reading, writeTurn, type PeerMessage } from "./message.ts";
import { matchOf, type PeerSettings } from "./peer-options.ts";
import type { Timeline } from "./timeline.ts";

/** One peer's end of its conversations: who has had what. */
export class Link {
  readonly #session: Session;
  readonly #player: number;
  readonly #match: string;
  readonly #timeline: Timeline;
  readonly #exchange: HashExchange;
  /** By player: how many of this peer's turns and hashes it has. */
  readonly #acknowledged: Map<number, [turns: number, hashes: number]>;

  constructor(session: Session, { player, hashInterval }: PeerSettings, timeline: Timeline, exchange: HashExchange) {
    this.#session = session;
    this.#player = player;
    this.#match = matchOf(session, hashInterval);
    this.#timeline = timeline;
    this.#exchange = exchange;
    this.#acknowledged = new Map(timeline.queues.flatMap((_, other) => (other === player ? [] : [[other, [0, 0]]])));
  }

  messageFor(to: number): PeerMessage {
    const acknowledged = this.#acknowledged.get(to);
    if (!acknowledged) {
      const others = [...this.#acknowledged.keys()].join(", ") || "none";
      throw new RetickError("usage", `There is no other peer ${show(to)}. The others are: ${others}.`);
    }
    const [turns, hashes] = acknowledged;
    const { queues } = this.#timeline;
    return {
      from: this.#player,
      to,
      match: this.#match,
      has: [queues[to].lastTick, this.#exchange.countFrom(to)],
      skips: [turns, hashes],
      turns: queues[this.#player].after(turns).slice(0, MAX_LEAD).map(writeTurn),
      hashes: this.#exchange.ownAfter(hashes).slice(0, MAX_LEAD),
    };
  }

  /** Gives the first tick that was not as predicted, or Infinity. A message that is refused changes nothing. */
  receive(message: PeerMessage): number {
    const [exchange, { queues }] = [this.#exchange, this.#timeline];
    checkMessage(message, this.#match, this.#player, queues.length);
    const { from, has, skips, hashes } = message;
    const [queue, knownHashes] = [queues[from], exchange.countFrom(from)];
    const turns = reading(() => {
      const [ownTurns, ownHashes] = [queues[this.#player].lastTick, exchange.countFrom(this.#player)];
      const follows =
        skips[0] <= queue.lastTick && skips[1] <= knownHashes && has[0] <= ownTurns && has[1] <= ownHashes;
      ensure(follows, "it counts on what this peer never had. Is it from an earlier match?");
      const lead = Math.max(skips[0] + message.turns.length - ownTurns, skips[1] + hashes.length - ownHashes);
      ensure(lead <= MAX_LEAD, `it is more than ${MAX_LEAD} ticks ahead`);
      return newTurns(message, queue.lastTick, this.#session);
    });
    let surprise = Infinity;
    for (const turn of turns) if (!queue.push(turn)) surprise = Math.min(surprise, queue.lastTick);
    exchange.add(from, hashes.slice(knownHashes - skips[1]));
    const acknowledged = this.#acknowledged.get(from) ?? [0, 0];
    this.#acknowledged.set(from, [Math.max(acknowledged[0], has[0]), Math.max(acknowledged[1], has[1])]);
    return surprise;
  }

  /** Drops what is confirmed here, and has reached everyone. */
  forget(): void {
    let [turns, hashes] = [this.#session.ticks, this.#exchange.countFrom(this.#player)];
    for (const [other, acknowledged] of this.#acknowledged) {
      this.#timeline.queues[other].forgetBefore(this.#session.ticks);
      turns = Math.min(turns, acknowledged[0]);
      hashes = Math.min(hashes, acknowledged[1]);
    }
    this.#timeline.queues[this.#player].forgetBefore(turns);
    this.#exchange.forgetOwn(hashes);
  }
}
