// When a function can run, as far as syntax tells: only while its surroundings do, or at some time of the host's choosing.

import type { AnyNode, CallExpression, Identifier, NewExpression } from "acorn";
import { full } from "acorn-walk";
import { isFunctionNode, type FunctionNode, type Script, type Variable } from "./script.ts";

const CALLS_AT_ONCE = /^(forEach|map|flatMap|filter|reduce|some|every|find|findIndex|from|sort)$/;
const CALLS_LATER =
  /^(set(Timeout|Interval|Immediate)|queueMicrotask|nextTick|request\w+(Frame|Callback)|then|catch|finally|on|once|add\w*Listener|subscribe|listen|watch\w*|readFile|createServer|\w+Observer)$/;
/** As the panels that tune an object's key name them. */
const CONTROLS = /^add(Binding|Input|Color)?$/;

function calleeName(node: AnyNode | undefined): string {
  if (node?.type !== "CallExpression" && node?.type !== "NewExpression") return "";
  const name = node.callee.type === "MemberExpression" ? node.callee.property : node.callee;
  return name.type === "Identifier" ? name.name : "";
}

/** How a transpiler keeps a function's name. */
export const isNaming = (node: AnyNode | undefined): boolean => /^__name\d*$/.test(calleeName(node));

function functionAround(script: Script, node: AnyNode): AnyNode {
  const parent = script.parentOf(node);
  if (!parent) return node;
  return isFunctionNode(parent) || parent.type === "PropertyDefinition" ? parent : functionAround(script, parent);
}

export function runsOnlyWithin(script: Script, node: AnyNode, outer: unknown, open: readonly AnyNode[] = []): boolean {
  const func = functionAround(script, node);
  if (func === outer || open.includes(func)) return true;
  if (!isFunctionNode(func) || func.async || func.generator) return false;
  const isCalledAtOnce = (value: AnyNode): boolean => {
    const parent = script.parentOf(value);
    if (parent?.type === "ExpressionStatement") return true;
    if (parent?.type === "VariableDeclarator") return parent.id.type === "Identifier" && isOnlyCalled(parent.id);
    if (parent?.type !== "CallExpression") return false;
    if (isNaming(parent)) return isCalledAtOnce(parent);
    const isCall =
      parent.callee === value || (parent.callee.type === "MemberExpression" && CALLS_AT_ONCE.test(calleeName(parent)));
    return isCall && runsOnlyWithin(script, parent, outer, [...open, func]);
  };
  const isOnlyCalled = (name: Identifier): boolean => {
    const variable = script.variableOf(name) as Variable;
    const uses = variable.references.filter((reference) => !reference.init);
    return !script.isExported(variable) && uses.every(({ identifier }) => isCalledAtOnce(identifier as AnyNode));
  };
  if (func.type === "FunctionDeclaration") return Boolean(func.id) && isOnlyCalled(func.id as Identifier);
  return !func.id && isCalledAtOnce(func);
}

/** A write that can come after the code that declares the variable has ended. */
export function laterWriteOf(script: Script, { references, scope }: Variable): AnyNode | undefined {
  const isLater = ({ from, identifier }: Variable["references"][number]): boolean =>
    from.variableScope !== scope.variableScope &&
    !runsOnlyWithin(script, identifier as AnyNode, scope.variableScope.block);
  return references.find((reference) => reference.isWrite() && isLater(reference))?.identifier as AnyNode | undefined;
}

/** The functions that a module exports and that nothing in the simulation names. They can only be for the host. */
function unusedExports(script: Script, scripts: readonly Script[]): AnyNode[] {
  const isUnused = (variable: Variable): boolean =>
    script.isExported(variable) &&
    variable.references.every(({ init, identifier }) => {
      const parent = script.parentOf(identifier as AnyNode);
      return init || !parent || isNaming(parent);
    }) &&
    !scripts.some((other) => other !== script && other.text.includes(variable.name));
  return script.topVariables.filter(isUnused).flatMap(({ defs: [{ node }] }) => {
    const given = (node.type === "VariableDeclarator" ? node.init : node) as AnyNode | null;
    const value = given?.type === "CallExpression" && isNaming(given) ? given.arguments[0] : given;
    return value && isFunctionNode(value) ? value : [];
  });
}

/** An expression whose value loading gave to the host, which may call it later. */
export interface Handover {
  readonly script: Script;
  readonly node: AnyNode;
  /** Whether the host may change it too: always, or if it has this key. */
  readonly changes: boolean | string;
}

function changesOf(call: CallExpression | NewExpression): Handover["changes"] {
  const [name, key] = [calleeName(call), call.arguments[1]];
  if (CONTROLS.test(name) && key?.type === "Literal" && typeof key.value === "string") return key.value;
  return /^(Proxy|WeakRef|setTimeout|setInterval)$/.test(name);
}

/** Timers, listeners, a panel's controls, and whatever can be left half done. */
export function handoversIn(script: Script, scripts: readonly Script[]): Handover[] {
  const found: Handover[] = [];
  const add = (nodes: readonly AnyNode[], changes: Handover["changes"]): number =>
    found.push(...nodes.flatMap((node) => (/Literal|Spread/.test(node.type) ? [] : { script, node, changes })));
  add(unusedExports(script, scripts), false);
  full(script.program, (node) => {
    if (isFunctionNode(node) && (node.async || node.generator)) add([node], false);
    if ("arguments" in node && (CALLS_LATER.test(calleeName(node)) || changesOf(node)))
      add(node.arguments, changesOf(node));
    if (node.type !== "AssignmentExpression") return;
    const target = script.textOf(node.left);
    const isGlobal = /^(window|globalThis)\./.test(target);
    if (isGlobal || /\.on[a-z]+$/.test(target)) add([node.right], isGlobal);
  });
  return found;
}

/** The calls by name of a function and of those around it. They say what those functions' parameters held. */
export function callsAround(script: Script, node: AnyNode): [FunctionNode, CallExpression][] {
  if (node === script.program) return [];
  const outer = callsAround(script, functionAround(script, node));
  if (!isFunctionNode(node)) return outer;
  let holder = node.type === "FunctionDeclaration" ? node : script.parentOf(node);
  if (holder && isNaming(holder)) holder = script.parentOf(holder);
  const name = holder && "id" in holder && holder.id?.type === "Identifier" ? holder.id : undefined;
  const uses = (name && script.variableOf(name)?.references) ?? [];
  const own = uses.flatMap(({ identifier }): [FunctionNode, CallExpression][] => {
    const call = script.parentOf(identifier as AnyNode);
    return call?.type === "CallExpression" && call.callee === identifier ? [[node, call]] : [];
  });
  return [...own, ...outer];
}
