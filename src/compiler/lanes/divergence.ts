// Which values of a row differ between lanes, and which branches the lanes may take apart.

import { walk, type Node } from "../ir/node.ts";
import type { Row } from "../rows/row.ts";

/** It only ever gives up, so the lanes that go on have not parted. */
export const onlyGivesUp = ({ op, body }: Node): boolean =>
  op === "if" && body?.at(-1)?.op === "retreat" && !body.some((node) => node.body);

export class Divergence {
  readonly varying: Set<Node>;
  /** The `if`s and labels that are run with masks in place of jumps. */
  readonly masked = new Set<Node>();
  /** The varying values that outlive a masked loop, which each lane must keep from its own last turn. */
  readonly outliving = new Set<Node>();

  constructor({ params: [counter], body }: Row) {
    this.varying = new Set([counter]);
    for (let size = -1; size !== this.varying.size + this.masked.size;) {
      size = this.varying.size + this.masked.size;
      this.#spread(body, []);
    }
    this.#findOutliving(body, new Map(), []);
  }

  #pass(label: Node, args: readonly Node[]): void {
    label.params?.forEach((phi, at) => (this.masked.has(label) || this.varying.has(args[at])) && this.varying.add(phi));
  }

  #spread(body: readonly Node[], around: readonly Node[]): void {
    const { varying, masked } = this;
    for (const node of body) {
      const { op, args, target } = node;
      const isVarying = args.some((arg) => varying.has(arg));
      if (op === "if" && isVarying && !onlyGivesUp(node)) masked.add(node);
      else if (op === "loop") this.#pass(node, args);
      else if (op === "br" && target) {
        // A jump would skip the lanes that wait in what it crosses, and a mask would not leave what it crosses.
        const crossed = around.slice(around.indexOf(target));
        if (crossed.some((each) => masked.has(each))) for (const each of crossed) masked.add(each);
        this.#pass(target, args);
      } else if (isVarying)
        for (const result of node.type === "none" ? (node.params ?? []) : [node]) varying.add(result);
      if (node.body) this.#spread(node.body, [...around, node]);
    }
  }

  #findOutliving(body: readonly Node[], homes: Map<Node, Node | undefined>, loops: readonly Node[]): void {
    for (const node of body) {
      for (const arg of node.args) {
        const home = homes.get(arg);
        if (home && !loops.includes(home) && this.varying.has(arg)) this.outliving.add(arg);
      }
      const inner = node.op === "loop" && this.masked.has(node) ? [...loops, node] : loops;
      for (const defined of [node, ...(node.params ?? [])]) homes.set(defined, inner.at(-1));
      if (node.body) this.#findOutliving(node.body, homes, inner);
    }
  }

  /** The stores within a loop of the row, which cannot wait for the row's end. */
  static storesInLoops(body: readonly Node[]): Set<Node> {
    const found = new Set<Node>();
    walk(
      body,
      (node) => node.op === "loop" && walk(node.body ?? [], (inner) => inner.op === "store" && found.add(inner)),
    );
    return found;
  }
}
