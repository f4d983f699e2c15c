import { Column } from "../ecs/column";
import { Kind } from "../ecs/kind";

/** Adding this to a float from 0 to 2^23 leaves its whole part in the low bits, which is cheaper than a conversion. */
const WHOLE_BIAS: f32 = 8388608;

/** The cell that each lane falls in along one side, clamped to 0..`last`. NaN gives 0. */
@inline
export function cellAlong4(position: v128, origin: v128, cellsPerUnit: v128, last: v128): v128 {
  const scaled = f32x4.mul(f32x4.sub(position, origin), cellsPerUnit);
  const whole = f32x4.floor(f32x4.pmin(f32x4.pmax(f32x4.splat(0), scaled), last));
  const bias = f32x4.splat(WHOLE_BIAS);
  return i32x4.sub(f32x4.add(whole, bias), bias);
}

@inline
function cellAlong(position: f32, origin: f32, cellsPerUnit: f32, count: i32): i32 {
  return min(max(<i32>((position - origin) * cellsPerUnit), 0), count - 1);
}

/**
 * One kind's entities sorted by cell, row by row, and by id within a cell. An entity's place in that order is its
 * rank. Positions outside the area count as in the nearest cell.
 */
@unmanaged
@final
export class Grid {
  count: i32;
  readonly columns: i32;
  readonly rows: i32;
  readonly left: f32;
  readonly top: f32;
  readonly columnsPerUnit: f32;
  readonly rowsPerUnit: f32;
  /** Cell `row * columns + column` holds the ranks from `starts[cell]` up to `starts[cell + 1]`. */
  readonly starts!: Column<i32>;
  /** By rank: the entity, and its position when the grid was built. */
  readonly ids!: Column<i32>;
  readonly x!: Column<f32>;
  readonly y!: Column<f32>;
  readonly $kind!: Kind;
  readonly $sourceX!: Column<f32>;
  readonly $sourceY!: Column<f32>;
  /** While it is built, by slot: the cell, or -1 for a dead slot. */
  readonly $keys!: Column<i32>;
  /** A band is a run of 2^bandShift cells. */
  readonly $bandShift: i32;
  readonly $bandCount: i32;
  readonly $bandSizes!: Column<i32>;
  readonly $banded: usize;
  /** The scratch epoch in which it was last built. */
  $builtIn: u32;

  @inline columnOf(x: f32): i32 {
    return cellAlong(x, this.left, this.columnsPerUnit, this.columns);
  }

  @inline rowOf(y: f32): i32 {
    return cellAlong(y, this.top, this.rowsPerUnit, this.rows);
  }
}
