import { RetickError } from "../../errors.ts";
import type { Chunk, Container, Flaw } from "./chunks.ts";
import { decodeEnding, type Ending } from "./ending.ts";

/** Ticks that follow from the state at `from`: the seed's if that is 0, and otherwise a keyframe's. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** Where each part of a recording lies, from the heads of its chunks. */
export interface ChunkIndex {
  readonly spans: Span[];
  readonly segments: { readonly chunk: Chunk; readonly from: number }[];
  readonly loneCheckpoints: Map<number, Chunk>;
  readonly keyframes: Map<number, Chunk>;
  readonly markers: Chunk[];
  /** The chunks that make sense, in the file's order. */
  readonly chunks: Chunk[];
  layout?: Chunk;
  ending?: Ending;
  flaw?: Flaw;
}

/** Gives false for a chunk that cannot stand where it does. */
function place(index: ChunkIndex, chunk: Chunk): boolean {
  const { spans, keyframes, loneCheckpoints } = index;
  const { kind, tick } = chunk;
  const span = spans[spans.length - 1];
  if (index.ending || tick < span.to) return false;
  switch (kind) {
    case "header":
      return index.chunks.length === 0;
    case "segment":
      if (tick === span.to && loneCheckpoints.has(tick)) return false;
      if (tick === span.to) loneCheckpoints.set(tick, chunk);
      index.segments.push({ chunk, from: span.to });
      spans[spans.length - 1] = { from: span.from, to: tick };
      return true;
    case "layout":
      return (index.layout ??= chunk) === chunk;
    case "keyframe":
      if (!index.layout || keyframes.has(tick)) return false;
      // A recording that begins mid-run has no span from the seed.
      if (tick > 0 && index.segments.length === 0 && keyframes.size === 0) spans.pop();
      if (tick > span.to) spans.push({ from: tick, to: tick });
      keyframes.set(tick, chunk);
      return true;
    case "marker":
      index.markers.push(chunk);
      return true;
    case "ending":
      if (tick === span.to) index.ending = decodeEnding(chunk);
      return tick === span.to;
    default:
      return false;
  }
}

function faultOf(index: ChunkIndex, chunk: Chunk): string | undefined {
  try {
    return place(index, chunk) ? undefined : `The ${chunk.kind} at byte ${chunk.offset} is out of place.`;
  } catch (error) {
    if (error instanceof RetickError && error.code !== "limit") return error.message;
    throw error;
  }
}

export function indexChunks({ chunks, flaw }: Container): ChunkIndex {
  const index: ChunkIndex = {
    spans: [{ from: 0, to: 0 }],
    segments: [],
    loneCheckpoints: new Map(),
    keyframes: new Map(),
    markers: [],
    chunks: [],
  };
  for (const chunk of chunks) {
    const reason = faultOf(index, chunk);
    if (reason) return { ...index, flaw: { status: "corrupt", reason } };
    index.chunks.push(chunk);
  }
  if (index.ending) return { ...index, flaw: flaw && { status: "corrupt", reason: "Bytes follow the file's ending." } };
  const reason = "The file has no ending: it was cut short, or its recorder did not finish.";
  return { ...index, flaw: flaw ?? { status: "incomplete", reason } };
}
