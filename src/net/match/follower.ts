import { Download } from "./download.ts";
import type { Addressed, Piece, Request } from "./messages.ts";
import type { Timing } from "./timing.ts";

/** The asking end of a joiner or spectator: it finds a player to serve it, and another when that one stops. */
export class Follower {
  /** The seat of the player that serves it. */
  sponsor: number | undefined;
  readonly #seats: readonly number[];
  readonly #timing: Timing;
  /** By seat. */
  readonly #heardAt = new Map<number, number>();
  #lastHeardAt: number;
  #servedAt: number;
  #calledAt = -Infinity;
  #download: Download | undefined;

  constructor(address: number, players: number, timing: Timing, now: number) {
    // Each begins with another seat, so that spectators spread over the players.
    this.#seats = Array.from({ length: players }, (_, at) => (address + at) % players).filter((at) => at !== address);
    this.#timing = timing;
    this.#lastHeardAt = this.#servedAt = now;
  }

  isCutOff(now: number): boolean {
    return now - this.#lastHeardAt > this.#timing.timeout;
  }

  hear(seat: number, now: number): void {
    this.#heardAt.set(seat, (this.#lastHeardAt = now));
  }

  noteServed(now: number): void {
    this.#servedAt = now;
  }

  /** Gives the whole snapshot, once it is there. */
  addPiece(piece: Piece, now: number): Uint8Array | undefined {
    if (!this.#download?.includes(piece)) {
      if (this.#download && piece.tick < this.#download.tick) return undefined;
      this.#download = new Download(piece);
    }
    const whole = this.#download.add(piece);
    if (whole) this.#download = undefined;
    else this.#servedAt = now;
    return whole;
  }

  /** One to the sponsor, and now and then one to every seat. */
  requests(asked: Pick<Request, "token" | "has" | "hasGap">, now: number): Addressed[] {
    const { patience, retry } = this.#timing;
    if (this.sponsor === undefined || now - this.#servedAt > patience) this.#changeSponsor(now);
    const callsAll = now - this.#calledAt >= retry;
    if (callsAll) this.#calledAt = now;
    return this.#seats.flatMap((to) => {
      const isSponsor = to === this.sponsor;
      const pieces = isSponsor && asked.has < 0 ? (this.#download?.ask(now, 2 * retry) ?? [0]) : [];
      return isSponsor || callsAll ? { to, request: { ...asked, isSponsor, pieces } } : [];
    });
  }

  #changeSponsor(now: number): void {
    const at = this.#seats.indexOf(this.sponsor ?? -1) + 1;
    const inTurn = [...this.#seats.slice(at), ...this.#seats.slice(0, at)];
    const next = inTurn.find((seat) => now - (this.#heardAt.get(seat) ?? -Infinity) <= this.#timing.patience);
    if (next !== this.sponsor) this.#download = undefined;
    this.sponsor = next;
    this.#servedAt = now;
  }
}
