import type { ColumnInfo } from "../../ecs/state/state-plan.ts";
import { RetickError, show } from "../../errors.ts";
import type { Checkpoint } from "../record/checkpoint.ts";
import { indexChunks, type ChunkIndex, type Span } from "./chunk-index.ts";
import { readContainer, type Chunk } from "./chunks.ts";
import type { Ending } from "./ending.ts";
import { decodeHeader, type Assets, type Header } from "./header.ts";
import { KeyframeReader } from "./keyframe-chain.ts";
import { decodeLayout, readKeyframe, type Keyframe, type StoredKeyframe } from "./keyframe.ts";
import { decodeMarker, type Marker } from "./marker.ts";
import { decodeSegment, type Segment } from "./segment.ts";
import { resolveLimits, type Limits } from "./limits.ts";

export interface Metadata extends Header {
  readonly formatVersion: number;
  readonly startTick: number;
  readonly endTick: number;
  /** The ticks whose inputs it holds. */
  readonly frames: number;
  readonly bytes: number;
}

export interface ReadOptions {
  readonly limits?: Partial<Limits>;
}

/** Both ends count. Those left out are the recording's own. */
export interface TickRange {
  readonly from?: number;
  readonly to?: number;
}

export interface SeekOptions {
  /** Replays from the seed, or from where a clip or a pause leaves no choice, and not from the nearest keyframe. */
  readonly fromSeed?: boolean;
}

/** A recording's bytes, or what `readRecording` has made of them. */
export type RecordingSource = Uint8Array | ArrayBuffer | Recording;

