import { Column } from "./column";
import { Header } from "./header";
import { NONE } from "./kind";

export const SLOT_BITS = 24;

/** A reference in each row: a word of kind and slot, then the stamp that the entity had. */
@unmanaged
@final
export class RefColumn {
  private readonly words!: Column<u32>;
  private readonly header!: Header;

  /** The entity's id, or `NONE` if it is gone. */
  @inline get(row: i32): i32 {
    const id = this.idAt(row);
    return id != NONE && this.header.stamps[id] == this.words[2 * row + 1] ? id : NONE;
  }

  /** The id that the entity had, alive or not. */
  @inline idAt(row: i32): i32 {
    if (this.words[2 * row + 1] == 0) return NONE;
    const place = this.words[2 * row];
    return this.header.kind(place >> SLOT_BITS).begin + <i32>(place & ((1 << SLOT_BITS) - 1));
  }

  /** `NONE` or a dead entity clears the reference. */
  @inline set(row: i32, id: i32): void {
    const stamp = id < 0 ? 0 : this.header.stamps[id];
    let place = 0;
    if (stamp != 0) {
      const kind = this.header.kindOf(id);
      place = (kind.$index << SLOT_BITS) | (id - kind.begin);
    }
    this.words[2 * row] = place;
    this.words[2 * row + 1] = stamp;
  }
}
