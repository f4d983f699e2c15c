import type { Builder, Offset } from "flatbuffers";
import type { EncodedAction } from "../../sim/actions.ts";
import type { Checkpoint } from "../record/checkpoint.ts";
import { InputTrack } from "./input-track.ts";
import { readCheckpoint, writeCheckpoint } from "./checkpoint.ts";
import type { Chunk } from "./chunks.ts";
import { fromPlanes, toPlanes } from "./compression.ts";
import { Action } from "./generated/retick/action.ts";
import { Segment as SegmentTable } from "./generated/retick/segment.ts";
import { ensure, NO_BYTES, readChunk, readList, required, writeBytes, writeList, writeText } from "./tables.ts";

/** What happened in the ticks after `from`. */
export interface Segment {
  readonly from: number;
  readonly inputs: InputTrack;
  /** By tick, in order. */
  readonly actions: Map<number, EncodedAction[]>;
  readonly checkpoints: Map<number, Checkpoint>;
}

export interface TimedAction extends EncodedAction {
  readonly tick: number;
}

export function emptySegment(from: number, inputs: InputTrack): Segment {
  return { from, inputs, actions: new Map(), checkpoints: new Map() };
}

export function timedActions({ actions }: Segment): TimedAction[] {
  return [...actions].flatMap(([tick, list]) => list.map((action) => ({ tick, ...action })));
}

/** A tick tries its actions by player, so no run gives another order. */
export function checkOrder(earlier: EncodedAction | undefined, action: EncodedAction): void {
  ensure(!earlier || earlier.player <= action.player, "a tick's actions are not in the order of their players");
}

export function addAction({ from, inputs, actions }: Segment, { tick, ...action }: TimedAction): void {
  ensure(tick > from && tick <= from + inputs.ticks, "an action lies outside its ticks");
  checkOrder(actions.get(tick)?.at(-1), action);
  if (!actions.get(tick)?.push(action)) actions.set(tick, [action]);
}

export function writeAction(builder: Builder, action: EncodedAction & { tick?: number }): Offset {
  const { tick = 0, type, player, payload } = action;
  return Action.createAction(builder, tick, writeText(builder, type), player, writeBytes(builder, payload));
}

export function readAction(table: Action): EncodedAction {
  const payload = new Uint8Array(table.payloadArray() ?? NO_BYTES);
  return { type: required(table.type(), "type of an action"), player: table.player(), payload };
}

export function writeSegment(builder: Builder, segment: Segment): Offset {
  const { runs, frames, frameBytes } = segment.inputs;
  const changes = frames.map((byte, at) => (at < frameBytes ? byte : byte - frames[at - frameBytes]));
  const planes = new Uint8Array(frames.length);
  toPlanes(changes, frameBytes, planes);
  return SegmentTable.createSegment(
    builder,
    writeBytes(builder, runs),
    writeBytes(builder, planes),
    writeList(builder, timedActions(segment), writeAction),
    writeList(builder, [...segment.checkpoints.values()], writeCheckpoint),
  );
}

function readInputs(table: SegmentTable, frameBytes: number): InputTrack {
  const [runs, planes] = [table.runsArray() ?? NO_BYTES, table.framesArray() ?? NO_BYTES];
  ensure(planes.length === runs.length * frameBytes && !runs.includes(0), "its inputs do not add up");
  const frames = new Uint8Array(planes.length);
  if (frames.length > 0) fromPlanes(planes, frameBytes, frames);
  for (let at = frameBytes; at < frames.length; at++) frames[at] += frames[at - frameBytes];
  return new InputTrack(frameBytes, new Uint8Array(runs), frames);
}

export function readSegment(table: SegmentTable, from: number, frameBytes: number): Segment {
  const segment = emptySegment(from, readInputs(table, frameBytes));
  readList(table.actionsLength(), table.actions.bind(table), (action: Action) =>
    addAction(segment, { tick: action.tick(), ...readAction(action) }),
  );
  for (const checkpoint of readList(table.checkpointsLength(), table.checkpoints.bind(table), readCheckpoint)) {
    ensure(!segment.checkpoints.has(checkpoint.tick), "it has two checkpoints of one tick");
    segment.checkpoints.set(checkpoint.tick, checkpoint);
  }
  return segment;
}

/** A segment of no ticks holds the checkpoint of the tick it stands at. */
export function decodeSegment(chunk: Chunk, from: number, frameBytes: number): Segment {
  return readChunk(chunk, (buffer) => {
    const segment = readSegment(SegmentTable.getRootAsSegment(buffer), from, frameBytes);
    ensure(from + segment.inputs.ticks === chunk.tick, "its inputs do not cover its ticks");
    for (const tick of segment.checkpoints.keys()) {
      ensure(tick === chunk.tick || (tick > from && tick < chunk.tick), "a checkpoint lies outside its ticks");
    }
    return segment;
  });
}
