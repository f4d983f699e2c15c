import { Context } from "../ecs/context";
import { fail, Failure } from "../ecs/failure";
import { Kind } from "../ecs/kind";
import { Extent } from "../ecs/extent";
import { xxh3, xxh3Begin, xxh3Blocks, xxh3End } from "./xxh3";

/** A long column is searched for NaN and hashed in pieces of this size, so that it is fetched only once. */
const PIECE_BYTES: usize = 8192;

@inline
function nanLanes(at: usize): v128 {
  const lanes = v128.load(at);
  return f32x4.ne(lanes, lanes);
}

/** The offset of the first NaN, or -1. */
export function findNan(data: usize, bytes: usize, floatBytes: i32): i32 {
  let at: usize = 0;
  if (floatBytes == 4) {
    for (; at + 64 <= bytes; at += 64) {
      const from = data + at;
      const low = v128.or(nanLanes(from), nanLanes(from + 16));
      if (v128.any_true(v128.or(low, v128.or(nanLanes(from + 32), nanLanes(from + 48))))) break;
    }
    for (; at < bytes; at += 4) if (isNaN(load<f32>(data + at))) return <i32>at;
  } else if (floatBytes == 8) {
    for (; at < bytes; at += 8) if (isNaN(load<f64>(data + at))) return <i32>at;
  }
  return -1;
}

/** A NaN is refused because its bits differ between engines. */
function digest(state: usize, extent: Extent, rows: i32, failure: Failure, subject: i32): u64 {
  const bytes = <usize>rows * extent.rowBytes;
  const isLong = bytes > PIECE_BYTES;
  if (isLong) xxh3Begin(state);
  let at: usize = 0;
  while (true) {
    const piece = min(bytes - at, PIECE_BYTES);
    const nan = findNan(extent.data + at, piece, extent.floatBytes);
    if (nan >= 0) fail(failure, subject, <i32>at + nan);
    if (at + piece == bytes) break;
    xxh3Blocks(state, extent.data + at, piece);
    at += piece;
  }
  return isLong ? xxh3End(state, extent.data + at, bytes - at, bytes) : xxh3(state, extent.data, bytes);
}

/** Hashes the digests of all columns. The host has put those of `customCount` custom states after the others. */
export function hashState(context: Context, customCount: i32): void {
  const header = context.$header;
  const state = context.temp<u8>(0).address(0);
  for (let index = 0; index < header.hashedCount; index++) {
    const extent = Extent.at(header.hashed, index);
    const kind = changetype<Kind>(extent.kind);
    const rows = extent.kind ? kind.end - kind.begin : 1;
    header.digests[index] = digest(state, extent, rows, Failure.NanInState, index);
  }
  header.stateHash = xxh3(state, header.digests.address(0), (<usize>(header.hashedCount + customCount)) << 3);
}

/** Extends the chain with this tick's commands. A tick with none leaves it as it is. */
export function hashCommands(context: Context): void {
  const header = context.$header;
  const state = context.temp<u8>(0).address(0);
  const words = header.digests;
  let count = 2;
  for (let index = context.$eventCount; index < context.$tableCount; index++) {
    const table = context.$table(index);
    if (table.count == 0) continue;
    words[count++] = <u64>(index - context.$eventCount) | ((<u64>table.count) << 32);
    for (let column = 0; column < table.$extentCount; column++) {
      const extent = Extent.at(table.$extents, column);
      words[count++] = digest(state, extent, table.count, Failure.NanInCommand, (index << 16) | column);
    }
  }
  if (count == 2) return;
  words[0] = header.commandHash;
  words[1] = header.tick;
  header.commandHash = xxh3(state, words.address(0), (<usize>count) << 3);
}
