// Removes labels and branches that do nothing, and code that nothing needs. It serves before and after lowering.

import { hasEffect, isExit, numberOf, walk, type Func, type Node } from "../ir/node.ts";

/** Whether control can run off the end of a body. */
export function fallsThrough(body: readonly Node[]): boolean {
  const last = body.at(-1);
  return !last || !(isExit(last) || last.op === "loop");
}

function branchesByLabel(body: readonly Node[]): Map<Node, Node[]> {
  const branches = new Map<Node, Node[]>();
  walk(body, (node) => {
    if (node.op === "br") branches.get(node.target as Node)?.push(node);
    else if (node.body) branches.set(node, []);
  });
  return branches;
}

function flatten(
  body: readonly Node[],
  branches: ReadonlyMap<Node, Node[]>,
  renamed: Map<Node, Node>,
  out: Node[],
): Node[] {
  const rename = (node: Node): Node => (renamed.has(node) ? rename(renamed.get(node) as Node) : node);
  for (const node of body) {
    if (!fallsThrough(out)) break;
    node.args = node.args.map(rename);
    const { op, args, params = [], body: inner } = node;
    const known = op === "if" || op === "guard" ? numberOf(args[0]) : undefined;
    const own = branches.get(node) ?? [];
    if (op === "guard" && known !== undefined) {
      if (known === 0) out.push(node.withArgs([], { op: "retreat" }));
    } else if (!inner) {
      out.push(node);
    } else if (op === "if" ? known !== undefined : own.length === 0) {
      if (op === "loop") params.forEach((phi, at) => renamed.set(phi, args[at]));
      if (known !== 0) flatten(inner, branches, renamed, out);
    } else {
      const flat = (node.body = flatten(inner, branches, renamed, []));
      const isOnlyLeftAtItsEnd = op === "block" && own.length === 1 && flat.at(-1) === own[0];
      if (op === "block" && flat.at(-1)?.target === node && (isOnlyLeftAtItsEnd || params.length === 0)) flat.pop();
      if (isOnlyLeftAtItsEnd) params.forEach((phi, at) => renamed.set(phi, own[0].args[at]));
      if (isOnlyLeftAtItsEnd) for (const each of flat) out.push(each);
      else if (flat.length > 0) out.push(node);
    }
  }
  return out;
}

/** A loop's phi that is only ever passed itself is its first value. */
function findIdlePhis(branches: ReadonlyMap<Node, Node[]>, renamed: Map<Node, Node>): void {
  for (const [{ op, params = [], args }, own] of branches) {
    if (op !== "loop") continue;
    params.forEach((phi, at) => {
      if (own.length > 0 && own.every((br) => br.args[at] === phi)) renamed.set(phi, args[at]);
    });
  }
}

function findLive(body: readonly Node[], branches: ReadonlyMap<Node, Node[]>): Set<Node> {
  const sources = new Map<Node, Node[]>();
  for (const [label, own] of branches) {
    const arrivals = label.op === "loop" ? [label, ...own] : own;
    label.params?.forEach((phi, at) =>
      sources.set(
        phi,
        arrivals.map(({ args }) => args[at]),
      ),
    );
  }
  const live = new Set<Node>();
  walk(body, (node) => {
    if (node.callee?.isPure) for (const result of node.params ?? []) sources.set(result, [node]);
    else if (hasEffect(node)) live.add(node);
  });
  for (const node of live) {
    if (node.op !== "br" && node.op !== "loop") for (const source of sources.get(node) ?? node.args) live.add(source);
  }
  return live;
}

function sweep(body: readonly Node[], live: ReadonlySet<Node>, branches: ReadonlyMap<Node, Node[]>): Node[] {
  return body.filter((node) => {
    if (!live.has(node)) return false;
    if (!node.body) return true;
    node.body = sweep(node.body, live, branches);
    const { params } = node;
    if (!params) return true;
    for (const arrival of [node, ...(branches.get(node) ?? [])])
      arrival.args = arrival.args.filter((_, at) => live.has(params[at]));
    node.params = params.filter((phi) => live.has(phi));
    return true;
  });
}

export function tidyControl(func: Func): void {
  for (let round = 0; round < 2; round++) {
    const renamed = new Map<Node, Node>();
    const before = branchesByLabel(func.body ?? []);
    findIdlePhis(before, renamed);
    const body = flatten(func.body ?? [], before, renamed, []);
    const branches = branchesByLabel(body);
    func.body = sweep(body, findLive(body, branches), branches);
  }
}
