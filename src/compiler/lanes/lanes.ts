// Runs a counted loop four rows at a time. The loop itself stays, for the tail and for each group that gives up.

import { countedLoop, turnOf, type CountedLoop } from "../analyse/counted-loop.ts";
import { Builder, i32 } from "../ir/builder.ts";
import { contains, type Node } from "../ir/node.ts";
import { givingUp, isLong, MOST_GIVING_UP, reachingLongLoop } from "../rows/estimate.ts";
import { keepToInterior } from "../rows/interior.ts";
import { obstacleOf, Ownership } from "../rows/ownership.ts";
import { isScalarOnly, RARE, rowOf, type Obstacle, type Row } from "../rows/row.ts";
import type { Verdicts } from "../rows/verdicts.ts";
import { Divergence } from "./divergence.ts";
import { gainOf } from "./gain.ts";
import { writeGroup } from "./group.ts";
import { trySieve } from "./sieve.ts";
import { trySums } from "./sums.ts";
import { LANES } from "./vectors.ts";

/** Where groups keep giving up, the loop takes ever longer stretches by itself, up to this many rows. */
const LONGEST_STRETCH = 2048;
const LEAST_GAIN = 1.25;
const NO_GAIN: Obstacle = {
  why: "its rows read scattered places or take different paths, so lanes would be slower",
  cure: "Read the present row's own columns, in a loop of their own if need be.",
};

function obstaclesIn(loop: Node, counted: CountedLoop): (node: Node) => Obstacle | undefined {
  const ownership = new Ownership(loop, counted);
  const inLoops = Divergence.storesInLoops(loop.body ?? []);
  const mayWait = (store: Node): boolean => {
    const { region } = store.access as NonNullable<Node["access"]>;
    // Lanes are stored in order, so one store to a column that the loop never reads may go anywhere.
    return (
      region.base !== undefined &&
      !inLoops.has(store) &&
      (ownership.isOwn(region) || ownership.accesses.get(region)?.length === 1)
    );
  };
  return (node) => {
    const { op, callee } = node;
    const isFree =
      op === "store"
        ? mayWait(node)
        : op === "call"
          ? callee?.name === "remainder"
          : !isScalarOnly(node) && !/memory\.|keepRange/.test(op);
    return isFree ? undefined : obstacleOf(node);
  };
}

function inLanes(loop: Node, counted: CountedLoop, row: Row, divergence: Divergence, before: Builder): Node[] {
  const out = new Builder();
  const { counter, to, sign, test } = counted;
  const params = loop.params as Node[];
  const at = params.indexOf(counter);
  out.place = loop.place;
  out.loop([...loop.args, i32(LANES)], (outer, phis) => {
    const [start, stretch] = [phis[at], phis[params.length]];
    const carried = phis.filter((_, index) => index !== at && index < params.length);
    const [from, length] = out.block(["i32", "i32"], (scalar) =>
      out.loop([start], (again, [first]) => {
        const isShort = out.op("i32.lt_u", out.op("i32.sub", to, first), i32(LANES));
        out.when(out.op("i32.or", out.op(`i32.ge_${sign}`, first, to), isShort), () =>
          out.br(scalar, first, i32(2 * LANES)),
        );
        out.block([], (giveUp) => {
          writeGroup(row, divergence, out, before, [first, ...carried], giveUp);
          out.br(again, out.op("i32.add", first, i32(LANES)));
        });
        const longer = out.select(
          out.op("i32.lt_u", stretch, i32(LONGEST_STRETCH)),
          out.op("i32.add", stretch, stretch),
          stretch,
        );
        out.br(scalar, first, out.select(out.op("i32.eq", first, start), longer, i32(LANES)));
      }),
    );
    const stop = out.op("i32.add", from, length);
    const pause = new Builder();
    pause.when(pause.op("i32.eq", counter, stop), () => pause.br(outer, ...params, length));
    loop.body = (loop.body as Node[]).flatMap((node) => (node === test ? [node, ...pause.body] : [node]));
    loop.args = phis.slice(0, params.length).with(at, from);
    out.add(loop);
  });
  return [...before.body, ...out.body];
}

function tryLanes(loop: Node, verdicts: Verdicts, isForced: boolean, isShort: boolean): Node[] | undefined {
  const counted = countedLoop(loop);
  if (!counted) return undefined;
  const obstacleIn = obstaclesIn(loop, counted);
  const row = rowOf(loop, counted, obstacleIn);
  const { share: atCuts, worst } = givingUp(row.body, (node) => row.obstacles.has(node));
  // A long loop that is cut in its first turn leaves only its test, which looks like an even chance.
  const share = Math.max(atCuts, isForced ? 0 : reachingLongLoop(turnOf(loop, counted)) - reachingLongLoop(row.body));
  // A short loop has no time to learn that its groups keep giving up.
  if (isShort && !isForced && share > MOST_GIVING_UP / 4) return undefined;
  const doesWork = contains(row.body, (node) => node.op === "store" || row.obstacles.has(node));
  if (!doesWork || share > (isForced ? 0.99 : MOST_GIVING_UP))
    return verdicts.refuse(loop, worst && row.obstacles.get(worst), worst);
  const before = new Builder();
  keepToInterior(row, counted, before);
  const divergence = new Divergence(row);
  const trial = new Builder();
  trial.block([], (giveUp) => writeGroup(row, divergence, trial, new Builder(), row.params, giveUp));
  if (!isForced && gainOf(row, trial.body) < LEAST_GAIN + share / 2) return verdicts.refuse(loop, NO_GAIN);
  verdicts.grant(loop, "lanes");
  return inLanes(loop, counted, row, divergence, before);
}

/** The outermost loop that gains by lanes gets them. */
export function addLanes(body: readonly Node[], verdicts: Verdicts, isForced: boolean, isNested = false): Node[] {
  return body.flatMap((node) => {
    if (node.value === RARE) return [node];
    const isLoop = node.op === "loop";
    const replaced = isLoop ? tryLanes(node, verdicts, isForced, isNested && !isLong(node)) : undefined;
    if (!replaced && node.body) node.body = addLanes(node.body, verdicts, isForced, isNested || isLoop);
    const within = isLoop && !replaced ? (trySums(node, isForced) ?? trySieve(node, isForced)) : undefined;
    if (within) verdicts.grant(node, "lanes");
    return replaced ?? within ?? [node];
  });
}
