import { Column } from "./column";
import { Kind } from "./kind";

/** What a world has once, whatever its schema. */
@unmanaged
@final
export class Header {
  tick: u32;
  done: u32;
  time: f64;
  commandHash: u64;
  stateHash: u64;
  dt: f32;
  readonly baseDt: f32;
  readonly players: i32;
  /** Whether something was spawned or despawned since the last system ended. */
  unsettled: u32;
  readonly stamps!: Column<u32>;
  readonly kinds: usize;
  readonly kindCount: i32;
  readonly hashed: usize;
  readonly hashedCount: i32;
  readonly digests!: Column<u64>;
  /** Grows whenever scratch and the grids become void: with each tick, edit or restore. It is never zero. */
  scratchEpoch: u32;
  /** The step that the last tick took. */
  lastDt: f32;

  @inline kind(index: i32): Kind {
    return changetype<Kind>(this.kinds + <usize>index * offsetof<Kind>());
  }

  /** The kind whose range holds a live entity. */
  @inline kindOf(id: i32): Kind {
    let index = this.kindCount - 1;
    while (this.kind(index).begin > id) index--;
    return this.kind(index);
  }
}
