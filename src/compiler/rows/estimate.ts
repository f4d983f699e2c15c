// Rough costs, in about a cycle each, and how likely each part of a row is to run.

import { isExit, type Node } from "../ir/node.ts";

/** A loop within a row is taken to turn this often, unless it walks a whole kind. */
const TURNS = { few: 6, many: 200 };
const PASSES_LIVENESS = 0.95;

export function weightOf({ op, callee }: Node): number {
  if (/\.(div|sqrt|rem)/.test(op)) return op.startsWith("f32") ? 4 : 7;
  if (callee) return callee.body ? 25 : 100;
  return op === "block" || op === "br" || op === "i32.shl" || /Global/.test(op) ? 0 : 1;
}

const readsStamps = (node: Node, depth = 0): boolean =>
  /^(stamps|visible)$/.test(node.access?.region.name ?? "") ||
  (depth < 4 && node.op !== "load" && node.args.some((arg) => readsStamps(arg, depth + 1)));

function chanceOf({ args: [condition] }: Node): number {
  if (!readsStamps(condition)) return 0.5;
  const meansDead = condition.op === "i32.eq" || condition.op === "i32.eqz";
  return meansDead ? 1 - PASSES_LIVENESS : PASSES_LIVENESS;
}

function turnsOf({ body = [] }: Node): number {
  const bound = body.find(({ op }) => op === "if")?.args[0].args[1];
  return bound?.op === "linked" || /^(kind\.end|query length|settings\.)/.test(bound?.access?.region.name ?? "")
    ? TURNS.many
    : TURNS.few;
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
      if (node.op === "loop") return pass(node.body ?? [], share, turns * turnsOf(node), true) * 0;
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
  visitLikely(body, (node, share) => isCut(node) && cuts.set(node, share));
  const [worst] = [...cuts].sort((a, b) => b[1] - a[1])[0] ?? [];
  return { share: [...cuts.values()].reduce((sum, share) => sum + share, 0), worst };
}

/** Above this share, rows give up too often for lanes or threads to pay. */
export const MOST_GIVING_UP = 0.55;
