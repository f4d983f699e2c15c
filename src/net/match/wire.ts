// A message's bytes: two that name the match, one that lists its parts, both addresses, the epoch, the parts, a CRC-32.

import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import crc32 from "crc-32";
import { RetickError } from "../../errors.ts";
import { DEFAULT_LIMITS } from "../../replay/format/limits.ts";
import { ensure } from "../../replay/format/tables.ts";
import { reading } from "../message.ts";
import { ByteReader, ByteWriter } from "./bytes.ts";
import { MAX_ADDRESS, MAX_HASHES_AT_ONCE, MAX_PIECES_AT_ONCE, MAX_RUN_TICKS, PIECE_BYTES } from "./messages.ts";
import type { Addressed, Message, Parts } from "./messages.ts";
import { membersOf, type Roster, type Seat, type TickRun } from "./roster.ts";
import type { TurnCodec } from "./turn-codec.ts";

/** Part of what names a match, so that peers with other messages refuse each other. */
export const WIRE_VERSION = 1;
const TAG_BYTES = 2;
const CHECKSUM_BYTES = 4;
const HASH_BYTES = 16;

interface Form<Part> {
  write(writer: ByteWriter, part: Part, codec: TurnCodec): unknown;
  read(reader: ByteReader, codec: TurnCodec, from: number): Part;
}

const RUN: Form<TickRun> = {
  write: (writer, { first, ticks }, codec) =>
    writer.count(first).list(ticks, (turns) => turns.forEach((turn) => codec.write(writer, turn, turn.state))),
  read(reader, codec) {
    const first = reader.count();
    ensure(first > 0, "it has turns for tick 0");
    const readTick = (): TickRun["ticks"][number] =>
      Array.from({ length: codec.players }, (_, player) => codec.read(reader, player));
    return { first, ticks: reader.list(MAX_RUN_TICKS, readTick) };
  },
};

const ROSTER: Form<Roster> = {
  write(writer, { epoch, seats, tail }, codec) {
    writer.count(epoch);
    for (const { token, since, from, endedAt, endedAs } of seats) {
      for (const count of [token, since, from, endedAt, Number(endedAs === "left")]) writer.count(count);
    }
    RUN.write(writer, tail, codec);
  },
  read(reader, codec, sender) {
    const epoch = reader.count();
    const seats = Array.from({ length: codec.players }, (): Seat => {
      const [token, since, from, endedAt] = [reader.count(), reader.count(epoch), reader.count(), reader.count()];
      return { token, since, from, endedAt, endedAs: reader.count(1) ? "left" : "timedOut" };
    });
    const roster = { epoch, seats, tail: RUN.read(reader, codec, sender) };
    ensure(membersOf(roster).length > 0, "it leaves every seat empty");
    return roster;
  },
};

/** In the order of their bits. */
const FORMS: { readonly [Name in keyof Parts]-?: Form<NonNullable<Parts[Name]>> } = {
  play: {
    write(writer, { confirmed, chain, has, hasGap, lead, first, turns }, codec) {
      writer.count(confirmed).word(chain);
      for (const value of [2 * (has - confirmed) + Number(hasGap), lead, first - confirmed]) writer.signed(value);
      writer.list(turns, (turn) => codec.write(writer, turn));
    },
    read(reader, codec, from) {
      const [confirmed, chain] = [reader.count(), reader.word()];
      const [hasAndGap, lead, first] = [reader.signed(), reader.signed(), confirmed + reader.signed()];
      const turns = reader.list(MAX_RUN_TICKS, () => codec.read(reader, from));
      return { confirmed, chain, has: confirmed + (hasAndGap >> 1), hasGap: (hasAndGap & 1) > 0, lead, first, turns };
    },
  },
  feed: {
    write: (writer, feed, codec) => RUN.write(writer.word(feed.chain), feed, codec),
    read: (reader, codec, from) => ({ chain: reader.word(), ...RUN.read(reader, codec, from) }),
  },
  request: {
    write(writer, { token, has, hasGap, isSponsor, pieces }) {
      writer
        .count(token)
        .signed(has)
        .raw([Number(hasGap), Number(isSponsor)]);
      writer.list(pieces, (piece) => writer.count(piece));
    },
    read: (reader) => ({
      token: reader.count(),
      has: reader.signed(),
      hasGap: reader.count(1) > 0,
      isSponsor: reader.count(1) > 0,
      pieces: reader.list(MAX_PIECES_AT_ONCE, () => reader.count()),
    }),
  },
  roster: ROSTER,
  ballot: {
    write(writer, { promised, accepted, tail }, codec) {
      writer.count(promised).count(accepted?.ballot ?? 0);
      if (accepted) ROSTER.write(writer, accepted.roster, codec);
      writer.list(tail ? [tail] : [], (run) => RUN.write(writer, run, codec));
    },
    read(reader, codec, from) {
      const promised = reader.count();
      const ballot = reader.count(promised);
      const accepted = ballot > 0 ? { ballot, roster: ROSTER.read(reader, codec, from) } : undefined;
      return { promised, accepted, tail: reader.list(1, () => RUN.read(reader, codec, from))[0] };
    },
  },
  hashes: {
    write: (writer, hashes) => writer.list(hashes, ({ tick, hash }) => writer.count(tick).raw(hexToBytes(hash))),
    read: (reader) =>
      reader.list(MAX_HASHES_AT_ONCE, () => ({ tick: reader.count(), hash: bytesToHex(reader.raw(HASH_BYTES)) })),
  },
  piece: {
    write: (writer, { tick, chain, checksum, size, index, bytes }) =>
      writer.count(tick).word(chain).word(checksum).count(size).count(index).raw(bytes),
    read(reader) {
      const [tick, chain, checksum] = [reader.count(), reader.word(), reader.word()];
      const size = reader.count(DEFAULT_LIMITS.chunkBytes);
      const index = reader.count(Math.ceil(size / PIECE_BYTES) - 1);
      const bytes = reader.raw(Math.min(PIECE_BYTES, size - index * PIECE_BYTES));
      return { tick, chain, checksum, size, index, bytes };
    },
  },
  goodbye: { write: () => {}, read: () => true },
};

