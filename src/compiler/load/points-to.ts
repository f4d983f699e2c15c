// Which objects each expression may be, in all the code that can run after loading. It ignores order and tells no two
// calls of a function apart, so it errs only towards finding more.

import type * as Syntax from "acorn";
import type { AnyNode } from "acorn";
import { base, recursive } from "acorn-walk";
import { callBuiltin } from "./builtin-effects.ts";
import { ANY_KEY, FOREIGN, Heap, isThing, Made, WORLD, type Thing, type Things } from "./heap-graph.ts";
import type { Reflection } from "./reflection.ts";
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
  readonly callees = new Set<Code>();
  /** The objects and variables from loading that it names. */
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
  readonly #reflection: Reflection;
  readonly #codes = new Map<AnyNode, Code>();
  readonly #reached = new Set<Code>();
  readonly #variables = new Map<Variable, Set<Thing>>();
  readonly #opened = new Set<object>();
  readonly #holders = new Map<AnyNode, Set<Thing>>();
  #current: Code | undefined;

  constructor(reflection: Reflection) {
    this.#reflection = reflection;
    this.heap = new Heap(reflection, (func, self) =>
      this.heap.escape(this.call([func], { self, args: [], anyArg: [FOREIGN] })),
    );
  }

  /** Runs `callRoots`, and all that it reaches, until nothing new is found. */
  solve(callRoots: () => void): void {
    do {
      this.heap.hasGrown = false;
      this.#current = undefined;
      callRoots();
      for (const code of this.#reached) this.#run(code);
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

  /** The code of a function from loading. Its captured values flow into their variables. */
  codeOf(func: object): Code | undefined {
    const live = this.#reflection.functionOf(func);
    if (!live || "target" in live) return undefined;
    const { script, node } = live;
    const owner = script.parentOf(script.parentOf(script.parentOf(node) ?? node) ?? node);
    if (!this.#opened.has(func)) {
      this.#opened.add(func);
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
    this.#current?.callees.add(code);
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
    return objects.flatMap((object) => {
      const values = this.heap.read([object], key, (getter, self) => this.call([getter], { self: [self], args: [] }));
      const isInstance =
        typeof object === "object" &&
        !(object instanceof Made) &&
        !Array.isArray(object) &&
        Object.getPrototypeOf(object) !== Object.prototype;
      for (const value of isInstance ? values : []) {
        const node = typeof value === "function" ? this.codeOf(value)?.node : undefined;
        if (node)
          this.heap.flow(this.#holders.get(node) ?? (this.#holders.set(node, new Set()).get(node) as Set<Thing>), [
            object,
          ]);
      }
      return values;
    });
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
        return this.#write(objects, key, values);
      }
      case "ChainExpression":
        return this.#bind(pattern.expression, values);
    }
  }

  #selfAt(node: AnyNode): Things {
    const { script, node: running } = this.#current as Code;
    // An arrow function from loading keeps a `this` that cannot be seen. It is taken for the object that holds it.
    const holders = running.type === "ArrowFunctionExpression" ? [...(this.#holders.get(running) ?? [])] : [];
    for (let at = script.parentOf(node); at; at = script.parentOf(at)) {
      if (!/^(Function|Class)(Declaration|Expression)$/.test(at.type)) continue;
      const code = this.#codeFor(script, at as FunctionNode);
      return [...code.self, ...holders];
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
    if (receivers)
      return receivers.flatMap((self) =>
        this.call(this.#methods(self, key, callee as Syntax.MemberExpression), { self: [self], ...given }, node, key),
      );
    if (node.type === "CallExpression") return this.call(callees, { self: NOTHING, ...given }, node);
    return callees.flatMap((type) => {
      const made = heap.instance(node, type);
      return [made, ...this.call([type], { self: [made], ...given }, node)];
    });
  }

  #methods(self: Thing, key: string, { object, property }: Syntax.MemberExpression): Things {
    const { script } = this.#current as Code;
    if (object.type === "Super") return this.heap.inherited(self, key);
    if (property.type !== "PrivateIdentifier") return this.#read([self], key);
    const hidden: Things[] = [this.#read([self], key)];
    for (let at = script.parentOf(property) ?? script.parentOf(object); at; at = script.parentOf(at)) {
      for (const member of isClassNode(at) ? at.body.body : []) {
        if (member.type === "MethodDefinition" && member.key.type === "PrivateIdentifier")
          hidden.push(this.#value(member.value));
      }
    }
    return hidden.flat();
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
    for (const thing of things) if (!(thing instanceof Made)) this.#current?.touched.add(thing);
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
        return this.#read(this.#value(node.object), this.#keyOf(node.property, node.computed));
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
