// Splits a long loop among threads. The rows that gave up then run in order, so that draws, spawns, despawns and emitted
// rows come as they would have. The loop itself stays, for short ranges and for worlds with one thread. A loop
// that searches a grid takes this way on one thread too, since that frees the order of its rows.

import { KIND } from "../../ecs/memory/abi.ts";
import { MOST_SHARED_ARGUMENTS, MOST_SHARED_ROWS, SHARE_BYTES } from "../../wasm/compiled-format.ts";
import { countedLoop, turnOf, type CountedLoop } from "../analyse/counted-loop.ts";
import { Builder, i32 } from "../ir/builder.ts";
import { contains, Linked, linked, Node, walk, type Access, type Func } from "../ir/node.ts";
import { imported, wordAt } from "../library/world/places.ts";
import { costOf, givingUp, MOST_GIVING_UP } from "../rows/estimate.ts";
import type { Ownership } from "../rows/ownership.ts";
import { copyBody, RARE, type Row } from "../rows/row.ts";
import type { Verdicts } from "../rows/verdicts.ts";
import { keepRows } from "../transform/undo.ts";
import { FEWEST_IN_CELL_ORDER, gridSearchedBy, MOST_IN_CELL_ORDER, orderByCell, sortListed } from "./cell-order.ts";
import { independentRow } from "./independence.ts";
import { argument, FIRST_CAPTURED, listBound, LISTED_ROW, shareOf, THREADS, type Share } from "./share.ts";

/** Less work than this, in the units of the estimates, is done sooner than it is handed out. */
const LEAST_WORK = 2_000_000;
const FEWEST_ROWS = 128;
/** A cheaper row that stores nothing would only find out that it must be run again. */
const LEAST_SEARCH = 40;
/** A loop in which most rows gave up stays on one thread for this many calls. */
const RESTING_CALLS = 30;

export interface Threading {
  /** Gains each share. Its place in this list, after `firstNumber`, is its number. */
  readonly shares: (Share & { readonly fewestRows: number })[];
  readonly firstNumber: number;
  readonly verdicts: Verdicts;
  readonly isForced: boolean;
}

/** Runs the loop's own turn for each row that the shares listed. Gives what its other phis are then. */
function runListed(out: Builder, loop: Node, counted: CountedLoop, initial: Node[]): Node[] {
  const params = loop.params as Node[];
  const others = (nodes: readonly Node[]): Node[] => nodes.filter((_, at) => params[at] !== counted.counter);
  const types = initial.map(({ type }) => type);
  const repeat = (
    from: Node,
    to: Node,
    step: number,
    carried: Node[],
    turn: (index: Node, carried: Node[]) => Node[],
  ): Node[] =>
    out.block(types, (exit) =>
      out.loop([from, ...carried], (again, [index, ...own]) => {
        out.when(out.op("i32.ge_u", index, to), () => out.br(exit, ...own));
        const next = turn(index, own);
        out.br(again, out.op("i32.add", index, i32(step)), ...next);
      }),
    );
  return repeat(i32(0), out.op("i32.mul", THREADS, i32(SHARE_BYTES)), SHARE_BYTES, initial, (record, outer) =>
    repeat(out.load("i32", listBound(0), record), out.load("i32", listBound(1), record), 4, outer, (at, carried) => {
      const renamed = new Map([
        [counted.counter, out.load("i32", LISTED_ROW, at)],
        ...others(params).map((phi, index) => [phi, carried[index]] as const),
      ]);
      return out.block(types, (end) => {
        end.value = RARE;
        const finish = (node: Node, copy: Node): Node | undefined =>
          node.target === loop ? new Node("br", "none", others(copy.args), { target: end }) : undefined;
        for (const node of copyBody(turnOf(loop, counted), renamed, finish)) out.body.push(node);
      });
    }),
  );
}

/** Judges by the first share, which has its part of `rows`. */
function restIfMostGaveUp(out: Builder, rest: string, rows: Node): void {
  const listedBytes = out.load("i32", listBound(1), i32(0));
  const mostGaveUp = out.op("i32.gt_u", listedBytes, out.op("i32.div_u", out.op("i32.add", rows, rows), THREADS));
  out.node("setGlobal", "none", [out.select(mostGaveUp, i32(RESTING_CALLS), i32(0))], { value: rest });
}

function keepWritten(out: Builder, loop: Node, counted: CountedLoop, row: Row, ownership: Ownership): void {
  const regions = new Set<Access["region"]>();
  walk(row.body, ({ op, access }) => op === "store" && access?.region.role === "state" && regions.add(access.region));
  for (const region of regions) {
    const store = ownership.accesses.get(region)?.find(({ op }) => op === "store") as Node;
    const keep = (from: Node, to: Node): void => void out.node("keepRange", "none", [from, to], { place: loop.place });
    const { length = 0 } = region;
    const start = out.node("start", "i32", [], { access: { ...(store.access as Access), offset: 0 } });
    const bytes = out.op(
      "i32.shl",
      length instanceof Linked ? linked("i32", length) : i32(length),
      i32(store.access?.shift ?? 0),
    );
    if (keepRows(out, store, counted, keep)) continue;
    const lastKind = length instanceof Linked && length.path[0] === "idsThrough" ? (length.path[1] as number) : -1;
    if (lastKind < 0) keep(start, out.op("i32.add", start, bytes));
    // Past a kind's end there is no state, and may be far more room than entities.
    for (let kind = 0; kind <= lastKind; kind++) {
      const [from, to] = [KIND.begin, KIND.end].map((word) => {
        const id = out.load("i32", wordAt("kind.bounds", ["kinds", kind, "address"], word, "i32", "temporary"), i32(0));
        return out.op("i32.add", start, out.op("i32.shl", id, i32(store.access?.shift ?? 0)));
      });
      keep(from, to);
    }
  }
}

