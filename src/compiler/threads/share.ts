// One thread's share of a loop. It never retreats: a row that gives up puts back what it stored, and joins a list.

import { SHARE_BYTES } from "../../wasm/compiled-format.ts";
import { Builder, i32 } from "../ir/builder.ts";
import {
  definedIn,
  isFloating,
  Linked,
  linked,
  Node,
  param,
  Region,
  walk,
  type Access,
  type Func,
  type Type,
} from "../ir/node.ts";
import { isLarge } from "../rows/estimate.ts";
import { copyBody, type Row } from "../rows/row.ts";
import { Variable } from "../rows/variable.ts";

export const THREADS = linked("i32", new Linked(["threads"], 64));
const spare = (name: string): Region => new Region(name, "temporary", { base: new Linked(["spare", name]) });
const [ARGUMENTS, SHARES, ROWS, ORDER] = ["arguments", "shares", "rows", "order"].map(spare);
/** The same memory, by a name from which the estimates still see that a loop up to such an argument is long. */
const COUNTS = new Region("arguments.count", "temporary", { base: ARGUMENTS.base });

/** Shares begin on whole cache lines of every column. */
const ALIGNMENT = 64;
export const argument = (index: number, type: Type): Access => ({
  region: ARGUMENTS,
  type: type as Access["type"],
  shift: 0,
  offset: index * 8,
});
/** By share: where its list of rows begins and ends, in bytes. */
export const listBound = (which: 0 | 1): Access => ({ region: SHARES, type: "i32", shift: 0, offset: which * 4 });
export const LISTED_ROW: Access = { region: ROWS, type: "i32", shift: 0, offset: 0 };

export interface Share {
  /** It takes the share's number. */
  readonly func: Func & { body: Node[] };
  /** What the caller must store as its arguments, after the range and the heap's top. */
  readonly captured: readonly Node[];
  /** Finishes the code, once lanes have had their turn with it. */
  finish(): void;
}

export const FIRST_CAPTURED = 3;

function capturedBy({ body, params }: Row): Node[] {
  const inside = definedIn(body);
  const captured = new Set<Node>();
  walk(body, ({ args }) =>
    args.forEach((arg) => !inside.has(arg) && !isFloating(arg) && arg !== params[0] && captured.add(arg)),
  );
  return [...captured];
}

interface Saved {
  readonly access: Access;
  readonly isSet: Variable;
  readonly address: Variable;
  readonly value: Variable;
}

const placeOf = ({ region, offset }: Access): string => `${region.name} ${offset}`;

/** Makes each of the world's stores remember what it replaced, and each cut put that back. */
function withRollback(body: readonly Node[], saved: Map<string, Saved>, giveUp: (out: Builder) => void): Node[] {
  const out = new Builder();
  for (const node of body) {
    const { op, access, args } = node;
    if (node.body) node.body = withRollback(node.body, saved, giveUp);
    if (op === "guard") out.when(out.op("i32.eqz", args[0]), () => giveUp(out));
    else if (op === "retreat") giveUp(out);
    else if (op === "store" && access && saved.has(placeOf(access))) {
      const own = saved.get(placeOf(access)) as Saved;
      out.when(out.op("i32.eqz", own.isSet.get(out)), () => {
        own.isSet.set(out, i32(1));
        own.address.set(out, args[0]);
        own.value.set(out, out.load(args[1].type, access, args[0]));
      });
    }
    if (op !== "guard" && op !== "retreat") out.body.push(node);
  }
  return out.body;
}

/** Whether a row may give up after it has stored. */
function givesUpLate(body: readonly Node[]): boolean {
  let [hasStored, isLate] = [false, false];
  const look = (node: Node): void => {
    if (node.op === "loop")
      walk(node.body ?? [], (inner) => (hasStored ||= inner.op === "store" && inner.access?.region.role === "state"));
    hasStored ||= node.op === "store" && node.access?.region.role === "state";
    isLate ||= hasStored && (node.op === "guard" || node.op === "retreat");
  };
  walk(body, look);
  return isLate;
}

