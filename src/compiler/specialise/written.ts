// Proves that a call reads only those elements of a module's typed array that it has itself written. The array carries a
// history, which each write extends, and each read leaves a claim about one. Claims over loops are proved by induction.

import { isExit, numberOf, walk, type Func, type Node } from "../ir/node.ts";
import { num } from "./values.ts";

/** `wroteAt` and `wroteBelow` extend a history. The others are claims. Each takes a history and a number. */
export type WrittenOp = "wroteAt" | "wroteBelow" | "readsAt" | "readsBelow";

/** The conditions that are known at a place, newest first. */
type Facts = { readonly condition: Node; readonly holds: boolean; readonly rest: Facts } | undefined;

interface Phi {
  readonly at: number;
  readonly arrivals: { readonly args: readonly Node[]; readonly facts: Facts }[];
}

const MOST_STEPS = 20_000;
const MOST_SINGLES = 64;
const WHOLE_OPS = /^(and|or|xor|shl|shr|imul)$/;

const isSame = (a: Node, b: Node): boolean => a === b || (numberOf(a) ?? NaN) === numberOf(b);

function withFact(rest: Facts, condition: Node, holds: boolean): Facts {
  if (condition.op === "not") return withFact(rest, condition.args[0], !holds);
  if (condition.op !== (holds ? "both" : "either")) return { condition, holds, rest };
  return condition.args.reduce((facts: Facts, part) => withFact(facts, part, holds), rest);
}

/** The node that this one adds a constant to, and the constant. */
function offsetOf(node: Node): [base: Node, offset: number] {
  const step = /^(add|sub)$/.test(node.op) ? numberOf(node.args[1]) : undefined;
  return step === undefined ? [node, 0] : [node.args[0], node.op === "add" ? step : -step];
}

class Prover {
  readonly claims: { readonly node: Node; readonly facts: Facts }[] = [];
  /** In the order of definition. The phis of one label share a position. */
  readonly #positions = new Map<Node, number>();
  readonly #phis = new Map<Node, Phi>();
  readonly #arrivals = new Map<Node | undefined, Phi["arrivals"]>();
  /** The claims that are being proved: true for those that induction may assume. */
  readonly #open = new Map<string, boolean>();
  #steps = 0;

  survey(body: readonly Node[], given: Facts): void {
    let facts = given;
    for (const node of body) {
      const { op, args } = node;
      this.#positions.set(node, this.#positions.size);
      if (op.startsWith("reads")) this.claims.push({ node, facts });
      if (op === "guard") facts = withFact(facts, args[0], true);
      if (op === "br") this.#arrivals.get(node.target)?.push({ args, facts });
      if (op === "if") this.survey(node.body ?? [], withFact(facts, args[0], true));
      if (op === "if" && !fallsThrough(node.body ?? [])) facts = withFact(facts, args[0], false);
      if (op === "block" || op === "loop") facts = this.#surveyLabel(node, facts);
    }
  }

  #surveyLabel(label: Node, facts: Facts): Facts {
    const { op, args, body = [], params = [] } = label;
    const arrivals = op === "loop" ? [{ args, facts }] : [];
    this.#arrivals.set(label, arrivals);
    const start = this.#positions.size;
    params.forEach((phi, at) => (this.#positions.set(phi, start), this.#phis.set(phi, { at, arrivals })));
    this.survey(body, facts);
    if (op === "loop") return facts;
    // Past every node within, and before the next.
    for (const phi of params) this.#positions.set(phi, this.#positions.size - 0.5);
    return arrivals.length === 1 && !fallsThrough(body) ? arrivals[0].facts : facts;
  }

  isWhole(node: Node, mayBeNegative: boolean, assumed = new Set<Node>()): boolean {
    const { op, args, value, access } = node;
    const isToo = (other: Node): boolean => this.isWhole(other, mayBeNegative, assumed);
    const phi = this.#phis.get(node);
    if (phi) return assumed.has(node) || (assumed.add(node), phi.arrivals.every((each) => isToo(each.args[phi.at])));
    if (op === "const") return Number.isInteger(value) && (mayBeNegative || (value as number) >= 0);
    if (op === "assume") return mayBeNegative || (value as { lo: number }).lo >= 0;
    if (op === "load")
      return (mayBeNegative ? /^[iu]/ : /^u/).test(access?.type ?? "") || access?.region.values?.lo === 0;
    if (/^(add|mul|min|max)$/.test(op) || (op === "sub" && mayBeNegative)) return args.every(isToo);
    return /^(linked|toNumber|ushr)$/.test(op) || (mayBeNegative && WHOLE_OPS.test(op));
  }

  /** What the facts say that a number is no more than, and whether it is less. */
  #boundsOf(node: Node, facts: Facts): [bound: Node, isLess: boolean][] {
    const bounds: [Node, boolean][] = [];
    for (let fact = facts; fact; fact = fact.rest) {
      const { op, args } = fact.condition;
      if (fact.holds && /^(lt|le|isIndex)$/.test(op) && isSame(args[0], node)) bounds.push([args[1], op !== "le"]);
      if (!fact.holds && /^(lt|le)$/.test(op) && isSame(args[1], node) && this.isWhole(args[0], true))
        bounds.push([args[0], op === "le"]);
    }
    return bounds;
  }

