// Which objects each expression may be, in all the code that can run after loading. It ignores order and tells no two
// calls of a function apart, so it errs only towards finding more.

import type * as Syntax from "acorn";
import type { AnyNode } from "acorn";
import { callBuiltin } from "./builtin-effects.ts";
import { CodeWalk } from "./code-walk.ts";
import { ANY_KEY, FOREIGN, gather, Heap, isThing, Made, WORLD, type Thing, type Things } from "./heap-graph.ts";
import type { LiveFunction, Reflection } from "./reflection.ts";
import { isClassNode, isReassigned, type ClassNode, type FunctionNode, type Script, type Variable } from "./script.ts";
import { callsAround, type Handover } from "./timing.ts";

/** A function or a class, with all that any call gives it and all that it gives back. */
export class Code {
  readonly script: Script;
  readonly node: FunctionNode | ClassNode;
  readonly self = new Set<Thing>();
  readonly args: Set<Thing>[] = [];
  /** What any argument may be. */
  readonly anyArg = new Set<Thing>();
  readonly results = new Set<Thing>();
  /** By the variable through which it calls them, if it does. */
  readonly callees = new Map<Variable | undefined, Set<Code>>();
  /** The objects and variables that it gets hold of. */
  readonly touched = new Set<object>();
  /** The objects that it changes. */
  readonly changed = new Set<Thing>();
  /** The built-ins that it calls, each with a place where it does. */
  readonly builtins = new Map<object, AnyNode | undefined>();
  /** The names of the methods that it calls on objects which are not followed. */
  readonly foreignCalls = new Set<string>();
  /** It is no function, but a statement or an expression that ran while loading. */
  readonly isLoading: boolean;

  constructor(script: Script, node: FunctionNode | ClassNode, isLoading = false) {
    this.isLoading = isLoading;
    this.script = script;
    this.node = node;
  }
}

export interface Call {
  readonly self: Things;
  readonly args: readonly Things[];
  /** What the arguments after a spread may be. */
  readonly anyArg?: Things;
}

const NOTHING: Things = [];

export class PointsTo {
  readonly heap: Heap;
  /** The functions, or their code, that the host may call at any time. */
  readonly outsiders = new Set<object>();
  readonly #reflection: Reflection;
  readonly #codes = new Map<AnyNode, Code>();
  readonly reached = new Set<Code>();
  readonly #variables = new Map<Variable, Set<Thing>>();
  readonly #opened = new Set<object>();
  /** Functions that loading made. An arrow function among them keeps a `this` that cannot be seen. */
  readonly loaded = new Set<AnyNode>();
  #current: Code | undefined;
  /** The variable that names the function which is being called, if one does. */
  calledThrough: Variable | undefined;
  /** How many built-ins are being called, one by another. */
  builtinDepth = 0;

