// The container that recordings, sidecars and saves share: a preamble, then checksummed chunks.

import crc32 from "crc-32";
import { RetickError } from "../../errors.ts";
import { checkLimit, type Limits } from "./limits.ts";
import { compress, MAX_RATIO } from "./compression.ts";
import { CHUNK_MIGRATIONS, FORMAT_VERSION, upgraderFor } from "./versions.ts";

const MAGIC = { recording: "RTKR", sidecar: "RTKC", save: "RTKS" } as const;
export type FileKind = keyof typeof MAGIC;

// prettier-ignore
const CHUNK_KINDS = [
  "header", "segment", "layout", "keyframe", "marker", "ending", "binding", "identity", "extras",
] as const;
export type ChunkKind = (typeof CHUNK_KINDS)[number];

const PREAMBLE_BYTES = 12;
const HEAD = { stored: 0, size: 4, tick: 8, kind: 12, check: 13, bytes: 16 } as const;
const CHECKSUM_BYTES = 4;
export const FRAMING_BYTES = HEAD.bytes + CHECKSUM_BYTES;

export interface Chunk {
  readonly kind: ChunkKind;
  readonly tick: number;
  /** Where it begins in its file. */
  readonly offset: number;
  /** Compressed if it is shorter than `size`. */
  readonly stored: Uint8Array;
  readonly size: number;
  /** Those of the reader that found it. */
  readonly limits: Limits;
}

/** Why a file's chunks stop before its bytes do. */
export interface Flaw {
  readonly status: "incomplete" | "corrupt";
  readonly reason: string;
}

export interface Container {
  readonly version: number;
  /** Those before any flaw. */
  readonly chunks: readonly Chunk[];
  readonly flaw: Flaw | undefined;
  /** The last checksum, which depends on every byte before it. */
  readonly seal: number;
}

const checksum = (bytes: Uint8Array, seed = 0): number => crc32.buf(bytes, seed) >>> 0;
const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
/** The kind, under 24 bits that check the head, so that a damaged length is not taken for a cut. */
const kindWord = (head: Uint8Array): number => ((checksum(head.subarray(0, HEAD.check)) << 8) | head[HEAD.kind]) >>> 0;

export function fileKindOf(bytes: Uint8Array): FileKind | undefined {
  const magic = String.fromCharCode(...bytes.subarray(0, 4));
  return (Object.keys(MAGIC) as FileKind[]).find((kind) => MAGIC[kind] === magic);
}

function readPreamble(bytes: Uint8Array, kind: FileKind): { version: number; seal: number } {
  if (bytes.length === 0) throw new RetickError("corrupt", "The file is empty.");
  const found = fileKindOf(bytes);
  if (found !== kind) {
    throw new RetickError("corrupt", `The file is ${found ? `a ${found}, ` : ""}not a retick ${kind}.`);
  }
  const seal = checksum(bytes.subarray(0, 8));
  if (bytes.length < PREAMBLE_BYTES || viewOf(bytes).getUint32(8, true) !== seal) {
    throw new RetickError("corrupt", "The file's first bytes are damaged or cut short.");
  }
  return { version: viewOf(bytes).getUint32(4, true), seal };
}

