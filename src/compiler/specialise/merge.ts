// Where paths meet, what differs between them becomes phis.

import { param, type Node } from "../ir/node.ts";
import { moveToHeap } from "./heap.ts";
import type { Edge, Pass } from "./pass.ts";
import { layoutOf, Path } from "./path.ts";
import {
  alternativesOf,
  filledLeaves,
  signatureOf,
  valueOf,
  type MakeCopy,
  type Option,
  type Pattern,
} from "./pattern.ts";
import { identityOf, idOf, isSame, typeOf, type Value, type Virtual } from "./values.ts";
import { hullOf } from "./wide.ts";

export type Arrival = Pick<Edge, "path" | "value">;

/** How the arrivals at a label differ. */
export interface Plan {
  readonly value: Pattern;
  readonly changed: ReadonlyMap<Virtual, readonly Pattern[]>;
  /** What must be moved to the heap before the plan can be used. */
  readonly toMove: ReadonlySet<Virtual>;
}

const DEEPEST_COPY = 5;

const sitesOf = ({ site, twins }: Virtual): string[] => [site, ...(twins ?? [])];

class Planner {
  readonly toMove = new Set<Virtual>();
  readonly #pass: Pass;
  readonly #arrivals: readonly Arrival[];
  readonly #isLoop: boolean;

  constructor(pass: Pass, arrivals: readonly Arrival[], isLoop: boolean) {
    this.#pass = pass;
    this.#arrivals = arrivals;
    this.#isLoop = isLoop;
  }

  survives(virtual: Virtual): boolean {
    return this.#arrivals.every(({ path }) => path.contents.has(virtual));
  }

  #virtualOptions(samples: readonly Arrival[], depth: number): Option[] {
    const virtuals = [...new Set(samples.map(({ value }) => value as Virtual))];
    const same = (): Option[] => virtuals.map((value) => ({ kind: "same", value }));
    if (virtuals.every((virtual) => this.survives(virtual))) return same();
    const { pinned } = this.#pass.lessons;
    if (depth > DEEPEST_COPY || virtuals.flatMap(sitesOf).some((site) => pinned.has(site))) {
      for (const virtual of virtuals) this.toMove.add(virtual);
      return same();
    }
    const all = samples.map(({ path, value }) => path.contents.get(value as Virtual) ?? this.#pass.outlived());
    const parts = all[0].values.map((_, at) =>
      this.patternOf(
        samples.map(({ path }, index) => ({ path, value: all[index].values[at] })),
        false,
        depth + 1,
      ),
    );
    return [{ kind: "copy", originals: virtuals, keys: all[0].keys, layout: layoutOf(all[0]), parts }];
  }

  /** `areAll` says that there is a sample from every arrival, so that a node which they share is defined here too. */
  patternOf(samples: readonly Arrival[], areAll: boolean, depth = 0): Pattern {
    const [{ value: first }] = samples;
    if (areAll && samples.every(({ value }) => isSame(value, first))) return [{ kind: "same", value: first }];
    const groups = new Map<string, Arrival[]>();
    for (const { path, value: given } of samples) {
      for (const value of alternativesOf(given, path)) {
        const key = groupOf(value, path);
        if (!groups.has(key)) groups.set(key, []);
        groups.get(key)?.push({ path, value });
      }
    }
    const lists = [...groups].filter(([key]) => key.startsWith(`${idOf(Array.prototype)} `));
    // An array that is replaced by longer and longer ones would never settle.
    if (this.#isLoop && lists.length > 2) {
      for (const { value } of lists.flatMap(([, group]) => group)) this.toMove.add(value as Virtual);
    }
    return [...groups].flatMap(([key, group]): Option[] => {
      const { value } = group[0];
      if (value.kind === "virtual") return this.#virtualOptions(group, depth);
      if (value.kind === "pointer") return [{ kind: "pointer", shape: value.shape }];
      if (key.startsWith("=") || (value.kind === "known" && group.every((each) => isSame(each.value, value)))) {
        return [{ kind: "same", value }];
      }
      if (key !== "bigint") return [{ kind: key as "number" | "boolean" }];
      return [
        {
          kind: key,
          ...hullOf(
            group.map((each) => each.value),
            this.#isLoop,
          ),
        },
      ];
    });
  }
}

function groupOf(value: Value, path: Path): string {
  const type = typeOf(value);
  if (type === "number" || type === "boolean" || type === "bigint") return type;
  if (value.kind === "pointer") return `*${idOf(value.shape)}`;
  const contents = value.kind === "virtual" ? path.contents.get(value) : undefined;
  return contents ? `${idOf((value as Virtual).prototype)} ${layoutOf(contents)}` : `=${identityOf(value)}`;
}

