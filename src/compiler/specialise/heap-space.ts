// The heap is a stack of bytes that starts empty in each call. A loop gives back what a turn took, unless the turn has
// stored a pointer in something older.

import { Builder } from "../ir/builder.ts";
import { contains, Linked, linked, type Node } from "../ir/node.ts";
import type { Edge, Pass } from "./pass.ts";
import { num } from "./values.ts";

const TOP = "heapTop";
/** The lowest address that was given a pointer in this turn. */
const OLDEST = "heapOldest";
const NOWHERE = 2 ** 31 - 1;
const ALIGNMENT = 8;
const START = new Linked(["spare", "heap"]);
const END = new Linked(["spare", "heapEnd"]);
const FULL = { why: "its temporary arrays and objects outgrew the heap", isGuess: false };

const get = (out: Builder, value: string): Node => out.node("getGlobal", "num", [], { value });
const set = (out: Builder, value: string, to: Node): Node => out.node("setGlobal", "none", [to], { value });

const word = (out: Builder, op: string, ...args: Node[]): Node => out.node(`i32.${op}`, "num", args);

export const address = (out: Builder, node: Node): Node =>
  out.node("assume", "num", [node], { value: { lo: 0, hi: NOWHERE } });

/** `base + count * bytes`, all within the heap. */
export function addressAt(out: Builder, base: Node, count: Node, bytes: number): Node {
  return address(out, word(out, "add", base, word(out, "mul", count, num(bytes))));
}

export function emptyHeap(out: Builder): void {
  set(out, TOP, linked("num", START));
}

export const usesHeap = (body: readonly Node[]): boolean =>
  contains(body, ({ op, value, callee }) => (op === "setGlobal" && value === TOP) || callee?.allocates === true);

/** Room for `count` things of `bytes` each. The count is a whole number, 0 or more. */
export function allocate({ out }: Pass, count: Node, bytes: number): Node {
  const start = get(out, TOP);
  const room = word(out, "sub", linked("num", END), start);
  const fitting = word(out, "div_u", room, num(Math.max(bytes, 1)));
  out.guard(out.node("lt", "bool", [count, fitting]), FULL);
  const end = word(out, "add", addressAt(out, start, count, bytes), num(ALIGNMENT - 1));
  set(out, TOP, word(out, "and", end, num(-ALIGNMENT)));
  return start;
}

/** Something at this address may now point to what is newer. */
export function notePointerIn({ out }: Pass, holder: Node): void {
  set(out, OLDEST, out.node("min", "num", [get(out, OLDEST), holder]));
}

export function releaseEachTurn({ out }: Pass, loop: Node, backEdges: readonly Edge[], exits: readonly Edge[]): void {
  if (!usesHeap(loop.body as Node[])) return;
  const start = new Builder();
  const [mark, outer] = [get(start, TOP), get(start, OLDEST)];
  set(start, OLDEST, num(NOWHERE));
  loop.body = [...start.body, ...(loop.body as Node[])];
  for (const { body } of backEdges) {
    out.within(body, () =>
      set(out, TOP, out.select(out.node("lt", "bool", [get(out, OLDEST), mark]), get(out, TOP), mark)),
    );
  }
  for (const { body } of [...backEdges, ...exits]) {
    out.within(body, () => set(out, OLDEST, out.node("min", "num", [get(out, OLDEST), outer])));
  }
}
