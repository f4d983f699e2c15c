// A table that is walked line by line: `y * width + x`, with `x` below the width.

import { countedLoop, indexIn, type CountedLoop } from "../analyse/counted-loop.ts";
import { isFloating, numberOf, walk, type Node } from "../ir/node.ts";

const narrow = (node: Node): Node => (node.op.startsWith("i64.extend") ? node.args[0] : node);
const isSame = (a: Node, b: Node): boolean =>
  a === b ||
  (isFloating(a) &&
    a.op === b.op &&
    (a.value === b.value || (a.op === "const" && Number(a.value) === Number(b.value))));

/** What the counter is multiplied by. */
function widthIn(node: Node, { counter, inside }: CountedLoop): Node | undefined {
  const product = node.op === "i32.wrap_i64" ? node.args[0] : node;
  if (!/^i(32|64)\.mul$/.test(product.op)) return undefined;
  const factors = product.args.map(narrow);
  return factors.includes(counter) ? factors.find((factor) => !inside.has(factor)) : undefined;
}

function staysBelow({ from, to, isInclusive }: CountedLoop, width: Node): boolean {
  const less =
    to.op === "i32.sub" ? numberOf(to.args[1]) : to.op === "i32.add" ? -(numberOf(to.args[1]) ?? NaN) : undefined;
  const fits =
    isSame(to, width) ||
    (less !== undefined && less >= 0 && isSame(to.args[0], width)) ||
    (to.op === "const" && width.op === "const" && Number(to.value) <= Number(width.value));
  return fits && !isInclusive && (numberOf(from) ?? -1) >= 0;
}

/** Whether each turn of the loop has a line of its own, to which a store keeps. */
export function keepsToItsLine(store: Node, loop: Node, counted: CountedLoop): boolean {
  const index = indexIn(store);
  if (index?.op !== "i32.add") return false;
  let keeps = false;
  walk(loop.body ?? [], (node) => {
    const inner =
      node.op === "loop" && index.args.some((arg) => node.params?.includes(arg)) ? countedLoop(node) : undefined;
    const line =
      inner &&
      index.args.includes(inner.counter) &&
      inner.inside.has(store) &&
      index.args.find((arg) => arg !== inner.counter);
    const width = line && widthIn(line, counted);
    keeps ||= Boolean(width && staysBelow(inner, width));
  });
  return keeps;
}
