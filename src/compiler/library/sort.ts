// A stable sort. With a consistent comparator every stable sort agrees. With any other the result depends on the order
// of the comparisons, so a short array is sorted in V8's order, and a long one is checked afterwards.

import { itemAt, putAt, type Items } from "./arrays.ts";
import { append, check, hasEffects, listItem, moveToHeap, setListItem } from "./intrinsics.ts";

export type Compare = (a: never, b: never) => number;

/** From this length on V8 merges runs. */
const LONG = 64;
const RUN = 32;

function digitsOf(size: number): number {
  let scale = 1;
  while (scale * 10 <= size) scale *= 10;
  return scale;
}

/** The order with no comparator, which is that of the texts. A minus comes before every digit. */
export function byText(a: unknown, b: unknown): number {
  if (typeof a === "string" && typeof b === "string") return a < b ? -1 : +(a > b);
  const areSmall = typeof a === "number" && typeof b === "number" && a === (a | 0) && b === (b | 0);
  check(areSmall, "sort() has no comparator, so it compares texts");
  if (a < 0 !== b < 0) return a < 0 ? -1 : 1;
  const [x, y] = [Math.abs(a), Math.abs(b)];
  const [ofX, ofY] = [digitsOf(x), digitsOf(y)];
  return (ofX < ofY ? x * (ofY / ofX) - y : x - y * (ofX / ofY)) || ofX - ofY;
}

/** Takes the run that the range begins with, and puts each later item in its place by binary search. */
function sortRun(work: unknown[], from: number, to: number, isBefore: (a: unknown, b: unknown) => boolean): void {
  let end = from + 1;
  let isDescending = false;
  for (; end < to; end++) {
    const falls = isBefore(listItem(work, end), listItem(work, end - 1));
    if (end === from + 1) isDescending = falls;
    else if (falls !== isDescending) break;
  }
  for (let low = from, high = end - 1; isDescending && low < high; low++, high--) {
    const kept = listItem(work, low);
    setListItem(work, low, listItem(work, high));
    setListItem(work, high, kept);
  }
  for (; end < to; end++) {
    const item = listItem(work, end);
    let [left, right] = [from, end];
    while (left < right) {
      const middle = (left + right) >> 1;
      if (isBefore(item, listItem(work, middle))) right = middle;
      else left = middle + 1;
    }
    for (let index = end; index > left; index--) setListItem(work, index, listItem(work, index - 1));
    setListItem(work, left, item);
  }
}

function mergeRuns(work: unknown[], isBefore: (a: unknown, b: unknown) => boolean): void {
  const { length } = work;
  const spare = work.slice();
  for (let width = RUN; width < length; width *= 2) {
    for (let from = 0; from + width < length; from += 2 * width) {
      const [middle, to] = [from + width, Math.min(from + 2 * width, length)];
      for (let index = from; index < middle; index++) setListItem(spare, index, listItem(work, index));
      for (let left = from, right = middle, out = from; left < middle; out++) {
        const takesRight = right < to && isBefore(listItem(work, right), listItem(spare, left));
        setListItem(work, out, takesRight ? listItem(work, right++) : listItem(spare, left++));
      }
    }
  }
}

export function sortItems(items: Items, compare: Compare): void {
  const { length } = items;
  if (length < 2) return;
  // A copy, since the comparator may look at the array.
  const work: unknown[] = [];
  for (let index = 0; index < length; index++) {
    const item = itemAt(items, index);
    check(item !== undefined, "it sorted an array that holds undefined");
    append(work, item);
  }
  moveToHeap(work);
  const order = (a: unknown, b: unknown): number => +compare(a as never, b as never);
  const isBefore = (a: unknown, b: unknown): boolean => order(a, b) < 0;
  const run = length < LONG ? length : RUN;
  const isImpure = hasEffects(() => {
    for (let from = 0; from < work.length; from += run)
      sortRun(work, from, Math.min(from + run, work.length), isBefore);
  });
  if (length >= LONG) {
    check(!isImpure, "it sorted a long array with a comparator that draws or writes");
    mergeRuns(work, isBefore);
    for (let index = 1; index < work.length; index++) {
      const [a, b] = [listItem(work, index - 1), listItem(work, index)];
      const [forth, back] = [order(a, b), order(b, a)];
      check(
        forth < 0 ? back > 0 : forth === 0 && back === 0,
        "it sorted a long array with a comparator that is not consistent",
      );
    }
  }
  check(items.length === length, "a comparator changed the array's length");
  for (let index = 0; index < length; index++) putAt(items, index, listItem(work, index));
}
