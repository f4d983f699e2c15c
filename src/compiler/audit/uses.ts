// The hazards that one piece of code uses by itself.

import type { AnyNode } from "acorn";
import { ASYNC, builtins, NEW_DATE, POWER, type Hazard } from "../../diagnose/check/hazards.ts";
import type { Code } from "../load/points-to.ts";
import { eachOwnNode, isTrusted } from "./steps.ts";

export interface Use {
  readonly hazard: Hazard;
  readonly node: AnyNode;
}

/** Powers of bigints, and whole constants such as `2 ** 32`, are the same everywhere. */
function isExactPower(base: AnyNode, exponent: AnyNode): boolean {
  const literal = (node: AnyNode): unknown => (node.type === "Literal" ? node.value : undefined);
  const [first, second] = [literal(base), literal(exponent.type === "UnaryExpression" ? exponent.argument : exponent)];
  const isCast = (node: AnyNode): boolean =>
    node.type === "CallExpression" && node.callee.type === "Identifier" && node.callee.name === "BigInt";
  if (typeof first === "bigint" || typeof second === "bigint" || isCast(base) || isCast(exponent)) return true;
  if (!Number.isInteger(first) || !Number.isInteger(second)) return false;
  return first === 2 || (exponent.type === "Literal" && Number.isSafeInteger((first as number) ** (second as number)));
}

export class Uses {
  readonly #byFunction = new Map<unknown, Hazard>(builtins().map((each) => [each.owner[each.member], each]));
  readonly #byName = new Map<string, Hazard>(builtins().map((each) => [each.name, each]));
  readonly #found = new Map<Code, Use[]>();

  of(code: Code): readonly Use[] {
    if (!this.#found.has(code)) this.#found.set(code, isTrusted(code.script) ? [] : this.#find(code));
    return this.#found.get(code) as Use[];
  }

  #find(code: Code): Use[] {
    const uses: Use[] = [];
    const add = (hazard: Hazard | undefined, node: AnyNode): unknown => hazard && uses.push({ hazard, node });
    for (const [func, site] of code.builtins) add(this.#byFunction.get(func), site ?? code.node);
    // As in `Object.keys(table).map(Math.sin)`, whose call the analysis does not see.
    for (const thing of code.touched)
      if (![...code.builtins.keys()].includes(thing)) add(this.#byFunction.get(thing), code.node);
    if (!code.isLoading && "async" in code.node && code.node.async) add(ASYNC, code.node);
    eachOwnNode(code, (node) => add(this.#spelt(code, node), node));
    return uses;
  }

  /** What the analysis has no object for: operators, the host's globals, and methods of text and numbers. */
  #spelt({ script }: Code, node: AnyNode): Hazard | undefined {
    const isGlobal = (name: AnyNode): boolean =>
      name.type === "MemberExpression" ? isGlobal(name.object) : name.type === "Identifier" && !script.variableOf(name);
    const globalName = (name: AnyNode): string =>
      isGlobal(name) ? script.textOf(name).replace(/^(globalThis|window)\./, "") : "";
    switch (node.type) {
      case "BinaryExpression":
      case "AssignmentExpression":
        return node.operator.startsWith("**") && !isExactPower(node.left, node.right) ? POWER : undefined;
      case "NewExpression":
        if (globalName(node.callee) === "Promise") return ASYNC;
        return globalName(node.callee) === "Date" && node.arguments.length === 0 ? NEW_DATE : undefined;
      case "CallExpression":
        return this.#byName.get(globalName(node.callee));
      case "MemberExpression":
        return this.#byName.get(globalName(node)) ?? this.#byName.get(`${script.textOf(node.property)}()`);
      default:
        return undefined;
    }
  }
}
