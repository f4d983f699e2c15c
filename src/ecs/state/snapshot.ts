import { readsOf } from "../schema/field-types.ts";
import { RetickError } from "../../errors.ts";
import { KIND, SLOT_BITS, SLOT_MASK } from "../memory/abi.ts";
import type { KindPlan } from "../memory/layout.ts";
import type { WorldMemory } from "../memory/world-memory.ts";
import type { ColumnInfo, StateExtent } from "./state-plan.ts";

/** A copy of a world's state. It describes itself, and does not depend on capacities or addresses. */
export interface State {
  readonly columns: readonly ColumnInfo[];
  /** Each column's length in `bytes`. A kind's columns run up to its highest live slot. */
  readonly sizes: readonly number[];
  /** The columns one after another, little-endian, with no padding. */
  readonly bytes: Uint8Array;
}

export function slotsOf({ words }: WorldMemory, kind: KindPlan): number {
  return words[kind.address / 4 + KIND.end] - kind.begin;
}

function liveBytes(memory: WorldMemory, { kind, rowBytes }: StateExtent): number {
  return kind ? slotsOf(memory, kind) * rowBytes : rowBytes;
}

/** A call to `set` costs as much as copying this many bytes one by one. */
const SHORT_COPY_BYTES = 48;

function copy(from: Uint8Array, start: number, length: number, to: Uint8Array, at: number): void {
  if (length > SHORT_COPY_BYTES) to.set(from.subarray(start, start + length), at);
  else for (let index = 0; index < length; index++) to[at + index] = from[start + index];
}

/** `spare` is a copy that is no longer needed, whose memory is reused if it is large enough. */
export function copyState(memory: WorldMemory, custom: readonly Uint8Array[], spare?: State): State {
  const { columns, extents } = memory.layout.state;
  const sizes = extents.map((extent) => liveBytes(memory, extent));
  for (const { length } of custom) sizes.push(length);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const room = spare?.bytes.buffer;
  const bytes = new Uint8Array(
    room && room.byteLength >= total ? room : new ArrayBuffer(spare ? total * 1.25 : total),
    0,
    total,
  );
  let at = 0;
  sizes.forEach((size, index) => {
    if (index < extents.length) copy(memory.bytes, extents[index].address, size, bytes, at);
    else bytes.set(custom[index - extents.length], at);
    at += size;
  });
  return { columns, sizes, bytes };
}

export function describeColumn({ kind, name, type, length, values }: ColumnInfo): string {
  const elements = `${type}${values ? `(${values.join("|")})` : ""}${length === undefined ? "" : `[${length}]`}`;
  return `${kind === undefined ? "" : `${kind}[].`}${name}: ${elements}`;
}

function checkColumns(own: readonly ColumnInfo[], given: readonly ColumnInfo[]): void {
  for (let index = 0; index < Math.max(own.length, given.length); index++) {
    const [expected, found] = [own[index], given[index]].map((column) => (column ? describeColumn(column) : "nothing"));
    if (expected === found) continue;
    const message = `The snapshot has ${found} where this simulation has ${expected}.`;
    throw new RetickError("incompatible", `${message} It was made with other rules or settings.`);
  }
}

/** Whether every reference points into a kind, as kernels take for granted. */
function refsAreSound(kinds: readonly KindPlan[], view: DataView, start: number, end: number): boolean {
  for (let at = start; at < end; at += 8) {
    const place = view.getUint32(at, true);
    if (place !== 0 && (place & SLOT_MASK) >= (kinds[place >>> SLOT_BITS]?.capacity ?? 0)) return false;
  }
  return true;
}

/** A rollback restores one session's snapshots in another on every tick. */
const alikeColumns = new WeakMap<State["columns"], State["columns"]>();

/** Refuses a state that this world cannot hold, before anything is changed. Gives each kind's number of slots. */
export function checkState({ layout }: WorldMemory, { columns, sizes, bytes }: State): number[] {
  const isForeign = columns !== layout.state.columns;
  if (isForeign && alikeColumns.get(columns) !== layout.state.columns) checkColumns(layout.state.columns, columns);
  alikeColumns.set(columns, layout.state.columns);
  if (sizes.length !== columns.length || sizes.reduce((sum, size) => sum + size, 0) !== bytes.length) {
    throw new RetickError("corrupt", "The snapshot's sizes do not add up to its bytes.");
  }
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const slots: number[] = [];
  let at = 0;
  layout.state.extents.forEach(({ kind, rowBytes }, index) => {
    const size = sizes[index];
    // A kind's first column is its stamps, and the last of those is alive.
    const isStamps = kind !== undefined && slots[kind.index] === undefined;
    const rows = kind ? (slots[kind.index] ??= size >> 2) : 1;
    if (kind && rows > kind.capacity) {
      const message = `The snapshot has ${rows} slots of "${kind.name}", and this world has room for ${kind.capacity}.`;
      throw new RetickError("incompatible", `${message} Start the session with the snapshot's settings.`);
    }
    const isSound =
      size === rows * rowBytes &&
      !(isStamps && rows > 0 && view.getUint32(at + size - 4, true) === 0) &&
      !(isForeign && readsOf(columns[index]) === "entity" && !refsAreSound(layout.kinds, view, at, at + size));
    if (!isSound)
      throw new RetickError("corrupt", `The snapshot's column ${describeColumn(columns[index])} is damaged.`);
    at += size;
  });
  return slots;
}

/** The bytes of each custom state, which come last. */
export function customBytesOf({ columns, sizes, bytes }: State): Uint8Array[] {
  const custom: Uint8Array[] = [];
  for (let index = columns.length - 1, end = bytes.length; columns[index]?.type === "bytes"; end -= sizes[index--]) {
    // A Buffer's `slice` would share its memory with the loaded value.
    custom.unshift(new Uint8Array(bytes.subarray(end - sizes[index], end)));
  }
  return custom;
}

/** Where a kind always has a component that others may lose, who has it follows from the stamps and is not saved. */
export function markPresent(
  { layout, bytes, words }: WorldMemory,
  { begin, has }: KindPlan,
  from: number,
  to: number,
): void {
  const stamps = layout.stamps.address / 4;
  for (const name of has) {
    const present = layout.components[name].present?.address;
    if (present === undefined) continue;
    for (let id = begin + from; id < begin + to; id++) bytes[present + id] = words[stamps + id] === 0 ? 0 : 1;
  }
}

/** Writes a checked state in place, so that every view of the memory stays valid. */
export function writeState(memory: WorldMemory, { sizes, bytes }: State, slots: readonly number[]): void {
  let at = 0;
  memory.touchAll();
  memory.layout.state.extents.forEach((extent, index) => {
    const size = sizes[index];
    const before = liveBytes(memory, extent);
    copy(bytes, at, size, memory.bytes, extent.address);
    if (before > size) memory.bytes.fill(0, extent.address + size, extent.address + before);
    at += size;
  });
  for (const kind of memory.layout.kinds) {
    markPresent(memory, kind, 0, Math.max(slots[kind.index], slotsOf(memory, kind)));
    memory.core.reindex(kind.address, slots[kind.index]);
  }
}
