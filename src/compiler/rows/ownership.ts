// Which accesses of a loop touch only the present row's own place.

import { indexIn, offsetFromCounter, type CountedLoop } from "../analyse/counted-loop.ts";
import { Linked, walk, type Node, type Region } from "../ir/node.ts";
import type { Obstacle } from "./row.ts";

const nameOf = ({ op, value, id }: Node): string =>
  value instanceof Linked ? value.path.join() : op === "const" ? `=${String(value)}` : `#${id}`;

function keyOfIndex(index: Node, loop: CountedLoop, written: ReadonlySet<Region>): string | undefined {
  const terms = offsetFromCounter(index, loop);
  if (terms)
    return `row ${terms
      .map(({ term, sign }) => `${sign}${nameOf(term)}`)
      .sort()
      .join()}`;
  if (index.op === "i32.sub" && !loop.inside.has(index.args[1])) {
    const inner = keyOfIndex(index.args[0], loop, written);
    return inner && `${inner} less ${nameOf(index.args[1])}`;
  }
  const region = index.op === "load" ? index.access?.region : undefined;
  const position = region?.isDistinct && !written.has(region) ? indexIn(index) : undefined;
  const inner = position && keyOfIndex(position, loop, written);
  return inner && `${region?.name}[${inner}]`;
}

export class Ownership {
  /** Each region's loads and stores, without those of the functions that the loop calls. */
  readonly accesses = new Map<Region, Node[]>();
  readonly written = new Set<Region>();
  readonly #loop: CountedLoop;

  constructor(loop: Node, counted: CountedLoop) {
    this.#loop = counted;
    walk(loop.body ?? [], (node) => {
      const { op, access, callee } = node;
      for (const region of callee?.writes ?? []) if (typeof region !== "string") this.written.add(region);
      if (!access || (op !== "load" && op !== "store")) return;
      this.accesses.set(access.region, [...(this.accesses.get(access.region) ?? []), node]);
      if (op === "store") this.written.add(access.region);
    });
  }

  /** Two accesses with one key are to the same element in one row, and to different ones in different rows. */
  keyOf(node: Node): string | undefined {
    const index = indexIn(node);
    const { shift = 0, type = "" } = node.access ?? {};
    const isWholeElement = 8 << shift >= Number(/\d+/.exec(type)?.[0]);
    return index && isWholeElement ? keyOfIndex(index, this.#loop, this.written) : undefined;
  }

  /** Whether all of a region's accesses have one key. */
  isOwn(region: Region): boolean {
    const keys = new Set(this.accesses.get(region)?.map((node) => this.keyOf(node)));
    return keys.size === 1 && !keys.has(undefined);
  }
}

/** Why a node must keep its order, in a user's terms. */
export function obstacleOf({ op, access, callee, args }: Node): Obstacle {
  const name = access?.region.name ?? "";
  if (name.startsWith("rng."))
    return {
      why: `it draws from ${name}, whose draws come in order`,
      cure: "Use a keyed stream, or draw in a loop of its own.",
    };
  if (/^(events|commands)\./.test(name))
    return { why: "nearly every turn emits a row", cure: "Emit in a loop of its own." };
  if (/^(kind\.|stamps|visible|dying)/.test(name) || callee?.name === "takeSlot") {
    return { why: "it spawns or despawns", cure: "Mark the entity, and spawn or despawn in a system of its own." };
  }
  if (op === "store" && access?.region.role === "state" && args[0].op === "const") {
    return {
      why: `many turns write ${name}`,
      cure: "Store a value for each row, and add them up in a loop of their own.",
    };
  }
  if (op === "store" && access?.region.role === "state") {
    return {
      why: `it writes ${name} where another turn may read or write it`,
      cure: "Write only the present row, and read other rows from a column that this loop leaves alone.",
    };
  }
  if (op === "call")
    return { why: `it calls ${callee?.name}`, cure: "Move the call out of the loop, or make it rare." };
  return { why: "it makes or changes a temporary array or object", cure: "Keep running values in variables." };
}
