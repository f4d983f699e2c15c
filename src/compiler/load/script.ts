import { SourceMap } from "node:module";
import { fileURLToPath } from "node:url";
import { getLineInfo, parse, type AnyNode, type Identifier, type Program } from "acorn";
import type * as Syntax from "acorn";
import { fullAncestor } from "acorn-walk";
import { analyze, type Scope, type Variable } from "eslint-scope";
import type { Place } from "../ir/node.ts";

export type FunctionNode = Syntax.Function & AnyNode;
export type ClassNode = Syntax.Class & AnyNode;
export type { Variable };

const INLINE_MAP = /\/\/# sourceMappingURL=data:application\/json;(?:charset=utf-8;)?base64,(\S+)\s*$/;

const ENGINE = new URL("../..", import.meta.url).href;
const HOST_API = /^(replay|saves|inspect|net|diagnose|node|sim\/(load|define|worlds|simulation|session|bot))\b/;
const ARENA = new URL("../../systems/", import.meta.url).href;

export const isFunctionNode = (node: AnyNode): node is FunctionNode => node.type.includes("Function");
export const isClassNode = (node: AnyNode): node is ClassNode => /^Class(Declaration|Expression)$/.test(node.type);

function parseEither(text: string): Program {
  const options = { ecmaVersion: "latest", ranges: true, allowHashBang: true } as const;
  try {
    return parse(text, { ...options, sourceType: "module" });
  } catch {
    return parse(text, { ...options, sourceType: "script", allowReturnOutsideFunction: true });
  }
}

/** One file as the JavaScript engine ran it, with each name resolved to its variable. */
export class Script {
  readonly url: string;
  readonly text: string;
  /** The engine's code is not the user's: no report points into it. */
  readonly isEngine: boolean;
  /** The part of the engine that programs call, and systems never do. */
  readonly isHostApi: boolean;
  readonly program: Program;
  /** The names that it uses and does not declare. */
  readonly globals: readonly Identifier[];
  readonly #variables = new Map<unknown, Variable>();
  readonly #scopes = new Map<unknown, Scope>();
  readonly #parents = new Map<AnyNode, AnyNode>();
  readonly #callables: (FunctionNode | ClassNode)[] = [];
  readonly #places = new Map<AnyNode, () => Place>();
  #map: SourceMap | null | undefined;

  constructor(url: string, text: string) {
    this.url = url;
    this.text = text;
    this.isEngine = url.startsWith(ENGINE) && !url.startsWith(ARENA);
    this.isHostApi = this.isEngine && HOST_API.test(url.slice(ENGINE.length));
    this.program = parseEither(text);
    // As a module, so that a CommonJS file's top-level names are resolved too.
    const { scopes, globalScope } = analyze(this.program as never, { ecmaVersion: 2022, sourceType: "module" });
    for (const scope of scopes) {
      if (!this.#scopes.has(scope.block)) this.#scopes.set(scope.block, scope);
      for (const variable of scope.variables) {
        for (const name of variable.identifiers) if (!this.#variables.has(name)) this.#variables.set(name, variable);
        for (const { identifier } of variable.references) this.#variables.set(identifier, variable);
      }
    }
    this.globals = (globalScope?.through ?? []).map(({ identifier }) => identifier as Identifier);
    fullAncestor(this.program, (node, _, ancestors) => {
      this.#parents.set(node, ancestors[ancestors.length - 2]);
      if (isFunctionNode(node) || isClassNode(node)) this.#callables.push(node);
    });
  }

  /** Undefined for a global. */
  variableOf(name: Identifier): Variable | undefined {
    return this.#variables.get(name);
  }

  get topVariables(): readonly Variable[] {
    return this.scopeOf(this.program)?.childScopes[0].variables ?? [];
  }

  isExported({ defs, identifiers }: Variable): boolean {
    return this.program.body.some(
      (node) =>
        ("declaration" in node &&
          defs.some((def) => [def.parent, def.node].includes((node.declaration ?? node) as never))) ||
        (node.type === "ExportNamedDeclaration" &&
          node.specifiers.some(({ local }) => this.variableOf(local as Identifier)?.identifiers === identifiers)),
    );
  }

  /** The outermost scope that a node opens. */
  scopeOf(node: AnyNode): Scope | undefined {
    return this.#scopes.get(node);
  }

  parentOf(node: AnyNode): AnyNode | undefined {
    return this.#parents.get(node);
  }

  /** The class that a node is, or whose method it is. */
  classOf(node: AnyNode): ClassNode | undefined {
    if (isClassNode(node)) return node;
    const parent = this.parentOf(node);
    return parent && /^(MethodDefinition|ClassBody)$/.test(parent.type) ? this.classOf(parent) : undefined;
  }

  classAround(node: AnyNode): ClassNode | undefined {
    const parent = this.parentOf(node);
    return parent && (isClassNode(parent) ? parent : this.classAround(parent));
  }

  /** A private method or accessor that code at a node can name. No prototype lists those. */
  privateMember(node: AnyNode, name: string, kind: "method" | "get" | "set"): FunctionNode | undefined {
    const member = this.classAround(node)?.body.body.find(
      (each): each is Syntax.MethodDefinition =>
        each.type === "MethodDefinition" && each.kind === kind && this.textOf(each.key) === `#${name}`,
    );
    return member?.value;
  }

  textOf({ start, end }: AnyNode): string {
    return this.text.slice(start, end);
  }

  /** The innermost function or class at a position that has this text. A method's text begins with its name. */
  callableAt(line: number, column: number, text: string): FunctionNode | ClassNode | undefined {
    let offset = 0;
    const breaks = /\r\n|[\n\r\u2028\u2029]/g;
    for (let passed = 0; passed < line && breaks.test(this.text); passed++) offset = breaks.lastIndex;
    offset += column;
    const isClass = /^class\b[^(]/.test(text);
    const isSame = (node: AnyNode): boolean => isClassNode(node) === isClass && text.endsWith(this.textOf(node));
    const found = this.#callables.find((node) => node.start <= offset && offset < node.end && isSame(node));
    // A loader that wraps a module, as vitest's does, shifts the columns of its first line.
    return found ?? (line === 0 ? this.#callables.find(isSame) : undefined);
  }

  /** In the file that the user wrote. It is found only when someone asks. */
  placeOf(node: AnyNode): () => Place {
    let place: Place | undefined;
    if (!this.#places.has(node)) this.#places.set(node, () => (place ??= this.#locate(node)));
    return this.#places.get(node) as () => Place;
  }

  #locate({ start }: AnyNode): Place {
    const { line, column } = getLineInfo(this.text, start);
    if (this.#map === undefined) {
      const encoded = INLINE_MAP.exec(this.text)?.[1];
      this.#map = encoded ? new SourceMap(JSON.parse(Buffer.from(encoded, "base64").toString())) : null;
    }
    const entry = this.#map?.findEntry(line - 1, column);
    const file = this.url.startsWith("file:") ? fileURLToPath(this.url) : this.url;
    return { file, line: entry && "originalLine" in entry ? entry.originalLine + 1 : line };
  }
}

/** Whether it gets a value anywhere but in its declaration. */
export function isReassigned({ references, defs }: Variable): boolean {
  const isVar = defs.some(({ parent }) => parent?.type === "VariableDeclaration" && parent.kind === "var");
  return (
    isVar || references.some((reference) => reference.isWrite() && !reference.init && !isLoopBinding(reference, defs))
  );
}

function isLoopBinding({ identifier }: Variable["references"][number], defs: Variable["defs"]): boolean {
  return defs.some(({ name }) => name === identifier);
}
