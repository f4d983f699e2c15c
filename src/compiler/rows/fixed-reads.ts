// A loop often reads one fixed element of a column that it writes, such as the position of the player that all chase.
// While that element lies outside the loop's range, a copy of the loop runs in which the read depends on no row.

import { countedLoop, indexIn, type CountedLoop } from "../analyse/counted-loop.ts";
import { Builder, i32 } from "../ir/builder.ts";
import { contains, Node, Region, type Access } from "../ir/node.ts";
import { writesOf } from "../transform/share.ts";
import { Ownership } from "./ownership.ts";
import { copyBody, RARE } from "./row.ts";

function fixedReadsOf(loop: Node, counted: CountedLoop): Node[] {
  const { accesses, written } = new Ownership(loop, counted);
  return [...accesses].flatMap(([region, nodes]) => {
    const fixed = nodes.filter(({ op, args }) => op === "load" && !counted.inside.has(args[0]));
    const isByRow = (node: Node): boolean => indexIn(node) === counted.counter;
    const writesOtherwise = (node: Node): boolean => {
      const writes = node.op === "store" ? [] : writesOf(node);
      return writes === "all" || writes.includes(region);
    };
    const isPlain = nodes.every((node) => node.access?.offset === 0 && (fixed.includes(node) || isByRow(node)));
    const isWritten = region.role === "state" && written.has(region);
    return isWritten && isPlain && !contains(loop.body ?? [], writesOtherwise) ? fixed : [];
  });
}

function withCopy(loop: Node, counted: CountedLoop, reads: readonly Node[]): Node[] {
  const out = new Builder();
  const { from, to, test } = counted;
  out.place = loop.place;
  loop.args = out.block(
    loop.args.map(({ type }) => type),
    (after) => {
      for (const { access, args } of reads) {
        const index = out.op("i32.shr_u", args[0], i32((access as Access).shift));
        out.when(out.op("i32.lt_u", out.op("i32.sub", index, from), out.op("i32.sub", to, from)), () =>
          out.br(after, ...loop.args),
        );
      }
      const renamed = new Map<Node, Node>();
      const [copy] = copyBody([loop], renamed, (node, own) => {
        const { access } = node;
        if (access && reads.includes(node))
          own.access = {
            ...access,
            region: new Region(`${access.region.name} elsewhere`, "constant", { base: access.region.base }),
          };
        if (node !== test) return undefined;
        const phis = (loop.params ?? []).map((phi) => renamed.get(phi) as Node);
        own.body = [new Node("br", "none", phis, { target: after })];
        return own;
      });
      out.add(copy);
    },
  );
  loop.value = RARE;
  return [...out.body, loop];
}

/** Only for outermost loops: one around it would not see that the read may meet its own stores. */
export function separateFixedReads(body: readonly Node[]): Node[] {
  return body.flatMap((node) => {
    if (node.op !== "loop") {
      if (node.body) node.body = separateFixedReads(node.body);
      return [node];
    }
    const counted = countedLoop(node);
    const reads = counted && !counted.leavesEarly && !counted.isInclusive ? fixedReadsOf(node, counted) : [];
    return counted && reads.length > 0 ? withCopy(node, counted, reads) : [node];
  });
}
