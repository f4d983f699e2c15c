// The paged hash. Each column is cut into pages, and the hash is made of the sum of a term for each page that is not all
// zeros. So a write costs only its page's term. docs/file-format.md defines it.

import { Column } from "../ecs/column";
import { Context } from "../ecs/context";
import { Extent, trimmed } from "../ecs/extent";
import { Kind } from "../ecs/kind";
import { findNan, hashState } from "./world-hash";
import { xxh3 } from "./xxh3";

const PAGE_SHIFT: usize = 10;
const PAGE_SIZE: usize = 1 << PAGE_SHIFT;
const LINE_SIZE: usize = 64;

const enum PageFlag {
  /** It may have been written since its term was made. */
  Written = 1,
  /** Its term has changed since the host last took the list of those. */
  Changed = 2,
  HasNan = 4,
}

/** What a column of the state says of its kind's members. */
const enum Role {
  Values,
  Stamps,
  Presence,
}

/** One column of the state. */
@unmanaged
@final
export class Span {
  readonly data: usize;
  /** Past the last row that its kind has room for. */
  readonly end: usize;
  readonly rowBytes: usize;
  readonly kind: usize;
  readonly floatBytes: i32;
  readonly column: u32;
  readonly role: i32;
  /** Pages are numbered through all spans. */
  readonly firstPage: i32;
  /** No later page has ever had a term. */
  usedPages: i32;

  @inline get liveBytes(): usize {
    const kind = changetype<Kind>(this.kind);
    return this.kind ? <usize>(kind.end - kind.begin) * this.rowBytes : this.rowBytes;
  }
}

@unmanaged
@final
export class Pager {
  sum: u64;
  readonly context!: Context;
  /** By address. */
  readonly spans: usize;
  readonly spanCount: i32;
  lastSpan: i32;
  /** By page. A length leaves out the zeros at its end. */
  readonly terms!: Column<u64>;
  readonly lengths!: Column<u16>;
  readonly flags!: Column<u8>;
  /** Each entry is two words: a span's index, and a page within it. */
  readonly written!: Column<i32>;
  writtenCount: i32;
  readonly changed!: Column<i32>;
  changedCount: i32;
  /** Code with no write barrier has run. */
  isAllWritten: i32;
  nanPages: i32;

  @inline span(index: i32): Span {
    return changetype<Span>(this.spans + <usize>index * offsetof<Span>());
  }
}

/** The first span that ends past an address. Writes come in runs, so it is mostly the last one found. */
function spanPast(pager: Pager, address: usize): i32 {
  const last = pager.lastSpan;
  const count = pager.spanCount;
  if ((last == count || pager.span(last).end > address) && (last == 0 || pager.span(last - 1).end <= address)) return last;
  let low = 0;
  for (let high = count; low < high; ) {
    const middle = (low + high) >> 1;
    if (pager.span(middle).end > address) high = middle;
    else low = middle + 1;
  }
  return (pager.lastSpan = low);
}

/** Notes a write. It takes any address, and a pager of 0. */
export function touch(pager: Pager, address: usize, bytes: usize): void {
  if (changetype<usize>(pager) == 0 || pager.isAllWritten) return;
  for (let index = spanPast(pager, address); index < pager.spanCount; index++) {
    const span = pager.span(index);
    if (span.data >= address + bytes) return;
    const end = min(address + bytes, span.end) - span.data;
    for (let page = <i32>((max(address, span.data) - span.data) >> PAGE_SHIFT); (<usize>page) << PAGE_SHIFT < end; page++) {
      if (pager.flags[span.firstPage + page] & PageFlag.Written) continue;
      pager.flags[span.firstPage + page] |= <u8>PageFlag.Written;
      pager.written[pager.writtenCount++] = index;
      pager.written[pager.writtenCount++] = page;
    }
  }
}

/** Notes those of the lines that compiled code has kept which now differ from their copies. */
export function touchKept(pager: Pager, lines: usize, bytes: usize, shadow: usize): void {
  for (let at: usize = 0; at < bytes; at += 4) {
    const line = load<usize>(lines + at) * LINE_SIZE;
    let difference = i32x4.splat(0);
    for (let byte: usize = 0; byte < LINE_SIZE; byte += 16)
      difference = v128.or(difference, v128.xor(v128.load(line + byte), v128.load(shadow + line + byte)));
    if (v128.any_true(difference)) touch(pager, line, LINE_SIZE);
  }
}

