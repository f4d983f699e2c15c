import type { Items } from "./arrays.ts";
import { isKnown, written } from "./intrinsics.ts";
import { View, viewOfLength, type Elements } from "./typed-arrays.ts";

const [NOTHING, ALL] = [0, Infinity];

/** A module's typed array that systems write. Nothing may be read from it that this call has not written. */
class Buffer extends View {
  readonly $name: string;
  /** No number at run time: specialise/written.ts reads it. In the heap it is null. */
  $history: number | null = NOTHING;

  constructor(elements: Elements, length: number, name: string) {
    super(elements, viewOfLength(elements, length).$start, length);
    this.$name = name;
  }

  $note(op: Parameters<typeof written>[0], index: number): void {
    if (this.$history === null || (isKnown(this.$history) && this.$history === ALL)) return;
    const history = written(op, this.$history, index, this.$name);
    if (op === "wroteAt" || op === "wroteBelow") this.$history = history;
  }

  /** No history can be followed through the heap. */
  $move(): void {
    this.$readAll();
    this.$history = null;
  }

  override $item(index: number): unknown {
    this.$note("readsAt", index);
    return super.$item(index);
  }

  override $set(index: number, value: unknown): void {
    this.$note("wroteAt", index);
    super.$set(index, value);
  }

  override $readAll(): void {
    this.$note("readsBelow", this.length);
  }

  override subarray(from?: number, to?: number): View {
    this.$note("readsBelow", to === undefined || (isKnown(to) && to < 0) ? this.length : to);
    return super.subarray(from, to);
  }

  override set(source: Items, offset = 0): void {
    super.set(source, offset);
    if (isKnown(offset) && offset === 0) this.$note("wroteBelow", source.length);
  }

  override fill(value: unknown, from = 0, to?: number): this {
    super.fill(value, from, to);
    if (this.$history === null || !isKnown(from) || from !== 0) return this;
    if (to === undefined) this.$history = ALL;
    else this.$note("wroteBelow", to);
    return this;
  }
}

export const makeBuffer = (elements: Elements, length: number, name: string): View =>
  new Buffer(elements, length, name);
