// Many small worlds take turns in one world's memory. Between turns each is packed into a few cache lines, where its
// own memory would spread it over a page for each column.

import { Column } from "./column";
import { Context } from "./context";
import { Extent } from "./extent";
import { Kind } from "./kind";

const SMALLEST_ROOM: usize = 256;
/** Where in a packed world its parts start. The first word is the size of its room. */
const CLOCK: usize = 16;
const LAST_DT: usize = 40;
const BODY: usize = 48;

@unmanaged
@final
export class Shelf {
  readonly context!: Context;
  /** The resources and streams, which lie together. */
  readonly singles: usize;
  readonly singleBytes: usize;
  readonly inputs: usize;
  /** Every world's next input frame. */
  readonly frames: usize;
  readonly frameBytes: usize;
  /** By world: where it is packed, or 0. */
  readonly places!: Column<usize>;
  readonly done!: Column<u8>;
  readonly largestRoom: usize;
  top: usize;
  readonly end: usize;
}

/** Every column is padded, and a kind's ids come in 32s, so whole vectors never reach another's rows. */
@inline
function padded(bytes: usize): usize {
  return (bytes + 15) & ~15;
}

@inline
function copyVectors(to: usize, from: usize, bytes: usize): usize {
  let at: usize = 0;
  do v128.store(to + at, v128.load(from + at));
  while ((at += 16) < bytes);
  return at;
}

function packedBytes(extents: usize, count: i32, rows: usize): usize {
  let bytes: usize = 0;
  for (let index = 0; index < count; index++) bytes += max<usize>(padded(rows * Extent.at(extents, index).rowBytes), 16);
  return bytes;
}

function packRows(at: usize, extents: usize, count: i32, first: i32, rows: usize): usize {
  for (let index = 0; index < count; index++) {
    const extent = Extent.at(extents, index);
    if (extent.rowBytes != 0) at += copyVectors(at, extent.row(first), rows * extent.rowBytes);
  }
  return at;
}

function unpackRows(at: usize, extents: usize, count: i32, first: i32, rows: usize): usize {
  for (let index = 0; index < count; index++) {
    const extent = Extent.at(extents, index);
    if (extent.rowBytes != 0) at += copyVectors(extent.row(first), at, rows * extent.rowBytes);
  }
  return at;
}

@inline
function clearVectors(data: usize, from: usize, to: usize): void {
  for (let at = from & ~15; at < to; at += 16) v128.store(data + at, i32x4.splat(0));
}

function roomNeeded(shelf: Shelf): usize {
  const context = shelf.context;
  const header = context.$header;
  let bytes = BODY + padded(shelf.singleBytes) + 16 + <usize>header.kindCount * 8 + <usize>context.$tableCount * 4;
  for (let index = 0; index < header.kindCount; index++) {
    const kind = header.kind(index);
    const rows = <usize>(kind.end - kind.begin);
    if (rows != 0) bytes += padded(rows * 4) + packedBytes(kind.$extents, kind.$extentCount, rows);
  }
  for (let index = 0; index < context.$tableCount; index++) {
    const table = context.$table(index);
    if (table.count != 0) bytes += packedBytes(table.$extents, table.$extentCount, table.count);
  }
  return bytes;
}

/** Gives 0 if the world is too large, or the shelf full. Rooms double, so those left behind add up to less than one. */
function roomFor(shelf: Shelf, world: i32): usize {
  const needed = roomNeeded(shelf);
  const place = shelf.places[world];
  if (place != 0 && load<u32>(place) >= needed) return place;
  const room = max(SMALLEST_ROOM, (<usize>1) << (32 - clz(needed - 1)));
  if (room > shelf.largestRoom || room > shelf.end - shelf.top) return 0;
  store<u32>(shelf.top, room);
  shelf.places[world] = shelf.top;
  shelf.top += room;
  return shelf.top - room;
}