function finishRow(turn: Node, counter: Node, listEnd: Variable, heapTop: Node, read: ReadonlySet<Region>): void {
  const saved = new Map<string, Saved>();
  const body = turn.body as Node[];
  walk(body, ({ op, access, args }) => {
    if (op !== "store" || access?.region.role !== "state" || !read.has(access.region)) return;
    saved.set(placeOf(access), {
      access,
      isSet: new Variable("i32"),
      address: new Variable("i32"),
      value: new Variable(args[1].type),
    });
  });
  const isLate = givesUpLate(body);
  const out = new Builder();
  for (const { isSet } of saved.values()) isSet.set(out, i32(isLate ? 0 : 1));
  out.block([], (cut) => {
    for (const node of withRollback(body, saved, (inner) => inner.br(cut))) out.body.push(node);
    out.br(turn);
  });
  for (const { access, isSet, address, value } of isLate ? saved.values() : [])
    out.when(isSet.get(out), () => out.store(access, address.get(out), value.get(out)));
  out.node("setGlobal", "none", [heapTop], { value: "heapTop" });
  out.store(LISTED_ROW, listEnd.get(out), counter);
  listEnd.set(out, out.op("i32.add", listEnd.get(out), i32(4)));
  turn.body = out.body;
}

/** `read` has the regions that the loop reads. The others are just written again when a row that gave up is run. */
export function shareOf(name: string, row: Row, read: ReadonlySet<Region>, isInCellOrder: boolean): Share {
  const out = new Builder();
  const share = param("i32");
  const captured = capturedBy(row);
  const [from, to, heap] = [0, 1, 2].map((index) => out.load("i32", argument(index, "i32"), i32(0)));
  const renamed = new Map(
    captured.map((node, index) => {
      const region = isLarge(node) ? COUNTS : ARGUMENTS;
      return [node, out.load(node.type, { ...argument(FIRST_CAPTURED + index, node.type), region }, i32(0))];
    }),
  );
  const part = (whole: Node, index: Node): Node =>
    out.op("i32.and", out.op("i32.mul", out.op("i32.div_u", whole, THREADS), index), i32(-ALIGNMENT));
  const [rows, next] = [out.op("i32.sub", to, from), out.op("i32.add", share, i32(1))];
  const [first, end] = [part(rows, share), out.select(out.op("i32.eq", next, THREADS), rows, part(rows, next))];
  const room = out.op("i32.sub", linked("i32", new Linked(["spare", "heapEnd"])), heap);
  const [heapTop, heapEnd] = [share, next].map((index) => out.op("i32.add", heap, part(room, index)));
  out.node("setGlobal", "none", [heapTop], { value: "heapTop" });
  const [record, listEnd] = [out.op("i32.mul", share, i32(SHARE_BYTES)), new Variable("i32")];
  listEnd.set(out, out.op("i32.shl", first, i32(2)));
  out.store(listBound(0), record, listEnd.get(out));

  const turn = new Node("block", "none", [], { params: [] });
  let counter = share;
  const start = isInCellOrder ? i32(0) : from;
  out.count(out.op("i32.add", start, first), out.op("i32.add", start, end), 1, (at) => {
    const index = isInCellOrder ? out.load("i32", { ...LISTED_ROW, region: ORDER }, out.op("i32.shl", at, i32(2))) : at;
    counter = index;
    turn.body = copyBody(row.body, renamed.set(row.params[0], index), (node, copy) => {
      copy.args = copy.args.map((arg) =>
        arg.value instanceof Linked && arg.value.path[1] === "heapEnd" ? heapEnd : arg,
      );
      return row.obstacles.has(node) ? node : undefined;
    });
    out.add(turn);
  });
  out.store(listBound(1), record, listEnd.get(out));
  return {
    func: { name, params: [share], results: [], body: out.body },
    captured,
    finish: () => finishRow(turn, counter, listEnd, heapTop, read),
  };
}
