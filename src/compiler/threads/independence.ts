// Whether a loop's rows may run on several threads, all before the rows that give up.

import type { CountedLoop } from "../analyse/counted-loop.ts";
import { contains, reachedFrom, walk, type Func, type Node, type Region } from "../ir/node.ts";
import { obstacleOf, Ownership } from "../rows/ownership.ts";
import { rowOf, type Obstacle, type Row } from "../rows/row.ts";
import { keepsToItsLine } from "../rows/stripes.ts";

const isHeap = (region: Region | string): boolean =>
  typeof region === "string" || (region.base === undefined && region.data === undefined && region.name !== "dying");

/** Whether the heap holds nothing from before the loop, so that all that a row finds there is its own. */
function startsWithEmptyHeap({ body = [] }: Func, loop: CountedLoop): boolean {
  const allocates = (node: Node): boolean =>
    !loop.inside.has(node) &&
    ((node.op === "setGlobal" && node.value === "heapTop" && node.args[0].op !== "linked") ||
      node.callee?.allocates === true);
  return !contains(body, allocates);
}

export interface Conflict {
  readonly at: Node;
  readonly obstacle: Obstacle;
}

export function independentRow(
  func: Func,
  loop: Node,
  counted: CountedLoop,
): { row: Row; ownership: Ownership; conflict?: Conflict } {
  const ownership = new Ownership(loop, counted);
  const ownsHeap = startsWithEmptyHeap(func, counted);
  const copiesState = contains(loop.body ?? [], ({ op }) => op === "keepRange");
  const isOwn = (region: Region): boolean => {
    const [only, ...others] = ownership.accesses.get(region) ?? [];
    // What is only written needs no putting back when its row gives up, so a row may have many elements.
    return ownership.isOwn(region) || (others.length === 0 && keepsToItsLine(only, loop, counted));
  };
  const isFree = (node: Node): boolean => {
    const { op, access, callee } = node;
    if (op === "store" && access)
      return isHeap(access.region) ? ownsHeap : access.region.role === "state" && isOwn(access.region);
    if (callee) return callee.isPure === true || callee.name === "findWithin";
    return /memory\.|keepRange/.test(op) ? ownsHeap && !copiesState : true;
  };
  const row = rowOf(loop, counted, (node) => (isFree(node) ? undefined : obstacleOf(node)));

  // The rows that give up run last, so what they do in order must not meet what the others do at once.
  const [used, stored] = [new Set<Region>(), new Set<Region>()];
  walk(row.body, ({ op, access, callee }) => {
    if (access) (op === "store" ? stored : used).add(access.region);
    for (const region of callee?.reads ?? []) used.add(region);
  });
  const isPrivate = (region: Region): boolean => region.name === "neighbours" || (ownsHeap && isHeap(region));
  let conflict: Conflict | undefined;
  const meets = (region: Region | string, writes: boolean): boolean =>
    typeof region !== "string" && !isPrivate(region) && (stored.has(region) || (writes && used.has(region)));
  walk(loop.body ?? [], (node) => {
    const { op, access, callee } = node;
    const calleeMeets = (called: Func): boolean =>
      called.body
        ? contains(
            called.body,
            (inner) =>
              inner.op.startsWith("memory.") ||
              (inner.access !== undefined && meets(inner.access.region, inner.op === "store")),
          )
        : !called.writes ||
          called.writes.some((region) => meets(region, true)) ||
          (called.reads?.some((region) => meets(region, false)) ?? stored.size > 0);
    const isShared =
      access !== undefined &&
      op !== "load" &&
      meets(access.region, op === "store") &&
      (op !== "store" || !isOwn(access.region));
    const isBulk = op.startsWith("memory.") && !isFree(node);
    if (isShared || isBulk || (callee && reachedFrom([callee]).some(calleeMeets)))
      conflict ??= { at: node, obstacle: obstacleOf(node) };
  });
  return { row, ownership, conflict };
}
