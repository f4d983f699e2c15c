import { SEAT_STATES, seat as seatField, type SeatState } from "../../sim/seat.ts";
import type { EncodedAction } from "../../sim/actions.ts";
import type { Session } from "../../sim/session.ts";
import type { Simulation } from "../../sim/simulation.ts";
import { ensure } from "../../replay/format/tables.ts";
import { MAX_TURN_ACTIONS, type Turn } from "../turn-queue.ts";
import { ByteWriter, type ByteReader } from "./bytes.ts";
import { isPlayed, stateCode, type SeatTurn } from "./roster.ts";

/** A message takes turns until it has about so many bytes, so that it fits a datagram. */
const TURN_BUDGET_BYTES = 1000;
/** Zeros cost nothing on the wire, so what one message may unpack to needs a limit of its own. */
const MAX_UNPACKED_BYTES = 2 ** 28;
/** Fewer zeros than this cost more as a run than as they are. */
const SHORTEST_RUN = 3;
const STATE_ROOM = 8;

/** Payloads are mostly zeros, between and after their lists: this gives bytes as they are and runs of zeros in turn. */
function packZeros(bytes: Uint8Array): Uint8Array {
  const writer = new ByteWriter();
  for (let start = 0; start < bytes.length;) {
    let [end, next] = [start, start];
    for (; next < bytes.length && (bytes[next] === 0 || next - end < SHORTEST_RUN); next++) {
      if (bytes[next] !== 0) end = next + 1;
    }
    writer.count(end - start).raw(bytes.subarray(start, end));
    if (end < bytes.length) writer.count(next - end);
    start = next;
  }
  return writer.finish();
}

function unpackZeros(reader: ByteReader, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  for (let at = 0; at < length;) {
    const given = reader.raw(reader.count(length - at));
    bytes.set(given, at);
    at += given.length;
    if (at < length) at += reader.count(length - at);
  }
  return bytes;
}

/** One simulation's turns, as bytes and with their seats' states. */
export class TurnCodec {
  readonly players: number;
  readonly #simulation: Simulation;
  readonly #types: readonly string[];
  /** Where an input has a field of the type `seat`. The state goes there, and is not sent twice. */
  readonly #seatOffsets: readonly number[];
  readonly #packed = new WeakMap<Uint8Array, Uint8Array>();
  #unpackedBytes = 0;

  constructor({ simulation, players }: Session) {
    this.players = players;
    this.#simulation = simulation;
    this.#types = Object.keys(simulation.definition.behaviour.actions ?? {}).sort();
    this.#seatOffsets = simulation.input.members.flatMap(({ field, offset }) =>
      "values" in field && field.values === seatField.values ? offset : [],
    );
  }

  /** What peers must have in common to read each other's turns. */
  get outline(): unknown {
    const { input, actionTypes } = this.#simulation;
    return [input.bytes, this.#seatOffsets, this.#types.map((type) => [type, actionTypes.get(type).struct.bytes])];
  }

  /** With no turn, it is a neutral one. */
  seated(state: SeatState, turn?: Turn): SeatTurn {
    let input = turn?.input ?? this.#simulation.input.neutral;
    for (const offset of this.#seatOffsets) {
      if (input[offset] !== stateCode(state)) (input = input.slice())[offset] = stateCode(state);
    }
    return { state, input, actions: turn?.actions ?? [] };
  }

  /** The first items that fit in a message, and always one. */
  fitting<Item>(items: Iterable<Item>, turnsOf: (item: Item) => readonly Turn[]): Item[] {
    const fitting: Item[] = [];
    let bytes = 0;
    for (const item of items) {
      for (const { input, actions } of turnsOf(item)) {
        bytes += actions.reduce((sum, { payload }) => sum + 1 + this.#pack(payload).length, 1 + input.length);
      }
      if (bytes > TURN_BUDGET_BYTES && fitting.length > 0) break;
      fitting.push(item);
    }
    return fitting;
  }

  write(writer: ByteWriter, { input, actions }: Turn, state: SeatState = "playing"): void {
    writer.count(actions.length * STATE_ROOM + stateCode(state));
    if (!isPlayed(state)) return;
    writer.raw(input.filter((_, offset) => !this.#seatOffsets.includes(offset)));
    for (const { type, payload } of actions) writer.count(this.#types.indexOf(type)).raw(this.#pack(payload));
  }

  beginMessage(): void {
    this.#unpackedBytes = 0;
  }

  read(reader: ByteReader, player: number): SeatTurn {
    const head = reader.count();
    const [state, count] = [SEAT_STATES[head % STATE_ROOM], Math.floor(head / STATE_ROOM)];
    ensure(state !== undefined && (isPlayed(state) || count === 0), "a turn is malformed");
    ensure(count <= MAX_TURN_ACTIONS, `a turn has more than ${MAX_TURN_ACTIONS} actions`);
    if (!isPlayed(state)) return this.seated(state);
    const struct = this.#simulation.input;
    const input = struct.neutral.map((_, at) => (this.#seatOffsets.includes(at) ? stateCode(state) : reader.byte()));
    struct.check(input, "input");
    return { state, input, actions: Array.from({ length: count }, () => this.#readAction(reader, player)) };
  }

  #readAction(reader: ByteReader, player: number): EncodedAction {
    const { actionTypes } = this.#simulation;
    const type = this.#types[reader.count()];
    ensure(type !== undefined, "an action is of no known type");
    const { bytes } = actionTypes.get(type).struct;
    ensure((this.#unpackedBytes += bytes) <= MAX_UNPACKED_BYTES, "its actions are too large together");
    return actionTypes.encode({ type, player, payload: unpackZeros(reader, bytes) }, this.players);
  }

  #pack(payload: Uint8Array): Uint8Array {
    const packed = this.#packed.get(payload) ?? packZeros(payload);
    this.#packed.set(payload, packed);
    return packed;
  }
}
