import { SEAT_STATES, type SeatState } from "../../sim/seat.ts";
import type { Turn } from "../turn-queue.ts";

/** One seat's part of a tick. The turn of a seat that nobody plays is neutral. */
export interface SeatTurn extends Turn {
  readonly state: SeatState;
}

/** Whole ticks, one after another, each with a turn for every seat. */
export interface TickRun {
  readonly first: number;
  readonly ticks: readonly (readonly SeatTurn[])[];
}

export interface Seat {
  /** Tells apart the peers that hold one seat in turn. 0 if nobody holds it. */
  readonly token: number;
  /** The epoch in which its holder got it. */
  readonly since: number;
  /** Its holder's first tick. */
  readonly from: number;
  /** The tick that tells of the last holder's going, or 0. */
  readonly endedAt: number;
  readonly endedAs: Departure;
}

export type Departure = "left" | "timedOut";

/** Who plays from a certain tick on. Each change is voted on by the players before it, and begins an epoch. */
export interface Roster {
  readonly epoch: number;
  readonly seats: readonly Seat[];
  /** The last ticks of the epoch before, since some players may lack a turn of one who is gone. */
  readonly tail: TickRun;
}

export const FOUNDER_TOKEN = 1;

export const endOf = ({ first, ticks }: TickRun): number => first + ticks.length - 1;
export const isPlayed = (state: SeatState): boolean => state === "playing" || state === "joined";
export const stateCode = (state: SeatState): number => SEAT_STATES.indexOf(state);
export const membersOf = ({ seats }: Roster): number[] => seats.flatMap(({ token }, seat) => (token ? seat : []));

export function firstRoster(players: number, seated: readonly number[]): Roster {
  const seats = Array.from({ length: players }, (_, seat): Seat => {
    return { token: seated.includes(seat) ? FOUNDER_TOKEN : 0, since: 0, from: 1, endedAt: 0, endedAs: "left" };
  });
  return { epoch: 0, seats, tail: { first: 1, ticks: [] } };
}

/** For a tick after the roster's tail. */
export function stateAt({ token, since, from, endedAt, endedAs }: Seat, tick: number): SeatState {
  if (token && tick >= from) return tick === from && since > 0 ? "joined" : "playing";
  return tick === endedAt ? endedAs : "empty";
}

export interface Change {
  /** By seat. */
  readonly gone: ReadonlyMap<number, Departure>;
  /** Tokens, by seat. */
  readonly joining: ReadonlyMap<number, number>;
}

/** `joinLead` is the ticks that a joiner is given to hear of it and to send its first turn. */
export function nextRoster(before: Roster, { gone, joining }: Change, tail: TickRun, joinLead: number): Roster {
  const [epoch, next] = [before.epoch + 1, endOf(tail) + 1];
  const seats = before.seats.map((held, index) => {
    const [endedAs, token] = [gone.get(index), joining.get(index)];
    let seat = held;
    if (endedAs)
      seat = { ...seat, token: 0, ...(seat.from < next || seat.since === 0 ? { endedAt: next, endedAs } : {}) };
    return token && !seat.token ? { ...seat, token, since: epoch, from: next + joinLead } : seat;
  });
  return { epoch, seats, tail };
}
