import { RetickError } from "../../errors.ts";
import type { EncodedAction } from "../../sim/actions.ts";
import type { Session } from "../../sim/session.ts";
import { checkpointOf, type Checkpoint } from "./checkpoint.ts";
import { bytesOfChunks, ChunkWriter, packChunk, type ChunkKind, type PackedChunk } from "../format/chunks.ts";
import { encodeEnding, type Ending } from "../format/ending.ts";
import { encodeHeader, type Header } from "../format/header.ts";
import { KeyframeWriter } from "../format/keyframe-chain.ts";
import { encodeLayout } from "../format/keyframe.ts";
import { encodeMarker } from "../format/marker.ts";
import { emptySegment, writeSegment, type Segment } from "../format/segment.ts";
import { buildTable } from "../format/tables.ts";
import { InputTrack } from "../format/input-track.ts";
import { DEFAULT_LIMITS } from "../format/limits.ts";
import { headerOf, type RecordSettings } from "./record-options.ts";
import { SidecarWriter } from "../format/sidecar.ts";
import { Outlet, type Sink } from "./sink.ts";

/** Kept free under a size limit, for one more tick, the last checkpoint and the ending. */
const CLOSING_BYTES = 1024;
const CLOSING_CHUNKS = 8;
/** More than a table takes beside the data in it. */
const TABLE_BYTES = 64;
/** Bounds the memory that waits to be written, whatever the autosave interval. */
const MAX_PENDING_BYTES = 1 << 20;

const roomFor = ({ streams, marks, events }: Checkpoint): number =>
  TABLE_BYTES * (1 + streams.length + marks.length + Object.keys(events).length);

/** Turns what a session does into chunks. Whatever it has written is a recording that plays. */
export class RecordingWriter {
  readonly header: Header;
  readonly #session: Session;
  readonly #settings: RecordSettings;
  readonly #chunks = new ChunkWriter("recording");
  readonly #keyframes = new KeyframeWriter();
  readonly #outlet: Outlet;
  readonly #sidecar: SidecarWriter | undefined;
  #segment: Segment;
  /** An estimate, on the high side, for the segment's actions and checkpoints. */
  #tableBytes = 0;
  #lastCheckpoint = -1;
  #hasLayout = false;

  constructor(session: Session, sink: Sink, settings: RecordSettings) {
    this.header = headerOf(session, settings);
    this.#session = session;
    this.#settings = settings;
    this.#outlet = new Outlet(sink);
    this.#sidecar = settings.sidecar && new SidecarWriter(settings.sidecar, settings.id, settings.compression);
    this.#segment = emptySegment(session.ticks, new InputTrack(this.header.frameBytes));
  }

  /** The last tick that it holds. */
  get tick(): number {
    return this.#segment.from + this.#segment.inputs.ticks;
  }

  get bytes(): number {
    return this.#chunks.bytes;
  }

  get error(): RetickError | undefined {
    return this.#outlet.error ?? this.#sidecar?.outlet.error;
  }

