// The code that gave a variable its value while the simulation loaded.

import type { AnyNode, Identifier, ImportDeclaration } from "acorn";
import { isThing, Made, type Thing } from "../load/heap-graph.ts";
import { Code, type PointsTo } from "../load/points-to.ts";
import type { Reflection } from "../load/reflection.ts";
import { isClassNode, isFunctionNode, type FunctionNode, type Script, type Variable } from "../load/script.ts";
import { callsAround, runsOnlyWithin } from "../load/timing.ts";
import { capturedBy, isTrusted, type Steps } from "./steps.ts";

type Located = readonly [Script, Variable];

interface Origin {
  /** A statement or an expression, and the conditions that it is under. */
  readonly codes: readonly Code[];
  /** If not, it only mentions the variable, and counts if it turns out to change what that holds. */
  readonly isCertain: boolean;
}

interface Known {
  readonly script: Script;
  readonly origins: readonly Origin[];
  /** What it is another module's name for. */
  readonly links: readonly Located[];
}

function statementAround(script: Script, node: AnyNode): AnyNode {
  const parent = script.parentOf(node);
  const isWhole = node.type === "VariableDeclarator" || /Statement$/.test(node.type);
  return isWhole || !parent || parent.type === "Program" ? node : statementAround(script, parent);
}

/** What decides whether, and how often, a node runs. */
function conditionsOf(script: Script, node: AnyNode): AnyNode[] {
  const parent = script.parentOf(node);
  if (!parent || isFunctionNode(parent)) return [];
  const own =
    /^(If|While|DoWhile|For\w*)Statement$/.test(parent.type) &&
    (Reflect.get(parent, "test") ?? Reflect.get(parent, "right"));
  return [...(own ? [own] : []), ...conditionsOf(script, parent)];
}

export class Origins {
  readonly #analysis: PointsTo;
  readonly #reflection: Reflection;
  readonly #steps: Steps;
  readonly #known = new Map<Variable, Known>();
  readonly #codes = new Map<AnyNode, Code>();

  /** Extends the analysis to the part of loading that the steps' variables come from. */
  constructor(analysis: PointsTo, reflection: Reflection, steps: Steps) {
    this.#analysis = analysis;
    this.#reflection = reflection;
    this.#steps = steps;
    const { heap } = analysis;
    analysis.solve(() => {
      for (const code of analysis.reached)
        for (const variable of capturedBy(code)) this.#learn([code.script, variable]);
      for (const [variable, { links }] of this.#known) {
        for (const [, other] of variable.defs[0]?.node.type === "ImportNamespaceSpecifier" ? [] : links) {
          heap.flow(analysis.held(variable), analysis.held(other));
          heap.flow(analysis.held(other), analysis.held(variable));
        }
      }
      steps.enterCallbacks();
    });
  }

  /** All the code that a variable's value depends on. */
  of(start: Variable): Set<Code> {
    const codes = new Set<Code>();
    const variables = new Set([start]);
    for (const variable of variables) {
      const { origins = [], links = [] } = this.#known.get(variable) ?? {};
      for (const [, other] of links) variables.add(other);
      for (const origin of origins) {
        const reached = origin.codes.flatMap((code) =>
          this.#analysis.reachedFrom(code, (each) => this.#steps.unseenCallees(each)),
        );
        if (!origin.isCertain && !this.#changes(reached, variable)) continue;
        for (const code of reached) codes.add(code);
        for (const next of reached.flatMap(capturedBy)) variables.add(next);
      }
    }
    return codes;
  }

  #changes(codes: readonly Code[], variable: Variable): boolean {
    const { heap } = this.#analysis;
    const parts = new Set(this.#objectsIn(variable));
    for (const part of parts) {
      if (codes.some(({ changed }) => changed.has(part))) return true;
      for (const inner of heap.heldBy(part)) if (typeof inner !== "function") parts.add(inner);
    }
    return false;
  }

  #objectsIn(variable: Variable): Thing[] {
    const isData = (thing: Thing): boolean => typeof thing !== "function" && !(thing instanceof Made && thing.code);
    return [...this.#analysis.held(variable)].filter(isThing).filter(isData);
  }

  #learn([script, variable]: Located): void {
    if (this.#known.has(variable) || isTrusted(script)) return;
    const links = this.#linksOf(script, variable);
    this.#known.set(variable, { script, links, origins: this.#originsOf(script, variable) });
    this.#analysis.heap.hasGrown = true;
    for (const link of links) this.#learn(link);
  }

  #loading(script: Script, node: AnyNode): Code {
    const code = this.#codes.get(node) ?? new Code(script, node as FunctionNode, true);
    this.#codes.set(node, code);
    this.#analysis.enter(code, { self: [], args: [] });
    return code;
  }

