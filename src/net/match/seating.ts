import type { Ballot } from "./messages.ts";
import type { PlayerLink } from "./player-link.ts";
import { membersOf, type Change, type Departure, type Roster, type TickRun } from "./roster.ts";
import type { Guest } from "./sponsor.ts";
import type { Timing } from "./timing.ts";
import { isQuorum, Vote } from "./vote.ts";

export interface SeatingParts {
  readonly seat: number;
  readonly timing: Timing;
  readonly links: ReadonlyMap<number, PlayerLink>;
  readonly guests: ReadonlyMap<number, Guest>;
  /** The ticks that this player has confirmed and another may not have. */
  tail(): TickRun;
}

/** One player's part in ending an epoch: it sees who is gone and who wants a seat, and calls a vote in its turn. */
export class Seating {
  readonly #roster: Roster;
  readonly #members: readonly number[];
  readonly #parts: SeatingParts;
  #vote: Vote | undefined;
  #votingSince = 0;
  /** Since when it has seen a need for a vote, and no new ballot. */
  #waitingSince: number | undefined;
  #isCutOff = false;

  constructor(roster: Roster, parts: SeatingParts) {
    this.#roster = roster;
    this.#members = membersOf(roster);
    this.#parts = parts;
  }

  /** While it is, this player must confirm no tick. */
  get isVoting(): boolean {
    return this.#vote !== undefined;
  }

  /** Whether too few are in reach to go on without the others. */
  get isCutOff(): boolean {
    return this.#isCutOff;
  }

  ballotFor(seat: number): Ballot | undefined {
    return this.#vote?.ballotFor(seat);
  }

  hear(seat: number, ballot: Ballot, now: number): void {
    if (this.#join(now).hear(seat, ballot)) this.#waitingSince = now;
  }

  /** Gives the next roster, once it is chosen. A player whose match is over only answers. */
  step(now: number, stableTick: number, isOver: boolean): Roster | undefined {
    const asking = this.#asking(now, stableTick);
    const [gone, dead] = this.#missing(now, asking);
    const joining = new Map([...asking].filter(([seat]) => gone.has(seat) || !this.#roster.seats[seat].token));
    const change: Change = { gone, joining };
    const isNeeded = !isOver && (this.#vote !== undefined || gone.size + joining.size > 0);
    this.#isCutOff = isNeeded && !isQuorum(this.#members, (seat) => !gone.has(seat), dead);
    if (!isNeeded || this.#isCutOff) this.#waitingSince = undefined;
    else if (!this.#vote?.isLeading && now - (this.#waitingSince ??= now) >= this.#wait(gone)) this.#join(now).lead();
    this.#vote?.propose(change, dead, this.#parts.timing.joinLead);
    return this.#vote?.chosen(dead);
  }

  #join(now: number): Vote {
    if (!this.#vote) this.#votingSince = now;
    return (this.#vote ??= new Vote(this.#roster, this.#parts.seat, this.#parts.tail()));
  }

  /** The tokens of those who ask for a seat, and have nearly caught up. */
  #asking(now: number, stableTick: number): Map<number, number> {
    const { guests, timing, seat: own } = this.#parts;
    const asking = new Map<number, number>();
    for (const [seat, { request, epoch, heardAt }] of guests) {
      const { token, has } = request;
      const isNew = token > 0 && seat !== own && token !== (this.#roster.seats[seat]?.token ?? token);
      const isReady = epoch === this.#roster.epoch && has >= Math.max(0, stableTick - timing.patience);
      if (isNew && isReady && now - heardAt < timing.patience) asking.set(seat, token);
    }
    return asking;
  }

  /** Those to go on without, and among them those that are known not to be playing on elsewhere. */
  #missing(now: number, asking: ReadonlyMap<number, number>): [Map<number, Departure>, Set<number>] {
    const { links, timing } = this.#parts;
    const [gone, dead] = [new Map<number, Departure>(), new Set<number>()];
    for (const [seat, { heardAt, departure }] of links) {
      // A new peer at a silent player's address is that player, started again.
      if (departure || (asking.has(seat) && now - heardAt > timing.patience)) dead.add(seat);
      const abstains = this.#vote?.hasVoted(seat) === false && now - this.#votingSince > timing.timeout;
      if (dead.has(seat) || abstains || now - heardAt > timing.timeout) gone.set(seat, departure ?? "timedOut");
    }
    return [gone, dead];
  }

  /** The lowest seat leads at once. The others leave it time for a whole vote, and more after each that fails. */
  #wait(gone: ReadonlyMap<number, Departure>): number {
    const { links, seat, timing } = this.#parts;
    const rank = this.#members.filter((other) => other < seat && !gone.has(other)).length;
    const roundTrip = Math.max(0, ...Array.from(links.values(), (link) => link.roundTrip ?? 0));
    return (rank + (this.#vote?.round ?? 0)) * (timing.retry + 3 * roundTrip);
  }
}