/** Packs the world in memory as number `world`. Gives false, and leaves what the shelf had, if there is no room. */
export function shelveWorld(shelf: Shelf, world: i32): bool {
  const place = roomFor(shelf, world);
  if (place == 0) return false;
  const context = shelf.context;
  const header = context.$header;
  v128.store(place, v128.load(changetype<usize>(header)), CLOCK);
  store<u64>(place, header.commandHash, CLOCK + 16);
  store<f32>(place, header.lastDt, LAST_DT);
  shelf.done[world] = <u8>header.done;
  let at = place + BODY;
  at += copyVectors(at, shelf.singles, shelf.singleBytes);
  for (let index = 0; index < header.kindCount; index++) {
    const kind = header.kind(index);
    const rows = <usize>(kind.end - kind.begin);
    store<u32>(at, rows);
    store<u32>(at, kind.$spawned, 4);
    at += 8;
    if (rows == 0) continue;
    at += copyVectors(at, kind.stamps.address(kind.begin), rows * 4);
    at = packRows(at, kind.$extents, kind.$extentCount, kind.begin, rows);
  }
  for (let index = 0; index < context.$tableCount; index++) {
    const table = context.$table(index);
    store<i32>(at, table.count);
    at += 4;
    if (table.count != 0) at = packRows(at, table.$extents, table.$extentCount, 0, table.count);
  }
  return true;
}

function unpackKind(kind: Kind, at: usize): usize {
  const rows = <usize>load<u32>(at);
  const before = <usize>(kind.end - kind.begin);
  kind.$spawned = load<u32>(at, 4);
  at += 8;
  if ((rows | before) == 0) return at;
  const stamps = kind.stamps.address(kind.begin);
  if (before > rows) {
    clearVectors(stamps, rows * 4, before * 4);
    for (let index = 0; index < kind.$extentCount; index++) {
      const extent = Extent.at(kind.$extents, index);
      clearVectors(extent.row(kind.begin), rows * extent.rowBytes, before * extent.rowBytes);
    }
  }
  if (rows != 0) {
    at += copyVectors(stamps, at, rows * 4);
    at = unpackRows(at, kind.$extents, kind.$extentCount, kind.begin, rows);
  }
  kind.$reindex(<i32>rows);
  return at;
}

/** Puts a packed world in memory, with its input frame. What was there may have stopped in the middle of a tick. */
export function unshelveWorld(shelf: Shelf, world: i32, withTables: bool): void {
  const place = shelf.places[world];
  const context = shelf.context;
  const header = context.$header;
  v128.store(changetype<usize>(header), v128.load(place, CLOCK));
  header.commandHash = load<u64>(place, CLOCK + 16);
  header.lastDt = load<f32>(place, LAST_DT);
  header.dt = header.baseDt;
  header.unsettled = 0;
  header.scratchEpoch = max<u32>(header.scratchEpoch + 1, 1);
  let at = place + BODY;
  at += copyVectors(shelf.singles, at, shelf.singleBytes);
  for (let index = 0; index < header.kindCount; index++) at = unpackKind(header.kind(index), at);
  const frame = shelf.frames + <usize>world * shelf.frameBytes;
  for (let byte: usize = 0; byte < shelf.frameBytes; byte++) store<u8>(shelf.inputs + byte, load<u8>(frame + byte));
  if (!withTables) return;
  for (let index = 0; index < context.$tableCount; index++) {
    const table = context.$table(index);
    table.count = load<i32>(at);
    at += 4;
    if (table.count != 0) at = unpackRows(at, table.$extents, table.$extentCount, 0, table.count);
  }
}

/** Unpacks a world for its next tick. Gives false if it has ended, or is not on the shelf. */
export function takeTurn(shelf: Shelf, world: i32): bool {
  if (shelf.places[world] == 0 || shelf.done[world] != 0) return false;
  unshelveWorld(shelf, world, false);
  return true;
}