  #originsOf(script: Script, variable: Variable): Origin[] {
    const origin = (node: AnyNode, isCertain: boolean): Origin => ({
      codes: [node, ...conditionsOf(script, node)].map((each) => this.#loading(script, each)),
      isCertain,
    });
    const [{ type, node: declaration, name } = {}] = variable.defs;
    const node = declaration as AnyNode;
    const held = this.#analysis.held(variable);
    // Under vitest an import is an object, whose getters lead to the module's own variables.
    if ([...held].some((thing) => Object.getOwnPropertyDescriptor(thing, Symbol.toStringTag)?.value === "Module"))
      return [];
    if (type === "FunctionName" || type === "ClassName") {
      // One that only loading uses is gone by now.
      if (held.size > 0) return [];
      const constructor = isClassNode(node) ? [this.#analysis.codeFor(script, node)] : [];
      for (const code of constructor) this.#analysis.enter(code, { self: [], args: [] });
      return [{ codes: [this.#loading(script, node), ...constructor], isCertain: true }];
    }
    if (held.size > 0 && this.#objectsIn(variable).length === 0 && type === "ImportBinding") return [];
    const index =
      type === "Parameter" ? (node as FunctionNode).params.findIndex(({ end }) => end >= (name as Identifier).end) : -1;
    const given =
      index < 0
        ? []
        : callsAround(script, node).flatMap(([func, call]) => (func === node && call.arguments[index]) || []);
    const uses = variable.references.filter(({ identifier }) =>
      runsOnlyWithin(script, identifier as AnyNode, variable.scope.variableScope.block),
    );
    // A bare call, such as `initTables()`, may fill it without naming it.
    const calls =
      this.#objectsIn(variable).length === 0
        ? []
        : script.program.body.filter((each) => each.type === "ExpressionStatement");
    const mayChange = held.size === 0 || this.#objectsIn(variable).length > 0;
    return [
      ...given.map((arg) => origin(arg, true)),
      ...uses
        .filter((use) => use.isWrite() || mayChange)
        .map((use) =>
          origin(this.#writerOf(script, use.identifier as AnyNode, use.writeExpr as AnyNode), use.isWrite()),
        ),
      ...calls.map((call) => origin(call, false)),
    ];
  }

  /** For a loop's own variable, what the loop goes through. */
  #writerOf(script: Script, name: AnyNode, written: AnyNode | undefined): AnyNode {
    const statement = statementAround(script, name);
    return statement.type === "VariableDeclarator" && !statement.init && written ? written : statement;
  }

  #linksOf(script: Script, { defs: [definition], references }: Variable): Located[] {
    if (definition?.type !== "ImportBinding") return [];
    const specifier = definition.node as ImportDeclaration["specifiers"][number];
    const from = this.#imported(script, definition.parent as ImportDeclaration);
    if (specifier.type !== "ImportNamespaceSpecifier")
      return this.#exported(from, specifier.type === "ImportSpecifier" ? script.textOf(specifier.imported) : "default");
    return references.flatMap(({ identifier }) => {
      const parent = script.parentOf(identifier as AnyNode);
      return parent?.type === "MemberExpression" ? this.#exported(from, script.textOf(parent.property)) : [];
    });
  }

  #imported({ url }: Script, { source }: Pick<ImportDeclaration, "source">): Script | undefined {
    const path = String(source.value);
    if (!path.startsWith(".") || !url.startsWith("file:")) return undefined;
    const candidates = [path, path.replace(/\.(m?)js$/, ".$1ts"), `${path}.ts`, `${path}/index.ts`];
    return candidates.map((each) => this.#reflection.scriptAt(new URL(each, url).href)).find(Boolean);
  }

  #exported(script: Script | undefined, name: string, seen = new Set<Script>()): Located[] {
    if (!script || seen.has(script)) return [];
    const own = (local: string): Located[] =>
      script.topVariables.filter((each) => each.name === local).map((each) => [script, each]);
    return script.program.body.flatMap((node): Located[] => {
      if (node.type === "ExportAllDeclaration")
        return this.#exported(this.#imported(script, node), name, seen.add(script));
      if (node.type === "ExportDefaultDeclaration")
        return name === "default" ? own(script.textOf(node.declaration)) : [];
      if (node.type !== "ExportNamedDeclaration") return [];
      const { source, declaration, specifiers } = node;
      if (declaration)
        return own(name).filter(
          ([
            ,
            {
              identifiers: [id],
            },
          ]) => (id as AnyNode).start >= node.start && (id as AnyNode).start < node.end,
        );
      const locals = specifiers
        .filter(({ exported }) => script.textOf(exported) === name)
        .map(({ local }) => script.textOf(local));
      return locals.flatMap((local) =>
        source ? this.#exported(this.#imported(script, { source }), local, seen.add(script)) : own(local),
      );
    });
  }
}
