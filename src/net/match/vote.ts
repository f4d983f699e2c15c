import type { Ballot } from "./messages.ts";
import { endOf, membersOf, nextRoster, type Change, type Roster, type TickRun } from "./roster.ts";

/** A ballot's number is its round times this, plus the seat that leads it. */
const SEAT_ROOM = 64;

/**
 * Chooses the roster that follows one roster, by single-decree Paxos among its players. A player confirms no tick from
 * its first promise until the choice, so the next roster can begin after the last tick that any who stay has confirmed.
 */
export class Vote {
  readonly #roster: Roster;
  readonly #members: readonly number[];
  readonly #seat: number;
  /** The last ticks that this player confirmed. */
  readonly #tail: TickRun;
  /** By seat: the latest that each other player has said. */
  readonly #heard = new Map<number, Ballot>();
  #promised = 0;
  #accepted: Ballot["accepted"];

  constructor(roster: Roster, seat: number, tail: TickRun) {
    this.#roster = roster;
    this.#members = membersOf(roster);
    this.#seat = seat;
    this.#tail = tail;
  }

  get round(): number {
    return Math.floor(this.#promised / SEAT_ROOM);
  }

  get isLeading(): boolean {
    return this.#promised % SEAT_ROOM === this.#seat;
  }

  hasVoted(seat: number): boolean {
    return this.#heard.has(seat);
  }

  ballotFor(seat: number): Ballot {
    const needsTail = this.#promised % SEAT_ROOM === seat && !this.#accepted;
    return { promised: this.#promised, accepted: this.#accepted, tail: needsTail ? this.#tail : undefined };
  }

  lead(): void {
    this.#promised = (this.round + 1) * SEAT_ROOM + this.#seat;
  }

  /** Gives whether it made a new promise. */
  hear(seat: number, ballot: Ballot): boolean {
    const { promised, accepted } = ballot;
    const known = this.#heard.get(seat);
    const age = known ? promised - known.promised || (accepted?.ballot ?? 0) - (known.accepted?.ballot ?? 0) : 1;
    if (age > 0) this.#heard.set(seat, ballot);
    if (accepted && accepted.ballot >= this.#promised) this.#accepted = accepted;
    if (promised <= this.#promised) return false;
    this.#promised = promised;
    return true;
  }

  /** As the leader, once all who stay have promised: puts forward what may be chosen already, or else this change. */
  propose(change: Change, dead: ReadonlySet<number>, joinLead: number): void {
    const ballot = this.#promised;
    if (!this.isLeading || this.#accepted?.ballot === ballot) return;
    const promises = this.#voices(({ promised }) => promised === ballot);
    const haveAll = this.#members.every((seat) => promises.has(seat) || change.gone.has(seat));
    if (!haveAll || !isQuorum(this.#members, (seat) => promises.has(seat), dead)) return;
    const said = [...promises.values()];
    const [earlier] = said.flatMap(({ accepted }) => accepted ?? []).sort((a, b) => b.ballot - a.ballot);
    const [tail] = said.flatMap((promise) => promise.tail ?? []).sort((a, b) => endOf(b) - endOf(a));
    this.#accepted = { ballot, roster: earlier?.roster ?? nextRoster(this.#roster, change, tail, joinLead) };
  }

  chosen(dead: ReadonlySet<number>): Roster | undefined {
    const own = this.#accepted;
    const alike = this.#voices(({ accepted }) => accepted?.ballot === own?.ballot);
    return isQuorum(this.#members, (seat) => alike.has(seat), dead) ? own?.roster : undefined;
  }

  /** By seat, this player's included. */
  #voices(passes: (ballot: Ballot) => boolean): Map<number, Ballot> {
    const all = [...this.#heard, [this.#seat, this.ballotFor(this.#seat)] as const];
    return new Map(all.filter(([, ballot]) => passes(ballot)));
  }
}

/**
 * Whether these players may decide for all: more than half, or half with the lowest seat, or all but the `dead`.
 * Two such groups share a player unless one of them is dead, so two sides of a partition cannot both go on.
 */
export function isQuorum(
  members: readonly number[],
  has: (seat: number) => boolean,
  dead: ReadonlySet<number>,
): boolean {
  const surplus = 2 * members.filter(has).length - members.length;
  return surplus > 0 || (surplus === 0 && has(members[0])) || members.every((seat) => has(seat) || dead.has(seat));
}
