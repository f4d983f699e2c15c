import { isFloating, type Func, type Node } from "../ir/node.ts";

/** A block's phi that every jump passes one value from before the block is that value. */
export function dropSamePhis({ body = [] }: Func): void {
  const renamed = new Map<Node, Node>();
  const positions = new Map<Node, number>();
  const jumps = new Map<Node, Node[]>();
  const isSame = (a: Node, b: Node): boolean =>
    a === b || (isFloating(a) && a.op === b.op && Object.is(a.value, b.value));

  function visit(nodes: readonly Node[]): void {
    for (const node of nodes) {
      const position = positions.size;
      for (const defined of [node, ...(node.params ?? [])]) positions.set(defined, position);
      node.args = node.args.map((arg) => renamed.get(arg) ?? arg);
      if (node.target) jumps.get(node.target)?.push(node);
      if (node.op === "block") jumps.set(node, []);
      if (node.body) visit(node.body);
      const [first, ...rest] = jumps.get(node) ?? [];
      first?.args.forEach((value, at) => {
        const isEarlier = (positions.get(value) ?? -1) < position;
        if (isEarlier && rest.every(({ args }) => isSame(args[at], value)))
          renamed.set((node.params as Node[])[at], value);
      });
    }
  }
  visit(body);
}