export function planMerge(pass: Pass, arrivals: readonly Arrival[], isLoop: boolean): Plan {
  const planner = new Planner(pass, arrivals, isLoop);
  const changed = new Map<Virtual, Pattern[]>();
  const others = arrivals.slice(1).map(({ path }) => path.contents);
  for (const [virtual, own] of arrivals[0].path.contents) {
    if (others.every((contents) => contents.get(virtual) === own) || !planner.survives(virtual)) continue;
    const all = [own, ...others.map((contents) => contents.get(virtual) ?? own)];
    if (all.some((contents) => layoutOf(contents) !== layoutOf(own))) {
      planner.toMove.add(virtual);
      continue;
    }
    const samples = (at: number): Arrival[] =>
      arrivals.map(({ path }, index) => ({ path, value: all[index].values[at] }));
    const patterns = own.values.map((_, at) => planner.patternOf(samples(at), true));
    const isAsBefore = ([option, more]: Pattern, at: number): boolean =>
      !more && option.kind === "same" && isSame(option.value, own.values[at]);
    if (!patterns.every(isAsBefore)) changed.set(virtual, patterns);
  }
  return { value: planner.patternOf(arrivals, true), changed, toMove: planner.toMove };
}

export function planSignature({ changed }: Plan): string {
  return [...changed].map(([virtual, patterns]) => `${idOf(virtual)}:${patterns.map(signatureOf).join()}`).join(" ");
}

/** Adds code to an edge, on its own path. */
export function onEdge<Result>(pass: Pass, { body, path }: Pick<Edge, "body" | "path">, add: () => Result): Result {
  const outer = pass.path;
  pass.path = path;
  try {
    return pass.out.within(body, add);
  } finally {
    pass.path = outer;
  }
}

export function moveOnEdges(
  pass: Pass,
  edges: readonly Pick<Edge, "body" | "path">[],
  virtuals: Iterable<Virtual>,
): void {
  for (const virtual of virtuals) {
    for (const edge of edges) if (edge.path.contents.has(virtual)) onEdge(pass, edge, () => moveToHeap(pass, virtual));
  }
}

/** What the present path passes to the label's phis. */
export function phiArgs(pass: Pass, plan: Plan, value: Value): Node[] {
  const held = [...plan.changed].flatMap(([virtual, patterns]) =>
    patterns.flatMap((pattern, at) => filledLeaves(pass, pattern, pass.contentsOf(virtual).values[at])),
  );
  return [...held, ...filledLeaves(pass, plan.value, value)];
}

/** A copy that is all that is left of its originals takes their place. Any other is their twin, and must not change. */
function copier(pass: Pass, isLoop: boolean): MakeCopy {
  const copies = new Map<Virtual, Virtual>();
  return ({ originals, keys }, values) => {
    const copy = pass.make(originals[0].prototype, { keys, values }, originals[0].site);
    const siblings = originals.flatMap((original) => copies.get(original) ?? []);
    for (const original of originals) copies.set(original, copy);
    if (!isLoop && siblings.length === 0 && originals.every((each) => !each.twins && !pass.path.contents.has(each)))
      return copy;
    const twins = new Set([...originals, ...siblings].flatMap(sitesOf));
    if (originals.some(({ isChangedInLoop }) => isChangedInLoop)) pass.pin(twins);
    for (const virtual of [copy, ...originals, ...siblings]) virtual.twins = twins;
    return copy;
  };
}

/** Gives the label its phis, and goes on from it. */
export function enterLabel(pass: Pass, label: Node, plan: Plan, arrivals: readonly Arrival[]): Value {
  const path = new Path(arrivals[0].path);
  for (const { path: other } of arrivals.slice(1)) {
    for (const virtual of path.contents.keys()) if (!other.contents.has(virtual)) path.contents.delete(virtual);
    for (const [tag, allowed] of path.tags) {
      const more = other.tags.get(tag);
      if (!more) path.tags.delete(tag);
      else if (more !== allowed) path.tags.set(tag, new Set([...allowed, ...more]));
    }
  }
  path.isTouched = pass.path.isTouched || arrivals.some((arrival) => arrival.path.isTouched);
  pass.path = path;
  const params: Node[] = (label.params = []);
  const makeCopy = copier(pass, label.op === "loop");
  const make = (pattern: Pattern): Value =>
    valueOf(pass, pattern, (type) => params[params.push(param(type)) - 1], makeCopy);
  for (const [virtual, patterns] of plan.changed)
    path.set(virtual, { ...pass.contentsOf(virtual), values: patterns.map(make) });
  return make(plan.value);
}

/** Ends each edge with its jump, and goes on from the label. */
export function mergeEdges(pass: Pass, label: Node, edges: readonly Edge[]): Value {
  let plan = planMerge(pass, edges, false);
  for (; plan.toMove.size > 0; plan = planMerge(pass, edges, false)) moveOnEdges(pass, edges, plan.toMove);
  for (const edge of edges) onEdge(pass, edge, () => pass.out.br(label, ...phiArgs(pass, plan, edge.value)));
  return enterLabel(pass, label, plan, edges);
}
