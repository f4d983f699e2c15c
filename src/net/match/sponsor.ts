import crc32 from "crc-32";
import { identityOf } from "../../replay/format/identity.ts";
import { encodeSave } from "../../saves/binary.ts";
import type { Ledger } from "./ledger.ts";
import { PIECE_BYTES, type Addressed, type Feed, type Piece, type Request } from "./messages.ts";
import { Resender } from "./resender.ts";
import type { Roster } from "./roster.ts";
import type { Timing } from "./timing.ts";
import type { TurnCodec } from "./turn-codec.ts";

/** A peer that asked this player for something. */
export interface Guest {
  request: Request;
  epoch: number;
  heardAt: number;
  isAnswered: boolean;
  pieces: Set<number>;
  resender: Resender;
}

type Offer = Omit<Piece, "index">;

/** A player's service to joiners and spectators: the roster, a snapshot, and the ticks since. It waits for none. */
export class Sponsor {
  /** By address. */
  readonly guests = new Map<number, Guest>();
  readonly #codec: TurnCodec;
  readonly #ledger: Ledger;
  readonly #timing: Timing;
  #offer: Offer | undefined;
  #offerUsedAt = 0;

  constructor(codec: TurnCodec, ledger: Ledger, timing: Timing) {
    this.#codec = codec;
    this.#ledger = ledger;
    this.#timing = timing;
  }

  /** With no request, it is a former player who has yet to learn that. */
  hear(address: number, epoch: number, now: number, given?: Request): void {
    const request = given ?? { token: 0, has: -1, hasGap: false, isSponsor: false, pieces: [] };
    const known = this.guests.get(address);
    const pieces = new Set([...(known?.pieces ?? []), ...request.pieces]);
    // One that is further back than it was may have started again.
    const isSame = known && request.has >= known.resender.acknowledged;
    const resender = isSame ? known.resender : new Resender(request.has);
    resender.acknowledge(request.has, request.hasGap);
    this.guests.set(address, { request, epoch, heardAt: now, isAnswered: false, pieces, resender });
  }

  /** `stableTick` is the last that no vote can undo. */
  answers(roster: Roster, stableTick: number, now: number): Addressed[] {
    const answers: Addressed[] = [];
    if (now - this.#offerUsedAt > this.#timing.patience) this.#offer = undefined;
    for (const [to, guest] of this.guests) {
      const { request, epoch, heardAt, isAnswered } = guest;
      if (now - heardAt > this.#timing.patience) this.guests.delete(to);
      const isFed = request.isSponsor && request.has >= this.#ledger.oldestTick;
      if (isAnswered && !(isFed && now - heardAt <= this.#timing.retry)) continue;
      guest.isAnswered = true;
      const feed = isFed ? this.#feed(guest.resender, stableTick) : undefined;
      answers.push({ to, feed, roster: epoch < roster.epoch ? roster : undefined });
      if (request.isSponsor && !isFed) answers.push(...this.#pieces(guest, now).map((piece) => ({ to, piece })));
      guest.pieces.clear();
    }
    return answers;
  }

  #feed(resender: Resender, stableTick: number): Feed | undefined {
    const first = Math.max(resender.firstToSend(stableTick), this.#ledger.oldestTick + 1);
    const ticks = this.#codec.fitting(this.#ledger.ticks(first, stableTick), (turns) => turns);
    const last = first + ticks.length - 1;
    resender.noteSent(last);
    return ticks.length > 0 ? { first, ticks, chain: this.#ledger.chainAt(last) as number } : undefined;
  }

  /** A guest whose ticks are too old gets the first piece unasked, and so learns that it needs a snapshot. */
  #pieces({ request, pieces }: Guest, now: number): Piece[] {
    if (!this.#offer || this.#offer.tick < this.#ledger.oldestTick) this.#offer = this.#makeOffer();
    this.#offerUsedAt = now;
    const offer = this.#offer;
    const wanted = request.has >= 0 ? [0] : [...pieces];
    const indices = new Set(wanted.map((index) => (index * PIECE_BYTES < offer.size ? index : 0)));
    return [...indices].map((index) => {
      return { ...offer, index, bytes: offer.bytes.subarray(index * PIECE_BYTES, (index + 1) * PIECE_BYTES) };
    });
  }

  /** Before any tick is agreed it is of tick 0, since the joiner may be the one whose hash is awaited. */
  #makeOffer(): Offer {
    const { lastAgreed, open, session } = this.#ledger;
    const { snapshot, stateHash } = lastAgreed ?? open[0];
    const { tick, commandHash, state } = snapshot;
    const hashed = { tick, stateHash, commandHash, state };
    const bytes = encodeSave({
      ...hashed,
      identity: identityOf(session),
      submitted: [],
      listeners: {},
      log: undefined,
    });
    return { tick, chain: this.#ledger.chainAt(tick) as number, checksum: crc32.buf(bytes), size: bytes.length, bytes };
  }
}
