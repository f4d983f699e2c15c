// What each part of a simulation can run, by the compiler's points-to analysis.

import type { AnyNode } from "acorn";
import { base, recursive } from "acorn-walk";
import { Variable } from "eslint-scope";
import type { Definition } from "../../sim/definition.ts";
import { rootsOf } from "../load/changes.ts";
import { CodeWalk } from "../load/code-walk.ts";
import { FOREIGN, Made, WORLD, type Thing } from "../load/heap-graph.ts";
import { Code, type PointsTo } from "../load/points-to.ts";
import { isClassNode, isFunctionNode, type Script } from "../load/script.ts";
import { isNaming } from "../load/timing.ts";

/** The rest are no part of a replay: the bot's inputs are recorded, so it may use anything. */
const REPLAYED = /^(setup|done|result)$|^(system|action|state):/;
const TAKES_CALLBACK = /^(forEach|map|flatMap|filter|reduce\w*|some|every|find\w*|sort|toSorted|replace\w*)$/;

/** The engine and bitECS keep the contract themselves. */
export const isTrusted = ({ isEngine, url }: Script): boolean => isEngine || url.includes("/bitecs/");

/** Visits what runs when some code does, which the functions that it only declares do not. Nor is a throw of interest. */
export function eachOwnNode({ node: root }: Code, visit: (node: AnyNode) => void): void {
  const step = (node: AnyNode, state: unknown, next: (node: AnyNode, state: unknown) => void): void => {
    if (node.type === "ThrowStatement" || (node !== root && (isFunctionNode(node) || isClassNode(node)))) return;
    visit(node);
    (base as Record<string, typeof step>)[node.type](node, state, next);
  };
  const types = Object.keys(base).filter((type) => /^\w+(Expression|Statement|Declaration)$|^Identifier$/.test(type));
  recursive(root, undefined, Object.fromEntries(types.map((type) => [type, step])), base as never);
}

export function nameOf({ script, node }: Code): string | undefined {
  let holder = script.parentOf(node);
  if (holder && isNaming(holder)) holder = script.parentOf(holder);
  const given =
    holder?.type === "AssignmentExpression"
      ? holder.left
      : holder && (Reflect.get(holder, "key") ?? Reflect.get(holder, "id"));
  const name: AnyNode | undefined = node.id ?? (given?.type === "MemberExpression" ? given.property : given);
  return name?.type === "Identifier" ? name.name : undefined;
}

/** The variables from outside some code that it uses. */
export function capturedBy({ node, touched }: Code): Variable[] {
  const isOutside = (name?: AnyNode): boolean =>
    name !== undefined && (name.start < node.start || name.start >= node.end);
  return [...touched]
    .filter((thing) => thing instanceof Variable)
    .filter(({ identifiers }) => isOutside(identifiers[0] as AnyNode));
}

export class Steps {
  /** By the name that a finding gives the part. */
  readonly reach = new Map<string, Set<Code>>();
  readonly #analysis: PointsTo;
  /** The analysis does not follow lists of text or numbers, and so misses the callbacks of their methods. */
  readonly #callbacks = new Map<Code, Set<Code>>();

  constructor(analysis: PointsTo, definition: Definition) {
    this.#analysis = analysis;
    const roots = rootsOf(definition).filter(({ name, func }) => REPLAYED.test(name) && typeof func === "function");
    analysis.solve(() => {
      for (const { func, self = FOREIGN, isForeign } of roots) {
        const results = analysis.call([func as object], {
          self: [self],
          args: [],
          anyArg: isForeign ? [FOREIGN] : [WORLD],
        });
        if (isForeign) analysis.heap.escape(results);
      }
      this.enterCallbacks();
    });
    for (const { name, func } of roots) {
      const part = name
        .replace(/^system:/, "")
        .replace(/^action:.*/, "actions")
        .replace(/^state:/, "state.");
      const codes = analysis.reachedFrom(func, (code) => [...this.unseenCallees(code), ...this.#handedOver(code)]);
      this.reach.set(part, new Set([...(this.reach.get(part) ?? []), ...codes]));
    }
  }

  enterCallbacks(): void {
    const analysis = this.#analysis;
    for (const code of [...analysis.reached].filter(({ script }) => !isTrusted(script))) {
      const own = this.#callbacks.get(code) ?? new Set<Code>();
      this.#callbacks.set(code, own);
      eachOwnNode(code, (node) => {
        if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression") return;
        if (!TAKES_CALLBACK.test(code.script.textOf(node.callee.property))) return;
        const given = node.arguments.filter((arg) => arg.type === "Identifier" || isFunctionNode(arg));
        for (const callback of given.flatMap((arg) => new CodeWalk(analysis, code).value(arg)).flatMap(this.#codeOf)) {
          own.add(callback);
          analysis.enter(callback, { self: [], args: [] });
        }
      });
    }
  }

  readonly #codeOf = (thing: Thing): Code | never[] =>
    (thing instanceof Made
      ? (thing.code as Code)
      : typeof thing === "function"
        ? this.#analysis.codeOf(thing)
        : thing instanceof Code && thing) || [];

  /** A method of an object that is not followed, such as custom state, is known only by its name. */
  unseenCallees(code: Code): Code[] {
    const outsiders = code.foreignCalls.size > 0 ? [...this.#analysis.outsiders].flatMap(this.#codeOf) : [];
    return [
      ...(this.#callbacks.get(code) ?? []),
      ...outsiders.filter((each) => code.foreignCalls.has(nameOf(each) ?? "?")),
    ];
  }

  /** The functions that it gives to code that is not followed. */
  #handedOver({ touched }: Code): Code[] {
    const { outsiders } = this.#analysis;
    return [...touched]
      .filter((thing) => outsiders.has(thing instanceof Made ? (thing.code ?? thing) : thing))
      .flatMap(this.#codeOf);
  }
}