/** The number of items at the front of a sorted list that pass a test. */
export function countWhile<Item>(items: ArrayLike<Item>, passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A file whose checksums have been checked. It needs no simulation, and all that it says is a claim. */
export class Recording {
  readonly metadata: Metadata;
  /** Of its structure alone. Unless it is `ok`, the rest describes the good prefix. */
  readonly status: "ok" | "incomplete" | "corrupt";
  readonly reason: string | undefined;
  /** The stretches of ticks that it holds: more than one if the recorder was paused. */
  readonly spans: readonly Span[];
  readonly keyframeTicks: readonly number[];
  /** The assets that are embedded. */
  readonly assets: Assets;
  /** @internal */
  readonly header: Header;
  /** @internal */
  readonly ending: Ending | undefined;
  /** @internal */
  readonly limits: Limits;
  /** @internal */
  readonly seal: number;
  /** @internal */
  readonly index: ChunkIndex;
  #columns: readonly ColumnInfo[] | undefined;
  #keyframes: KeyframeReader | undefined;
  #markers: readonly Marker[] | undefined;

  /** @internal */
  constructor(bytes: Uint8Array, limits: Limits) {
    const container = readContainer(bytes, "recording", limits);
    const [first] = container.chunks;
    if (first?.kind !== "header") {
      throw new RetickError("corrupt", `The recording has no header. ${container.flaw?.reason ?? ""}`.trim());
    }
    ({ header: this.header, embedded: this.assets } = decodeHeader(first));
    this.index = indexChunks(container);
    const { spans, flaw, ending, keyframes } = this.index;
    this.status = flaw?.status ?? "ok";
    this.reason = flaw?.reason;
    this.spans = spans;
    this.keyframeTicks = [...keyframes.keys()];
    this.ending = ending;
    this.limits = limits;
    this.seal = container.seal;
    // A spread with fields after it would leave V8 new hidden classes for every file, which only a full collection frees.
    this.metadata = Object.assign({}, this.header, {
      formatVersion: container.version,
      startTick: spans[0].from,
      endTick: spans[spans.length - 1].to,
      frames: spans.reduce((sum, { from, to }) => sum + to - from, 0),
      bytes: bytes.length,
    });
  }

  get markers(): readonly Marker[] {
    const { endTick } = this.metadata;
    return (this.#markers ??= this.index.markers.filter(({ tick }) => tick <= endTick).map(decodeMarker));
  }

  /** In order of tick. */
  *checkpoints(): Generator<Checkpoint> {
    for (const { checkpoints } of this.segments()) yield* checkpoints.values();
  }

  /** @internal */
  *segments(): Generator<Segment> {
    for (const { chunk, from } of this.index.segments) yield this.#decode(chunk, from);
  }

  /** @internal Undefined if it has no keyframe. */
  get columns(): readonly ColumnInfo[] | undefined {
    return (this.#columns ??= this.index.layout && decodeLayout(this.index.layout));
  }

  /** @internal Refuses a tick that it does not hold. */
  spanAt(tick: number): Span {
    const span = this.spans[countWhile(this.spans, ({ to }) => to < tick)];
    if (Number.isInteger(tick) && span?.from <= tick) return span;
    const held = this.spans.map(({ from, to }) => `${from} to ${to}`);
    const list = held.length > 6 ? [...held.slice(0, 5), "…", held[held.length - 1]] : held;
    throw new RetickError("usage", `The recording has no tick ${show(tick)}. It holds ticks ${list.join(", ")}.`);
  }

  /** @internal The first that holds a later tick. */
  spanAfter(tick: number): Span | undefined {
    return this.spans[countWhile(this.spans, ({ to }) => to <= tick)];
  }

  /** @internal Refuses a range whose ends it does not hold. */
  spansWithin({ from = this.metadata.startTick, to = this.metadata.endTick }: TickRange): Span[] {
    for (const tick of [from, to]) this.spanAt(tick);
    if (from > to) throw new RetickError("usage", `The first tick, ${from}, must not be after the last, ${to}.`);
    const cut = this.spans.map((span) => ({ from: Math.max(span.from, from), to: Math.min(span.to, to) }));
    return cut.filter((span) => span.from <= span.to);
  }

  /** @internal The tick of the last keyframe up to this one, or 0 for the seed. */
  keyframeBefore(tick: number): number {
    return this.keyframeTicks[countWhile(this.keyframeTicks, (at) => at <= tick) - 1] ?? 0;
  }

  /** @internal Where a replay starts from, to reach a tick. */
  originOf(tick: number, { fromSeed }: SeekOptions = {}): number {
    const { from } = this.spanAt(tick);
    return fromSeed ? from : this.keyframeBefore(tick);
  }

  /** @internal The last keyframe that a walk through a range takes on trust, or 0 if it takes none. */
  provedFromTick(range: TickRange & SeekOptions = {}): number {
    return this.originOf((this.spansWithin(range).at(-1) as Span).from, range);
  }

  /** @internal */
  keyframeAt(tick: number): Keyframe | undefined {
    if (!this.index.keyframes.has(tick)) return undefined;
    this.#keyframes ??= new KeyframeReader((index) => this.storedKeyframe(this.keyframeTicks[index]));
    return this.#keyframes.at(countWhile(this.keyframeTicks, (at) => at < tick));
  }

  /** @internal As the file has it, which may be as a patch. */
  storedKeyframe(tick: number): StoredKeyframe {
    return readKeyframe(this.index.keyframes.get(tick) as Chunk, this.columns ?? [], this.limits);
  }

  /** @internal The segment with the inputs that lead to this tick, if there are any. */
  segmentAt(tick: number): Segment | undefined {
    const { segments } = this.index;
    const entry = segments[countWhile(segments, ({ chunk }) => chunk.tick < tick)];
    return entry?.from < tick ? this.#decode(entry.chunk, entry.from) : undefined;
  }

  /** @internal A checkpoint that is stored apart from its tick's inputs. */
  loneCheckpointAt(tick: number): Checkpoint | undefined {
    const chunk = this.index.loneCheckpoints.get(tick);
    return chunk && this.#decode(chunk, tick).checkpoints.get(tick);
  }

  #decode(chunk: Chunk, from: number): Segment {
    return decodeSegment(chunk, from, this.header.frameBytes);
  }
}

export function asBytes(source: Uint8Array | ArrayBuffer, what: string): Uint8Array {
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  // A Node Buffer's `slice` and `map` differ from a typed array's.
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  throw new RetickError("usage", `${what} must be a Uint8Array or an ArrayBuffer, not ${show(source)}.`);
}

/**
 * Opens a recording, which keeps a view of the bytes. With no readable header it throws a `RetickError` whose code is
 * `corrupt`, `incompatible` or `limit`.
 */
export function readRecording(source: RecordingSource, { limits }: ReadOptions = {}): Recording {
  return source instanceof Recording ? source : new Recording(asBytes(source, "A recording"), resolveLimits(limits));
}
