// A function that is written once and called: one that recurses, or a long one of the library's. It is specialised on the
// arguments that are known, and the others and its result pass as the leaves of slots.

import { contains, Node, param, walk, type Func, type Region } from "../ir/node.ts";
import type { FunctionNode } from "../load/script.ts";
import { writesOf } from "../transform/share.ts";
import { shareBuffers } from "./buffers.ts";
import { runFunction } from "./calls.ts";
import { usesHeap } from "./heap-space.ts";
import { slotFor, type Slot } from "./heap.ts";
import type { Pass } from "./pass.ts";
import { Path } from "./path.ts";
import { filledLeaves, leafTypes, settled, valueOf } from "./pattern.ts";
import { identityOf, idOf, num, typeOf, type Closure, type Value } from "./values.ts";

const MOST_FORMS = 200;
/** Deeper than this, the interpreter may overflow its stack where compiled code would not. */
const DEEPEST_CALL = 3000;
const DEPTH = "depth";

function isFixed(value: Value): boolean {
  if (value.kind === "known") return !/^(number|boolean|bigint)$/.test(typeOf(value));
  return value.kind === "closure" || value.kind === "hook" || value.kind === "text";
}

export function resetDepth({ out, lessons }: Pass): void {
  if (lessons.recursive.size > 0) out.node("setGlobal", "none", [num(0)], { value: DEPTH });
}

/** Gives the function that takes the step back. */
function stepDeeper({ out }: Pass): () => void {
  const depth = out.node("getGlobal", "num", [], { value: DEPTH });
  out.guard(out.node("lt", "bool", [depth, num(DEEPEST_CALL)]), {
    why: `it recursed more than ${DEEPEST_CALL} calls deep`,
    isGuess: false,
  });
  out.node("setGlobal", "none", [out.node("add", "num", [depth, num(1)])], { value: DEPTH });
  return () => void out.node("setGlobal", "none", [depth], { value: DEPTH });
}

/** What a finished function may write, so that its callers need not assume everything. */
function summarise(func: Func & { body: Node[] }): void {
  const writes = new Set<Region | string>();
  let writesAll = false;
  walk(func.body, (node) => {
    const own = writesOf(node);
    if (own === "all") writesAll = true;
    else for (const each of own) writes.add(each);
  });
  const touchesMemory = ({ op, access, callee }: Node): boolean =>
    /Global|guard|retreat/.test(op) ||
    (access !== undefined && !access.region.data) ||
    (callee !== undefined && !callee.isPure);
  Object.assign(func, { writes: writesAll ? undefined : [...writes], isPure: !contains(func.body, touchesMemory) });
  func.allocates = usesHeap(func.body);
}

function write(
  pass: Pass,
  closure: Closure,
  func: Func & { body: Node[] },
  given: readonly (Value | Slot)[],
  result: Slot,
  site: string,
): void {
  const { out, path, func: outer, loopDepth, site: outerSite } = pass;
  const callers = pass.callStack.splice(0);
  Object.assign(pass, { path: new Path(), func, loopDepth: 0, site });
  const params = [...func.params];
  try {
    out.within(func.body, () =>
      pass.attempt(() => {
        const stepBack = pass.lessons.recursive.has(closure.node) ? stepDeeper(pass) : undefined;
        const [self, ...args] = given.map((each) =>
          "kind" in each ? each : valueOf(pass, each.pattern, () => params.shift() as Node, "opaque"),
        );
        const value = runFunction(pass, closure, closure.node as FunctionNode, self, args);
        const admitted = result.admit(pass, value);
        stepBack?.();
        out.node("return", "none", filledLeaves(pass, result.pattern, admitted));
      }),
    );
  } finally {
    Object.assign(pass, { path, func: outer, loopDepth, site: outerSite });
    pass.callStack.push(...callers);
  }
  summarise(func);
}

export function callOutlined(pass: Pass, closure: Closure, self: Value, args: readonly Value[]): Value {
  if (pass.lessons.recursive.has(closure.node)) shareBuffers(pass);
  const values = [self, ...args].map((value) => settled(value, pass.path));
  const describe = (name: (value: Value) => number): string =>
    [closure, ...values].map((value) => (isFixed(value) ? name(value) : "_")).join();
  // Closures are made anew in each pass, so what lasts from pass to pass goes by their syntax.
  const site = `(${describe((value) => (value.kind === "closure" ? idOf(value.node) : value.kind === "hook" ? 0 : identityOf(value)))})`;
  const given = values.map((value, at) => (isFixed(value) ? value : slotFor(pass, `${site} ${at}`)));
  const slots = given.flatMap((each, at) => ("kind" in each ? [] : [{ slot: each, value: values[at] }]));
  const admitted = slots.map(({ slot, value }) => slot.admit(pass, value));
  const leaves = slots.flatMap(({ slot }, at) => filledLeaves(pass, slot.pattern, admitted[at]));
  const result = slotFor(pass, `${site} result`);

  const key = `${pass.gate} ${describe(identityOf)}`;
  if (!pass.outlined.has(key)) {
    if (pass.outlined.size > MOST_FORMS)
      pass.unsupported("A recursive function makes a new function at each level", "Pass plain values to it.");
    const { origin } = closure.scope;
    const name =
      closure.node.id?.name ?? ((origin.node === closure.node && Reflect.get(origin.value, "name")) || "anonymous");
    const func = {
      name,
      params: leaves.map(({ type }) => param(type)),
      results: leafTypes(result.pattern),
      body: [],
      allocates: true,
    };
    pass.outlined.set(key, func);
    write(pass, closure, func, given, result, site);
  }
  const types = leafTypes(result.pattern);
  const results = types.map(param);
  pass.out.add(new Node("call", "none", leaves, { callee: pass.outlined.get(key), params: [...results] }));
  if (result.pattern.length === 0) pass.retreat("a function never returns");
  return valueOf(pass, result.pattern, () => results.shift() as Node, "opaque");
}
