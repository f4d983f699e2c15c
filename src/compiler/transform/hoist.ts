// Moves out of each loop what is the same in every turn of it.

import { Builder, i32 } from "../ir/builder.ts";
import { definedIn, isPure, numberOf, walk, type Func, type Node, type Region } from "../ir/node.ts";
import { readsOf, writesOf } from "./share.ts";

const MAY_TRAP = /\.div_|^i64\.rem_/;

/** Before a loop a remainder may meet a divisor of zero, which in its own place it never would. */
function madeSafe(node: Node): Node[] {
  const out = new Builder();
  if (node.op.startsWith("i32.rem_") && !numberOf(node.args[1]))
    node.args = [node.args[0], out.select(node.args[1], node.args[1], i32(1))];
  return [...out.body, node];
}

function hoistFrom(loop: Node): Node[] {
  const inside = definedIn([loop]);
  const written = new Set<Region | string>();
  let writesAll = false;
  walk(loop.body as Node[], (node) => {
    const writes = writesOf(node);
    if (writes === "all") writesAll = true;
    else for (const each of writes) written.add(each);
  });

  function canMove(node: Node, isCertain: boolean): boolean {
    if (node.args.some((arg) => inside.has(arg))) return false;
    if (isPure(node)) return !MAY_TRAP.test(node.op);
    // A loop that never turns may then give up a guess for nothing, which is slow but not wrong.
    if (node.op === "guard") return isCertain && node.retreat?.isGuess === true;
    if (node.op !== "load" || !node.access?.isSafe) return false;
    return node.access.region.role === "constant" || !(writesAll || written.has(readsOf(node)));
  }

  const hoisted: Node[] = [];
  function sift(body: readonly Node[], isCertain: boolean): Node[] {
    let branches = 0;
    return body.filter((node) => {
      if (!canMove(node, isCertain && branches <= 1)) {
        if (node.body) branches++;
        if (node.body) node.body = sift(node.body, isCertain && branches <= 2 && node.op === "block");
        return true;
      }
      hoisted.push(...madeSafe(node));
      inside.delete(node);
      return false;
    });
  }
  loop.body = sift(loop.body as Node[], true);
  return hoisted;
}

function hoistWithin(body: readonly Node[]): Node[] {
  return body.flatMap((node) => {
    if (node.body) node.body = hoistWithin(node.body);
    return node.op === "loop" ? [...hoistFrom(node), node] : [node];
  });
}

export function hoist(func: Func): void {
  func.body = hoistWithin(func.body ?? []);
}
