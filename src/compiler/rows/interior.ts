// A stencil tests for the edge of its array in every row, and only the first and last rows are there. Lanes take the
// interior alone, where each such test has one answer and each wrap-around does nothing.

import type { CountedLoop } from "../analyse/counted-loop.ts";
import { Builder, i32 } from "../ir/builder.ts";
import { numberOf, walk, type Node } from "../ir/node.ts";
import { share } from "../transform/share.ts";
import { tidyControl } from "../transform/tidy-control.ts";
import type { Row } from "./row.ts";

/** How far from an end of the range a test may lie. */
const WIDEST_EDGE = 16;
const SHORTEST_FIXED_RANGE = 64;
/** Within this, no sum of the counter and twice the range's end wraps around. */
const LONGEST_RANGE = 2 ** 29;
const AT_EDGE = { why: "a row is at an edge", isGuess: false };

/** `counter` times the counter, plus `end` times the range's end, plus `constant`. */
interface Linear {
  readonly counter: number;
  readonly end: number;
  readonly constant: number;
}

const COMPARISONS: Readonly<Record<string, (difference: number) => boolean>> = {
  eq: (difference) => difference === 0,
  ne: (difference) => difference !== 0,
  lt: (difference) => difference < 0,
  le: (difference) => difference <= 0,
  gt: (difference) => difference > 0,
  ge: (difference) => difference >= 0,
};

const combine = (a: Linear, b: Linear, sign: number): Linear => ({
  counter: a.counter + sign * b.counter,
  end: a.end + sign * b.end,
  constant: a.constant + sign * b.constant,
});

function withoutConstant(node: Node): Node {
  const isShifted = /^i32\.(add|sub)$/.test(node.op) && numberOf(node.args[1]) !== undefined;
  return isShifted ? withoutConstant(node.args[0]) : node;
}

class Interior {
  /** The rows at each end that are left out. */
  margin = 0;
  readonly #counter: Node;
  readonly #end: Node;

  constructor(counter: Node, end: Node) {
    this.#counter = counter;
    this.#end = end;
  }

  #linear(node: Node): Linear | undefined {
    const [constant, fixedEnd] = [numberOf(node), numberOf(this.#end)];
    if (node === this.#counter) return { counter: 1, end: 0, constant: 0 };
    if (constant !== undefined) {
      const end = fixedEnd === undefined ? 0 : Math.round(constant / fixedEnd);
      return { counter: 0, end, constant: constant - end * (fixedEnd ?? 0) };
    }
    if (node === this.#end || (node.op === "linked" && node.value === this.#end.value))
      return { counter: 0, end: 1, constant: 0 };
    const [a, b] = /^i32\.(add|sub)$/.test(node.op) ? node.args.map((arg) => this.#linear(arg)) : [];
    return a && b && combine(a, b, node.op === "i32.add" ? 1 : -1);
  }

  /** Only a value that is above zero throughout the interior, or a constant, so that it reads alike with any sign. */
  #plain(node: Node): Linear | undefined {
    const value = this.#linear(node);
    if (!value || Math.abs(value.constant) > WIDEST_EDGE) return undefined;
    const isPlain = (value.counter === 0 || value.counter === 1) && (value.end === 0 || value.end === 1);
    return isPlain ? value : undefined;
  }

  #widen(...values: Linear[]): void {
    this.margin = Math.max(this.margin, 1 + values.reduce((sum, { constant }) => sum + Math.abs(constant), 0));
  }

  /** What a node is throughout the interior, if that is simpler. */
  simplify(node: Node, out: Builder): Node | undefined {
    const [, name, sign] = /^i32\.(eqz?|ne|[lg][te]|rem)(?:_([su]))?$/.exec(node.op) ?? [];
    const [a, b] = name ? [node.args[0], node.args[1] ?? i32(0)].map((arg) => this.#plain(arg)) : [];
    if (!a || !b || a.counter + b.counter !== 1) return undefined;
    if (name === "rem") {
      if (a.counter !== 1 || b.end !== 1 || b.constant !== 0) return undefined;
      this.#widen(a);
      return out.op("i32.add", this.#counter, i32(a.constant));
    }
    const isNegative = ({ counter, end, constant }: Linear): boolean => counter + end === 0 && constant < 0;
    if (sign === "u" && [a, b].some(isNegative)) return undefined;
    this.#widen(a, b);
    // The margin keeps the constants from deciding, and the counter lies between zero and the end.
    const { counter, end } = combine(a, b, -1);
    return i32(Number(COMPARISONS[name.slice(0, 2)](end === 0 ? counter : end)));
  }
}

/** Rewrites the row, which then gives up near the ends of its range. `before` gains what is the same for all rows. */
export function keepToInterior(row: Row, { to }: CountedLoop, before: Builder): void {
  const [[counter], end] = [row.params, withoutConstant(to)];
  if ((numberOf(end) ?? Infinity) < SHORTEST_FIXED_RANGE) return;
  const interior = new Interior(counter, end);
  const [head, simpler] = [new Builder(), new Map<Node, Node>()];
  walk(row.body, (node) => {
    node.args = node.args.map((arg) => simpler.get(arg) ?? arg);
    const value = interior.simplify(node, head);
    if (value) simpler.set(node, value);
  });
  const { margin } = interior;
  if (margin === 0) return;
  const width = before.op("i32.sub", end, i32(2 * margin));
  const rows = before.select(before.op("i32.lt_u", width, i32(LONGEST_RANGE)), width, i32(0));
  head.guard(head.op("i32.lt_u", head.op("i32.sub", counter, i32(margin)), rows), AT_EDGE);
  row.body = [...head.body, ...row.body];
  share(row);
  tidyControl(row);
}
