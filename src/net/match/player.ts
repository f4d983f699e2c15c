import { ensure } from "../../replay/format/tables.ts";
import type { Disagreement } from "../hash-exchange.ts";
import { reading } from "../message.ts";
import type { TurnQueue } from "../turn-queue.ts";
import type { Ledger } from "./ledger.ts";
import { MAX_HASHES_AT_ONCE, MAX_RUN_TICKS, type Addressed, type Message } from "./messages.ts";
import { PlayerLink } from "./player-link.ts";
import { endOf, type Roster, type TickRun } from "./roster.ts";
import type { Schedule } from "./schedule.ts";
import { Seating } from "./seating.ts";
import { Sponsor } from "./sponsor.ts";
import type { Timing } from "./timing.ts";
import type { TurnCodec } from "./turn-codec.ts";

export interface PlayerParts {
  readonly seat: number;
  readonly codec: TurnCodec;
  readonly timing: Timing;
  readonly ledger: Ledger;
  readonly schedule: Schedule;
}

/** What a peer says and hears for as long as it holds a seat. */
export class Player {
  /** By seat. */
  readonly links = new Map<number, PlayerLink>();
  disagreement: Disagreement | undefined;
  readonly #parts: PlayerParts;
  readonly #sponsor: Sponsor;
  #roster!: Roster;
  #seating!: Seating;
  #stableTick: number;

  constructor(parts: PlayerParts, roster: Roster, now: number) {
    this.#parts = parts;
    this.#sponsor = new Sponsor(parts.codec, parts.ledger, parts.timing);
    this.#stableTick = parts.ledger.session.ticks;
    this.follow(roster, now);
  }

  get turns(): TurnQueue {
    return this.#parts.schedule.queues.get(this.#parts.seat) as TurnQueue;
  }

  get firstTick(): number {
    return this.#roster.seats[this.#parts.seat].from;
  }

  get seating(): Pick<Seating, "isVoting" | "isCutOff"> {
    return this.#seating;
  }