  constructor(reflection: Reflection) {
    this.#reflection = reflection;
    this.heap = new Heap(reflection, (func, self) => this.heap.escape(this.#callFromOutside(func, self)));
    this.heap.onChange = (thing) => this.#current?.changed.add(thing);
  }

  #callFromOutside(func: Thing, self: Things): Things {
    this.outsiders.add(func instanceof Made ? (func.code ?? func) : func);
    return this.call([func], { self, args: [], anyArg: [FOREIGN] });
  }

  /** Runs `callRoots`, and all that it reaches, until nothing new is found. */
  solve(callRoots: () => void): void {
    do {
      this.heap.hasGrown = false;
      this.#current = undefined;
      callRoots();
      for (const code of this.reached) new CodeWalk(this, (this.#current = code)).run();
      this.#current = undefined;
      this.heap.spreadEscapes();
    } while (this.heap.hasGrown);
  }

  codeFor(script: Script, node: FunctionNode | ClassNode): Code {
    if (!this.#codes.has(node)) this.#codes.set(node, new Code(script, node));
    return this.#codes.get(node) as Code;
  }

  held(variable: Variable): Set<Thing> {
    if (!this.#variables.has(variable)) this.#variables.set(variable, new Set());
    return this.#variables.get(variable) as Set<Thing>;
  }

  #openModule({ script, moduleScope }: LiveFunction): void {
    if (this.#opened.has(script)) return;
    this.#opened.add(script);
    for (const variable of script.topVariables)
      if (Object.hasOwn(moduleScope, variable.name))
        this.heap.flow(this.held(variable), [moduleScope[variable.name]].filter(isThing));
  }

  /** Does what the host may do with what loading gave it. */
  handOver({ script, node, changes }: Handover, scripts: readonly Script[]): void {
    // No function of this module may be known. Then only names can tell what it imports.
    for (const variable of this.#opened.has(script) ? [] : script.topVariables) {
      const imported = (variable.defs[0].node as Syntax.ImportSpecifier).imported;
      for (const other of imported ? scripts.flatMap(({ topVariables }) => topVariables) : [])
        if (other.name === script.textOf(imported)) this.heap.flow(this.held(variable), this.held(other));
    }
    const walk = new CodeWalk(this, (this.#current = new Code(script, node as FunctionNode)));
    this.heap.place = script.placeOf(node);
    for (const [{ params }, call] of callsAround(script, node))
      call.arguments.forEach(
        (arg, at) => /^(Identifier|MemberExpression)$/.test(arg.type) && walk.bind(params[at] ?? null, walk.value(arg)),
      );
    this.heap.escape(
      walk.value(node).filter((thing) => (typeof changes === "string" ? Object.hasOwn(thing, changes) : changes)),
    );
    for (const func of walk.value(node)) {
      if (func instanceof Made && func.code) this.loaded.add((func.code as Code).node);
      if (typeof func === "function" || func instanceof Made) this.#callFromOutside(func, [FOREIGN]);
    }
    this.#current = undefined;
  }

  /** The objects from loading that a class made, or that have a function as their constructor or as a method. */
  instancesOf(script: Script, owner: AnyNode): Thing[] {
    const { heap } = this;
    const isOwner = (func: Thing): boolean => {
      const live = typeof func === "function" ? this.#reflection.functionOf(func) : undefined;
      return live !== undefined && "node" in live && live.node === owner;
    };
    if (isClassNode(owner)) return [...[...heap.met].filter(isOwner), ...this.#reflection.instancesOf(script, owner)];
    return [...heap.met].filter((thing) => heap.inherited(thing, ANY_KEY).some(isOwner));
  }

  /** The code of a function from loading. Its captured values flow into their variables. */
  codeOf(func: object): Code | undefined {
    const live = this.#reflection.functionOf(func);
    if (!live || "target" in live) return undefined;
    const { script, node } = live;
    const owner = script.parentOf(script.parentOf(script.parentOf(node) ?? node) ?? node);
    if (!this.#opened.has(func)) {
      this.#opened.add(func);
      this.loaded.add(node);
      this.#openModule(live);
      for (const { resolved } of script.scopeOf(owner && isClassNode(owner) ? owner : node)?.through ?? []) {
        if (resolved) this.heap.flow(this.held(resolved), [live.captured(resolved.name)].filter(isThing));
      }
      const id = node.id && script.variableOf(node.id);
      if (id) this.heap.flow(this.held(id), [func]);
    }
    return this.codeFor(script, node);
  }

  enter(code: Code, { self, args, anyArg = NOTHING }: Call): Things {
    const { heap } = this;
    if (!this.reached.has(code)) heap.hasGrown = true;
    this.reached.add(code);
    const callees = this.#current?.callees;
    callees?.set(this.calledThrough, (callees.get(this.calledThrough) ?? new Set()).add(code));
    heap.flow(code.self, self);
    heap.flow(code.anyArg, anyArg);
    args.forEach((arg, at) => heap.flow((code.args[at] ??= new Set()), arg));
    return [...code.results];
  }

  /** All that a function or some code may run. Many functions may share their code, but each calls only what it has captured. */
  reachedFrom(start: unknown, alsoCalled: (code: Code) => Iterable<Code> = () => []): Code[] {
    const callers = new Set([start]);
    const codes = new Set<Code>();
    for (const caller of callers) {
      const live = typeof caller === "function" ? this.#reflection.functionOf(caller) : undefined;
      if (live && "target" in live) callers.add(live.target);
      const code = caller instanceof Code ? caller : live && this.codeOf(caller as object);
      if (!code) continue;
      codes.add(code);
      for (const callee of alsoCalled(code)) callers.add(callee);
      for (const [variable, callees] of code.callees) {
        const isCaptured =
          variable &&
          live &&
          "node" in live &&
          !isReassigned(variable) &&
          !this.#reflection.laterWrite(live.script, variable) &&
          live.script.scopeOf(live.node)?.through.some(({ resolved }) => resolved === variable);
        const own = isCaptured && live.captured(variable.name);
        const isPlain = typeof own === "function" && this.codeOf(own);
        for (const callee of isPlain ? [own] : callees) callers.add(callee);
      }
    }
    return [...codes];
  }

  /** The functions from loading that have a variable from outside them. */
  functionsCapturing(variable: Variable): object[] {
    return [...this.#opened].filter((func) => {
      const live = typeof func === "function" ? this.#reflection.functionOf(func) : undefined;
      return (
        live && "node" in live && live.script.scopeOf(live.node)?.through.some(({ resolved }) => resolved === variable)
      );
    });
  }

  #isHostApi(func: object): boolean {
    const live = this.#reflection.functionOf(func);
    return live !== undefined && "script" in live && live.script.isHostApi;
  }

  /** Following it would walk the whole engine. Declaring and loading change nothing that they are given. */
  #callHostApi({ name }: { name: string }, { self, args, anyArg = NOTHING }: Call): Things {
    if (!/^(load|defineSchema|defineSimulation)$/.test(name)) this.heap.escape([...self, ...args.flat(), ...anyArg]);
    return [FOREIGN];
  }

  call(callees: Things, call: Call, site: AnyNode | undefined = this.#current?.node, name = ""): Things {
    return gather(callees, (callee): Things => {
      if (callee instanceof Made && callee.code) return this.enter(callee.code as Code, call);
      if (callee === FOREIGN) this.#current?.foreignCalls.add(name);
      if (typeof callee !== "function")
        return callee === WORLD || callee === FOREIGN ? callBuiltin(this, callee, name, call, site) : NOTHING;
      if (this.#isHostApi(callee)) return this.#callHostApi(callee, call);
      const code = this.codeOf(callee);
      const parent =
        code && isClassNode(code.node) && code.node.superClass
          ? this.call(
              [Object.getPrototypeOf(callee)],
              { ...call, anyArg: [...(call.anyArg ?? []), ...code.anyArg] },
              site,
            )
          : [];
      if (code) return [...this.enter(code, call), ...parent];
      const bound = this.#reflection.functionOf(callee);
      if (!bound || !("target" in bound)) {
        if (!this.#current?.builtins.has(callee)) this.#current?.builtins.set(callee, site);
        return callBuiltin(this, callee, callee.name, call, site);
      }
      const given = bound.args.map((arg) => [arg].filter(isThing));
      return this.call(
        [bound.target],
        { ...call, self: [bound.self].filter(isThing), args: [...given, ...call.args] },
        site,
      );
    });
  }
}
