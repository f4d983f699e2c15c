// A stable counting sort by cell. A large grid is sorted in two levels, first into bands of cells and then within each
// band, so that every pass stays in cache and can be shared among threads. Each scatter finds its places in one loop
// and stores in the next, since a load waits for the addresses of the stores before it.

import { Column } from "../ecs/column";
import { BLOCK, Context } from "../ecs/context";
import { cellAlong4, Grid } from "./grid";

/** An entity on its way between the two levels. */
@unmanaged
class Banded {
  cell: i32;
  id: i32;
  x: f32;
  y: f32;

  @inline static at(records: usize, index: i32): Banded {
    return changetype<Banded>(records + ((<usize>index) << 4));
  }
}

function findCells(grid: Grid, begin: i32, end: i32): void {
  const kind = grid.$kind;
  const stamps = kind.stamps;
  const x = grid.$sourceX;
  const y = grid.$sourceY;
  const keys = grid.$keys.from(-kind.begin);
  const left = f32x4.splat(grid.left);
  const top = f32x4.splat(grid.top);
  const columnsPerUnit = f32x4.splat(grid.columnsPerUnit);
  const rowsPerUnit = f32x4.splat(grid.rowsPerUnit);
  const lastColumn = f32x4.splat(<f32>(grid.columns - 1));
  const lastRow = f32x4.splat(<f32>(grid.rows - 1));
  const columns = i32x4.splat(grid.columns);
  for (let id = begin; id < end; id += 4) {
    const column = cellAlong4(x.load4(id), left, columnsPerUnit, lastColumn);
    const row = cellAlong4(y.load4(id), top, rowsPerUnit, lastRow);
    const dead = i32x4.eq(stamps.load4(id), i32x4.splat(0));
    keys.store4(id, v128.or(i32x4.add(i32x4.mul(row, columns), column), dead));
  }
}

/** Turns the counts of `cells` cells into the rank after each one's last entity. */
function accumulateCounts(counts: Column<i32>, cells: i32, firstRank: i32): i32 {
  let total = i32x4.splat(firstRank);
  let cell = 0;
  for (; cell + 4 <= cells; cell += 4) {
    let sums = counts.load4(cell);
    sums = i32x4.add(sums, i64x2.shl(sums, 32));
    sums = i32x4.add(sums, v128.and(v128.shuffle<i32>(sums, sums, 1, 1, 1, 1), i32x4(0, 0, -1, -1)));
    counts.store4(cell, i32x4.add(sums, total));
    total = i32x4.add(total, v128.shuffle<i32>(sums, sums, 3, 3, 3, 3));
  }
  let rank = i32x4.extract_lane(total, 0);
  for (; cell < cells; cell++) counts[cell] = rank += counts[cell];
  return rank;
}

function gather(byRank: Column<f32>, byId: Column<f32>, ids: Column<i32>, count: i32): void {
  for (let rank = 0; rank < count; rank++) byRank[rank] = byId[ids[rank]];
}

/** For a few entities among many cells: sorts them by insertion, and then writes `starts` once, run by run. */
function sortFew(grid: Grid, begin: i32, slots: i32, cells: i32): void {
  const keys = grid.$keys;
  const ids = grid.ids;
  let count = 0;
  // The sorted keys take the places of those already read.
  for (let slot = 0; slot < slots; slot++) {
    const cell = keys[slot];
    if (cell < 0) continue;
    let rank = count++;
    for (; rank > 0 && keys[rank - 1] > cell; rank--) {
      keys[rank] = keys[rank - 1];
      ids[rank] = ids[rank - 1];
    }
    keys[rank] = cell;
    ids[rank] = begin + slot;
  }
  // A run may spill over: the next one mends that, and the last spills into the padding.
  for (let rank = 0, cell = 0; rank <= count; rank++) {
    const last = rank < count ? keys[rank] : cells;
    const ranks = i32x4.splat(rank);
    for (let at = cell; at <= last; at += 16) {
      const address = grid.starts.address(at);
      v128.store(address, ranks);
      v128.store(address, ranks, 16);
      v128.store(address, ranks, 32);
      v128.store(address, ranks, 48);
    }
    cell = last + 1;
  }
  grid.count = count;
}

function sortMany(grid: Grid, begin: i32, slots: i32, cells: i32): void {
  const starts = grid.starts;
  const counts = starts.from(1);
  const keys = grid.$keys;
  // Until it is filled, `x` holds each slot's place within its cell.
  const places = changetype<Column<i32>>(grid.x);
  memory.fill(starts.address(0), 0, (<usize>(cells + 1)) << 2);
  for (let slot = 0; slot < slots; slot++) {
    const cell = keys[slot];
    if (cell < 0) continue;
    const place = counts[cell];
    counts[cell] = place + 1;
    places[slot] = place;
  }
  grid.count = accumulateCounts(counts, cells, 0);
  for (let slot = 0; slot < slots; slot++) {
    const cell = keys[slot];
    if (cell >= 0) keys[slot] = starts[cell] + places[slot];
  }
  const ids = grid.ids;
  for (let slot = 0; slot < slots; slot++) {
    const rank = keys[slot];
    if (rank >= 0) ids[rank] = begin + slot;
  }
}

