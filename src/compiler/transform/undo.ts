// Compiled code may give up a call half way: on an error, a wrong guess or a full heap. The call is then undone and made
// again. So before a store that a retreat may follow, its line of memory is copied to a shadow, once in each call.

import { LINE_SHIFT } from "../../wasm/compiled-format.ts";
import { countedLoop, indexIn, offsetFromCounter, type CountedLoop } from "../analyse/counted-loop.ts";
import { Builder, buildFunc, i32 } from "../ir/builder.ts";
import { constant, contains, Linked, linked, Region, type Access, type Func, type Node } from "../ir/node.ts";

const LINE_BYTES = 1 << LINE_SHIFT;
/** Lines that this call has copied are marked with the value of this global. */
const MARK = "mark";
/** Their numbers are listed too, and this global has the list's length in bytes. */
export const KEPT_BYTES = "keptBytes";
const MARKS = new Region("marks", "temporary", { base: new Linked(["spare", "marks"]) });
const KEPT = new Region("kept", "temporary", { base: new Linked(["spare", "kept"]) });
const SHADOW = new Region("shadow", "temporary", { base: new Linked(["spare", "shadow"]) });
const MEMORY = new Region("memory", "temporary");

const at = (region: Region, type: Access["type"], offset = 0): Access => ({ region, type, shift: 0, offset });
const currentMark = (out: Builder): Node => out.node("getGlobal", "i32", [], { value: MARK });

const markOf = (out: Builder, line: Node): Node => out.op("i32.shl", line, i32(1));

function keepLine(out: Builder, line: Node, mark: Node, copy = (): void => copyLine(out, line, mark)): void {
  out.when(out.op("i32.ne", out.load("i32", at(MARKS, "u16"), markOf(out, line)), mark), copy);
}

function copyLine(out: Builder, line: Node, mark: Node): void {
  const address = out.op("i32.shl", line, i32(LINE_SHIFT));
  const listed = out.node("getGlobal", "i32", [], { value: KEPT_BYTES });
  out.store(at(MARKS, "u16"), markOf(out, line), mark);
  out.store(at(KEPT, "i32"), listed, line);
  out.node("setGlobal", "none", [out.op("i32.add", listed, i32(4))], { value: KEPT_BYTES });
  for (let offset = 0; offset < LINE_BYTES; offset += 16) {
    out.store(at(SHADOW, "v128", offset), address, out.load("v128", at(MEMORY, "v128", offset), address));
  }
}

const lineOf = (out: Builder, address: Node): Node => out.op("i32.shr_u", address, i32(LINE_SHIFT));

const COPY_LINE = buildFunc("copyLine", ["i32"], [], (out, [line]) => copyLine(out, line, currentMark(out)));

const KEEP_RANGE = buildFunc("keepRange", ["i32", "i32"], [], (out, [from, to]) => {
  const mark = currentMark(out);
  const end = lineOf(out, out.op("i32.add", to, i32(LINE_BYTES - 1)));
  out.count(lineOf(out, from), end, 1, (line) => keepLine(out, line, mark));
});

/** Most of a world's address space may never be touched, and nor then are its marks. */
const CLEAR_MARKS = buildFunc("clearMarks", [], [], (out) =>
  out.count(i32(0), markOf(out, linked("i32", new Linked(["spare", "lines"]))), 8, (address) => {
    const isClear = out.op("i64.eqz", out.load("i64", at(MARKS, "i64"), address));
    out.when(out.op("i32.eqz", isClear), () => out.store(at(MARKS, "i64"), address, constant("i64", 0n)));
  }),
);

/** Takes a mark that no line has. */
function beginCall(out: Builder): void {
  const next = out.op("i32.and", out.op("i32.add", currentMark(out), i32(1)), i32(0xffff));
  const isUsedUp = out.op("i32.eqz", next);
  out.when(isUsedUp, () => out.call(CLEAR_MARKS));
  out.node("setGlobal", "none", [i32(0)], { value: KEPT_BYTES });
  out.node("setGlobal", "none", [out.op("i32.add", next, isUsedUp)], { value: MARK });
}

const mayRetreat = ({ op, callee }: Node): boolean =>
  op === "guard" || op === "retreat" || (callee?.body !== undefined && !callee.isPure);

