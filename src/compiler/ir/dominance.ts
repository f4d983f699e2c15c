import { isExit, isFloating, type Func, type Node } from "./node.ts";

/** The first node that may run before one of its operands has. Specialising makes one when a closure outlives its branch. */
export function findEarlyUse({ params, body = [] }: Func): Node | undefined {
  // What is defined so far is a prefix of this list, so the definitions that two paths share are a shorter prefix.
  const trail: Node[] = [...params];
  const known = new Set(trail);
  const shortest = new Map<Node, Node[]>();
  let early: Node | undefined;
  const define = (nodes: readonly Node[] = []): void => nodes.forEach((node) => known.add(node) && trail.push(node));
  const forget = (length: number): void => trail.splice(length).forEach((node) => known.delete(node));
  const starts = new Map<Node, number>();

  function arrive(label: Node): void {
    const since = trail.slice(starts.get(label));
    shortest.set(label, shortest.get(label)?.filter((node) => known.has(node)) ?? since);
  }

  function check(nodes: readonly Node[]): boolean {
    for (const node of nodes) {
      if (node.args.some((arg) => !isFloating(arg) && !known.has(arg))) early ??= node;
      const start = trail.length;
      if (node.op === "br" && node.target?.op === "block") arrive(node.target);
      if (isExit(node)) return false;
      if (node.op === "loop") {
        define(node.params);
        return check(node.body ?? []);
      }
      starts.set(node, start);
      if (node.body && check(node.body) && node.op === "block") arrive(node);
      forget(start);
      if (node.op === "block" && !shortest.has(node)) return false;
      define([...(shortest.get(node) ?? []), ...(node.params ?? []), node]);
    }
    return true;
  }

  check(body);
  return early;
}
