// A loop whose rows are independent, and which searches a grid in each, takes its ids in the grid's order. Each search
// then finds in cache what the last one read.

import { Column } from "../ecs/column";
import { Grid } from "./grid";

/** Lists each id from `from` up to `to` once: those in the grid by rank, and then the rest. `marks` is scratch. */
export function orderByCell(grid: Grid, from: i32, to: i32, order: Column<i32>, marks: Column<u8>): void {
  const rows = to - from;
  const ids = grid.ids;
  let listed = 0;
  for (let rank = 0, count = grid.count; rank < count; rank++) {
    order[listed] = ids[rank];
    listed += i32(<u32>(ids[rank] - from) < <u32>rows);
  }
  if (listed == rows) return;
  memory.fill(marks.address(0), 0, rows);
  for (let at = 0; at < listed; at++) marks[order[at] - from] = 1;
  for (let row = 0; row < rows; row++) if (marks[row] == 0) order[listed++] = from + row;
}

/** Gathers the rows that each share listed into the first share's list, in ascending order. `marks` is scratch. */
export function sortListed(shares: usize, shareBytes: usize, end: usize, list: usize, from: i32, rows: i32, marks: Column<u8>): void {
  let isEmpty = true;
  for (let share = shares; share < end; share += shareBytes) isEmpty = isEmpty && load<u32>(share) == load<u32>(share, 4);
  if (isEmpty) return;
  memory.fill(marks.address(0), 0, rows);
  for (let share = shares; share < end; share += shareBytes) {
    for (let at = load<u32>(share); at < load<u32>(share, 4); at += 4) marks[load<i32>(list + at) - from] = 1;
    store<u64>(share, 0);
  }
  let bytes: u32 = 0;
  for (let row = 0; row < rows; row++) {
    if (marks[row] == 0) continue;
    store<i32>(list + bytes, from + row);
    bytes += 4;
  }
  store<u32>(shares, bytes, 4);
}
