// A file of checkpoints that belongs to one recording.

import { RetickError } from "../../errors.ts";
import type { Checkpoint } from "../record/checkpoint.ts";
import { ChunkWriter, packChunk, readContainer, type Chunk } from "./chunks.ts";
import { Binding } from "./generated/retick/binding.ts";
import { Segment as SegmentTable } from "./generated/retick/segment.ts";
import { emptySegment, readSegment, writeSegment } from "./segment.ts";
import { buildTable, readChunk, writeText } from "./tables.ts";
import { incompatible } from "./identity.ts";
import { InputTrack } from "./input-track.ts";
import type { Recording } from "./recording.ts";
import { Outlet, type Sink } from "../record/sink.ts";

export class SidecarWriter {
  readonly outlet: Outlet;
  readonly #chunks = new ChunkWriter("sidecar");
  readonly #segment = emptySegment(0, new InputTrack(0));
  readonly #recordingId: string;
  readonly #compression: boolean;

  constructor(sink: Sink, recordingId: string, compression: boolean) {
    this.outlet = new Outlet(sink);
    this.#recordingId = recordingId;
    this.#compression = compression;
  }

  add(checkpoint: Checkpoint): void {
    this.#segment.checkpoints.set(checkpoint.tick, checkpoint);
  }

  flush(tick: number): void {
    if (this.#segment.checkpoints.size === 0) return;
    const table = buildTable((builder) => writeSegment(builder, this.#segment));
    this.#segment.checkpoints.clear();
    this.outlet.write(this.#chunks.frame([packChunk("segment", tick, table, this.#compression)]));
  }

  /** Comes first with no seal, and last with the finished recording's. */
  bind(tick: number, seal = 0): void {
    const table = buildTable((builder) => Binding.createBinding(builder, writeText(builder, this.#recordingId), seal));
    this.outlet.write(this.#chunks.frame([packChunk("binding", tick, table, false)]));
  }
}

function readBinding(chunk: Chunk): { id: string | null; seal: number } {
  return readChunk(chunk, (buffer) => {
    const table = Binding.getRootAsBinding(buffer);
    return { id: table.recordingId(), seal: table.seal() };
  });
}

function readCheckpoints(bytes: Uint8Array, recording: Recording): Map<number, Checkpoint> {
  const { chunks, flaw } = readContainer(bytes, "sidecar", recording.limits);
  const [opening, closing] = chunks.filter(({ kind }) => kind === "binding").map(readBinding);
  // A killed recorder leaves both files cut short.
  const mayBeCut = recording.status !== "ok" && flaw?.status !== "corrupt";
  if (!opening || ((flaw || !closing) && !mayBeCut)) {
    throw new RetickError("corrupt", flaw?.reason ?? "The file is cut short.");
  }
  if (opening.id !== recording.header.id) incompatible("It belongs to another recording.");
  if (recording.status === "ok" && closing.seal !== recording.seal) {
    incompatible("The recording has changed since the two were written.");
  }
  const segments = chunks
    .filter(({ kind }) => kind === "segment")
    .map((chunk) => readChunk(chunk, (buffer) => readSegment(SegmentTable.getRootAsSegment(buffer), 0, 0)));
  return new Map(segments.flatMap(({ checkpoints }) => [...checkpoints]));
}

/** Gives its checkpoints by tick. */
export function readSidecar(bytes: Uint8Array, recording: Recording): Map<number, Checkpoint> {
  try {
    return readCheckpoints(bytes, recording);
  } catch (cause) {
    if (!(cause instanceof RetickError)) throw cause;
    throw new RetickError(cause.code, `The sidecar cannot be used. ${cause.message}`, { cause });
  }
}
