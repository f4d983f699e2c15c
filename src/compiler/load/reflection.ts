// From a live function to its syntax and the values that it has closed over.

import { types } from "node:util";
import type { AnyNode } from "acorn";
import type { Place } from "../ir/node.ts";
import { Closures } from "./closures.ts";
import { Script, type ClassNode, type FunctionNode, type Variable } from "./script.ts";
import { laterWriteOf } from "./timing.ts";

export interface LiveFunction {
  readonly value: object;
  /** Those of its module's variables that some function uses. */
  readonly moduleScope: Readonly<Record<string, unknown>>;
  readonly script: Script;
  readonly node: FunctionNode | ClassNode;
  /** The value of a variable from outside it. */
  captured(name: string): unknown;
}

export interface BoundFunction {
  readonly target: object;
  readonly self: unknown;
  readonly args: readonly unknown[];
}

export class Reflection {
  readonly #closures = new Closures();
  readonly #scripts = new Map<string, Script>();
  readonly #functions = new Map<object, LiveFunction | BoundFunction | undefined>();
  readonly #privateFields = new Map<object, ReadonlyMap<string, unknown>>();
  readonly #userFiles: readonly string[];
  readonly #instances = new Map<ClassNode, object[]>();
  #byPrototype: Map<object | null, object[]> | undefined;
  #changingExports: Map<string, () => Place> | undefined;

  /** `userFiles` are the URLs of the simulation's own modules. */
  constructor(userFiles: readonly string[]) {
    this.#userFiles = userFiles;
  }

  #script(url: string, text: string): Script {
    const key = `${url} ${text.length}`;
    if (!this.#scripts.has(key)) this.#scripts.set(key, new Script(url, text));
    return this.#scripts.get(key) as Script;
  }

  /** Undefined if nothing was loaded from there. */
  scriptAt(url: string): Script | undefined {
    const text = this.#closures.scriptAt(url);
    return text === undefined ? undefined : this.#script(url, text);
  }

  get userScripts(): Script[] {
    return this.#userFiles.flatMap((url) => this.scriptAt(url) ?? []);
  }

  /** A variable that a function has captured. */
  variableOf(func: object, name: string): { get(): unknown; set(value: unknown): void } {
    const get = (): unknown => this.#closures.of(func).scopes.find((scope) => Object.hasOwn(scope, name))?.[name];
    return { get, set: this.#closures.setterOf(func, name) };
  }

  /** Undefined for a function that has no source. */
  functionOf(value: object): LiveFunction | BoundFunction | undefined {
    if (!this.#functions.has(value)) this.#functions.set(value, this.#reflect(value));
    return this.#functions.get(value);
  }

  #reflect(value: object): LiveFunction | BoundFunction | undefined {
    const { scopes, url, script: text, start, target, boundThis, boundArgs } = this.#closures.of(value);
    if (target) return { target, self: boundThis, args: boundArgs };
    if (!start || url.startsWith("node:")) return undefined;
    const script = this.#script(url, text);
    const node = script.callableAt(start.lineNumber, start.columnNumber, Function.prototype.toString.call(value));
    const ownName = node?.type === "FunctionExpression" ? node.id?.name : undefined;
    const captured = (name: string): unknown =>
      name === ownName ? value : scopes.find((scope) => Object.hasOwn(scope, name))?.[name];
    return node && { value, script, node, captured, moduleScope: scopes.at(-1) ?? {} };
  }

  /** Those too that only an arrow function's `this` leads to. */
  instancesOf(script: Script, type: ClassNode): object[] {
    if (!this.#byPrototype) {
      this.#byPrototype = new Map();
      for (const object of this.#closures.allObjects()) {
        if (types.isProxy(object)) continue;
        const prototype = Object.getPrototypeOf(object);
        if (!this.#byPrototype.get(prototype)?.push(object)) this.#byPrototype.set(prototype, [object]);
      }
    }
    const text = script.textOf(type);
    const inherits = (prototype: object | null): boolean => {
      if (!prototype || types.isProxy(prototype)) return false;
      const own: unknown = Object.getOwnPropertyDescriptor(prototype, "constructor")?.value;
      const isType = typeof own === "function" && Function.prototype.toString.call(own) === text;
      return isType || inherits(Object.getPrototypeOf(prototype));
    };
    if (!this.#instances.has(type))
      this.#instances.set(
        type,
        [...this.#byPrototype].flatMap(([prototype, all]) => (inherits(prototype) ? all : [])),
      );
    return this.#instances.get(type) as object[];
  }

  privateFieldsOf(value: object): ReadonlyMap<string, unknown> {
    if (!this.#privateFields.has(value)) this.#privateFields.set(value, this.#closures.privateFields(value));
    return this.#privateFields.get(value) as ReadonlyMap<string, unknown>;
  }

  /** Where a captured variable may be given another value after loading, if anywhere. */
  laterWrite(script: Script, variable: Variable): (() => Place) | undefined {
    const [definition] = variable.defs;
    const specifier = definition?.type === "ImportBinding" ? (definition.node as AnyNode) : undefined;
    if (specifier && specifier.type !== "ImportNamespaceSpecifier") {
      const imported = specifier.type === "ImportSpecifier" ? script.textOf(specifier.imported) : "default";
      return script.isEngine ? undefined : this.changingExport(imported);
    }
    const write = laterWriteOf(script, variable);
    return write && script.placeOf(write);
  }

  /** Goes by the name alone, under every alias that any module gives it. */
  changingExport(name: string): (() => Place) | undefined {
    return (this.#changingExports ??= this.#findChangingExports()).get(name);
  }

  #findChangingExports(): Map<string, () => Place> {
    const changing = new Map<string, () => Place>();
    const aliases: [from: string, to: string][] = [];
    for (const script of this.userScripts) {
      for (const variable of script.topVariables) {
        const write = laterWriteOf(script, variable);
        if (write) changing.set(variable.name, script.placeOf(write));
      }
      for (const statement of script.program.body) {
        for (const specifier of "specifiers" in statement ? statement.specifiers : []) {
          const local = script.textOf(specifier.local);
          if ("exported" in specifier) aliases.push([local, script.textOf(specifier.exported)]);
          else aliases.push(["imported" in specifier ? script.textOf(specifier.imported) : "default", local]);
        }
      }
    }
    for (const [name, place] of changing)
      for (const [from, to] of aliases) if (from === name && !changing.has(to)) changing.set(to, place);
    return changing;
  }

  close(): void {
    this.#closures.close();
  }
}
