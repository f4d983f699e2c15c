import { MAX_PIECES_AT_ONCE, PIECE_BYTES, type Piece } from "./messages.ts";

const MAX_IN_FLIGHT = 128;

/** A snapshot on its way, in pieces that may come in any order. */
export class Download {
  readonly #first: Piece;
  readonly #count: number;
  readonly #pieces = new Map<number, Uint8Array>();
  /** By index: when each piece that is asked for and missing was last asked for, oldest first. */
  readonly #askedAt = new Map<number, number>();
  #nextIndex = 0;

  constructor(first: Piece) {
    this.#first = first;
    this.#count = Math.ceil(first.size / PIECE_BYTES);
  }

  get tick(): number {
    return this.#first.tick;
  }

  includes({ checksum, size }: Piece): boolean {
    return checksum === this.#first.checksum && size === this.#first.size;
  }

  /** Gives the whole, once it is there. */
  add({ index, bytes }: Piece): Uint8Array | undefined {
    this.#pieces.set(index, bytes);
    this.#askedAt.delete(index);
    if (this.#pieces.size < this.#count) return undefined;
    const whole = new Uint8Array(this.#first.size);
    for (const [at, piece] of this.#pieces) whole.set(piece, at * PIECE_BYTES);
    return whole;
  }

  /** The pieces to ask for now. It keeps only so many on their way, so that a slow link is not flooded. */
  ask(now: number, retry: number): number[] {
    const indices: number[] = [];
    for (const [index, at] of this.#askedAt) if (now - at >= retry) indices.push(index);
    indices.length = Math.min(indices.length, MAX_PIECES_AT_ONCE);
    const room = Math.min(MAX_PIECES_AT_ONCE - indices.length, MAX_IN_FLIGHT - this.#askedAt.size);
    for (const end = Math.min(this.#count, this.#nextIndex + room); this.#nextIndex < end; this.#nextIndex++) {
      if (!this.#pieces.has(this.#nextIndex)) indices.push(this.#nextIndex);
    }
    for (const index of indices) {
      this.#askedAt.delete(index);
      this.#askedAt.set(index, now);
    }
    return indices;
  }
}
