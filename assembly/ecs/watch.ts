// What one system remembers of one component: who had it, and with which values, when the system last ended.

import { Pager, touch } from "../hash/pages";
import { Column } from "./column";
import { Extent } from "./extent";
import { Header } from "./header";
import { Kind, NONE } from "./kind";
import { despawnTouching } from "./links";
import { RefColumn, SLOT_BITS } from "./ref-column";

const ADDED: u8 = 1;
const REMOVED: u8 = 2;
const CHANGED: u8 = 4;

@unmanaged
@final
export class Watch {
  readonly header!: Header;
  private readonly $pager: usize;
  /** By kind: 0 if it never has the component, 1 if always, and 2 if it may. */
  readonly holding!: Column<i32>;
  readonly present!: Column<u8>;
  readonly had!: Column<u8>;
  /** The component's columns, and their copies. */
  readonly extents: usize;
  readonly copies: usize;
  readonly extentCount: i32;
  /** An entity for each that had the component and has been despawned since, and a reference to that. */
  readonly gone!: Kind;
  readonly goneIds!: RefColumn;
  /** What `findChanges` finds: how each id has changed, and those that have, in ascending order. */
  readonly flags!: Column<u8>;
  readonly ids!: Column<i32>;
  count: i32;
  /** Scratch: a bit for each id that is gone. */
  readonly goneBits!: Column<u32>;

  /** 0 unless the hash is paged. */
  @inline get pager(): Pager {
    return changetype<Pager>(this.$pager);
  }
}

/** A bit for each of 32 bytes that is not zero. */
@inline
function bitsOf(bytes: Column<u8>, first: i32): u32 {
  const low = i8x16.bitmask(i8x16.ne(v128.load(bytes.address(first)), i8x16.splat(0)));
  return low | (i8x16.bitmask(i8x16.ne(v128.load(bytes.address(first), 16), i8x16.splat(0))) << 16);
}

@inline
function holdersFrom(watch: Watch, kind: Kind, first: i32): u32 {
  const visible = kind.$visible[first >> 5];
  return watch.holding[kind.$index] == 1 ? visible : visible & bitsOf(watch.present, first);
}

/** A bit for each of 32 rows that differs from its copy. */
@inline
function differingFrom(watch: Watch, first: i32): u32 {
  let bits: u32 = 0;
  for (let index = 0; index < watch.extentCount; index++) {
    const rowBytes = <u32>Extent.at(watch.extents, index).rowBytes;
    const now = Extent.at(watch.extents, index).row(first);
    const then = Extent.at(watch.copies, index).row(first);
    if (rowBytes == 4) bits |= ~(sameWords(now, then) | (sameWords(now + 64, then + 64) << 16));
    else {
      for (let at: u32 = 0; at < 32 * rowBytes; at += 16) {
        let bytes = i8x16.bitmask(i8x16.ne(v128.load(now + at), v128.load(then + at)));
        for (; bytes != 0; bytes &= bytes - 1) bits |= 1 << ((at + ctz(bytes)) / rowBytes);
      }
    }
  }
  return bits;
}

/** A bit for each of 16 words. */
@inline
function sameWords(a: usize, b: usize): u32 {
  const low = i16x8.narrow_i32x4_s(i32x4.eq(v128.load(a), v128.load(b)), i32x4.eq(v128.load(a, 16), v128.load(b, 16)));
  const high = i16x8.narrow_i32x4_s(i32x4.eq(v128.load(a, 32), v128.load(b, 32)), i32x4.eq(v128.load(a, 48), v128.load(b, 48)));
  return i8x16.bitmask(i8x16.narrow_i16x8_s(low, high));
}

/** Gives one past the kind's highest id that is gone. */
function markGone(watch: Watch, kind: Kind): i32 {
  let end = 0;
  for (let row = watch.gone.begin; row < watch.gone.end; row++) {
    const id = watch.goneIds.idAt(row);
    if (<u32>(id - kind.begin) >= <u32>kind.capacity) continue;
    watch.goneBits[id >> 5] |= 1 << id;
    end = max(end, id + 1);
  }
  return end;
}

/** Begins a system. It changes no state, so a system that retreats may begin again. */
export function findChanges(watch: Watch): void {
  const ids = watch.ids;
  for (let at = 0; at < watch.count; at++) watch.flags[ids[at]] = 0;
  let count = 0;
  for (let index = 0; index < watch.header.kindCount; index++) {
    if (watch.holding[index] == 0) continue;
    const kind = watch.header.kind(index);
    const goneEnd = markGone(watch, kind);
    for (let first = kind.begin, end = max(kind.end, goneEnd); first < end; first += 32) {
      const has = holdersFrom(watch, kind, first);
      const had = bitsOf(watch.had, first) & kind.$visible[first >> 5];
      const changed = has & had ? has & had & differingFrom(watch, first) : 0;
      let removed = had & ~has;
      if (first < goneEnd) {
        removed |= watch.goneBits[first >> 5];
        watch.goneBits[first >> 5] = 0;
      }
      for (let bits = (has & ~had) | removed | changed; bits != 0; bits &= bits - 1) {
        const bit = bits & (0 - bits);
        const id = first + ctz(bits);
        watch.flags[id] = (has & ~had & bit ? ADDED : 0) | (removed & bit ? REMOVED : 0) | (changed & bit ? CHANGED : 0);
        ids[count++] = id;
      }
    }
  }
  watch.count = count;
}

function rememberRow(watch: Watch, id: i32, has: bool): void {
  if (watch.had[id] != u8(has)) {
    watch.had[id] = u8(has);
    touch(watch.pager, watch.had.address(id), 1);
  }
  for (let index = 0; index < watch.extentCount; index++) {
    const copy = Extent.at(watch.copies, index);
    const now = Extent.at(watch.extents, index).row(id);
    if (!has) copy.write(id, 0);
    else if (copy.rowBytes == 4) store<u32>(copy.row(id), load<u32>(now));
    else memory.copy(copy.row(id), now, copy.rowBytes);
    if (changetype<usize>(watch.pager)) touch(watch.pager, copy.row(id), copy.rowBytes);
  }
}

/** Ends a system, once it has settled. The world must then settle again. */
export function remember(watch: Watch): void {
  for (let index = 0; index < watch.header.kindCount; index++) {
    if (watch.holding[index] == 0) continue;
    const kind = watch.header.kind(index);
    for (let first = kind.begin; first < kind.end; first += 32) {
      const has = holdersFrom(watch, kind, first);
      const had = bitsOf(watch.had, first) & kind.$visible[first >> 5];
      const stale = (has ^ had) | (has & had ? has & differingFrom(watch, first) : 0);
      for (let bits = stale; bits != 0; bits &= bits - 1) rememberRow(watch, first + ctz(bits), (has & bits & (0 - bits)) != 0);
    }
  }
  for (let row = watch.gone.begin; row < watch.gone.end; row++) despawnTouching(watch.pager, watch.gone, row);
}

/** For an entity that was despawned. */
export function noteGone(watch: Watch, kind: Kind, id: i32): void {
  if (watch.holding[kind.$index] == 0 || watch.had[id] == 0) return;
  const gone = watch.gone;
  const row = gone.trySpawn();
  if (row == NONE) return;
  const address = Extent.at(gone.$extents, 0).row(row);
  store<u32>(address, (kind.$index << SLOT_BITS) | (id - kind.begin));
  store<u32>(address, 1, 4);
  touch(watch.pager, address, 8);
  touch(watch.pager, gone.stamps.address(row), 4);
  touch(watch.pager, changetype<usize>(gone), offsetof<Kind>());
}
