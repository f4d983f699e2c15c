// A search, such as one among a grid's neighbours, skips most of its candidates, and no processor can predict which.
// Lanes test 32 candidates at a time, and the loop then takes only those that passed, in their order.

import { countedLoop, type CountedLoop } from "../analyse/counted-loop.ts";
import { Builder, i32 } from "../ir/builder.ts";
import { contains, hasEffect, Node, param, walk, type Func } from "../ir/node.ts";
import { givingUp, MOST_GIVING_UP } from "../rows/estimate.ts";
import { obstacleOf, Ownership } from "../rows/ownership.ts";
import { isScalarOnly, rowOf, type Row } from "../rows/row.ts";
import { Variable } from "../rows/variable.ts";
import { writesOf } from "../transform/share.ts";
import { tidyControl } from "../transform/tidy-control.ts";
import { Divergence } from "./divergence.ts";
import { writeOutputs } from "./group.ts";
import { LANES } from "./vectors.ts";

const BATCH = 32;

/** The row as a test: its output is 1 if the loop must take the turn. */
function asTest(row: Row): Row {
  const end = new Node("block", "none", [], { params: [param("i32")] });
  const rewrite = (body: readonly Node[]): Node[] => {
    const out = new Builder();
    for (const node of body) {
      if (node.body) node.body = rewrite(node.body);
      if (node.op === "guard") out.when(out.op("i32.eqz", node.args[0]), () => out.br(end, i32(1)));
      else if (node.op === "retreat") out.br(end, i32(1));
      else out.add(node);
    }
    return out.body;
  };
  end.body = [...rewrite(row.body), new Node("br", "none", [i32(0)], { target: end })];
  return { ...row, body: [end], outputs: end.params };
}

/** Whether the test of a later row is the same before and after the loop has taken an earlier one. */
function isSettled(row: Row, loop: Node, counted: CountedLoop): boolean {
  const ownership = new Ownership(loop, counted);
  const writesAside = (node: Node): boolean =>
    node.op !== "store" && node.op !== "setGlobal" && writesOf(node).length > 0;
  const isUnsettled = ({ op, args, access }: Node): boolean =>
    op === "loop" ||
    args.some((arg) => row.params.includes(arg, 1)) ||
    (access !== undefined && ownership.written.has(access.region) && !ownership.isOwn(access.region));
  return !contains(row.body, isUnsettled) && !contains(loop.body ?? [], writesAside);
}

function writeTest(test: Row, out: Builder, before: Builder, counter: Node, left: Node, giveUp: Node): Node {
  const { vectors, outputs } = writeOutputs(test, new Divergence(test), out, before, counter, left, giveUp);
  return out.op("i32x4.bitmask", vectors.maskOf(outputs[0]));
}

function writeBatch(out: Builder, before: Builder, test: Row, first: Node, count: Node): Node {
  const bits = new Variable("i32");
  bits.set(out, i32(0));
  out.count(i32(0), count, LANES, (offset) => {
    const [passed] = out.block(["i32"], (done) => {
      const [counter, left] = [out.op("i32.add", first, offset), out.op("i32.sub", count, offset)];
      out.block([], (giveUp) => out.br(done, writeTest(test, out, before, counter, left, giveUp)));
      out.br(done, i32((1 << LANES) - 1));
    });
    bits.set(out, out.op("i32.or", bits.get(out), out.op("i32.shl", passed, offset)));
  });
  return out.op("i32.and", bits.get(out), out.op("i32.shr_u", i32(-1), out.op("i32.sub", i32(BATCH), count)));
}

function withSieve(loop: Node, { counter, from, to, sign }: CountedLoop, test: Row): Node[] {
  const [before, head] = [new Builder(), new Builder()];
  const params = loop.params as Node[];
  const at = params.indexOf(counter);
  const end = before.select(before.op(`i32.lt_${sign}`, from, to), to, from);
  const [waiting, lastBatch] = [param("i32"), param("i32")];
  const [bits, batch] = head.block(["i32", "i32"], (found) =>
    head.loop([waiting, lastBatch], (again, [own, first]) => {
      head.when(own, () => head.br(found, own, first));
      const next = head.op("i32.add", first, i32(BATCH));
      head.when(head.op("i32.le_u", head.op("i32.sub", end, first), i32(BATCH)), () => head.br(found, i32(1), end));
      const left = head.op("i32.sub", end, next);
      const count = head.select(head.op("i32.lt_u", left, i32(BATCH)), left, i32(BATCH));
      head.br(again, writeBatch(head, before, test, next, count), next);
    }),
  );
  const rest = head.op("i32.and", bits, head.op("i32.sub", bits, i32(1)));
  // The counter stays the same node, since code after the loop may read it.
  head.add(Object.assign(counter, { op: "i32.add", args: [batch, head.op("i32.ctz", bits)] }));
  walk(
    loop.body as Node[],
    (node) => node.target === loop && (node.args = [...node.args.toSpliced(at, 1), rest, batch]),
  );
  loop.params = [...params.toSpliced(at, 1), waiting, lastBatch];
  loop.args = [...loop.args.toSpliced(at, 1), i32(0), before.op("i32.sub", from, i32(BATCH))];
  loop.body = [...head.body, ...(loop.body as Node[])];
  return [...before.body, loop];
}

export function trySieve(loop: Node, isForced: boolean): Node[] | undefined {
  const counted = countedLoop(loop);
  if (!counted || counted.isInclusive) return undefined;
  const isControl = ({ op }: Node): boolean => /^(block|loop|if|br|guard|retreat)$/.test(op);
  const isSerial = (node: Node): boolean => (hasEffect(node) && !isControl(node)) || isScalarOnly(node);
  const row = rowOf(loop, counted, (node) => (isSerial(node) ? obstacleOf(node) : undefined));
  const { share } = givingUp(row.body, (node) => row.obstacles.has(node));
  if (share === 0 || share > (isForced ? 0.99 : MOST_GIVING_UP) || !isSettled(row, loop, counted)) return undefined;
  // A test of flags alone mostly has one answer, which a processor does predict.
  const measures = contains(row.body, ({ op }) => /^f\d\d\.[lg]|\.mul$/.test(op));
  const test = asTest(row);
  if (isForced || !measures) return isForced ? withSieve(loop, counted, test) : undefined;
  const trial = new Builder();
  trial.block([], (giveUp) =>
    trial.node("setGlobal", "none", [writeTest(test, trial, new Builder(), counted.counter, counted.to, giveUp)]),
  );
  const sample: Func = { name: "", params: [], results: [], body: trial.body };
  tidyControl(sample);
  const gathers = contains(sample.body as Node[], ({ op }) => op.endsWith("replace_lane"));
  return gathers ? undefined : withSieve(loop, counted, test);
}
