// What the users of a number need of it, found backwards from the effects.

import { signatureOf, isInstruction } from "../emit/opcodes.ts";
import { walk, type Func, type Node } from "../ir/node.ts";
import { isSafeWhole, type Facts } from "./facts.ts";
import type { Inference } from "./infer.ts";

/** More than the 32 bits that `| 0` keeps. */
export const EXACT = 1;
/** The sign of a zero. */
export const SIGN = 2;
/** It helps to compute an index, so it is very likely a small whole number. */
export const INDEX = 4;
const ALL = EXACT | SIGN;

const TRUNCATING = new Set(["and", "or", "xor", "shl", "shr", "ushr", "imul", "clz"]);
const COMPARING = new Set(["lt", "le", "eq", "truthy"]);
const KEEPING_WHOLE = new Set(["add", "sub", "mul", "neg", "min", "max", "abs", "mod"]);
const ROUNDING = new Set(["floor", "ceil", "trunc", "round", "fround", "sqrt"]);
const WRAPPING = new Set(["add", "sub", "mul", "neg"]);

/** Whether 32-bit arithmetic gives the low bits of its result. */
export const canWrap = (node: Node, result: Facts, operands: readonly Facts[]): boolean =>
  WRAPPING.has(node.op) && isSafeWhole(result) && operands.every(isSafeWhole);

function needOfOperand(node: Node, at: number, own: number, inference: Inference): number {
  const { op, access } = node;
  if (access && at === 0) return EXACT | INDEX;
  if (access) return /^[iu]/.test(access.type) ? 0 : ALL;
  if (TRUNCATING.has(op)) return 0;
  if (COMPARING.has(op)) return EXACT;
  if (op === "isIndex") return EXACT | INDEX;
  if (op === "select") return own;
  if (op === "assume") return EXACT;
  if (op === "div") return at === 0 ? EXACT | (own & SIGN) : ALL;
  if (ROUNDING.has(op)) return EXACT | (own & SIGN);
  if (isInstruction(op)) return signatureOf(op).params[at] === "i32" ? 0 : ALL;
  if (!KEEPING_WHOLE.has(op)) return ALL;
  const operands = inference.operandsOf(node);
  if (!operands) return ALL;
  if (!(own & EXACT) && canWrap(node, inference.factsOf(node), operands)) return 0;
  // A sum is negative zero only if both its terms are.
  const losesSign = op === "abs" || (op === "mod" && at === 1) || (op === "add" && at === 1 && !operands[0].negZero);
  const losesFirstSign = op === "add" && at === 0 && !operands[1].negZero && operands[0].negZero;
  return EXACT | (own & INDEX) | (losesSign || losesFirstSign ? 0 : own & SIGN);
}

export function findDemands(funcs: readonly Func[], inference: Inference): Map<Node, number> {
  const demands = new Map<Node, number>();
  const nodes: Node[] = [];
  for (const { body = [] } of funcs) walk(body, (node) => nodes.push(node));
  nodes.reverse();
  for (let changed = true; changed;) {
    changed = false;
    for (const node of nodes) {
      const phis = node.op === "loop" ? node.params : node.target?.params;
      const own = demands.get(node) ?? 0;
      for (const [at, arg] of node.args.entries()) {
        if (arg.type !== "num") continue;
        const before = demands.get(arg) ?? 0;
        const after = before | (phis ? (demands.get(phis[at]) ?? 0) : needOfOperand(node, at, own, inference));
        demands.set(arg, after);
        changed ||= after !== before;
      }
    }
  }
  return demands;
}