function refresh(pager: Pager, index: i32, page: i32): void {
  const span = pager.span(index);
  const start = (<usize>page) << PAGE_SHIFT;
  const data = span.data + start;
  const live = min(max(span.liveBytes, start) - start, PAGE_SIZE);
  const length = trimmed(data, live);
  let term: u64 = 0;
  if (length != 0) {
    const state = pager.context.temp<u8>(0).address(0);
    store<u64>(state + 64, xxh3(state, data, length));
    store<u32>(state + 72, page);
    store<u32>(state + 76, span.column);
    term = xxh3(state, state + 64, 16);
    span.usedPages = max(span.usedPages, page + 1);
  }
  const number = span.firstPage + page;
  if (term == pager.terms[number]) return;
  pager.sum += term - pager.terms[number];
  pager.terms[number] = term;
  pager.lengths[number] = <u16>length;
  const flags = pager.flags[number];
  const hasNan = findNan(data, live, span.floatBytes) >= 0;
  pager.nanPages += i32(hasNan) - i32((flags & PageFlag.HasNan) != 0);
  pager.flags[number] = <u8>((flags & PageFlag.Written) | PageFlag.Changed | (hasNan ? PageFlag.HasNan : 0));
  if (flags & PageFlag.Changed) return;
  pager.changed[pager.changedCount++] = index;
  pager.changed[pager.changedCount++] = page;
}

/** Brings every term up to date. */
export function syncPages(pager: Pager): void {
  // The core moves the clock on.
  touch(pager, changetype<usize>(pager.context.$header), 16);
  for (let at = 0; at < pager.writtenCount; at += 2) {
    const index = pager.written[at];
    pager.flags[pager.span(index).firstPage + pager.written[at + 1]] &= <u8>(0xff - PageFlag.Written);
    if (!pager.isAllWritten) refresh(pager, index, pager.written[at + 1]);
  }
  pager.writtenCount = 0;
  for (let index = 0; pager.isAllWritten && index < pager.spanCount; index++) {
    const span = pager.span(index);
    const pages = max(span.usedPages, <i32>((span.liveBytes + PAGE_SIZE - 1) >> PAGE_SHIFT));
    for (let page = 0; page < pages; page++) refresh(pager, index, page);
  }
  pager.isAllWritten = 0;
}

export function forgetChanged(pager: Pager): void {
  for (let at = 0; at < pager.changedCount; at += 2)
    pager.flags[pager.span(pager.changed[at]).firstPage + pager.changed[at + 1]] &= <u8>(0xff - PageFlag.Changed);
  pager.changedCount = 0;
}

/** The host has put the digests of `customCount` custom states after the first. */
export function hashPages(pager: Pager, customCount: i32): void {
  const context = pager.context;
  const header = context.$header;
  syncPages(pager);
  // It fails, and names the field.
  if (pager.nanPages > 0) hashState(context, 0);
  header.digests[0] = pager.sum;
  header.stateHash = xxh3(context.temp<u8>(0).address(0), header.digests.address(0), (<usize>(1 + customCount)) << 3);
}

/** Zeroes a row of a kind wherever it holds something. */
export function clearTouching(pager: Pager, kind: Kind, id: i32): void {
  for (let index = 0; index < kind.$extentCount; index++) {
    const extent = Extent.at(kind.$extents, index);
    if (extent.isZero(id)) continue;
    extent.write(id, 0);
    touch(pager, extent.row(id), extent.rowBytes);
  }
}

/** Begins a restore. A stray write may have reached the rows that become state. */
export function resizeKind(kind: Kind, slots: i32): void {
  for (let id = kind.end; id < kind.begin + slots; id++) clearTouching(changetype<Pager>(0), kind, id);
  kind.end = kind.begin + slots;
}

/** Ends a restore, whose pages the host has written and touched. */
export function adoptPages(pager: Pager): void {
  for (let at = 0; at < pager.writtenCount; at += 2) {
    const span = pager.span(pager.written[at]);
    const kind = changetype<Kind>(span.kind);
    if (span.role == Role.Presence) kind.$changes++;
    if (span.role != Role.Stamps) continue;
    const first = kind.begin + (pager.written[at + 1] << <i32>(PAGE_SHIFT - 2));
    kind.$reindexBetween(first, min(first + <i32>(PAGE_SIZE / 4), kind.begin + ((kind.capacity + 31) & ~31)));
  }
  syncPages(pager);
  forgetChanged(pager);
}