  /** Writes the header, and the state where the seed does not give it. */
  begin(): void {
    const { embedAssets, maxBytes } = this.#settings;
    const header = this.#pack("header", encodeHeader(this.header, embedAssets ? this.#session.simulation.assets : {}));
    const opening = this.tick === 0 ? [header] : [header, ...this.#packKeyframe()];
    if (!this.#write(opening)) {
      const needed = this.bytes + bytesOfChunks(opening) + CLOSING_BYTES;
      throw new RetickError("limit", `The recording needs ${needed} bytes to begin, and is limited to ${maxBytes}.`);
    }
    if (!this.error) this.#sidecar?.bind(this.tick);
    if (this.tick > 0 || this.#settings.checkpointInterval === 0) return;
    this.#checkpoint(false);
    this.flush();
  }

  /** Takes the tick that has just run. Like the methods below, it gives false at a limit. */
  append(frame: Uint8Array, actions: readonly EncodedAction[]): boolean {
    const { checkpointInterval, keyframeInterval, autosaveInterval } = this.#settings;
    const { inputs } = this.#segment;
    if (inputs.ticks >= autosaveInterval) this.flush();
    inputs.append(frame);
    const { tick } = this;
    if (actions.length > 0) {
      this.#segment.actions.set(tick, [...actions]);
      for (const { type, payload } of actions) this.#tableBytes += TABLE_BYTES + type.length + payload.length;
    }
    if (checkpointInterval > 0 && tick % checkpointInterval === 0) this.#checkpoint(true);
    if (tick >= DEFAULT_LIMITS.ticks) return false;
    if (keyframeInterval > 0 && tick % keyframeInterval === 0) return this.keyframe();
    const pending = inputs.bytes + this.#tableBytes;
    if (pending < MAX_PENDING_BYTES && this.#hasRoom(pending)) return true;
    this.flush();
    return this.#hasRoom(TABLE_BYTES);
  }

  /** After a gap, this is also where the recording goes on from. */
  keyframe(): boolean {
    this.flush();
    if (!this.#write(this.#packKeyframe())) return false;
    this.#segment = emptySegment(this.#session.ticks, this.#segment.inputs);
    return true;
  }

  marker(name: string): boolean {
    const chunks = [this.#pack("marker", encodeMarker(name))];
    if (!this.#hasRoom(this.#segment.inputs.bytes + this.#tableBytes + bytesOfChunks(chunks))) this.flush();
    return this.#write(chunks);
  }

  /** Gives the present tick a checkpoint in the recording itself, as the last tick of a span must have. */
  closeSpan(isTraced: boolean): void {
    if (this.#lastCheckpoint !== this.tick) this.#keep(checkpointOf(this.#session, isTraced));
    this.flush();
  }

  flush(): void {
    const segment = this.#segment;
    const { tick } = this;
    if (segment.inputs.ticks > 0 || segment.checkpoints.size > 0) {
      const table = buildTable((builder) => writeSegment(builder, segment));
      this.#outlet.write(this.#chunks.frame([this.#pack("segment", table)]));
      segment.inputs.clear();
      this.#segment = emptySegment(tick, segment.inputs);
      this.#tableBytes = 0;
    }
    this.#sidecar?.flush(tick);
  }

  end(ending: Ending): void {
    this.flush();
    this.#outlet.write(this.#chunks.frame([this.#pack("ending", encodeEnding(ending))]));
    this.#sidecar?.bind(this.tick, this.#chunks.seal);
  }

  close(): void {
    this.#outlet.close();
    this.#sidecar?.outlet.close();
  }

  async settled(): Promise<void> {
    await Promise.all([this.#outlet.settled(), this.#sidecar?.outlet.settled()]);
  }

  #checkpoint(isTraced: boolean): void {
    const checkpoint = checkpointOf(this.#session, isTraced);
    if (this.#sidecar) this.#sidecar.add(checkpoint);
    else this.#keep(checkpoint);
  }

  #keep(checkpoint: Checkpoint): void {
    this.#segment.checkpoints.set(checkpoint.tick, checkpoint);
    this.#tableBytes += roomFor(checkpoint);
    this.#lastCheckpoint = checkpoint.tick;
  }

  #packKeyframe(): PackedChunk[] {
    const { ticks: tick, stateHash, commandHash } = this.#session;
    const state = this.#session.state.keep();
    const keyframe = this.#pack("keyframe", this.#keyframes.encode({ tick, stateHash, commandHash, state }), tick);
    return this.#hasLayout ? [keyframe] : [this.#pack("layout", encodeLayout(state.columns)), keyframe];
  }

  #pack(kind: ChunkKind, table: Uint8Array, tick = this.tick): PackedChunk {
    return packChunk(kind, tick, table, this.#settings.compression);
  }

  // A reader's own limits hold here too, so that nothing is written that cannot be read.
  #hasRoom(bytes: number, unpacked = bytes): boolean {
    const written = this.#chunks;
    const closing = CLOSING_BYTES + this.header.frameBytes;
    return (
      written.bytes + bytes + closing <= this.#settings.maxBytes &&
      written.unpackedBytes + unpacked + 2 * MAX_PENDING_BYTES <= DEFAULT_LIMITS.unpackedBytes &&
      written.chunks + CLOSING_CHUNKS <= DEFAULT_LIMITS.chunks &&
      unpacked <= DEFAULT_LIMITS.chunkBytes
    );
  }

  #write(chunks: readonly PackedChunk[]): boolean {
    const unpacked = chunks.reduce((sum, { size }) => sum + size, 0);
    if (!this.#hasRoom(bytesOfChunks(chunks), unpacked)) return false;
    this.#hasLayout ||= chunks.some(({ kind }) => kind === "layout");
    this.#outlet.write(this.#chunks.frame(chunks));
    return true;
  }
}
