import type { Builder, Offset } from "flatbuffers";
import type { Checkpoint } from "../record/checkpoint.ts";
import { isObject, parseJson } from "./json.ts";
import { Checkpoint as CheckpointTable } from "./generated/retick/checkpoint.ts";
import { Stream } from "./generated/retick/stream.ts";
import { ensure, hashToWord, readList, required, wordToHash, writeBytes, writeList, writeText } from "./tables.ts";
import { asName } from "./text.ts";

const STATE_BYTES = 16;
/** Streams, marks and events only explain a divergence, and a verdict repeats them, so more than this is left out. */
const MOST_STREAMS = 256;
const MOST_CHARACTERS = 32_000;

const unlessLong = (text: string | null): string | null =>
  text !== null && text.length > MOST_CHARACTERS ? null : text;

function littleEndian(value: bigint): Uint8Array {
  const bytes: number[] = [];
  for (let rest = value; rest > 0n; rest >>= 8n) bytes.push(Number(rest & 0xffn));
  return Uint8Array.from(bytes);
}

type Mark = Checkpoint["marks"][number];

const markToList = ({ phase, system, stream, draws }: Mark): unknown[] => [phase, system, stream, draws];

function markFromList(list: unknown): Mark {
  const [phase, system, stream, draws] = Array.isArray(list) ? list : [];
  const areNames = typeof phase === "string" && typeof system === "string" && typeof stream === "string";
  ensure(areNames && Number.isInteger(draws), "a mark is malformed");
  return { phase, system, stream, draws };
}

export function writeCheckpoint(builder: Builder, checkpoint: Checkpoint): Offset {
  const { streams, marks, events } = checkpoint;
  return CheckpointTable.createCheckpoint(
    builder,
    checkpoint.tick,
    hashToWord(checkpoint.stateHash),
    hashToWord(checkpoint.commandHash),
    writeList(builder, streams, (_, { name, state, draws }) =>
      Stream.createStream(builder, writeText(builder, name), writeBytes(builder, littleEndian(state)), BigInt(draws)),
    ),
    marks.length > 0 ? writeText(builder, JSON.stringify(marks.map(markToList))) : 0,
    Object.keys(events).length > 0 ? writeText(builder, JSON.stringify(events)) : 0,
  );
}

function readStream(table: Stream): Checkpoint["streams"][number] {
  const bytes = table.stateArray() ?? new Uint8Array(0);
  ensure(bytes.length <= STATE_BYTES, "a stream's state is too long");
  const state = bytes.reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n);
  return { name: asName(required(table.name(), "name of a stream")), state, draws: Number(table.draws()) };
}

export function readCheckpoint(table: CheckpointTable): Checkpoint {
  const streams = readList(Math.min(table.streamsLength(), MOST_STREAMS), table.streams.bind(table), readStream);
  const marks = parseJson(unlessLong(table.marks()) ?? "[]", "a list of marks");
  const events = parseJson(unlessLong(table.events()) ?? "{}", "a summary of events");
  ensure(Array.isArray(marks), "its marks are no list");
  ensure(isObject(events) && Object.values(events).every(Number.isInteger), "a summary of events is malformed");
  return {
    tick: table.tick(),
    stateHash: wordToHash(table.stateHash()),
    commandHash: wordToHash(table.commandHash()),
    streams,
    marks: marks.map(markFromList),
    events: events as Checkpoint["events"],
  };
}
