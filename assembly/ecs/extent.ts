import { Column } from "./column";

/** A column whose type does not matter. */
@unmanaged
@final
export class Extent {
  readonly data: usize;
  readonly rowBytes: usize;
  /** What a new row holds. Rows over 8 bytes start as zeros. */
  readonly initial: u64;
  /** 4 or 8 if it holds floats, else 0. */
  readonly floatBytes: i32;
  /**
   * In the list of hashed state: the kind whose slots are its rows, or 0 for a single row. In a kind's own list: not 0
   * if most rows are zeros, which are then left untouched, and so take no memory.
   */
  readonly kind: usize;

  @inline static at(extents: usize, index: i32): Extent {
    return changetype<Extent>(extents + <usize>index * offsetof<Extent>());
  }

  @inline row(row: i32): usize {
    return this.data + <usize>row * this.rowBytes;
  }

  @inline isZero(row: i32): bool {
    const bytes = this.rowBytes;
    const at = this.row(row);
    if (bytes == 4) return load<u32>(at) == 0;
    return bytes == 1 ? load<u8>(at) == 0 : trimmed(at, bytes) == 0;
  }

  @inline write(row: i32, value: u64): void {
    const bytes = this.rowBytes;
    const at = this.row(row);
    if (bytes == 4) store<u32>(at, <u32>value);
    else if (bytes == 1) store<u8>(at, <u8>value);
    else if (bytes == 2) store<u16>(at, <u16>value);
    else if (bytes == 8) store<u64>(at, value);
    else clearBytes(at, bytes);
  }
}

/** The length of some bytes, less the zeros at their end. */
export function trimmed(data: usize, bytes: usize): usize {
  while (bytes >= 16 && !v128.any_true(v128.load(data + bytes - 16))) bytes -= 16;
  while (bytes > 0 && load<u8>(data + bytes - 1) == 0) bytes--;
  return bytes;
}

/** For a few bytes this beats `memory.fill`, which engines turn into a call out of the module. */
@inline
function clearBytes(at: usize, bytes: usize): void {
  const end = at + bytes;
  for (; at + 16 <= end; at += 16) v128.store(at, i32x4.splat(0));
  for (; at < end; at++) store<u8>(at, 0);
}

@inline
export function resetRow(extents: usize, count: i32, row: i32): void {
  for (let index = 0; index < count; index++) {
    const extent = Extent.at(extents, index);
    if (extent.kind == 0 || !extent.isZero(row)) extent.write(row, extent.initial);
  }
}

@inline
export function clearRow(extents: usize, count: i32, row: i32): void {
  for (let index = 0; index < count; index++) Extent.at(extents, index).write(row, 0);
}

function clearSparse(extent: Extent, rows: Column<i32>, rowCount: i32): void {
  for (let at = 0; at < rowCount; at++) if (!extent.isZero(rows[at])) extent.write(rows[at], 0);
}

/** Column by column, so that the loops have no branch and many cache misses are in flight at once. */
export function clearRows(extents: usize, count: i32, rows: Column<i32>, rowCount: i32): void {
  for (let index = 0; index < count; index++) {
    const data = Extent.at(extents, index).data;
    const bytes = Extent.at(extents, index).rowBytes;
    if (Extent.at(extents, index).kind != 0) clearSparse(Extent.at(extents, index), rows, rowCount);
    else if (bytes == 4) for (let at = 0; at < rowCount; at++) store<u32>(data + ((<usize>rows[at]) << 2), 0);
    else if (bytes == 1) for (let at = 0; at < rowCount; at++) store<u8>(data + <usize>rows[at], 0);
    else for (let at = 0; at < rowCount; at++) Extent.at(extents, index).write(rows[at], 0);
  }
}
