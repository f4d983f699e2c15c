import { definedIn, isPure, numberOf, walk, type Node } from "../ir/node.ts";

/** A lowered loop whose counter goes up by one, and which is left only when that reaches a bound fixed before it. */
export interface CountedLoop {
  readonly counter: Node;
  readonly from: Node;
  readonly to: Node;
  readonly isInclusive: boolean;
  readonly sign: "s" | "u";
  /** The `if` that leaves it. */
  readonly test: Node;
  readonly inside: ReadonlySet<Node>;
  /** Whether it has a `break` or a `return` too. */
  readonly leavesEarly: boolean;
}

export function countedLoop(loop: Node): CountedLoop | undefined {
  const { body = [], params = [] } = loop;
  const test = body.find((node) => !isPure(node) && !node.op.endsWith("Global"));
  const [condition, exit] = [test?.args[0], test?.body?.at(-1)];
  if (test?.op !== "if" || exit?.op !== "br" || !condition || !/^i32\.g[et]_[su]$/.test(condition.op)) return undefined;
  const inside = definedIn([loop]);
  const [counter, to] = condition.args;
  const at = params.indexOf(counter);
  if (at < 0 || inside.has(to) || inside.has(exit.target as Node)) return undefined;
  let [countsByOne, leavesEarly] = [true, false];
  walk(body, (node) => {
    const next = node.target === loop ? node.args[at] : undefined;
    if (next) countsByOne &&= next.op === "i32.add" && next.args[0] === counter && numberOf(next.args[1]) === 1;
    leavesEarly ||= node.op === "return" || (node.op === "br" && node !== exit && !inside.has(node.target as Node));
  });
  const isInclusive = condition.op.startsWith("i32.gt");
  const sign = condition.op.endsWith("u") ? "u" : "s";
  return countsByOne ? { counter, from: loop.args[at], to, isInclusive, sign, test, inside, leavesEarly } : undefined;
}

/** The loop's body, without the test that leaves it. */
export const turnOf = ({ body = [] }: Node, { test }: Pick<CountedLoop, "test">): Node[] =>
  body.filter((node) => node !== test);

/** The terms that a value adds to the counter, each fixed outside the loop. Undefined if it is no such sum. */
export function offsetFromCounter(
  node: Node,
  loop: CountedLoop,
): { readonly term: Node; readonly sign: 1 | -1 }[] | undefined {
  if (node === loop.counter) return [];
  if (node.op !== "i32.add" && node.op !== "i32.sub") return undefined;
  const [moving, term] = node.op === "i32.add" && loop.inside.has(node.args[1]) ? node.args.toReversed() : node.args;
  const terms = loop.inside.has(term) ? undefined : offsetFromCounter(moving, loop);
  return terms && [...terms, { term, sign: node.op === "i32.add" ? 1 : -1 }];
}

/** The index in an address that was lowered as `index << shift`. */
export function indexIn({ args: [address], access }: Node): Node | undefined {
  if (access?.shift === 0) return address;
  return address.op === "i32.shl" && numberOf(address.args[1]) === access?.shift ? address.args[0] : undefined;
}
