import type { Builder, Offset } from "flatbuffers";
import { RetickError } from "../errors.ts";
import { ChunkWriter, packChunk, readContainer, type Chunk } from "../replay/format/chunks.ts";
import { Extras } from "../replay/format/generated/retick/extras.ts";
import { Identity } from "../replay/format/generated/retick/identity.ts";
import { ListenerState } from "../replay/format/generated/retick/listener-state.ts";
import { Log } from "../replay/format/generated/retick/log.ts";
import { readIdentity, writeIdentity } from "../replay/format/header.ts";
import { decodeKeyframe, decodeLayout, encodeKeyframe, encodeLayout } from "../replay/format/keyframe.ts";
import { readAction, readSegment, writeAction, writeSegment } from "../replay/format/segment.ts";
import {
  buildTable,
  NO_BYTES,
  readChunk,
  readList,
  required,
  writeBytes,
  writeList,
  writeText,
} from "../replay/format/tables.ts";
import { parseJson, toJson } from "../replay/format/json.ts";
import type { Limits } from "../replay/format/limits.ts";
import { asEvents, type SaveContents } from "./contents.ts";
import type { LogData } from "./log.ts";
import { asPayloads } from "./waiting.ts";

const ORDER = ["identity", "layout", "keyframe", "extras"] as const;

function writeLog(builder: Builder, { segment, events }: LogData): Offset {
  const [ticks, eventText] = [writeSegment(builder, segment), events ? builder.createString(toJson(events)) : 0];
  Log.startLog(builder);
  Log.addFromTick(builder, segment.from);
  Log.addFrameBytes(builder, segment.inputs.frameBytes);
  Log.addTicks(builder, ticks);
  Log.addEvents(builder, eventText);
  return Log.endLog(builder);
}

function writeExtras(builder: Builder, { submitted, submittedValues, listeners, log }: SaveContents): Offset {
  const actions = writeList(builder, submitted, writeAction);
  const states = writeList(builder, Object.entries(listeners), (_, [name, bytes]) =>
    ListenerState.createListenerState(builder, builder.createString(name), writeBytes(builder, bytes)),
  );
  const logTable = log ? writeLog(builder, log) : 0;
  const values = writeText(builder, submittedValues && toJson(submittedValues));
  Extras.startExtras(builder);
  Extras.addSubmitted(builder, actions);
  Extras.addListeners(builder, states);
  Extras.addLog(builder, logTable);
  Extras.addSubmittedValues(builder, values);
  return Extras.endExtras(builder);
}

export function encodeSave(save: SaveContents & { stateHash: string }): Uint8Array {
  const tables = {
    identity: buildTable((builder) => writeIdentity(builder, save.identity)),
    layout: encodeLayout(save.state.columns),
    keyframe: encodeKeyframe(save),
    extras: buildTable((builder) => writeExtras(builder, save)),
  };
  return new ChunkWriter("save").frame(ORDER.map((kind) => packChunk(kind, save.tick, tables[kind], true)));
}

function readLog(table: Log): LogData {
  const segment = readSegment(required(table.ticks(), "logged ticks"), table.fromTick(), table.frameBytes());
  const events = table.events();
  return { segment, events: events === null ? undefined : asEvents(parseJson(events, "its event log")) };
}

function decodeExtras(chunk: Chunk): Pick<SaveContents, "submitted" | "submittedValues" | "listeners" | "log"> {
  return readChunk(chunk, (buffer) => {
    const table = Extras.getRootAsExtras(buffer);
    const listeners = readList(table.listenersLength(), table.listeners.bind(table), (state: ListenerState) => [
      required(state.name(), "name of a listener"),
      new Uint8Array(state.contentArray() ?? NO_BYTES),
    ]);
    const [log, values] = [table.log(), table.submittedValues()];
    return {
      submitted: readList(table.submittedLength(), table.submitted.bind(table), readAction),
      submittedValues: values === null ? undefined : asPayloads(parseJson(values, "its list of waiting actions")),
      listeners: Object.fromEntries(listeners),
      log: log ? readLog(log) : undefined,
    };
  });
}

export function decodeSave(bytes: Uint8Array, limits: Limits): SaveContents {
  const { chunks, flaw } = readContainer(bytes, "save", limits);
  if (flaw || chunks.map(({ kind }) => kind).join() !== ORDER.join()) {
    throw new RetickError("corrupt", flaw?.reason ?? "The save is cut short, or its parts are out of order.");
  }
  const [head, layout, keyframe, extras] = chunks;
  const { identity } = readChunk(head, (buffer) => readIdentity(Identity.getRootAsIdentity(buffer)));
  return { identity, ...decodeKeyframe(keyframe, decodeLayout(layout), limits), ...decodeExtras(extras) };
}
