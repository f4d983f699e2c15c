// The compiler's side of assembly/spatial/cell-order.ts.

import { SHARE_BYTES } from "../../wasm/compiled-format.ts";
import { indexIn } from "../analyse/counted-loop.ts";
import { i32, type Builder } from "../ir/builder.ts";
import { contains, Linked, linked, type Node } from "../ir/node.ts";
import { imported, MOST } from "../library/world/places.ts";
import { visitLikely } from "../rows/estimate.ts";
import type { Row } from "../rows/row.ts";
import { THREADS } from "./share.ts";

/** Fewer entities stay in cache in any order. */
export const FEWEST_IN_CELL_ORDER = 16_384;
/** Where fewer rows search, the others would pay for the order and gain nothing. */
const LEAST_SEARCHING = 0.8;

const spare = (name: string): Node => linked("i32", new Linked(["spare", name]));

export const MOST_IN_CELL_ORDER = linked("i32", new Linked(["spare", "orderRows"], MOST));

/** The address of the grid that most rows search, if the rows are ids. `isForced` takes any search. */
export function gridSearchedBy({ body, params: [counter] }: Row, isForced: boolean): Node | undefined {
  let grid: Node | undefined;
  visitLikely(body, ({ callee, args }, share) => {
    if (callee?.name === "findWithin" && args[0].op === "linked" && (isForced || share >= LEAST_SEARCHING))
      grid ??= args[0];
  });
  const isById = (node: Node): boolean => {
    const length = node.access?.region.length;
    return length instanceof Linked && length.path[0] === "idsThrough" && indexIn(node) === counter;
  };
  return contains(body, isById) ? grid : undefined;
}

export function orderByCell(out: Builder, grid: Node, from: Node, to: Node): void {
  out.call(imported("orderByCell", 5), grid, from, to, spare("order"), spare("rows"));
}

export function sortListed(out: Builder, from: Node, rows: Node): void {
  const end = out.op("i32.add", spare("shares"), out.op("i32.mul", THREADS, i32(SHARE_BYTES)));
  out.call(
    imported("sortListed", 7),
    spare("shares"),
    i32(SHARE_BYTES),
    end,
    spare("rows"),
    from,
    rows,
    spare("order"),
  );
}
