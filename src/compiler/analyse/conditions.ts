// Deciding a condition from facts, and learning facts from a condition.

import type { Node } from "../ir/node.ts";
import { BOOL, INT_MAX, isExactly, isInt, mayBeZero, narrowed, range, type Facts } from "./facts.ts";

export const TRUE = range(1, 1);
export const FALSE = range(0, 0);

const verdict = (always: boolean, never: boolean): Facts => (always ? TRUE : never ? FALSE : BOOL);

function isBelow(a: Facts, b: Facts, limitNode: Node): boolean {
  if (a.hi < b.lo || a.under === limitNode) return true;
  return (
    limitNode.op === "linked" && a.limit !== undefined && (a.slack ?? 0) < 0 && a.limit.isAtMost(b.limit ?? a.limit)
  );
}

/** Undefined if the node is no condition. */
export function decide({ op, args }: Node, [a, b]: readonly Facts[]): Facts | undefined {
  switch (op) {
    case "lt":
      return verdict(!a.nan && !b.nan && isBelow(a, b, args[1]), a.lo >= b.hi);
    case "le":
      return verdict(!a.nan && !b.nan && a.hi <= b.lo, a.lo > b.hi);
    case "eq":
      return verdict(
        !a.nan && (args[0] === args[1] || (isExactly(a, a.lo) && isExactly(b, a.lo))),
        a.hi < b.lo || b.hi < a.lo,
      );
    case "isIndex":
      return verdict(isInt(a) && a.lo >= 0 && isBelow(a, b, args[1]), a.hi < 0 || a.lo >= b.hi);
    case "truthy":
      return verdict(!a.nan && !mayBeZero(a), a.lo >= 0 && a.hi <= 0);
    case "not":
      return range(1 - a.hi, 1 - a.lo);
    case "both":
      return range(a.lo & b.lo, a.hi & b.hi);
    case "either":
      return range(a.lo | b.lo, a.hi | b.hi);
    default:
      return undefined;
  }
}

/** The facts that hold on one path. */
export interface Knowledge {
  of(node: Node): Facts;
  set(node: Node, facts: Facts): void;
}

function learnOrder(known: Knowledge, left: Node, right: Node, isStrict: boolean): void {
  const [a, b] = [known.of(left), known.of(right)];
  const gap = isStrict && a.whole && b.whole ? 1 : 0;
  const limit = b.limit && (!a.limit || gap > 0) ? { limit: b.limit, slack: (b.slack ?? 0) - gap } : {};
  const under = isStrict ? right : (b.under ?? a.under);
  known.set(left, { ...narrowed(a, -Infinity, b.hi - gap), ...limit, nan: false, under });
  known.set(right, { ...narrowed(b, a.lo + gap, Infinity), nan: false });
}

function learnUnequal(known: Knowledge, node: Node, other: Facts): void {
  const facts = known.of(node);
  if (!isInt(facts) || !isExactly(other, other.lo)) return;
  if (facts.lo === other.lo) known.set(node, narrowed(facts, facts.lo + 1, Infinity));
  else if (facts.hi === other.lo) known.set(node, narrowed(facts, -Infinity, facts.hi - 1));
}

export function learn(known: Knowledge, condition: Node, holds: boolean): void {
  const { op, args } = condition;
  const [left, right] = args;
  known.set(condition, holds ? TRUE : FALSE);
  if (op === "not") return learn(known, left, !holds);
  if (op === (holds ? "both" : "either")) return args.forEach((arg) => learn(known, arg, holds));
  if (op === "truthy") return holds ? learnUnequal(known, left, FALSE) : undefined;
  if (op === "lt" || op === "le") {
    if (holds) learnOrder(known, left, right, op === "lt");
    else if (!known.of(left).nan && !known.of(right).nan) learnOrder(known, right, left, op === "le");
  } else if (op === "eq") {
    const [a, b] = [known.of(left), known.of(right)];
    if (!holds) return learnUnequal(known, left, b);
    known.set(left, { ...narrowed(a, b.lo, b.hi), nan: false, whole: a.whole || b.whole });
  } else if (op === "isIndex" && holds) {
    known.set(left, narrowed({ ...known.of(left), whole: true, nan: false }, 0, INT_MAX));
    learnOrder(known, left, right, true);
  }
}
