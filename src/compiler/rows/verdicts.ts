import type { Fallback } from "../../wasm/compiled-format.ts";
import { contains, walk, type Node } from "../ir/node.ts";
import { costOf } from "./estimate.ts";
import { LEAVES, type Obstacle } from "./row.ts";

/** A cheaper loop is short, or does next to nothing in a turn. */
const WORTH_ADVICE = 1000;

/** What became of one step's loops. */
export class Verdicts {
  lanes = false;
  threads = false;
  readonly #refused = new Map<Node, { cost: number; advice: Fallback }>();
  readonly #granted = new Set<Node>();

  /** `at` is the node that is in the way. The first reason for a loop is the one that is kept. */
  refuse(loop: Node, obstacle: Obstacle | undefined, at = loop): undefined {
    const place = (at.place ?? loop.place)?.();
    if (!obstacle || !place || this.#refused.has(loop)) return;
    const cost = costOf([loop]);
    const findsFirst = obstacle === LEAVES && !contains([loop], ({ op }) => op === "store");
    if (cost < WORTH_ADVICE || findsFirst) return;
    const construct = obstacle.why[0].toUpperCase() + obstacle.why.slice(1);
    this.#refused.set(loop, { cost, advice: { ...place, construct, remedy: obstacle.cure } });
  }

  grant(loop: Node, what: "lanes" | "threads"): void {
    this[what] = true;
    walk([loop], (node) => this.#granted.add(node));
  }

  /** For the costliest loop that has neither, and has no loop with either in it. */
  get advice(): Fallback | undefined {
    const isServed = (loop: Node): boolean => this.#granted.has(loop) || (loop.body ?? []).some(isServed);
    return [...this.#refused].filter(([loop]) => !isServed(loop)).sort((a, b) => b[1].cost - a[1].cost)[0]?.[1].advice;
  }
}
