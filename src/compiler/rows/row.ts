// One turn of a counted loop, apart from the others: a row. Lanes and threads both run a copy of it in which whatever
// must keep its order is cut off. A row that gets to such a cut gives up, and is run again, in order, by the loop itself.

import { turnOf, type CountedLoop } from "../analyse/counted-loop.ts";
import { jumpsOutOf, Node, param, walk, type Func } from "../ir/node.ts";
import { tidyControl } from "../transform/tidy-control.ts";

/** What keeps a row in order, and the usual cure. */
export interface Obstacle {
  readonly why: string;
  readonly cure: string;
}

export interface Row extends Func {
  /** The counter, and then the loop's other phis. */
  readonly params: readonly Node[];
  body: Node[];
  /** The values that it is run for, if it stores nothing. */
  readonly outputs?: readonly Node[];
  /** By `retreat` node: why the row gives up there. */
  readonly obstacles: ReadonlyMap<Node, Obstacle>;
}

const CARRIED: Obstacle = {
  why: "each turn changes a variable that the next one needs",
  cure: "Store a value for each row, and add them up in a loop of their own.",
};
export const LEAVES: Obstacle = { why: "the loop is left early", cure: "Let it run to its end, and use `continue`." };

/** Lanes have no form of these, or might trap in them on the values of a row that is not running. */
export const isScalarOnly = ({ op }: Node): boolean => /Global|^i64\.(div|rem)|^i32\.div/.test(op);

/** The value of a label or a cut that is seldom reached. */
export const RARE = "rare";

/** Copies nodes. `renamed` gains each node and phi, and `instead` may give what to put in a node's place. */
export function copyBody(
  body: readonly Node[],
  renamed: Map<Node, Node>,
  instead?: (node: Node, copy: Node) => Node | undefined,
): Node[] {
  const rename = (node: Node): Node => renamed.get(node) ?? node;
  return body.map((node) => {
    const params = node.params?.map((phi) => renamed.set(phi, param(phi.type)).get(phi) as Node);
    const copy = node.withArgs(node.args.map(rename), { params, target: node.target && rename(node.target) });
    renamed.set(node, copy);
    const other = instead?.(node, copy);
    if (!other && node.body) copy.body = copyBody(node.body, renamed, instead);
    return other ?? copy;
  });
}

/** The phis through which each of the loop's own goes round, and which are that phi unless a jump changes it. */
function findCarriers(loop: Node, { counter }: CountedLoop): Map<Node, Node> {
  const arrivals = new Map<Node, Node[]>();
  walk(loop.body ?? [], ({ op, target, args }) => {
    if (op === "br") target?.params?.forEach((phi, at) => arrivals.set(phi, [...(arrivals.get(phi) ?? []), args[at]]));
  });
  const ofBlocks = new Set<Node>();
  walk(loop.body ?? [], ({ op, params }) => op === "block" && params?.forEach((phi) => ofBlocks.add(phi)));
  const carriers = new Map((loop.params ?? []).flatMap((phi) => (phi === counter ? [] : [[phi, phi] as const])));
  const mayKeep = (node: Node, own: Node): boolean =>
    node === own || (ofBlocks.has(node) && (arrivals.get(node) ?? []).some((arg) => mayKeep(arg, own)));
  for (const [phi, own] of carriers)
    for (const arg of arrivals.get(phi) ?? []) if (!carriers.has(arg) && mayKeep(arg, own)) carriers.set(arg, own);
  return carriers;
}

/** Drops the code from which every path leads to a cut. What it reads would seem to tie the rows together. */
function dropDoomed(body: Node[]): void {
  for (const node of body) if (node.body) dropDoomed(node.body);
  const mayLeave = (node: Node): boolean => jumpsOutOf([node]);
  if (body.at(-1)?.op === "retreat") body.splice(body.findLastIndex(mayLeave) + 1, Infinity, body.at(-1) as Node);
}

export function rowOf(loop: Node, counted: CountedLoop, obstacleOf: (node: Node) => Obstacle | undefined): Row {
  const phis = [counted.counter, ...(loop.params ?? []).filter((phi) => phi !== counted.counter)];
  const renamed = new Map(phis.map((phi) => [phi, param(phi.type)]));
  const carriers = findCarriers(loop, counted);
  const obstacles = new Map<Node, Obstacle>();
  const end = new Node("block", "none", [], { params: [] });

  function obstacleAt(node: Node): Obstacle | undefined {
    const { op, target, args } = node;
    if (op === "return" || (op === "br" && !counted.inside.has(target as Node))) return LEAVES;
    const changes =
      op === "br" &&
      target?.params?.some((phi, at) => carriers.has(phi) && carriers.get(args[at]) !== carriers.get(phi));
    return changes ? CARRIED : obstacleOf(node);
  }

  end.body = copyBody(turnOf(loop, counted), renamed, (node) => {
    for (const phi of node.params ?? [])
      if (carriers.has(phi)) renamed.set(phi, renamed.get(carriers.get(phi) as Node) as Node);
    const obstacle = obstacleAt(node);
    if (!obstacle) return node.target === loop ? new Node("br", "none", [], { target: end }) : undefined;
    const cut = new Node("retreat", "none", [], {
      place: node.place,
      // The maths library calls a pure function only for rare arguments.
      value: node.callee?.isPure ? RARE : undefined,
      retreat: { why: obstacle.why, isGuess: false },
    });
    obstacles.set(cut, obstacle);
    return cut;
  });
  const row = { name: "row", params: phis.map((phi) => renamed.get(phi) as Node), results: [], body: [end], obstacles };
  tidyControl(row);
  dropDoomed(row.body);
  tidyControl(row);
  return row;
}