/** Builds a grid of one band. */
export function sortGrid(grid: Grid): void {
  const begin = grid.$kind.begin;
  const slots = grid.$kind.end - begin;
  const cells = grid.columns * grid.rows;
  findCells(grid, begin, begin + slots);
  // Insertion moves about slots² / 4 keys, and counting passes twice over the cells.
  if (slots <= 1024 && slots * slots <= cells) sortFew(grid, begin, slots, cells);
  else sortMany(grid, begin, slots, cells);
  // Scattered loads are far cheaper than scattered stores, and one column at a time stays in cache.
  gather(grid.x, grid.$sourceX, grid.ids, grid.count);
  gather(grid.y, grid.$sourceY, grid.ids, grid.count);
}

/** Where a thread's share of the ids starts: on a multiple of 16, so that no two threads write one vector. */
@inline
function shareBegin(grid: Grid, share: i32, shares: i32): i32 {
  const kind = grid.$kind;
  const slots = kind.end - kind.begin;
  return kind.begin + (share == shares ? slots : ((slots / shares) * share) & ~15);
}

/** One thread's count of entities per band, a cache line apart from the next thread's. */
@inline
function bandSizesOf(grid: Grid, share: i32): Column<i32> {
  return grid.$bandSizes.from(share * (grid.$bandCount + 16));
}

/** First pass: counts this share's entities in each band. */
export function countBands(_context: Context, grid: Grid, share: i32, shares: i32): void {
  const sizes = bandSizesOf(grid, share);
  const keys = grid.$keys.from(-grid.$kind.begin);
  const shift = grid.$bandShift;
  const end = shareBegin(grid, share + 1, shares);
  memory.fill(sizes.address(0), 0, (<usize>grid.$bandCount) << 2);
  for (let from = shareBegin(grid, share, shares); from < end; from += 1024) {
    const to = min(from + 1024, end);
    findCells(grid, from, to);
    for (let id = from; id < to; id++) {
      const cell = keys[id];
      if (cell >= 0) sizes[cell >> shift] += 1;
    }
  }
}

/** Second pass: copies this share's entities to their bands, after those of the shares before it. */
export function fillBands(context: Context, grid: Grid, share: i32, shares: i32): void {
  const next = context.temp<i32>(0);
  let total = 0;
  for (let band = 0; band < grid.$bandCount; band++) {
    for (let other = 0; other < shares; other++) {
      if (other == share) next[band] = total;
      total += bandSizesOf(grid, other)[band];
    }
  }
  if (share == 0) grid.starts[grid.columns * grid.rows] = grid.count = total;

  const keys = grid.$keys.from(-grid.$kind.begin);
  const x = grid.$sourceX;
  const y = grid.$sourceY;
  const shift = grid.$bandShift;
  const records = grid.$banded;
  const end = shareBegin(grid, share + 1, shares);
  for (let first = shareBegin(grid, share, shares); first < end; first += BLOCK) {
    const last = min(first + BLOCK, end);
    const indexes = context.temp<i32>(1).from(-first);
    for (let id = first; id < last; id++) {
      const cell = keys[id];
      if (cell < 0) continue;
      const index = next[cell >> shift];
      next[cell >> shift] = index + 1;
      indexes[id] = index;
    }
    for (let id = first; id < last; id++) {
      const cell = keys[id];
      if (cell < 0) continue;
      let record = i32x4.replace_lane(i32x4.splat(cell), 1, id);
      record = v128.load32_lane(y.address(id), v128.load32_lane(x.address(id), record, 2), 3);
      v128.store(changetype<usize>(Banded.at(records, indexes[id])), record);
    }
  }
}

function sortBand(grid: Grid, band: i32, first: i32, end: i32): void {
  const starts = grid.starts;
  const records = grid.$banded;
  const firstCell = band << grid.$bandShift;
  const cells = min(1 << grid.$bandShift, grid.columns * grid.rows - firstCell);
  memory.fill(starts.address(firstCell), 0, (<usize>cells) << 2);
  for (let index = first; index < end; index++) starts[Banded.at(records, index).cell] += 1;
  accumulateCounts(starts.from(firstCell), cells, first);

  const ids = grid.ids;
  const x = grid.x;
  const y = grid.y;
  // The records hold the cells now, so the keys are free. Filling each cell from its end leaves `starts` at its start.
  const ranks = grid.$keys;
  for (let index = end - 1; index >= first; index--) {
    const cell = Banded.at(records, index).cell;
    const rank = starts[cell] - 1;
    starts[cell] = rank;
    ranks[index] = rank;
  }
  for (let index = first; index < end; index++) ids[ranks[index]] = index;
  for (let rank = first; rank < end; rank++) {
    const record = Banded.at(records, ids[rank]);
    ids[rank] = record.id;
    x[rank] = record.x;
    y[rank] = record.y;
  }
}

/** Third pass: sorts the bands that start within this share of the ranks. */
export function sortBands(_context: Context, grid: Grid, share: i32, shares: i32): void {
  const ranksPerShare = grid.count / shares + 1;
  let first = 0;
  for (let band = 0; band < grid.$bandCount; band++) {
    let end = first;
    for (let other = 0; other < shares; other++) end += bandSizesOf(grid, other)[band];
    if (first / ranksPerShare == share) sortBand(grid, band, first, end);
    first = end;
  }
}
