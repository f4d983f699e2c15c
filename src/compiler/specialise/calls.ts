// A call is specialised in place, on what is known of its arguments. Only recursion makes a real one.

import type { AnyNode } from "acorn";
import { isOutlined, replacementOf } from "../library/index.ts";
import { isClassNode, isReassigned, type FunctionNode } from "../load/script.ts";
import { bindPattern } from "./bindings.ts";
import { lift } from "./buffers.ts";
import { evaluate } from "./expressions.ts";
import { labelled, split } from "./flow.ts";
import type { Frame } from "./frame.ts";
import { callIntrinsic } from "./intrinsics.ts";
import { callNative } from "./natives.ts";
import { callOutlined } from "./outline.ts";
import { START_OVER, type Pass } from "./pass.ts";
import { bind, Scope } from "./scope.ts";
import { runBlock } from "./statements.ts";
import { storedClosure } from "./stored-closures.ts";
import { idOf, known, UNDEFINED, type Closure, type Value } from "./values.ts";

/** A helper may meet itself a few times without recursing, as `map` does within a `map`. */
const DEEPEST_NESTING = { own: 4, engine: 40 };

const closures = new WeakMap<object, Closure>();

/** Undefined for a function with no source, or a bound one. */
export function closureOf({ program }: Pass, value: object): Closure | undefined {
  const live = program.reflection.functionOf(value);
  if (!live || "target" in live) return undefined;
  if (!closures.has(live))
    closures.set(live, { kind: "closure", script: live.script, node: live.node, scope: new Scope(live) });
  return closures.get(live);
}

export function runFunction(
  pass: Pass,
  { scope: outer, script }: Closure,
  node: FunctionNode,
  self: Value,
  args: readonly Value[],
  extras?: Partial<Frame>,
): Value {
  if (node.async || node.generator) {
    pass.unsupported(
      node.async ? "An async function is called" : "A generator is called",
      "Use a plain function that fills an array or takes a callback.",
    );
  }
  const scope = new Scope(outer);
  if (node.type !== "ArrowFunctionExpression") bind(pass, scope, node, "this", self, false);
  const own = script.scopeOf(node);
  for (const variable of (own?.functionExpressionScope ? own.childScopes[0] : own)?.variables ?? []) {
    if (variable.defs[0]?.type === "Variable" && variable.defs[0].parent.kind === "var")
      bind(pass, scope, variable, variable.name, UNDEFINED, isReassigned(variable));
  }
  return labelled(pass, (returnTo) => {
    const frame: Frame = { pass, scope, returnTo, targets: [], ...extras };
    node.params.forEach((pattern, at) => {
      const isRest = pattern.type === "RestElement";
      bindPattern(
        frame,
        isRest ? pattern.argument : pattern,
        isRest ? pass.list(args.slice(at), `${pass.site}/rest`) : (args[at] ?? UNDEFINED),
        true,
      );
    });
    if (node.body.type !== "BlockStatement") return evaluate(frame, node.body);
    runBlock(frame, node.body.body as AnyNode[]);
    return UNDEFINED;
  });
}

function callClosure(pass: Pass, closure: Closure, self: Value, args: readonly Value[], mustOutline: boolean): Value {
  const { node, script } = closure;
  if (isClassNode(node)) pass.retreat("it throws a TypeError");
  const { callStack, lessons, out } = pass;
  const { place } = out;
  const depth = callStack.filter((each) => each === node).length;
  if (depth >= DEEPEST_NESTING[script.isEngine ? "engine" : "own"]) {
    lessons.recursive.add(node);
    throw START_OVER;
  }
  callStack.push(node);
  try {
    if (mustOutline || lessons.recursive.has(node)) return callOutlined(pass, closure, self, args);
    return pass.at(idOf(node), () => runFunction(pass, closure, node, self, args));
  } finally {
    callStack.pop();
    out.place = place;
  }
}

export function call(pass: Pass, callee: Value, self: Value, args: readonly Value[]): Value {
  return split(pass, callee, (func) => {
    if (func.kind === "hook") return func.run(args);
    if (func.kind === "closure") return callClosure(pass, func, self, args, false);
    const stored = func.kind === "pointer" && storedClosure(pass, func);
    if (stored) return callClosure(pass, stored, self, args, false);
    if (func.kind !== "known" || typeof func.value !== "function") return pass.retreat("it throws a TypeError");
    const intrinsic = callIntrinsic(pass, func.value, args);
    if (intrinsic) return intrinsic;
    const native = callNative(pass, func.value, self, args);
    if (native) return native;
    const value = replacementOf(func.value) ?? func.value;
    const closure = closureOf(pass, value);
    if (closure) return callClosure(pass, closure, self, args, isOutlined(value));
    const bound = pass.program.reflection.functionOf(value);
    if (!bound || !("target" in bound)) {
      return pass.unsupported(
        `${func.value.name || "A built-in function"}() has no compiled form`,
        "Use a loop, or a function that docs/compiler.md lists.",
      );
    }
    const given = bound.args.map((arg) => lift(pass, arg, "A bound argument"));
    return call(pass, known(bound.target), lift(pass, bound.self, "A bound object"), [...given, ...args]);
  });
}

/** Calls one of the library's functions. */
export const callLibrary = (pass: Pass, func: object, ...args: Value[]): Value =>
  call(pass, known(func), UNDEFINED, args);
