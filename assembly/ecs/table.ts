import { fail, Failure } from "./failure";
import { resetRow, Extent } from "./extent";

/** This tick's events or commands of one type. The generated class adds its columns and `emit`. */
@unmanaged
export class Table {
  count: i32;
  readonly capacity: i32;
  readonly $index: i32;
  readonly $extents: usize;
  readonly $extentCount: i32;
  /** In a worker's table: the leading rows that are copies of the first thread's. */
  $lent: i32;

  /** Appends a row of defaults, and gives its index. */
  @inline add(): i32 {
    const row = this.$claim(1);
    resetRow(this.$extents, this.$extentCount, row);
    return row;
  }

  @inline $claim(rows: i32): i32 {
    const first = this.count;
    if (first + rows > this.capacity) fail(Failure.TableFull, this.$index, 0);
    this.count = first + rows;
    return first;
  }

  /** For the engine: shows another thread the rows so far. */
  $lend(other: Table): void {
    other.count = 0;
    other.$append(this, 0);
    other.$lent = this.count;
  }

  /** For the engine: copies another thread's rows, from `from` on, to the end of this table. */
  $append(other: Table, from: i32): void {
    const rows = other.count - from;
    if (rows == 0) return;
    const first = this.$claim(rows);
    for (let index = 0; index < this.$extentCount; index++) {
      const extent = Extent.at(this.$extents, index);
      memory.copy(extent.row(first), Extent.at(other.$extents, index).row(from), <usize>rows * extent.rowBytes);
    }
  }
}