const absolute = (out: Builder, access: Access, address: Node): Node =>
  out.op("i32.add", address, out.node("start", "i32", [], { access }));

/** Keeps, before a loop, all the bytes that one of its stores may reach. Gives false if they are not known. */
export function keepRows(
  out: Builder,
  store: Node,
  loop: CountedLoop,
  keep = (from: Node, to: Node): unknown => out.call(KEEP_RANGE, from, to),
): boolean {
  const access = store.access as Access;
  const { length } = access.region;
  const index = indexIn(store);
  const terms = index && offsetFromCounter(index, loop);
  if (!terms || length === undefined || loop.leavesEarly) return false;
  const limit = length instanceof Linked ? linked("i32", length) : i32(length);
  const [from, to] = [loop.from, out.op("i32.add", loop.to, i32(Number(loop.isInclusive)))].map((counter) =>
    terms.reduce((sum, { term, sign }) => out.op(sign > 0 ? "i32.add" : "i32.sub", sum, term), counter),
  );
  const clamped = (bound: Node): Node =>
    out.select(out.op("i32.lt_s", bound, i32(0)), i32(0), out.select(out.op("i32.gt_s", bound, limit), limit, bound));
  // Bounds that wrapped around stand for the region's own.
  const isOrdered = out.op("i32.le_s", from, to);
  const bounds = [out.select(isOrdered, clamped(from), i32(0)), out.select(isOrdered, clamped(to), limit)];
  out.when(out.op(`i32.${loop.isInclusive ? "le" : "lt"}_${loop.sign}`, loop.from, loop.to), () =>
    keep(
      ...(bounds.map((bound) => absolute(out, access, out.op("i32.shl", bound, i32(access.shift)))) as [Node, Node]),
    ),
  );
  return true;
}

interface Around {
  /** Whether a retreat may come after the body. */
  readonly isFollowed: boolean;
  readonly loop?: { readonly counted: CountedLoop | undefined; readonly before: Builder };
}

function protect(body: readonly Node[], { isFollowed, loop }: Around): Node[] {
  const lastRetreat = body.findLastIndex((node) => contains([node], mayRetreat));
  const out = new Builder();
  for (const [position, node] of body.entries()) {
    const isAtRisk = isFollowed || position < lastRetreat;
    const { op, access, args } = node;
    if (op === "loop") {
      const own = { counted: countedLoop(node), before: out };
      node.body = protect(node.body as Node[], { isFollowed: isAtRisk || position === lastRetreat, loop: own });
    } else if (node.body) {
      node.body = protect(node.body, { isFollowed: isAtRisk, loop });
    } else if (op === "keepRange") {
      if (isAtRisk) out.call(KEEP_RANGE, ...args);
      continue;
    } else if (op === "store" && access?.region.role === "state" && isAtRisk) {
      if (loop && args[0].op === "const") loop.before.node("keep", "none", [args[0]], { access });
      else if (!(loop?.counted && keepRows(loop.before, node, loop.counted)))
        out.node("keep", "none", [args[0]], { access });
    }
    out.body.push(node);
  }
  return out.body;
}

/** Marks the stores to keep: all, or those that a retreat in the function may follow. Gives whether there are any. */
export function planUndo(func: Func, keepsAll: boolean): boolean {
  func.body = protect(func.body ?? [], { isFollowed: keepsAll });
  return contains(func.body, ({ op, callee }) => op === "keep" || callee === KEEP_RANGE);
}

/** A call in a loop would make the engine keep the loop's values on the stack, so there the copy is written out. */
function expand(body: readonly Node[], mark: Node, isInLoop: boolean): Node[] {
  const out = new Builder();
  for (const node of body) {
    if (node.body) node.body = expand(node.body, mark, isInLoop || node.op === "loop");
    if (node.op !== "keep") {
      out.body.push(node);
      continue;
    }
    const line = lineOf(out, absolute(out, node.access as Access, node.args[0]));
    keepLine(out, line, mark, isInLoop ? undefined : () => void out.call(COPY_LINE, line));
  }
  return out.body;
}

export function writeUndo(func: Func, isRoot: boolean): void {
  const out = new Builder();
  if (isRoot) beginCall(out);
  const mark = currentMark(out);
  func.body = [...out.body, ...expand(func.body ?? [], mark, false)];
}
