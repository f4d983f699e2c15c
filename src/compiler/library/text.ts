// A string that was read from the world is a copy in the heap: its count of bytes, and then its UTF-8.

import { utf8Of } from "../../ecs/lists/text.ts";
import { Region, type Access } from "../ir/node.ts";
import { LENGTHS } from "./arrays.ts";
import {
  allocate,
  apart,
  assume,
  atBuild,
  demand,
  isIndex,
  isKnown,
  LibraryObject,
  load,
  placeInHeap,
  store,
  textAt,
  unsupported,
} from "./intrinsics.ts";
import { HEAP_ELEMENTS, View } from "./typed-arrays.ts";

const COUNT: Access = {
  region: new Region("text size", "temporary", { values: LENGTHS }),
  type: "i32",
  shift: 0,
  offset: 0,
};
const BYTES = HEAP_ELEMENTS.u8;

export function copyOfText(from: Access, start: number, count: number): string {
  const address = allocate(count + 4, 1);
  store(COUNT, address, count);
  for (let at = 0; at < count; at++) store(BYTES, (address + 4 + at) | 0, load(from, (start + at) | 0));
  return textAt(address);
}

/** Undefined for what the engine would refuse as text. */
function bytesOf(text: unknown): View | undefined {
  if (isKnown(text)) return atBuild(utf8Of, text) as View | undefined;
  if (typeof text !== "string") return undefined;
  const address = placeInHeap(text as never);
  if (address === undefined)
    return unsupported(
      "A string that is built at run time is stored",
      "Store one from a table, or the number that it is made of.",
    );
  return new View(BYTES, (address + 4) | 0, load(COUNT, address));
}

export function areSameText(first: string, second: string): boolean {
  const [a, b] = [bytesOf(first), bytesOf(second)];
  if (!a || !b || a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a.$item(at) !== b.$item(at)) return false;
  return true;
}

/** In UTF-16 code units: one for each byte that begins a character, and two if that has four. */
export function lengthOfText(text: string): number {
  let length = 0;
  (bytesOf(text) as View).$each((byte) => {
    length = (length + +(((byte as number) & 0xc0) !== 0x80) + +((byte as number) >= 0xf0)) | 0;
  });
  return length;
}

/** Stands for a `TextColumn`. */
export class Texts extends LibraryObject {
  readonly maxBytes: number;
  readonly $bytes: View;
  readonly $counts: View;

  constructor(bytes: View, counts: View, maxBytes: number) {
    super();
    this.maxBytes = maxBytes;
    this.$bytes = bytes;
    this.$counts = counts;
  }

  $countAt(row: number): number {
    demand(typeof row === "number" && isIndex(row, this.$counts.length));
    return assume(this.$counts.$item(row) as number, LENGTHS);
  }

  get(row: number): string {
    const count = this.$countAt(row);
    return copyOfText(this.$bytes.$elements, Math.imul(row, this.maxBytes), count);
  }

  set(row: number, text: unknown): void {
    const before = this.$countAt(row);
    const put = (at: number, byte: unknown): void =>
      this.$bytes.$put(assume((Math.imul(row, this.maxBytes) + at) | 0, LENGTHS), byte);
    const bytes = apart(text, bytesOf);
    demand(bytes !== undefined && bytes.length <= this.maxBytes);
    for (let at = 0; at < bytes.length; at++) put(at, bytes.$item(at));
    for (let at = bytes.length; at < before; at++) put(at, 0);
    this.$counts.$put(row, bytes.length);
  }
}
