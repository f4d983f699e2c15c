import { Column } from "./column";
import { fail, Failure } from "./failure";
import { Header } from "./header";
import { clearRows, resetRow } from "./extent";

/** The id that stands for no entity. */
export const NONE: i32 = -1;

/** A kind's range of ids, and its allocator. Spawning and despawning are for serial kernels. */
@unmanaged
@final
export class Kind {
  readonly begin: i32;
  /** One past the highest live id. */
  end: i32;
  readonly capacity: i32;
  count: i32;
  /** The last stamp given out. */
  $spawned: u32;
  /** Grows whenever what a query sees changes. */
  $changes: u32;
  readonly $index: i32;
  private readonly header!: Header;
  /** Zero for a dead slot. */
  readonly stamps!: Column<u32>;
  /** A bit per id: taken, which a despawned slot stays until its system ends. */
  private readonly occupied!: Column<u32>;
  /** A bit per id: seen by queries, which a spawned entity is once its system ends. */
  readonly $visible!: Column<u32>;
  /** No word of `occupied` below this one has a free slot. */
  private freeWord: i32;
  /** The ids spawned in this system lie in this range. */
  private bornFrom: i32;
  private bornTo: i32;
  readonly $dying!: Column<i32>;
  $dyingCount: i32;
  readonly $extents: usize;
  readonly $extentCount: i32;

  /** Whether `id` is a live entity of this kind. */
  @inline has(id: i32): bool {
    return <u32>(id - this.begin) < <u32>this.capacity && this.stamps[id] != 0;
  }

  /** All ones in the lanes of the four ids from `id` that are alive and below `end`. */
  @inline live4(id: i32, end: i32): v128 {
    const inRange = i32x4.gt_s(i32x4.splat(end - id), i32x4(0, 1, 2, 3));
    return v128.andnot(inRange, i32x4.eq(this.stamps.load4(id), i32x4.splat(0)));
  }

  /** Takes the lowest free slot. A full kind is an error. */
  @inline spawn(): i32 {
    const id = this.trySpawn();
    if (id == NONE) fail(Failure.KindFull, this.$index, 0);
    return id;
  }

  /** Takes the lowest free slot, or gives `NONE` if the kind is full. */
  trySpawn(): i32 {
    if (this.count + this.$dyingCount == this.capacity) return NONE;
    const occupied = this.occupied;
    let word = max(this.freeWord, this.begin >> 5);
    while (occupied[word] == u32.MAX_VALUE) word++;
    this.freeWord = word;
    const bit = ctz(~occupied[word]);
    occupied[word] |= 1 << bit;
    const id = (word << 5) + <i32>bit;

    // The counter skips zero when it wraps, since zero marks a dead slot.
    this.$spawned = max<u32>(this.$spawned + 1, 1);
    this.stamps[id] = this.$spawned;
    resetRow(this.$extents, this.$extentCount, id);
    // Nothing is freed within a system, so its spawns come in ascending order.
    if (this.bornTo == 0) this.bornFrom = id;
    this.bornTo = id + 1;
    this.end = max(this.end, id + 1);
    this.count++;
    this.header.unsettled = 1;
    return id;
  }

  /** The entity is dead at once. Its fields stay readable, and its slot taken, until the system ends. */
  despawn(id: i32): void {
    if (!this.has(id)) return;
    this.stamps[id] = 0;
    this.$visible[id >> 5] &= ~(1 << id);
    this.$dying[this.$dyingCount++] = id;
    this.count--;
    this.$changes++;
    this.header.unsettled = 1;
  }

  /** For the engine: frees the despawned slots, and shows the spawned entities to queries. */
  $settle(): void {
    const occupied = this.occupied;
    if (this.$dyingCount != 0) {
      clearRows(this.$extents, this.$extentCount, this.$dying, this.$dyingCount);
      let freeWord = this.freeWord;
      for (let index = 0; index < this.$dyingCount; index++) {
        const id = this.$dying[index];
        occupied[id >> 5] &= ~(1 << id);
        freeWord = min(freeWord, id >> 5);
      }
      this.freeWord = freeWord;
      this.$dyingCount = 0;
      let end = this.end;
      while (end > this.begin && this.stamps[end - 1] == 0) end--;
      this.end = end;
    }
    if (this.bornTo != 0) {
      const visible = this.$visible;
      for (let word = this.bornFrom >> 5, last = (this.bornTo - 1) >> 5; word <= last; word++) {
        visible[word] = occupied[word];
      }
      this.bornTo = 0;
      this.$changes++;
    }
  }

  /** For the engine: rebuilds the allocator from the stamps, of which the first `slots` were restored. */
  $reindex(slots: i32): void {
    this.count = this.indexWords(this.begin, max(this.end, this.begin + slots));
    this.end = this.begin + slots;
    this.freeWord = 0;
    this.bornTo = 0;
    this.$dyingCount = 0;
  }

  /** For the engine: the same for some ids of a settled kind. Both bounds are multiples of 32. */
  $reindexBetween(from: i32, to: i32): void {
    for (let word = from >> 5; word << 5 < to; word++) this.count -= popcnt(this.occupied[word]);
    this.count += this.indexWords(from, to);
    this.freeWord = min(this.freeWord, from >> 5);
  }

  /** Gives how many are alive. */
  private indexWords(from: i32, to: i32): i32 {
    const stamps = this.stamps;
    let count = 0;
    for (let word = from >> 5; word << 5 < to; word++) {
      let dead: u32 = 0;
      for (let bit = 0; bit < 32; bit += 4) {
        dead |= i32x4.bitmask(i32x4.eq(stamps.load4((word << 5) + bit), i32x4.splat(0))) << bit;
      }
      this.occupied[word] = ~dead;
      this.$visible[word] = ~dead;
      count += popcnt(~dead);
    }
    this.$changes++;
    return count;
  }
}