function tryThreads(
  func: Func,
  loop: Node,
  { shares, firstNumber, verdicts, isForced }: Threading,
): Node[] | undefined {
  const counted = countedLoop(loop);
  if (!counted) return undefined;
  const { row, ownership, conflict } = independentRow(func, loop, counted);
  const { share: givesUp, worst } = givingUp(row.body, (node) => row.obstacles.has(node));
  const onlyLooks = !contains(row.body, ({ op }) => op === "store") && costOf(row.body) < LEAST_SEARCH;
  if (givesUp > (isForced ? 0.99 : onlyLooks ? 0 : MOST_GIVING_UP))
    return verdicts.refuse(loop, worst && row.obstacles.get(worst), worst);
  if (conflict) return verdicts.refuse(loop, conflict.obstacle, conflict.at);
  const number = firstNumber + shares.length;
  const read = [...ownership.accesses].flatMap(([region, nodes]) =>
    nodes.some(({ op }) => op === "load") ? region : [],
  );
  const grid = gridSearchedBy(row, isForced);
  const share = shareOf(`share${number}`, row, new Set(read), grid !== undefined);
  const readsCarried = share.captured.some((node) => row.params.includes(node));
  const isSized = !contains(
    row.body,
    ({ op, access }) => op === "store" && access?.region.role === "state" && access.region.length === undefined,
  );
  const doesWork = contains(row.body, (node) => node.op === "store" || row.obstacles.has(node));
  if (
    counted.leavesEarly ||
    readsCarried ||
    !isSized ||
    !doesWork ||
    share.captured.length + FIRST_CAPTURED > MOST_SHARED_ARGUMENTS
  )
    return undefined;
  verdicts.grant(loop, "threads");

  const [out, rest] = [new Builder(), `rest${number}`];
  out.place = loop.place;
  const { from, to, sign, counter } = counted;
  const at = (loop.params as Node[]).indexOf(counter);
  const fewest = isForced ? 1 : Math.max(FEWEST_ROWS, Math.ceil(LEAST_WORK / costOf(row.body)));
  shares.push({ ...share, fewestRows: fewest });
  loop.args = out.block(
    loop.args.map(({ type }) => type),
    (serial) => {
      const rows = out.op("i32.sub", to, from);
      const need = (condition: Node): void =>
        out.when(out.op("i32.eqz", condition), () => out.br(serial, ...loop.args));
      const alone = grid ? (isForced ? 1 : FEWEST_IN_CELL_ORDER) : MOST_SHARED_ROWS + 1;
      need(out.op(`i32.lt_${sign}`, from, to));
      need(out.op("i32.ge_u", rows, out.select(out.op("i32.gt_u", THREADS, i32(1)), i32(fewest), i32(alone))));
      need(out.op("i32.le_u", rows, grid ? MOST_IN_CELL_ORDER : i32(MOST_SHARED_ROWS)));
      const rests = out.node("getGlobal", "i32", [], { value: rest });
      out.when(rests, () => {
        out.node("setGlobal", "none", [out.op("i32.sub", rests, i32(1))], { value: rest });
        out.br(serial, ...loop.args);
      });
      keepWritten(out, loop, counted, row, ownership);
      const heap = out.node("getGlobal", "i32", [], { value: "heapTop" });
      const top = out.select(heap, heap, linked("i32", new Linked(["spare", "heap"])));
      [from, to, top, ...share.captured].forEach((value, index) =>
        out.store(argument(index, value.type), i32(0), value),
      );
      if (grid) orderByCell(out, grid, from, to);
      out.call(imported("runShares", 1), i32(number));
      out.node("setGlobal", "none", [top], { value: "heapTop" });
      if (!isForced) restIfMostGaveUp(out, rest, rows);
      if (grid) sortListed(out, from, rows);
      out.br(serial, ...runListed(out, loop, counted, loop.args.toSpliced(at, 1)).toSpliced(at, 0, to));
    },
  );
  return [...out.body, loop];
}

/** The outermost loop whose rows are independent gets threads. Not for a called function, which a listed row may call. */
export function addThreads(func: Func, threading: Threading): void {
  const visit = (body: readonly Node[]): Node[] =>
    body.flatMap((node) => {
      if (node.value === RARE) return [node];
      const replaced = node.op === "loop" ? tryThreads(func, node, threading) : undefined;
      if (!replaced && node.body) node.body = visit(node.body);
      return replaced ?? [node];
    });
  func.body = visit(func.body ?? []);
}