  /** The last tick that is confirmed here and that no vote can undo, since every player has it or a roster does. */
  get stableTick(): number {
    return Math.min(this.#stableTick, this.#parts.ledger.session.ticks);
  }

  follow(roster: Roster, now: number): void {
    const { seat, schedule, timing } = this.#parts;
    const { links } = this;
    schedule.follow(roster);
    const acknowledged = Math.max(endOf(roster.tail), roster.seats[seat].from - 1);
    for (const [other, { queue }] of links) if (schedule.queues.get(other) !== queue) links.delete(other);
    for (const [other, queue] of schedule.queues) {
      if (other !== seat && !links.has(other)) links.set(other, new PlayerLink(this.turns, queue, acknowledged, now));
    }
    this.#roster = roster;
    this.#stableTick = Math.max(this.#stableTick, endOf(roster.tail));
    this.#seating = new Seating(roster, {
      seat,
      timing,
      links,
      guests: this.#sponsor.guests,
      tail: () => this.#tail(),
    });
  }

  /** Refuses a message that no player of this match could have sent. */
  check(message: Message): void {
    const { play } = message;
    if (!play || !this.#linkOf(message)) return;
    const { lastTick } = this.turns;
    reading(() => {
      ensure(play.has <= lastTick, "it counts on what this peer never sent. Is it from an earlier match?");
      const lead = Math.max(play.confirmed, play.first + play.turns.length) - lastTick;
      ensure(lead <= MAX_RUN_TICKS, `it is more than ${MAX_RUN_TICKS} ticks ahead`);
    });
  }

  /** Gives the first tick that was not as predicted, or Infinity. */
  receive(message: Message, now: number): number {
    const { from, epoch, play, request, ballot, hashes, goodbye } = message;
    const link = this.#linkOf(message);
    if (request || (play && !link)) this.#sponsor.hear(from, epoch, now, request);
    if (link && goodbye) link.departure = "left";
    if (!link || !play) return Infinity;
    link.epoch = Math.max(link.epoch, epoch);
    if (hashes && (hashes.at(-1)?.tick ?? 0) >= (link.hashes.at(-1)?.tick ?? 0)) link.hashes = hashes;
    if (ballot && epoch === this.#roster.epoch && this.#canVote) this.#seating.hear(from, ballot, now);
    return link.receive(play, now);
  }

  /** Gives the next roster, once it is chosen. */
  vote(now: number, isOver: boolean): Roster | undefined {
    return this.#canVote ? this.#seating.step(now, this.stableTick, isOver) : undefined;
  }

  /** Compares hashes, and drops the turns that are confirmed here and have reached everyone. */
  review(): void {
    const { ledger, timing } = this.#parts;
    const { ticks } = ledger.session;
    let [stable, matched, acknowledged] = [ticks, ticks, ticks];
    for (const link of this.links.values()) {
      link.claims.check(ledger);
      link.queue.forgetBefore(ticks);
      stable = Math.min(stable, link.confirmed);
      matched = Math.min(matched, link.claims.matchedTick);
      acknowledged = Math.min(acknowledged, link.acknowledged);
    }
    this.#stableTick = Math.max(this.#stableTick, stable);
    this.turns.forgetBefore(acknowledged);
    if (this.disagreement) return;
    ledger.agree(matched);
    if (this.#isInDispute) this.#findDisagreement();
    ledger.forget(timing.backlog);
  }

  messages(ticks: number, now: number): Addressed[] {
    const { codec, ledger } = this.#parts;
    const roster = this.#roster;
    const hashes = this.#isInDispute ? ledger.openHashes(MAX_HASHES_AT_ONCE) : undefined;
    const toPlayers = Array.from(this.links, ([to, link]) => ({
      to,
      play: link.play(codec, ledger, ticks, now),
      roster: link.epoch < roster.epoch && roster.epoch > 0 ? roster : undefined,
      ballot: this.#seating.ballotFor(to),
      hashes,
    }));
    return [...toPlayers, ...this.#sponsor.answers(roster, this.stableTick, now)];
  }

  /** A vote's ticks must follow on from those of the last. */
  get #canVote(): boolean {
    return this.#parts.ledger.session.ticks >= endOf(this.#roster.tail);
  }

  get #isInDispute(): boolean {
    for (const { claims } of this.links.values()) if (claims.differs) return true;
    return this.disagreement !== undefined;
  }

  /** The link that a message belongs to, unless it is from or for an earlier holder of a seat. */
  #linkOf({ from, epoch }: Message): PlayerLink | undefined {
    const { seats, epoch: own } = this.#roster;
    const link = this.links.get(from);
    return link && epoch <= own && epoch >= Math.max(seats[from].since, seats[this.#parts.seat].since)
      ? link
      : undefined;
  }

  #tail(): TickRun {
    const { ledger } = this.#parts;
    const first = this.stableTick + 1;
    return { first, ticks: [...ledger.ticks(first, ledger.session.ticks)] };
  }

  // It waits for every player's hash, so that all name the same tick.
  #findDisagreement(): void {
    const { ledger, seat } = this.#parts;
    for (const { tick, hash: own } of ledger.openHashes(MAX_HASHES_AT_ONCE)) {
      const hashes = this.#roster.seats.map((_, other) => {
        const link = this.links.get(other);
        if (!link) return other === seat ? own : "";
        // A list begins after the last tick that its sender saw all agree on.
        const isAgreed = tick <= link.claims.matchedTick || tick < link.hashes[0]?.tick;
        return isAgreed ? own : link.hashes.find((given) => given.tick === tick)?.hash;
      });
      if (!hashes.every((hash) => hash !== undefined)) return;
      if (hashes.some((hash) => hash !== own && hash !== "")) {
        this.disagreement = { lastAgreed: ledger.lastAgreed, first: ledger.open[0], hashes };
        return;
      }
      ledger.agree(tick);
    }
  }
}