  /** Whether a history has written the element at `index`, or all those below it. */
  proves(where: "At" | "Below", history: Node, index: Node, facts: Facts): boolean {
    if (numberOf(history) === Infinity || (numberOf(index) ?? 1) < (where === "At" ? 0 : Number.MIN_VALUE)) return true;
    const key = `${where} ${history.id} ${numberOf(index) ?? `#${index.id}`}`;
    if (this.#open.has(key) || ++this.#steps > MOST_STEPS) return this.#open.get(key) ?? false;
    this.#open.set(key, false);
    const isDirect = where === "At" ? this.#provesAt(history, index, facts) : this.#provesBelow(history, index, facts);
    this.#open.set(key, true);
    const isProved = isDirect || this.#byInduction(where, history, index);
    this.#open.delete(key);
    return isProved;
  }

  #provesAt(history: Node, index: Node, facts: Facts): boolean {
    const below = (bound: Node): boolean => this.proves("Below", history, bound, facts);
    const [[base, offset], constant] = [offsetOf(index), numberOf(index)];
    if (history.op === "wroteAt" && isSame(history.args[1], index)) return true;
    if (history.op.startsWith("wrote") && this.proves("At", history.args[0], index, facts)) return true;
    if (constant !== undefined) return below(num(constant + 1));
    return (
      (offset < 0 && below(base)) || this.#boundsOf(index, facts).some(([bound, isLess]) => isLess && below(bound))
    );
  }

  #provesBelow(history: Node, bound: Node, facts: Facts): boolean {
    const below = (other: Node, earlier = history): boolean => this.proves("Below", earlier, other, facts);
    const [[base, offset], constant] = [offsetOf(bound), numberOf(bound)];
    if (history.op.startsWith("wrote")) {
      const [earlier, last] = history.args;
      const step = history.op === "wroteAt" ? 1 : 0;
      const isCovered =
        (constant ?? NaN) <= (numberOf(last) ?? NaN) + step || bound === last || (base === last && offset <= step);
      if (isCovered && this.isWhole(last, true) && (step === 0 || below(last, earlier))) return true;
      if (below(bound, earlier)) return true;
    }
    if (constant !== undefined && constant <= MOST_SINGLES && history.op === "wroteAt") {
      const singles = new Set<number | undefined>();
      for (let at = history; at.op === "wroteAt"; at = at.args[0]) singles.add(numberOf(at.args[1]));
      if (Array.from({ length: Math.ceil(constant) }).every((_, at) => singles.has(at))) return true;
    }
    if (offset < 0 && below(base)) return true;
    if (/^(min|assume)$/.test(bound.op) && bound.args.some((arg) => below(arg))) return true;
    return this.#boundsOf(bound, facts).some(([other]) => below(other));
  }

  /** Steps back over the label that defines the later of the two. */
  #byInduction(where: "At" | "Below", ...pair: [history: Node, index: Node]): boolean {
    const positionOf = (node: Node): number => this.#positions.get(node) ?? -1;
    const latest = Math.max(...pair.map(positionOf));
    const phis = pair.map((node) => (positionOf(node) === latest ? this.#phis.get(node) : undefined));
    return (
      (phis[0] ?? phis[1])?.arrivals.every(({ args, facts }) => {
        const [history, index] = pair.map((node, at) => (phis[at] ? args[phis[at].at] : node));
        return this.proves(where, history, index, facts);
      }) ?? false
    );
  }
}

function fallsThrough(body: readonly Node[]): boolean {
  const last = body.at(-1);
  if (!last) return true;
  if (last.op !== "block") return !isExit(last) && last.op !== "loop";
  let isTarget = false;
  walk(last.body ?? [], ({ target }) => (isTarget ||= target === last));
  return isTarget || fallsThrough(last.body ?? []);
}

/** Gives the first claim that is not proved. If there is none, it leaves only ordinary nodes in the function. */
export function findUnprovedRead({ body = [] }: Func): Node | undefined {
  const prover = new Prover();
  prover.survey(body, undefined);
  const unproved = prover.claims.find(({ node: { op, args }, facts }) =>
    op === "readsAt"
      ? !prover.proves("At", args[0], args[1], facts)
      : !prover.isWhole(args[1], false) || !prover.proves("Below", args[0], args[1], facts),
  );
  if (unproved) return unproved.node;
  walk(body, (node) => {
    if (/^(wrote|reads)(At|Below)$/.test(node.op))
      Object.assign(node, { op: "add", args: [num(0), num(0)], value: undefined });
  });
  return undefined;
}
