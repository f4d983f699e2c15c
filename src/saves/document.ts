// The JSON form of a save.

import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import crc32 from "crc-32";
import { mapValues } from "../ecs/schema/schema.ts";
import { messageOf, RetickError } from "../errors.ts";
import type { EncodedAction } from "../sim/actions.ts";
import { addAction, emptySegment, timedActions } from "../replay/format/segment.ts";
import { ensure } from "../replay/format/tables.ts";
import { DOCUMENT_MIGRATIONS, FORMAT_VERSION, upgraderFor } from "../replay/format/versions.ts";
import { parseSeed } from "../replay/format/identity.ts";
import { InputTrack } from "../replay/format/input-track.ts";
import { isObject, parseJson, throughJson, toJson, type JsonObject } from "../replay/format/json.ts";
import { joinBytes } from "../replay/record/sink.ts";
import { asEvents, type SaveContents, type Values } from "./contents.ts";
import type { LogData } from "./log.ts";
import { valuesOf } from "./values.ts";
import { asPayloads } from "./waiting.ts";

export const DOCUMENT_KIND = "retick.save";

const withHexPayload = (action: EncodedAction): object => ({ ...action, payload: bytesToHex(action.payload) });

function logToJson({ segment, events }: LogData): JsonObject {
  const { runs, frames, frameBytes } = segment.inputs;
  const frameOf = (run: number): string => bytesToHex(frames.subarray(run * frameBytes, (run + 1) * frameBytes));
  const inputs = Array.from(runs, (ticks, run) => [ticks, frameOf(run)]);
  return { fromTick: segment.from, frameBytes, inputs, actions: timedActions(segment).map(withHexPayload), events };
}

/** One line for each member and each column, so that two saves can be compared with a text diff. */
function layOut(members: JsonObject, indent = ""): string {
  const lines = Object.entries(members).flatMap(([name, value]) => {
    const isOpened = indent === "" && (name === "state" || name === "log") && isObject(value);
    return value === undefined ? [] : `${indent}  ${toJson(name)}: ${isOpened ? layOut(value, "  ") : toJson(value)}`;
  });
  return `{\n${lines.join(",\n")}\n${indent}}`;
}

const UNCHECKED = ["checksum", "engineVersion", "schemaVersion"];

const inOrder = (_name: string, value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** The state hash leaves out the seed, the settings and more. No layout or order of members changes this. */
function checksumOf(document: JsonObject): string {
  const members = Object.fromEntries(Object.entries(document).filter(([name]) => !UNCHECKED.includes(name)));
  return (crc32.str(JSON.stringify(members, inOrder)) >>> 0).toString(16).padStart(8, "0");
}

export function encodeDocument({
  identity,
  state,
  submitted,
  submittedValues,
  listeners,
  log,
  ...position
}: SaveContents): string {
  const { engineVersion, ...run } = identity;
  const document = {
    kind: DOCUMENT_KIND,
    schemaVersion: FORMAT_VERSION,
    engineVersion,
    ...run,
    ...position,
    state: valuesOf(state),
    submitted: submitted.map(withHexPayload),
    submittedValues,
    listeners: mapValues(listeners, bytesToHex),
    log: log && logToJson(log),
  };
  return `${layOut({ ...document, checksum: checksumOf(throughJson(document) as JsonObject) })}\n`;
}

function whole(value: unknown, name: string): number {
  ensure(typeof value === "number" && value >>> 0 === value, `"${name}" must be a whole number`);
  return value;
}

function text(value: unknown, name: string, form = /^/): string {
  ensure(typeof value === "string" && form.test(value), `"${name}" is missing or malformed`);
  return value;
}

function object(value: unknown, name: string): JsonObject {
  ensure(isObject(value), `"${name}" must be an object`);
  return value;
}

function list(value: unknown, name: string): unknown[] {
  ensure(Array.isArray(value), `"${name}" must be a list`);
  return value;
}

function actionOf(value: unknown): EncodedAction {
  const { type, player, payload } = object(value, "action");
  return { type: text(type, "type"), player: whole(player, "player"), payload: hexToBytes(text(payload, "payload")) };
}

function logFromJson(log: JsonObject): LogData {
  const frameBytes = whole(log.frameBytes, "frameBytes");
  const runs = list(log.inputs, "inputs").map((run) => {
    const [ticks, hex] = list(run, "inputs");
    const frame = hexToBytes(text(hex, "inputs"));
    ensure(
      whole(ticks, "inputs") > 0 && (ticks as number) < 256 && frame.length === frameBytes,
      "an input is malformed",
    );
    return { ticks: ticks as number, frame };
  });
  const lengths = Uint8Array.from(runs, ({ ticks }) => ticks);
  const inputs = new InputTrack(frameBytes, lengths, joinBytes(runs.map(({ frame }) => frame)));
  const segment = emptySegment(whole(log.fromTick, "fromTick"), inputs);
  for (const action of list(log.actions, "actions")) {
    addAction(segment, { tick: whole(object(action, "action").tick, "tick"), ...actionOf(action) });
  }
  return { segment, events: log.events === undefined ? undefined : asEvents(log.events) };
}

const HASH = /^[\da-f]{16}$/;

function contentsOf(save: JsonObject): SaveContents<Values> {
  const identity = {
    simulation: text(save.simulation, "simulation"),
    rulesVersion: whole(save.rulesVersion, "rulesVersion"),
    seed: parseSeed(Number.isSafeInteger(save.seed) ? String(save.seed) : text(save.seed, "seed")),
    players: whole(save.players, "players"),
    settings: object(save.settings, "settings"),
    assets: mapValues(object(save.assets, "assets"), (digest) => text(digest, "assets")),
    hashScheme: text(save.hashScheme, "hashScheme"),
    engineVersion: text(save.engineVersion, "engineVersion"),
  };
  return {
    identity,
    tick: whole(save.tick, "tick"),
    stateHash: save.stateHash === undefined ? undefined : text(save.stateHash, "stateHash", HASH),
    commandHash: text(save.commandHash, "commandHash", HASH),
    state: { values: object(save.state, "state") },
    submitted: list(save.submitted, "submitted").map(actionOf),
    submittedValues: save.submittedValues === undefined ? undefined : asPayloads(save.submittedValues),
    listeners: mapValues(object(save.listeners, "listeners"), (hex) => hexToBytes(text(hex, "listeners"))),
    log: save.log === undefined ? undefined : logFromJson(object(save.log, "log")),
  };
}

export function decodeDocument(json: string): SaveContents<Values> & { readonly isEdited: boolean } {
  const document = parseJson(json, "The file is no binary save, and it");
  if (!isObject(document) || document.kind !== DOCUMENT_KIND) {
    throw new RetickError("corrupt", `The file is not a retick save: its "kind" is not "${DOCUMENT_KIND}".`);
  }
  try {
    const upgrade = upgraderFor(whole(document.schemaVersion, "schemaVersion"), DOCUMENT_MIGRATIONS);
    const { stateHash, checksum } = document;
    const isEdited = stateHash !== undefined && checksum !== undefined && checksum !== checksumOf(document);
    return { ...contentsOf(upgrade(document)), isEdited };
  } catch (cause) {
    if (cause instanceof RetickError) throw cause;
    throw new RetickError("corrupt", `The save is damaged: ${messageOf(cause)}.`, { cause });
  }
}