const PARTS = Object.entries(FORMS) as [keyof Parts, Form<unknown>][];

/** Turns one match's messages into bytes and back. */
export class Wire {
  readonly #codec: TurnCodec;
  readonly #tag: Uint8Array;
  /** More of the digest starts the checksum, so that all of 48 bits tell matches apart. */
  readonly #seed: number;

  /** `digest` is of what all peers must have in common, in hex. */
  constructor(codec: TurnCodec, digest: string) {
    const reader = new ByteReader(hexToBytes(digest));
    this.#codec = codec;
    this.#tag = reader.raw(TAG_BYTES);
    this.#seed = reader.word();
  }

  encode(from: number, epoch: number, message: Addressed): Uint8Array<ArrayBuffer> {
    const present = PARTS.reduce((bits, [name], bit) => (message[name] ? bits | (1 << bit) : bits), 0);
    const writer = new ByteWriter().raw(this.#tag).raw([present]);
    writer.count(from).count(message.to).signed(epoch);
    for (const [name, form] of PARTS) if (message[name]) form.write(writer, message[name], this.#codec);
    const bytes = writer.word(0).finish();
    const end = bytes.length - CHECKSUM_BYTES;
    new DataView(bytes.buffer).setInt32(end, crc32.buf(bytes.subarray(0, end), this.#seed), true);
    return bytes;
  }

  decode(bytes: Uint8Array): Message {
    reading(() => ensure(bytes.length > TAG_BYTES + CHECKSUM_BYTES, "it is cut short"));
    if (this.#tag.some((byte, at) => byte !== bytes[at])) {
      const shared = "id, simulation, rules version, seed, players, settings, assets and hashInterval";
      throw new RetickError("incompatible", `The message is not of this match. All peers need the same ${shared}.`);
    }
    return reading(() => {
      const body = bytes.subarray(0, -CHECKSUM_BYTES);
      const checksum = new ByteReader(bytes.subarray(-CHECKSUM_BYTES)).word();
      ensure(checksum === crc32.buf(body, this.#seed), "it is damaged");
      return this.#read(new ByteReader(body.subarray(TAG_BYTES)));
    });
  }

  #read(reader: ByteReader): Message {
    const present = reader.byte();
    const [from, to, epoch] = [reader.count(MAX_ADDRESS), reader.count(MAX_ADDRESS), reader.signed()];
    this.#codec.beginMessage();
    const parts = PARTS.flatMap(([name, form], bit) =>
      present & (1 << bit) ? [[name, form.read(reader, this.#codec, from)]] : [],
    );
    const message: Message = { from, to, epoch, ...Object.fromEntries(parts) };
    ensure(reader.isAtEnd, "it goes on after its end");
    ensure(from < this.#codec.players || (message.request && parts.length === 1), "a spectator cannot send that");
    const { roster = { epoch }, ballot } = message;
    const next = ballot?.accepted?.roster.epoch ?? epoch + 1;
    ensure(roster.epoch === epoch && next === epoch + 1, "its seats are out of order");
    return message;
  }
}
