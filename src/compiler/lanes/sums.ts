// A sum, such as that of a neighbourhood's forces: lanes work out four terms with no branch, and the terms are then added
// in the source's order.

import { countedLoop, type CountedLoop } from "../analyse/counted-loop.ts";
import { Builder, i32 } from "../ir/builder.ts";
import type { Node } from "../ir/node.ts";
import { addendsOf, SMALL, zeroOf } from "../rows/addends.ts";
import type { Row } from "../rows/row.ts";
import { Divergence } from "./divergence.ts";
import { gainOf } from "./gain.ts";
import { writeOutputs } from "./group.ts";
import { EACH_LANE, LANES, uniform } from "./vectors.ts";

const LEAST_GAIN = 1.2;

function addGroup(
  row: Row,
  out: Builder,
  before: Builder,
  [first, left]: Node[],
  totals: readonly Node[],
  giveUp: Node,
): Node[] {
  for (const total of totals.filter(({ type }) => type === "i32")) {
    out.when(out.op("i32.gt_u", out.op("i32.add", total, i32(SMALL.total)), i32(2 * SMALL.total)), () =>
      out.br(giveUp),
    );
  }
  const { vectors: v, running, outputs } = writeOutputs(row, new Divergence(row), out, before, first, left, giveUp);
  return totals.map((total, at) => {
    const { type } = total;
    const terms = v.blend(running, v.partsOf(outputs[at]), v.partsOf(uniform(zeroOf(total))));
    if (type === "i32") return out.op("i32.add", total, v.sumOf(terms[0]));
    return EACH_LANE.reduce((sum, lane) => out.op(`${type}.add`, sum, v.lane(type, terms, lane)), total);
  });
}

function inLanes(loop: Node, { counter, from, to, sign }: CountedLoop, row: Row): Node[] {
  const [before, out] = [new Builder(), new Builder()];
  const at = (loop.params as Node[]).indexOf(counter);
  out.place = loop.place;
  loop.args = out.block(
    loop.args.map(({ type }) => type),
    (scalar) => {
      out.when(out.op(`i32.ge_${sign}`, from, to), () => out.br(scalar, ...loop.args));
      out.loop(loop.args, (again, phis) => {
        const left = out.op("i32.sub", to, phis[at]);
        out.block([], (giveUp) => {
          const totals = addGroup(row, out, before, [phis[at], left], phis.toSpliced(at, 1), giveUp);
          out.when(out.op("i32.le_u", left, i32(LANES)), () => out.br(scalar, ...totals.toSpliced(at, 0, to)));
          out.br(again, ...totals.toSpliced(at, 0, out.op("i32.add", phis[at], i32(LANES))));
        });
        out.br(scalar, ...phis);
      });
    },
  );
  return [...before.body, ...out.body, loop];
}

export function trySums(loop: Node, isForced: boolean): Node[] | undefined {
  const counted = countedLoop(loop);
  const row = counted && !counted.isInclusive ? addendsOf(loop, counted) : undefined;
  if (!counted || !row) return undefined;
  const trial = new Builder();
  trial.block([], (giveUp) => {
    const totals = addGroup(row, trial, new Builder(), [counted.counter, counted.to], row.outputs ?? [], giveUp);
    for (const total of totals) trial.node("setGlobal", "none", [total]);
  });
  return isForced || gainOf(row, trial.body) > LEAST_GAIN ? inLanes(loop, counted, row) : undefined;
}
