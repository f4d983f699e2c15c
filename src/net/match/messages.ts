// What the peers of a match tell each other. Each part states how things stand, so any message may be lost or late.

import type { Turn } from "../turn-queue.ts";
import type { Roster, TickRun } from "./roster.ts";

/** From one player to another, on every tick. */
export interface Play {
  readonly confirmed: number;
  /** A checksum of all the sender's hashes up to `confirmed`. */
  readonly chain: number;
  /** The last of the receiver's turns that the sender has. */
  readonly has: number;
  /** Whether it has seen later ones, which it could not take. */
  readonly hasGap: boolean;
  /** How far the sender has run beyond `has`. */
  readonly lead: number;
  readonly first: number;
  readonly turns: readonly Turn[];
}

/** Where a player stands in the vote on the next roster. */
export interface Ballot {
  readonly promised: number;
  readonly accepted?: { readonly ballot: number; readonly roster: Roster };
  /** For the leader of the ballot: the last ticks that the sender confirmed. */
  readonly tail?: TickRun;
}

/** A state hash and then a command hash. They are sent only once two chains differ. */
export interface FullHash {
  readonly tick: number;
  readonly hash: string;
}

/** From a peer that is not playing yet, or only watches. */
export interface Request {
  /** With which it asks for the seat of its address, or 0. */
  readonly token: number;
  /** The last tick that it has, or -1 if it needs a snapshot. */
  readonly has: number;
  readonly hasGap: boolean;
  /** Whether the receiver is the one to send it ticks or a snapshot. */
  readonly isSponsor: boolean;
  /** The pieces of the snapshot that it wants next. */
  readonly pieces: readonly number[];
}

export interface Feed extends TickRun {
  /** As of its last tick. */
  readonly chain: number;
}

export const PIECE_BYTES = 1024;
export const MAX_PIECES_AT_ONCE = 32;

/** Part of a save of the match. */
export interface Piece {
  readonly tick: number;
  readonly chain: number;
  /** Of the whole. */
  readonly checksum: number;
  readonly size: number;
  readonly index: number;
  readonly bytes: Uint8Array;
}

export interface Parts {
  readonly play?: Play;
  readonly feed?: Feed;
  readonly request?: Request;
  readonly roster?: Roster;
  readonly ballot?: Ballot;
  readonly hashes?: readonly FullHash[];
  readonly piece?: Piece;
  readonly goodbye?: true;
}

export interface Message extends Parts {
  readonly from: number;
  readonly to: number;
  /** That of the sender's roster, or -1 if it has none. */
  readonly epoch: number;
}

export type Addressed = Parts & { readonly to: number };

export const MAX_ADDRESS = 65_535;
export const MAX_HASHES_AT_ONCE = 48;
/** No peer can be further from another than both their windows and delays. */
export const MAX_RUN_TICKS = 4096;
