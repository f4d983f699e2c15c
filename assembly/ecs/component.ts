import { Column } from "./column";
import { clearRow, resetRow } from "./extent";

/**
 * What every generated component starts with. The generated class adds its columns, and `$index`, `$isOptional`,
 * `$isAlwaysIn` and `$isOptionalIn` from the declaration.
 */
@unmanaged
export class Component {
  readonly $present!: Column<u8>;
  private $changes: u32;
  private readonly $extents: usize;
  private readonly $extentCount: i32;

  /** For the engine: gives or takes an optional component. */
  $toggle(id: i32, present: bool): void {
    if (this.$present[id] == u8(present)) return;
    this.$present[id] = u8(present);
    if (present) resetRow(this.$extents, this.$extentCount, id);
    else clearRow(this.$extents, this.$extentCount, id);
    // Threads may race here, but every outcome differs from the value before.
    this.$changes++;
  }
}
