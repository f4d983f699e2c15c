import type { Func, Node } from "../ir/node.ts";
import { visitLikely, weightOf } from "../rows/estimate.ts";
import type { Row } from "../rows/row.ts";
import { tidyControl } from "../transform/tidy-control.ts";
import { Divergence } from "./divergence.ts";
import { LANES } from "./vectors.ts";

const MISPREDICTION = 5;

function scalarCost(row: Row, { masked }: Divergence): number {
  let cost = 0;
  visitLikely(
    row.body,
    (node, share, turns) =>
      (cost += (weightOf(node) + (node.op === "if" && masked.has(node) ? MISPREDICTION / 2 : 0)) * share * turns),
  );
  return cost + 2;
}

/** Of the code that was made for one group. Every path is taken to run, and a masked loop to turn for its slowest lane. */
function groupCost(body: readonly Node[], turns: number, turnsInRow: number): number {
  return body.reduce((sum, node) => {
    const isMasked = node.op === "loop" && node.params?.length === 0;
    const inner = node.body
      ? groupCost(node.body, node.op === "loop" ? (isMasked ? 12 : turnsInRow) : 1, turnsInRow)
      : 0;
    return sum + (weightOf(node) + inner) * turns;
  }, 0);
}

/** How many times as fast as four rows the code for a group is thought to be. */
export function gainOf(row: Row, group: Node[]): number {
  const sample: Func = { name: "", params: [], results: [], body: group };
  tidyControl(sample);
  let turnsInRow = 1;
  visitLikely(row.body, (_node, _share, turns) => (turnsInRow = Math.max(turnsInRow, turns)));
  return (scalarCost(row, new Divergence(row)) * LANES) / groupCost(sample.body as Node[], 1, turnsInRow);
}
