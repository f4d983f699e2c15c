// A short loop whose length is known is written out. Any other is specialised again until its phis cover every turn.

import { param, sizeOf, type Node } from "../ir/node.ts";
import { GET } from "../library/intrinsics.ts";
import { jump, labelled, newLabel, takeEdges } from "./flow.ts";
import { releaseEachTurn } from "./heap-space.ts";
import {
  enterLabel,
  moveOnEdges,
  onEdge,
  phiArgs,
  planMerge,
  planSignature,
  type Arrival,
  type Plan,
} from "./merge.ts";
import { DEAD_END, type Edge, type Label, type Pass } from "./pass.ts";
import { Path } from "./path.ts";
import type { Pattern } from "./pattern.ts";
import { computed, typeOf, UNDEFINED, type Virtual } from "./values.ts";

export interface Loop {
  /** Leaves by `exit` if the loop is over. Gives whether that was known at build time. */
  test(exit: Label): boolean;
  turn(exit: Label): void;
  /** Whether it is tested after each turn, and not before. */
  readonly testsLast?: boolean;
  /** Whether its length may be known. */
  readonly mayUnroll: boolean;
}

const MOST_ATTEMPTS = 24;
const UNROLLED = { turns: 16, nodes: 400, silentTurns: 2048 };
const TOO_LONG = Symbol("too long");

/** Gives the function that takes back all that is specialised from now on. */
function checkpoint(pass: Pass): () => void {
  const { body } = pass.out;
  const [length, edges, { path }] = [body.length, pass.edges.length, pass];
  const restore = (): void => {
    body.length = length;
    pass.edges.length = edges;
    pass.path = new Path(path);
    pass.path.isTouched = path.isTouched;
  };
  restore();
  return restore;
}

function unroll(pass: Pass, loop: Loop, exit: Label): never {
  const { body } = pass.out;
  const start = body.length;
  for (let turns = 0; ; turns++) {
    if (!loop.test(exit)) throw TOO_LONG;
    const size = sizeOf(body.slice(start));
    const isLong = size > UNROLLED.nodes || turns >= (size === 0 ? UNROLLED.silentTurns : UNROLLED.turns);
    // Each function of a list is written out once either way, and so each sees only what the one before it gave.
    if (isLong && pass.functionIndex !== turns - 1) throw TOO_LONG;
    pass.functionIndex = undefined;
    loop.turn(exit);
  }
}

/** A first guess at the loop's second turn, from the last time that this loop was met. It saves an attempt. */
function rememberedTurn({ path, lessons, site }: Pass): Arrival[] {
  const counters = lessons.counters.get(site);
  if (!counters) return [];
  const later = new Path(path);
  // A loop within a call of its own function has two variables of each site. The newer is its own.
  const newest = new Map([...path.contents].map((entry) => [entry[0].site, entry]));
  for (const [virtual, { values }] of newest.values()) {
    const isCounter = virtual.prototype === null && counters.has(virtual.site) && typeOf(values[0]) === "number";
    if (isCounter) later.set(virtual, { values: [computed(param("num"))] });
  }
  return [{ path: later, value: UNDEFINED }];
}

function remember({ lessons, site }: Pass, { changed }: Plan): void {
  const variables = [...changed.keys()].filter(({ prototype }) => prototype === null);
  lessons.counters.set(site, new Set(variables.map((variable) => variable.site)));
}

/** A typed array holds its address as a plain number. */
const isView = ({ prototype }: Virtual): boolean => prototype !== null && GET in prototype;
const holdsPointer = (pattern: Pattern): boolean =>
  pattern.some(
    (option) =>
      option.kind === "pointer" ||
      (option.kind === "copy" && (isView(option.originals[0]) || option.parts.some(holdsPointer))),
  );

function runTurn(pass: Pass, loop: Loop, exit: Label, head: Label): Edge[] {
  const since = pass.edges.length;
  pass.out.within(head.node.body as Node[], () =>
    pass.attempt(() => {
      if (!loop.testsLast) loop.test(exit);
      loop.turn(exit);
      if (loop.testsLast) loop.test(exit);
      jump(pass, head);
    }),
  );
  return takeEdges(pass, head, since);
}

/** Moves to the heap what the turns cannot merge. Gives true if the loop's entry changed, which makes them stale. */
function prepare(
  pass: Pass,
  entry: Pick<Edge, "body" | "path">,
  earlier: readonly Arrival[],
  edges: readonly Edge[],
): Plan | "stale" {
  for (;;) {
    const plan = planMerge(pass, [{ path: entry.path, value: UNDEFINED }, ...earlier, ...edges], true);
    if (plan.toMove.size === 0) return plan;
    const isVirtualIn = ({ path }: Pick<Edge, "path">): boolean =>
      [...plan.toMove].some((each) => path.contents.has(each) && !path.contents.get(each)?.isMoved);
    const isStale = isVirtualIn(entry);
    moveOnEdges(pass, isStale ? [entry] : [...edges, ...earlier.map(({ path }) => ({ path, body: [] }))], plan.toMove);
    if (isStale) return "stale";
  }
}

function iterate(pass: Pass, loop: Loop, exit: Label): never {
  const entry = { body: pass.out.body, path: pass.path };
  const earlierEdges = pass.edges.length;
  let earlier = rememberedTurn(pass);
  for (let attempts = 0; attempts < MOST_ATTEMPTS; attempts++) {
    pass.path = entry.path;
    const takeBack = checkpoint(pass);
    const start: Arrival = { path: pass.path, value: UNDEFINED };
    const plan = planMerge(pass, [start, ...earlier], true);
    const head = newLabel("loop");
    head.node.args = phiArgs(pass, plan, UNDEFINED);
    head.node.body = [];
    pass.loopDepth++;
    let edges: Edge[];
    try {
      enterLabel(pass, head.node, plan, [start, ...earlier]);
      edges = runTurn(pass, loop, exit, head);
    } finally {
      pass.loopDepth--;
    }
    const added: Node[] = [];
    const next = prepare(pass, { body: added, path: entry.path }, earlier, edges);
    if (next !== "stale" && planSignature(next) === planSignature(plan)) {
      remember(pass, plan);
      const keepsPointer = [...plan.changed.values()].some((patterns) => patterns.some(holdsPointer));
      if (!keepsPointer) releaseEachTurn(pass, head.node, edges, pass.edges.slice(earlierEdges));
      for (const edge of edges) onEdge(pass, edge, () => pass.out.br(head.node, ...phiArgs(pass, plan, UNDEFINED)));
      pass.out.add(head.node);
      throw DEAD_END;
    }
    takeBack();
    entry.body.push(...added);
    earlier = next === "stale" ? [] : [...earlier, ...edges];
  }
  return pass.unsupported(
    "A loop keeps changing what one of its variables is",
    "Give each variable values of one kind, and make functions outside the loop.",
  );
}

export function runLoop(pass: Pass, loop: Loop): void {
  const { functionIndex } = pass;
  labelled(pass, (exit) => {
    if (loop.mayUnroll && !pass.lessons.longLoops.has(pass.site)) {
      const takeBack = checkpoint(pass);
      try {
        unroll(pass, loop, exit);
      } catch (signal) {
        if (signal !== TOO_LONG) throw signal;
        pass.lessons.longLoops.add(pass.site);
        takeBack();
      }
    }
    return iterate(pass, loop, exit);
  });
  pass.functionIndex = functionIndex;
}
