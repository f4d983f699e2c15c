// Which objects each expression may be, in all the code that can run after loading. It ignores order and tells no two
// calls of a function apart, so it errs only towards finding more.

import type * as Syntax from "acorn";
import type { AnyNode } from "acorn";
import { base, recursive } from "acorn-walk";
import { callBuiltin } from "./builtin-effects.ts";
import { ANY_KEY, FOREIGN, Heap, isThing, Made, WORLD, type Thing, type Things } from "./heap-graph.ts";
import type { LiveFunction, Reflection } from "./reflection.ts";
import {
  isClassNode,
  isFunctionNode,
  type ClassNode,
  type FunctionNode,
  type Script,
  type Variable,
} from "./script.ts";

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

  constructor(script: Script, node: FunctionNode | ClassNode) {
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
  readonly #reached = new Set<Code>();
  readonly #variables = new Map<Variable, Set<Thing>>();
  readonly #opened = new Set<object>();
  /** Functions that loading made. An arrow function among them keeps a `this` that cannot be seen. */
  readonly #loaded = new Set<AnyNode>();
  #current: Code | undefined;
  #calledThrough: Variable | undefined;

  constructor(reflection: Reflection) {
    this.#reflection = reflection;
    this.heap = new Heap(reflection, (func, self) => this.heap.escape(this.#callFromOutside(func, self)));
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
      for (const code of this.#reached) this.#run(code);
      this.#current = undefined;
      this.heap.spreadEscapes();
    } while (this.heap.hasGrown);
  }

  #codeFor(script: Script, node: FunctionNode | ClassNode): Code {
    if (!this.#codes.has(node)) this.#codes.set(node, new Code(script, node));
    return this.#codes.get(node) as Code;
  }

  #held(variable: Variable): Set<Thing> {
    if (!this.#variables.has(variable)) this.#variables.set(variable, new Set());
    return this.#variables.get(variable) as Set<Thing>;
  }

  #openModule({ script, moduleScope }: LiveFunction): void {
    if (this.#opened.has(script)) return;
    this.#opened.add(script);
    for (const variable of script.topVariables)
      if (Object.hasOwn(moduleScope, variable.name))
        this.heap.flow(this.#held(variable), [moduleScope[variable.name]].filter(isThing));
  }

  /** Calls, as the host would, the functions that an expression gave while loading. */
  callBack(script: Script, node: AnyNode, scripts: readonly Script[]): void {
    // No function of this module may be known. Then only names can tell what it imports.
    for (const variable of this.#opened.has(script) ? [] : script.topVariables) {
      const imported = (variable.defs[0].node as Syntax.ImportSpecifier).imported;
      for (const other of imported ? scripts.flatMap(({ topVariables }) => topVariables) : [])
        if (other.name === script.textOf(imported)) this.heap.flow(this.#held(variable), this.#held(other));
    }
    this.#current = new Code(script, node as FunctionNode);
    this.heap.place = script.placeOf(node);
    for (const func of this.#value(node)) {
      if (func instanceof Made && func.code) this.#loaded.add((func.code as Code).node);
      if (typeof func === "function" || func instanceof Made) this.#callFromOutside(func, [FOREIGN]);
    }
    this.#current = undefined;
  }

  /** The objects from loading that a class made, or that have a function as their constructor or as a method. */
  #instancesOf(script: Script, owner: AnyNode): Thing[] {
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
      this.#loaded.add(node);
      this.#openModule(live);
      for (const { resolved } of script.scopeOf(owner && isClassNode(owner) ? owner : node)?.through ?? []) {
        if (resolved) this.heap.flow(this.#held(resolved), [live.captured(resolved.name)].filter(isThing));
      }
      const id = node.id && script.variableOf(node.id);
      if (id) this.heap.flow(this.#held(id), [func]);
    }
    return this.#codeFor(script, node);
  }

  #enter(code: Code, { self, args, anyArg = NOTHING }: Call): Things {
    const { heap } = this;
    if (!this.#reached.has(code)) heap.hasGrown = true;
    this.#reached.add(code);
    const callees = this.#current?.callees;
    callees?.set(this.#calledThrough, (callees.get(this.#calledThrough) ?? new Set()).add(code));
    heap.flow(code.self, self);
    heap.flow(code.anyArg, anyArg);
    args.forEach((arg, at) => heap.flow((code.args[at] ??= new Set()), arg));
    return [...code.results];
  }

  call(callees: Things, call: Call, site: AnyNode | undefined = this.#current?.node, name = ""): Things {
    return callees.flatMap((callee): Things => {
      if (callee instanceof Made && callee.code) return this.#enter(callee.code as Code, call);
      if (typeof callee !== "function")
        return callee === WORLD || callee === FOREIGN ? callBuiltin(this, callee, name, call, site) : NOTHING;
      const code = this.codeOf(callee);
      const parent =
        code && isClassNode(code.node) && code.node.superClass
          ? this.call(
              [Object.getPrototypeOf(callee)],
              { ...call, anyArg: [...(call.anyArg ?? []), ...code.anyArg] },
              site,
            )
          : [];
      if (code) return [...this.#enter(code, call), ...parent];
      const bound = this.#reflection.functionOf(callee);
      if (!bound || !("target" in bound)) return callBuiltin(this, callee, callee.name, call, site);
      const given = bound.args.map((arg) => [arg].filter(isThing));
      return this.call(
        [bound.target],
        { ...call, self: [bound.self].filter(isThing), args: [...given, ...call.args] },
        site,
      );
    });
  }

  #run(code: Code): void {
    const { node, script } = code;
    this.#current = code;
    if (isClassNode(node)) {
      for (const member of node.body.body) {
        if (member.type === "PropertyDefinition" && member.value && !member.static) {
          this.#write([...code.self], this.#keyOf(member.key, member.computed), this.#value(member.value));
        } else if (member.type === "MethodDefinition" && member.kind === "constructor") {
          this.#enter(this.#codeFor(script, member.value as FunctionNode), {
            self: [...code.self],
            args: code.args.map((arg) => [...arg]),
            anyArg: [...code.anyArg],
          });
        }
      }
      return;
    }
    const all = (from: number): Things => [...code.args.slice(from).flatMap((arg) => [...arg]), ...code.anyArg];
    node.params.forEach((pattern, at) => {
      if (pattern.type === "RestElement") this.#bind(pattern.argument, [this.heap.container(pattern, all(at))]);
      else this.#bind(pattern, [...(code.args[at] ?? []), ...code.anyArg]);
    });
    const implicit = script.scopeOf(node)?.set.get("arguments");
    if (implicit?.references.length) this.heap.escape(all(0));
    if (node.body.type === "BlockStatement") this.#statements(node.body);
    else this.heap.flow(code.results, this.#value(node.body));
    // Whoever iterates or awaits it gets its results by a way that is not followed.
    if (node.generator || node.async) this.heap.escape([...code.results]);
  }

  #statements(root: AnyNode): void {
    const code = this.#current as Code;
    const each = (node: Syntax.ForOfStatement, state: unknown, next: (node: AnyNode, state: unknown) => void): void => {
      const target = node.left.type === "VariableDeclaration" ? node.left.declarations[0].id : node.left;
      this.#bind(target, this.heap.elements(this.#value(node.right)));
      next(node.body, state);
    };
    const visitors = {
      Expression: (node: AnyNode) => void this.#value(node),
      VariableDeclarator: ({ id, init }: Syntax.VariableDeclarator) =>
        this.#bind(id, init ? this.#value(init) : NOTHING),
      FunctionDeclaration: (node: Syntax.FunctionDeclaration) => this.#bind(node.id, this.#value(node)),
      ClassDeclaration: (node: Syntax.ClassDeclaration) => this.#bind(node.id, this.#value(node)),
      ReturnStatement: ({ argument }: Syntax.ReturnStatement) =>
        argument && this.heap.flow(code.results, this.#value(argument)),
      ThrowStatement: ({ argument }: Syntax.ThrowStatement) => this.heap.escape(this.#value(argument)),
      ForOfStatement: each,
    };
    recursive(root, undefined, visitors as never, base as never);
  }

  #keyOf(key: AnyNode, isComputed: boolean): string {
    if (key.type === "PrivateIdentifier") return `#${key.name}`;
    if (key.type === "Identifier" && !isComputed) return key.name;
    if (key.type === "Literal") return String(key.value);
    this.#value(key);
    return ANY_KEY;
  }

  #read(objects: Things, key: string): Things {
    return this.heap.read(objects, key, (getter, self) => this.call([getter], { self: [self], args: [] }));
  }

  #write(objects: Things, key: string, values: Things): void {
    this.heap.write(objects, key, values, (setter, self) => this.call([setter], { self: [self], args: [values] }));
  }

  #bind(pattern: AnyNode | null, values: Things): void {
    const { heap } = this;
    const { script, touched } = this.#current as Code;
    switch (pattern?.type) {
      case "Identifier": {
        const variable = script.variableOf(pattern);
        if (variable) touched.add(variable);
        // Other modules see it change, which their own variables do not show.
        if (variable?.scope.type === "module" && script.isExported(variable)) heap.escape(values);
        return variable ? heap.flow(this.#held(variable), values) : heap.escape(values);
      }
      case "AssignmentPattern":
        return this.#bind(pattern.left, [...values, ...this.#value(pattern.right)]);
      case "RestElement":
        return this.#bind(pattern.argument, [heap.container(pattern, values)]);
      case "ArrayPattern":
        return pattern.elements.forEach((element) => this.#bind(element, this.heap.elements(values)));
      case "ObjectPattern":
        for (const property of pattern.properties) {
          if (property.type === "RestElement") this.#bind(property, this.#read(values, ANY_KEY));
          else this.#bind(property.value, this.#read(values, this.#keyOf(property.key, property.computed)));
        }
        return;
      case "MemberExpression": {
        const [objects, key] = [this.#value(pattern.object), this.#keyOf(pattern.property, pattern.computed)];
        heap.place = script.placeOf(pattern);
        const setters = this.#syntactic(pattern, objects, "set");
        this.call(setters, { self: objects, args: [values] });
        if (setters.length > 0 && key.startsWith("#")) return;
        return this.#write(objects, key, values);
      }
      case "ChainExpression":
        return this.#bind(pattern.expression, values);
    }
  }

  #selfAt(node: AnyNode): Things {
    const { script } = this.#current as Code;
    let isKept = false;
    for (let at = script.parentOf(node); at; at = script.parentOf(at)) {
      isKept ||= at.type === "ArrowFunctionExpression" && this.#loaded.has(at);
      if (!/^(Function|Class)(Declaration|Expression)$/.test(at.type)) continue;
      const { self } = this.#codeFor(script, at as FunctionNode);
      return isKept ? [...self, ...this.#instancesOf(script, script.classOf(at) ?? at)] : [...self];
    }
    return NOTHING;
  }

  #callAt(node: Syntax.CallExpression | Syntax.NewExpression): Things {
    const { heap } = this;
    const { script } = this.#current as Code;
    const callee = node.callee.type === "ChainExpression" ? node.callee.expression : node.callee;
    const spreadAt = node.arguments.findIndex(({ type }) => type === "SpreadElement");
    const all = node.arguments.map((arg) =>
      arg.type === "SpreadElement" ? this.heap.elements(this.#value(arg.argument)) : this.#value(arg),
    );
    const given = spreadAt < 0 ? { args: all } : { args: all.slice(0, spreadAt), anyArg: all.slice(spreadAt).flat() };
    if (callee.type === "Super") {
      // The parent's constructor is called with the class's own arguments too, so these join them.
      for (let at = script.parentOf(node); at; at = script.parentOf(at))
        if (isClassNode(at)) heap.flow(this.#codeFor(script, at).anyArg, all.flat());
      return NOTHING;
    }
    const receivers =
      callee.type === "MemberExpression" && node.type === "CallExpression" ? this.#value(callee.object) : undefined;
    const key = receivers && callee.type === "MemberExpression" ? this.#keyOf(callee.property, callee.computed) : "";
    const callees = receivers ? NOTHING : this.#value(callee);
    heap.place = script.placeOf(node);
    if (receivers) {
      const results = receivers.flatMap((self) =>
        this.call(this.#member([self], key, callee as Syntax.MemberExpression), { self: [self], ...given }, node, key),
      );
      // An iterator is taken for a list, so any member of it is an element.
      return key === "next" ? [...results, ...receivers] : results;
    }
    if (node.type === "CallExpression") {
      this.#calledThrough = callee.type === "Identifier" ? script.variableOf(callee) : undefined;
      const results = this.call(callees, { self: NOTHING, ...given }, node);
      this.#calledThrough = undefined;
      return results;
    }
    return callees.flatMap((type) => {
      const made = heap.instance(node, type);
      return [made, ...this.call([type], { self: [made], ...given }, node)];
    });
  }

  /** The functions that no lookup finds: private ones, and those that `super` passes over to. */
  #syntactic(
    { object, property, computed }: Syntax.MemberExpression,
    selves: Things,
    kind: "method" | "get" | "set",
  ): Things {
    const { script } = this.#current as Code;
    if (object.type === "Super") {
      const key = this.#keyOf(property, computed);
      return selves.flatMap((self) => this.heap.inherited(self, key, kind === "method" ? "value" : kind));
    }
    const member = property.type === "PrivateIdentifier" && script.privateMember(object, property.name, kind);
    return member ? this.#value(member) : NOTHING;
  }

  #member(objects: Things, key: string, node: Syntax.MemberExpression): Things {
    const gotten = this.call(this.#syntactic(node, objects, "get"), { self: objects, args: [] });
    return [...this.#read(objects, key), ...this.#syntactic(node, objects, "method"), ...gotten];
  }

  #objectAt(node: Syntax.ObjectExpression): Things {
    const made = this.heap.made(node, Object.prototype);
    for (const property of node.properties) {
      if (property.type === "SpreadElement") {
        for (const source of this.#value(property.argument)) {
          for (const key of this.heap.keysOf(source)) this.#write([made], key, this.#read([source], key));
        }
        continue;
      }
      const [key, values] = [this.#keyOf(property.key, property.computed), this.#value(property.value)];
      const held =
        property.kind === "init" ? values : this.call(values, { self: [made], args: [this.#read([made], key)] });
      this.#write([made], key, held);
    }
    return [made];
  }

  #value(node: AnyNode): Things {
    const things = [...new Set(this.#evaluate(node))];
    for (const thing of things) {
      this.#current?.touched.add(thing);
      if (!(thing instanceof Made)) this.heap.meet(thing);
    }
    return things;
  }

  #evaluate(node: AnyNode): Things {
    const { heap } = this;
    const { script, touched } = this.#current as Code;
    switch (node.type) {
      case "Identifier": {
        const variable = script.variableOf(node);
        if (variable) touched.add(variable);
        return variable ? [...this.#held(variable)] : heap.global(node.name);
      }
      case "ThisExpression":
      case "Super":
        return this.#selfAt(node);
      case "MemberExpression":
        return this.#member(this.#value(node.object), this.#keyOf(node.property, node.computed), node);
      case "CallExpression":
      case "NewExpression":
        return this.#callAt(node);
      case "AssignmentExpression": {
        const values = this.#value(node.right);
        const before = node.operator === "=" ? NOTHING : this.#value(node.left);
        this.#bind(node.left, values);
        return [...before, ...values];
      }
      case "UpdateExpression":
      case "UnaryExpression":
        this.#value(node.argument);
        if (node.type === "UpdateExpression" || node.operator === "delete") this.#bind(node.argument, NOTHING);
        if (node.operator === "delete" && node.argument.type === "MemberExpression")
          for (const object of this.#value(node.argument.object)) heap.change(object, ANY_KEY, NOTHING);
        return NOTHING;
      case "BinaryExpression":
        for (const side of [node.left, node.right]) this.#value(side);
        return NOTHING;
      case "LogicalExpression":
        return [...this.#value(node.left), ...this.#value(node.right)];
      case "ConditionalExpression":
        this.#value(node.test);
        return [...this.#value(node.consequent), ...this.#value(node.alternate)];
      case "SequenceExpression":
      case "TemplateLiteral":
        return node.expressions
          .map((each) => this.#value(each))
          .slice(node.type === "SequenceExpression" ? -1 : Infinity)
          .flat();
      case "ChainExpression":
        return this.#value(node.expression);
      case "ArrayExpression":
        return [
          heap.container(
            node,
            node.elements.flatMap((each) =>
              each?.type === "SpreadElement"
                ? this.heap.elements(this.#value(each.argument))
                : each
                  ? this.#value(each)
                  : NOTHING,
            ),
          ),
        ];
      case "ObjectExpression":
        return this.#objectAt(node);
      case "Literal":
      case "PrivateIdentifier":
      case "MetaProperty":
        return NOTHING;
      default:
        return isFunctionNode(node)
          ? [heap.made(node, Function.prototype, this.#codeFor(script, node))]
          : this.#unfollowed(node);
    }
  }

  /** A class made after loading, `yield`, `await` and the like: all that they touch escapes. */
  #unfollowed(node: AnyNode): Things {
    const { script } = this.#current as Code;
    const escape = (inner: AnyNode): void => this.heap.escape(this.#value(inner));
    this.heap.place = script.placeOf(node);
    const parts = isClassNode(node)
      ? [node.superClass, ...node.body.body.map((member) => ("value" in member ? member.value : undefined))]
      : Object.values(node).flat();
    for (const part of parts)
      if (part?.type === "TemplateLiteral") part.expressions.forEach(escape);
      else if (part?.type) escape(part);
    return [FOREIGN];
  }
}
