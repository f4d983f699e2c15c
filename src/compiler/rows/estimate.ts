// Rough costs, in about a cycle each, and how likely each part of a row is to run.

import { isExit, type Node } from "../ir/node.ts";
import { RARE } from "./row.ts";

/** A loop within a row is taken to turn this often, unless it walks a whole kind. */
const TURNS = { few: 6, many: 200 };
const PASSES_LIVENESS = 0.95;

export function weightOf({ op, callee }: Node): number {
  if (/\.(div|sqrt|rem)/.test(op)) return op.startsWith("f32") ? 4 : 7;
  if (callee) return callee.body ? 25 : 150;
  return op === "block" || op === "br" || op === "i32.shl" || /Global/.test(op) ? 0 : 1;
}

const readsStamps = (node: Node, depth = 0): boolean =>
  /^(stamps|visible)$/.test(node.access?.region.name ?? "") ||
  (depth < 4 && node.op !== "load" && node.args.some((arg) => readsStamps(arg, depth + 1)));

/** Floats are seldom equal, and seldom NaN. */
function chanceThat({ op, args: [a, b] }: Node): number {
  if (/^f\d+\.(eq|ne)$/.test(op)) return op.endsWith("eq") === (a === b) ? 0.98 : 0.02;
  if (op === "i32.eqz") return 1 - chanceThat(a);
  return op === "i32.or" ? Math.max(...[a, b].map((arg) => (arg.op === "i32.or" ? 0.5 : chanceThat(arg)))) : 0.5;
}

function chanceOf({ args: [condition], body = [] }: Node): number {
  if (body.some(({ callee, value }) => callee?.isPure || value === RARE)) return 0.01;
  if (!readsStamps(condition)) return chanceThat(condition);
  const meansDead = condition.op === "i32.eq" || condition.op === "i32.eqz";
  return meansDead ? 1 - PASSES_LIVENESS : PASSES_LIVENESS;
}

export function isLarge(node: Node, depth = 0): boolean {
  const { op, access, args, value } = node;
  if (op === "const") return depth === 0 && (value as number) >= TURNS.many / 4;
  if (access) return /^(kind\.(end|count)|query length|settings\.)|\.count$/.test(access.region.name);
  const parts = depth < 5 ? args.filter((arg) => arg.op !== "const") : [];
  return op === "linked" || (parts.length > 0 && parts.every((arg) => isLarge(arg, depth + 1)));
}

export function isLong({ body = [] }: Node): boolean {
  const bound = body.find(({ op }) => op === "if")?.args[0].args[1];
  return bound !== undefined && isLarge(bound);
}

/** Visits each node with the share of rows that get to it, and how often a row that does runs it. */
export function visitLikely(body: readonly Node[], visit: (node: Node, share: number, turns: number) => void): void {
  const arriving = new Map<Node | undefined, number>();
  function pass(nodes: readonly Node[], entering: number, turns: number, isLoop: boolean): number {
    let share = entering;
    let isExitTest = isLoop;
    for (const node of nodes) {
      visit(node, share, turns);
      if (node.op === "br") arriving.set(node.target, (arriving.get(node.target) ?? 0) + share);
      if (isExit(node)) return 0;
      if (node.op === "loop")
        return pass(node.body ?? [], share, turns * (isLong(node) ? TURNS.many : TURNS.few), true) * 0;
      if (node.op === "block")
        share = Math.min(share, pass(node.body ?? [], share, turns, false) + (arriving.get(node) ?? 0));
      if (node.op !== "if") continue;
      // Every row takes a loop's exit in the end, and its body before that.
      const taken = isExitTest ? share : share * chanceOf(node);
      const through = pass(node.body ?? [], taken, turns, false);
      share = isExitTest ? share : share - taken + through;
      isExitTest = false;
    }
    return share;
  }
  pass(body, 1, 1, false);
}

export function costOf(body: readonly Node[]): number {
  let cost = 0;
  visitLikely(body, (node, share, turns) => (cost += weightOf(node) * share * turns));
  return cost;
}

/** The share of rows that give up, and the cut that most of them get to. */
export function givingUp(
  body: readonly Node[],
  isCut: (node: Node) => boolean,
): { share: number; worst: Node | undefined } {
  const cuts = new Map<Node, number>();
  visitLikely(
    body,
    (node, share, turns) => isCut(node) && cuts.set(node, turns >= TURNS.many ? Math.min(1, share * 10) : share),
  );
  const [worst] = [...cuts].sort((a, b) => b[1] - a[1])[0] ?? [];
  return { share: [...cuts.values()].reduce((sum, share) => sum + share, 0), worst };
}

/** The share of rows that get to a long loop. */
export function reachingLongLoop(body: readonly Node[]): number {
  let most = 0;
  visitLikely(body, (node, share) => node.op === "loop" && isLong(node) && (most = Math.max(most, share)));
  return most;
}

/** Above this share, rows give up too often for lanes or threads to pay. */
export const MOST_GIVING_UP = 0.55;
