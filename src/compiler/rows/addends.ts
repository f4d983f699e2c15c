// A loop that only adds up: each turn adds at most one term to each of its variables, and no term depends on them.
// A turn that starts from zeros then gives its terms.

import { turnOf, type CountedLoop } from "../analyse/counted-loop.ts";
import { Builder, i32 } from "../ir/builder.ts";
import { constant, hasEffect, Node, param, walk } from "../ir/node.ts";
import { tidyControl } from "../transform/tidy-control.ts";
import { copyBody, isScalarOnly, RARE, type Row } from "./row.ts";

/** Whole terms and totals within these bounds pass every check for overflow, so those checks may go. */
export const SMALL = { term: 2 ** 24, total: 2 ** 28 };
const TOO_LARGE = { why: "a term was large", isGuess: false };

/** Adding it changes no value, not even -0. */
export const zeroOf = ({ type }: Node): Node => constant(type, type === "i32" ? 0 : -0);

/** How a node comes from a variable: as it is, widened, with a term added, or as the check of that sum. */
interface Origin {
  readonly variable: Node;
  readonly stage: "same" | "wide" | "wideSum" | "sum" | "check";
}

function originOf({ op, args }: Node, origins: ReadonlyMap<Node, Origin>): Origin | undefined {
  const [from, ...others] = args.filter((arg) => origins.has(arg));
  const { variable, stage } = origins.get(from) as Origin;
  if (others.length > 0) return undefined;
  const term = args.find((arg) => arg !== from);
  const adds = op.endsWith(".add") || (op.endsWith(".sub") && args[0] === from);
  if (stage === "same")
    return op.startsWith("i64.extend") ? { variable, stage: "wide" } : adds ? { variable, stage: "sum" } : undefined;
  if (stage === "wide") {
    const isNarrow =
      term?.op === "const" ? Math.abs(Number(term.value)) < SMALL.term : term?.op.startsWith("i64.extend");
    return adds && isNarrow ? { variable, stage: "wideSum" } : undefined;
  }
  if (stage === "sum") return undefined;
  if (op === "i32.wrap_i64") return stage === "wideSum" ? { variable, stage: "sum" } : undefined;
  return op === "guard" || (/^i64\.(sub|le_u)$/.test(op) && term?.op === "const")
    ? { variable, stage: "check" }
    : undefined;
}

/** Undefined if the loop does anything else with its variables. */
function traceVariables(loop: Node, { counter, test, inside }: CountedLoop): Map<Node, Origin> | undefined {
  const variables = (loop.params ?? []).filter((phi) => phi !== counter);
  const origins = new Map<Node, Origin>(variables.map((variable) => [variable, { variable, stage: "same" }]));
  const arrivals = new Map<Node, Node[]>();
  let isSum = variables.length > 0 && variables.every(({ type }) => type !== "i64");
  const passes = (arg: Node, variable: Node): boolean =>
    origins.get(arg)?.variable === variable && /^(same|sum)$/.test(origins.get(arg)?.stage ?? "");

  function visit(node: Node): void {
    const { op, args, target, body, params = [] } = node;
    if (target === loop)
      isSum &&= args.every((arg, at) =>
        loop.params?.[at] === counter ? !origins.has(arg) : passes(arg, loop.params?.[at] as Node),
      );
    else if (target) {
      isSum &&= inside.has(target);
      target.params?.forEach((phi, at) => arrivals.set(phi, [...(arrivals.get(phi) ?? []), args[at]]));
    } else if (args.some((arg) => origins.has(arg))) {
      const origin = originOf(node, origins);
      isSum &&= origin !== undefined && (op !== "guard" || node.retreat?.isGuess === true);
      if (origin) origins.set(node, origin);
    }
    isSum &&= op !== "loop";
    body?.forEach(visit);
    for (const phi of op === "block" ? params : []) {
      const given = arrivals.get(phi) ?? [];
      const variable = given.map((arg) => origins.get(arg)?.variable).find((each) => each);
      if (!variable) continue;
      isSum &&= given.every((arg) => passes(arg, variable));
      origins.set(phi, { variable, stage: given.some((arg) => origins.get(arg)?.stage === "sum") ? "sum" : "same" });
    }
  }
  turnOf(loop, { test }).forEach(visit);
  return isSum ? origins : undefined;
}

function checkTerms(body: readonly Node[], terms: ReadonlyMap<Node, Node>): Node[] {
  const out = new Builder();
  for (const node of body) {
    if (node.body) node.body = checkTerms(node.body, terms);
    const term = terms.get(node);
    const shift = term?.op.endsWith("_s") ? SMALL.term / 2 : 0;
    if (term) out.guard(out.op("i32.lt_u", out.op("i32.add", term.args[0], i32(shift)), i32(SMALL.term)), TOO_LARGE);
    out.add(node);
  }
  return out.body;
}

/** A row whose outputs are the terms. */
export function addendsOf(loop: Node, counted: CountedLoop): Row | undefined {
  const origins = traceVariables(loop, counted);
  const turn = turnOf(loop, counted);
  let isPlain = true;
  walk(turn, (node) => {
    const { op, callee } = node;
    isPlain &&= hasEffect(node)
      ? /^(block|if|br|guard|retreat)$/.test(op) || callee?.isPure === true
      : !isScalarOnly(node);
  });
  if (!origins || !isPlain) return undefined;
  const { counter } = counted;
  const at = (loop.params as Node[]).indexOf(counter);
  const variables = (loop.params as Node[]).toSpliced(at, 1);
  const renamed = new Map([
    [counter, param("i32")],
    ...variables.map((variable) => [variable, zeroOf(variable)] as const),
  ]);
  const end = new Node("block", "none", [], { params: variables.map(({ type }) => param(type)) });
  const terms = new Map<Node, Node>();
  const body = copyBody(turn, renamed, (node, copy) => {
    const stage = origins.get(node)?.stage;
    const term = stage === "wideSum" ? copy.args[node.args.findIndex((arg) => !origins.has(arg))] : undefined;
    if (term && term.op !== "const") terms.set(copy, term);
    if (node.op === "guard" && stage) copy.args = [i32(1)];
    if (node.callee && node.callee.name !== "remainder") return new Node("retreat", "none", [], { value: RARE });
    return node.target === loop ? new Node("br", "none", copy.args.toSpliced(at, 1), { target: end }) : undefined;
  });
  end.body = checkTerms(body, terms);
  // The phis must outlive tidying, which keeps only what has a use.
  const uses = (end.params as Node[]).map((phi) => new Node("setGlobal", "none", [phi]));
  const row = {
    name: "terms",
    params: [renamed.get(counter) as Node],
    results: [],
    body: [end, ...uses],
    obstacles: new Map(),
  };
  tidyControl(row);
  const [kept, results] = [row.body.slice(0, -uses.length), row.body.slice(-uses.length)];
  return results.every((node, index) => node === uses[index])
    ? { ...row, body: kept, outputs: uses.map(({ args }) => args[0]) }
    : undefined;
}
