// Reading and writing FlatBuffers tables. The JavaScript runtime has no verifier, so the bounds are checked here.

import { Builder, ByteBuffer, type Encoding, type Offset } from "flatbuffers";
import { messageOf, RetickError } from "../../errors.ts";
import type { Chunk } from "./chunks.ts";
import { decompress } from "./compression.ts";
import { checkLimit } from "./limits.ts";

export function ensure(condition: unknown, fault: string): asserts condition {
  if (!condition) throw new RangeError(fault);
}

/** Text and tables become objects many times their size, so a chunk may hold only so much for each byte of the file. */
const DECODED_PER_STORED_BYTE = 128;
/** What a table counts as. */
const TABLE_BYTES = 32;
/** They hold nothing else, so one that is too large need not be inflated. */
const ONLY_TEXT: readonly Chunk["kind"][] = ["layout", "marker", "ending", "binding"];

function checkDecoded({ limits, stored }: Chunk, bytes: number): void {
  checkLimit(limits, "decodedBytes", bytes - stored.length * DECODED_PER_STORED_BYTE);
}

/** It overrides internals of FlatBuffers, whose version is pinned for that. */
class BoundedBuffer extends ByteBuffer {
  readonly #size: number;
  /** Many offsets may point at one long string or vector. A sound table has each once. */
  #unread: number;
  readonly #chunk: Chunk;
  #decoded = 0;

  constructor(chunk: Chunk) {
    const { stored, size } = chunk;
    const bytes = stored.length < size ? decompress(stored, size) : stored;
    super(bytes);
    this.#chunk = chunk;
    this.#size = this.#unread = bytes.length;
  }

  #within(at: number, length: number): number {
    ensure(at >= 0 && length >= 0 && at + length <= this.#size, "an offset points outside it");
    return at;
  }

  override readUint8(at: number): number {
    return super.readUint8(this.#within(at, 1));
  }

  override readUint16(at: number): number {
    return super.readUint16(this.#within(at, 2));
  }

  override readInt32(at: number): number {
    return super.readInt32(this.#within(at, 4));
  }

  override __vector_len(at: number): number {
    const length = super.__vector_len(at);
    this.#within(this.__vector(at), length);
    ensure((this.#unread -= length) >= 0, "its parts overlap");
    return length;
  }

  override __indirect(at: number): number {
    checkDecoded(this.#chunk, (this.#decoded += TABLE_BYTES));
    return super.__indirect(at);
  }

  override __string(at: number, encoding?: Encoding): string | Uint8Array {
    checkDecoded(this.#chunk, (this.#decoded += TABLE_BYTES + this.__vector_len(at)));
    return super.__string(at, encoding);
  }
}

/** Whatever goes wrong in `read` is the file's fault. */
export function readChunk<Value>(chunk: Chunk, read: (buffer: ByteBuffer) => Value): Value {
  const { kind, offset, size } = chunk;
  if (ONLY_TEXT.includes(kind)) checkDecoded(chunk, size);
  try {
    return read(new BoundedBuffer(chunk));
  } catch (cause) {
    if (cause instanceof RetickError && cause.code === "limit") throw cause;
    const fault = messageOf(cause).replace(/\.$/, "");
    throw new RetickError("corrupt", `The ${kind} at byte ${offset} is damaged: ${fault}.`, { cause });
  }
}

export function required<Value>(value: Value | null, name: string): Value {
  ensure(value !== null, `it has no ${name}`);
  return value;
}

export function readList<Table, Value>(
  length: number,
  tableAt: (index: number) => Table | null,
  read: (table: Table) => Value,
): Value[] {
  const values: Value[] = [];
  for (let index = 0; index < length; index++) values.push(read(tableAt(index) as Table));
  return values;
}

export function buildTable(write: (builder: Builder) => Offset, expectedBytes = 1024): Uint8Array {
  const builder = new Builder(expectedBytes);
  builder.finish(write(builder));
  return builder.asUint8Array();
}

// What is empty is left out, which costs no bytes.

export const NO_BYTES: Uint8Array = new Uint8Array(0);

export const writeText = (builder: Builder, text: string | undefined): Offset =>
  text ? builder.createString(text) : 0;

export const writeBytes = (builder: Builder, bytes: Uint8Array): Offset =>
  bytes.length > 0 ? builder.createByteVector(bytes) : 0;

export function writeList<Value>(
  builder: Builder,
  values: readonly Value[],
  write: (builder: Builder, value: Value) => Offset,
): Offset {
  if (values.length === 0) return 0;
  const offsets = values.map((value) => write(builder, value));
  builder.startVector(4, offsets.length, 4);
  for (const offset of offsets.reverse()) builder.addOffset(offset);
  return builder.endVector();
}

export const hashToWord = (hash: string): bigint => BigInt(`0x${hash}`);
export const wordToHash = (word: bigint): string => word.toString(16).padStart(16, "0");