/** Checks every checksum, and decompresses nothing. */
export function readContainer(bytes: Uint8Array, fileKind: FileKind, limits: Limits): Container {
  checkLimit(limits, "fileBytes", bytes.length);
  const { version, seal: first } = readPreamble(bytes, fileKind);
  const upgrade = upgraderFor(version, CHUNK_MIGRATIONS);
  const view = viewOf(bytes);
  const chunks: Chunk[] = [];
  let [offset, seal, unpacked] = [PREAMBLE_BYTES, first, 0];
  const stop = (flaw?: Flaw): Container => ({ version, chunks: upgrade(chunks), flaw, seal });
  const cut = (): Container => stop({ status: "incomplete", reason: `The file is cut short after byte ${offset}.` });
  const damaged = (): Container => stop({ status: "corrupt", reason: `The chunk at byte ${offset} is damaged.` });

  while (offset < bytes.length) {
    if (offset + HEAD.bytes > bytes.length) return cut();
    const word = (member: number): number => view.getUint32(offset + member, true);
    const [length, size, tick] = [word(HEAD.stored), word(HEAD.size), word(HEAD.tick)];
    const kind = CHUNK_KINDS[bytes[offset + HEAD.kind]];
    if (!kind || word(HEAD.kind) !== kindWord(bytes.subarray(offset)) || length > size) return damaged();
    checkLimit(limits, "chunkBytes", size);
    checkLimit(limits, "unpackedBytes", (unpacked += size));
    checkLimit(limits, "ticks", tick);
    checkLimit(limits, "chunks", chunks.length + 1);
    const end = offset + HEAD.bytes + length;
    if (end + CHECKSUM_BYTES > bytes.length) return cut();
    const next = checksum(bytes.subarray(offset, end), seal);
    if (next !== view.getUint32(end, true) || size > length * MAX_RATIO) return damaged();
    chunks.push({ kind, tick, offset, size, limits, stored: bytes.subarray(end - length, end) });
    [offset, seal] = [end + CHECKSUM_BYTES, next];
  }
  return stop();
}

/** A chunk that is ready to write, but for its place. */
export type PackedChunk = Omit<Chunk, "offset" | "limits">;

const DENSE_TEXT = { bytes: 4e6, ratio: 100 };

export function packChunk(kind: ChunkKind, tick: number, table: Uint8Array, compression: boolean): PackedChunk {
  const packed = compression ? compress(table) : table;
  const isText = kind === "ending" || kind === "extras";
  // Packed too well, a long text would be past a reader's `decodedBytes`.
  const isTooDense = isText && table.length > DENSE_TEXT.bytes && table.length > packed.length * DENSE_TEXT.ratio;
  return { kind, tick, size: table.length, stored: packed.length < table.length && !isTooDense ? packed : table };
}

export const bytesOfChunks = (chunks: readonly PackedChunk[]): number =>
  chunks.reduce((sum, { stored }) => sum + stored.length + FRAMING_BYTES, 0);

/** Frames chunks for one file. Each checksum starts from the last, so that no chunk can be dropped or moved. */
export class ChunkWriter {
  bytes = PREAMBLE_BYTES;
  unpackedBytes = 0;
  chunks = 0;
  seal: number;
  #preamble: Uint8Array;

  constructor(kind: FileKind) {
    this.#preamble = Uint8Array.from({ length: PREAMBLE_BYTES }, (_, at) => MAGIC[kind].charCodeAt(at));
    viewOf(this.#preamble).setUint32(4, FORMAT_VERSION, true);
    this.seal = checksum(this.#preamble.subarray(0, 8));
    viewOf(this.#preamble).setUint32(8, this.seal, true);
  }

  /** Gives the bytes that come next in the file. */
  frame(chunks: readonly PackedChunk[]): Uint8Array {
    let at = this.#preamble.length;
    const bytes = new Uint8Array(at + bytesOfChunks(chunks));
    const view = viewOf(bytes);
    bytes.set(this.#preamble);
    this.#preamble = new Uint8Array(0);
    for (const { kind, tick, size, stored } of chunks) {
      const end = at + HEAD.bytes + stored.length;
      view.setUint32(at + HEAD.stored, stored.length, true);
      view.setUint32(at + HEAD.size, size, true);
      view.setUint32(at + HEAD.tick, tick, true);
      bytes[at + HEAD.kind] = CHUNK_KINDS.indexOf(kind);
      view.setUint32(at + HEAD.kind, kindWord(bytes.subarray(at)), true);
      bytes.set(stored, at + HEAD.bytes);
      this.seal = checksum(bytes.subarray(at, end), this.seal);
      view.setUint32(end, this.seal, true);
      at = end + CHECKSUM_BYTES;
      this.unpackedBytes += size;
    }
    this.bytes += bytesOfChunks(chunks);
    this.chunks += chunks.length;
    return bytes;
  }
}
