import type { Session } from "../../sim/session.ts";
import type { TickResult } from "../../sim/tick-result.ts";
import { runTurns } from "../timeline.ts";
import { TurnQueue } from "../turn-queue.ts";
import { MAX_RUN_TICKS } from "./messages.ts";
import { endOf, isPlayed, stateAt, type Roster, type SeatTurn, type TickRun } from "./roster.ts";
import type { TurnCodec } from "./turn-codec.ts";

/** The turns of the ticks that are not yet confirmed: whole ticks from a player, or each seat's own. */
export class Schedule {
  /** By seat. Only a peer that plays has any. */
  readonly queues = new Map<number, TurnQueue>();
  /** The inputs of the last tick that was run. */
  readonly frame: Uint8Array;
  readonly #codec: TurnCodec;
  readonly #neutral: Uint8Array;
  readonly #whole = new Map<number, readonly SeatTurn[]>();
  #roster: Roster | undefined;
  /** No whole tick up to this is missing. */
  #wholeTick: number;

  constructor(codec: TurnCodec, { simulation: { input }, players, ticks }: Session) {
    this.#codec = codec;
    this.#neutral = input.neutral;
    this.frame = new Uint8Array(players * input.bytes);
    this.#wholeTick = ticks;
  }

  get wholeTick(): number {
    return this.#wholeTick;
  }

  get hasGap(): boolean {
    for (const tick of this.#whole.keys()) if (tick > this.#wholeTick) return true;
    return false;
  }

  /** Whether it has all that came before its roster, so that each seat's own turns can follow. */
  get isCurrent(): boolean {
    return this.#roster !== undefined && this.#wholeTick >= endOf(this.#roster.tail);
  }

  /** The last tick for which every turn is known. */
  get knownTick(): number {
    if (!this.isCurrent) return this.#wholeTick;
    let known = Infinity;
    for (const { lastTick } of this.queues.values()) known = Math.min(known, lastTick);
    return Math.max(known, this.#wholeTick);
  }

  /** For a peer that plays in this roster. */
  follow(roster: Roster): void {
    roster.seats.forEach(({ token, since, from }, seat) => {
      const isKept = this.#roster?.seats[seat].since === since && this.queues.has(seat);
      if (!token) this.queues.delete(seat);
      else if (!isKept) this.queues.set(seat, new TurnQueue(this.#neutral, Math.max(from - 1, endOf(roster.tail))));
    });
    this.#roster = roster;
    this.add(roster.tail);
  }

  add({ first, ticks }: TickRun): void {
    ticks.forEach((turns, index) => {
      const ahead = first + index - this.#wholeTick;
      if (ahead > 0 && ahead <= MAX_RUN_TICKS) this.#whole.set(first + index, turns);
    });
    while (this.#whole.has(this.#wholeTick + 1)) this.#wholeTick++;
  }

  /** Guesses where a turn is missing. */
  turnsAt(tick: number): readonly SeatTurn[] {
    return (
      this.#whole.get(tick) ??
      (this.#roster as Roster).seats.map((seat, index) => {
        const state = stateAt(seat, tick);
        return this.#codec.seated(state, isPlayed(state) ? this.queues.get(index)?.at(tick) : undefined);
      })
    );
  }

  tick(session: Session, turns = this.turnsAt(session.ticks + 1)): TickResult {
    return runTurns(session, turns, this.frame);
  }

  /** For a tick that is confirmed. A seat's queue gets the turn that it lacks, and so stays without gaps. */
  pass(tick: number, turns: readonly SeatTurn[]): void {
    this.#whole.delete(tick);
    this.#wholeTick = Math.max(this.#wholeTick, tick);
    for (const [seat, queue] of this.queues) if (queue.lastTick < tick) queue.push(turns[seat]);
  }
}
