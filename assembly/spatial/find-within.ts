// Lists a point's neighbours with no branch for each candidate, since whether one is near cannot be predicted.

import { Column } from "../ecs/column";
import { Grid } from "./grid";

/** A bit for each of the two ranks from `rank` that is near enough. The arithmetic is that of `forEachWithin`. */
@inline
function nearPair(xs: Column<f32>, ys: Column<f32>, rank: i32, x: v128, y: v128, reach: v128): i32 {
  const dx = f64x2.sub(f64x2.promote_low_f32x4(v128.load64_zero(xs.address(rank))), x);
  const dy = f64x2.sub(f64x2.promote_low_f32x4(v128.load64_zero(ys.address(rank))), y);
  return i64x2.bitmask(f64x2.le(f64x2.add(f64x2.mul(dx, dx), f64x2.mul(dy, dy)), reach));
}

/** Writes how many there are at `list`, and then their ids by rank. Writes -1 if they might reach `limit`. */
export function findWithin(grid: Grid, centerX: f64, centerY: f64, radius: f64, list: usize, limit: usize): void {
  const x = f64x2.splat(centerX);
  const y = f64x2.splat(centerY);
  const reach = f64x2.splat(radius * radius);
  const xs = grid.x;
  const ys = grid.y;
  const ids = grid.ids;
  const firstColumn = cellOf(centerX - radius, grid.left, grid.columnsPerUnit, grid.columns);
  const lastColumn = cellOf(centerX + radius, grid.left, grid.columnsPerUnit, grid.columns);
  const lastRow = cellOf(centerY + radius, grid.top, grid.rowsPerUnit, grid.rows);
  let next = list + 4;
  for (let row = cellOf(centerY - radius, grid.top, grid.rowsPerUnit, grid.rows); row <= lastRow; row++) {
    let rank = grid.starts[row * grid.columns + firstColumn];
    const end = grid.starts[row * grid.columns + lastColumn + 1];
    if (<i32>(limit - next) >> 2 < end - rank + 8) return store<i32>(list, -1);
    // Most rows hold no more than six, so the loop seldom turns again.
    do {
      const near =
        (nearPair(xs, ys, rank, x, y, reach) |
          (nearPair(xs, ys, rank + 2, x, y, reach) << 2) |
          (nearPair(xs, ys, rank + 4, x, y, reach) << 4)) &
        ((1 << min(max(end - rank, 0), 6)) - 1);
      next = keepIf(next, ids[rank], near, 0);
      next = keepIf(next, ids[rank + 1], near, 1);
      next = keepIf(next, ids[rank + 2], near, 2);
      next = keepIf(next, ids[rank + 3], near, 3);
      next = keepIf(next, ids[rank + 4], near, 4);
      next = keepIf(next, ids[rank + 5], near, 5);
      rank += 6;
    } while (rank < end);
  }
  store<i32>(list, <i32>((next - list) >> 2) - 1);
}

@inline
function keepIf(next: usize, id: i32, bits: i32, bit: i32): usize {
  store<i32>(next, id);
  return next + <usize>(((bits >> bit) & 1) << 2);
}

/** As `columnOf` and `rowOf`, for a position that is a double. */
@inline
function cellOf(position: f64, origin: f32, cellsPerUnit: f32, count: i32): i32 {
  const scaled = <f32>(position - <f64>origin) * cellsPerUnit;
  return scaled >= <f32>count ? count - 1 : scaled > 0 ? <i32>scaled : 0;
}
