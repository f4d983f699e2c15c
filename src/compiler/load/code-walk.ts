import type * as Syntax from "acorn";
import type { AnyNode } from "acorn";
import { base, recursive } from "acorn-walk";
import { ANY_KEY, FOREIGN, Made, type Heap, type Things } from "./heap-graph.ts";
import type { Code, PointsTo } from "./points-to.ts";
import { isClassNode, isFunctionNode, type FunctionNode } from "./script.ts";

const NOTHING: Things = [];

/** One look through a function's syntax, which tells points-to analysis what flows where. */
export class CodeWalk {
  readonly #analysis: PointsTo;
  readonly #code: Code;
  readonly heap: Heap;

  constructor(analysis: PointsTo, code: Code) {
    this.#analysis = analysis;
    this.#code = code;
    this.heap = analysis.heap;
  }

  run(): void {
    const code = this.#code;
    const { node, script } = code;
    if (code.isLoading) return /Statement$|Declarat/.test(node.type) ? this.#statements(node) : void this.value(node);
    if (isClassNode(node)) {
      for (const member of node.body.body) {
        if (member.type === "PropertyDefinition" && member.value && !member.static) {
          this.#write([...code.self], this.#keyOf(member.key, member.computed), this.value(member.value));
        } else if (member.type === "MethodDefinition" && member.kind === "constructor") {
          this.#analysis.enter(this.#analysis.codeFor(script, member.value as FunctionNode), {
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
      if (pattern.type === "RestElement") this.bind(pattern.argument, [this.heap.container(pattern, all(at))]);
      else this.bind(pattern, [...(code.args[at] ?? []), ...code.anyArg]);
    });
    const implicit = script.scopeOf(node)?.set.get("arguments");
    if (implicit?.references.length) this.heap.escape(all(0));
    if (node.body.type === "BlockStatement") this.#statements(node.body);
    else this.heap.flow(code.results, this.value(node.body));
    // Whoever iterates or awaits it gets its results by a way that is not followed.
    if (node.generator || node.async) this.heap.escape([...code.results]);
  }

  #statements(root: AnyNode): void {
    const code = this.#code;
    const each = (node: Syntax.ForOfStatement, state: unknown, next: (node: AnyNode, state: unknown) => void): void => {
      const target = node.left.type === "VariableDeclaration" ? node.left.declarations[0].id : node.left;
      this.bind(target, this.heap.elements(this.value(node.right)));
      next(node.body, state);
    };
    const visitors = {
      Expression: (node: AnyNode) => void this.value(node),
      VariableDeclarator: ({ id, init }: Syntax.VariableDeclarator) => this.bind(id, init ? this.value(init) : NOTHING),
      FunctionDeclaration: (node: Syntax.FunctionDeclaration) => this.bind(node.id, this.value(node)),
      ClassDeclaration: (node: Syntax.ClassDeclaration) => this.bind(node.id, this.value(node)),
      ReturnStatement: ({ argument }: Syntax.ReturnStatement) =>
        argument && this.heap.flow(code.results, this.value(argument)),
      ThrowStatement: ({ argument }: Syntax.ThrowStatement) => this.heap.escape(this.value(argument)),
      ForOfStatement: each,
    };
    recursive(root, undefined, visitors as never, base as never);
  }

  #keyOf(key: AnyNode, isComputed: boolean): string {
    if (key.type === "PrivateIdentifier") return `#${key.name}`;
    if (key.type === "Identifier" && !isComputed) return key.name;
    if (key.type === "Literal") return String(key.value);
    this.value(key);
    return ANY_KEY;
  }

  #read(objects: Things, key: string): Things {
    return this.heap.read(objects, key, (getter, self) => this.#analysis.call([getter], { self: [self], args: [] }));
  }

  #write(objects: Things, key: string, values: Things): void {
    this.heap.write(objects, key, values, (setter, self) =>
      this.#analysis.call([setter], { self: [self], args: [values] }),
    );
  }

  bind(pattern: AnyNode | null, values: Things): void {
    const { heap } = this;
    const { script, touched } = this.#code;
    switch (pattern?.type) {
      case "Identifier": {
        const variable = script.variableOf(pattern);
        if (variable) touched.add(variable);
        // Other modules see it change, which their own variables do not show.
        if (variable?.scope.type === "module" && script.isExported(variable)) heap.escape(values);
        return variable ? heap.flow(this.#analysis.held(variable), values) : heap.escape(values);
      }
      case "AssignmentPattern":
        return this.bind(pattern.left, [...values, ...this.value(pattern.right)]);
      case "RestElement":
        return this.bind(pattern.argument, [heap.container(pattern, values)]);
      case "ArrayPattern":
        return pattern.elements.forEach((element) => this.bind(element, this.heap.elements(values)));
      case "ObjectPattern":
        for (const property of pattern.properties) {
          if (property.type === "RestElement") this.bind(property, this.#read(values, ANY_KEY));
          else this.bind(property.value, this.#read(values, this.#keyOf(property.key, property.computed)));
        }
        return;
      case "MemberExpression": {
        const [objects, key] = [this.value(pattern.object), this.#keyOf(pattern.property, pattern.computed)];
        heap.place = script.placeOf(pattern);
        const setters = this.#syntactic(pattern, objects, "set");
        this.#analysis.call(setters, { self: objects, args: [values] });
        if (setters.length > 0 && key.startsWith("#")) return;
        return this.#write(objects, key, values);
      }
      case "ChainExpression":
        return this.bind(pattern.expression, values);
    }
  }

  #selfAt(node: AnyNode): Things {
    const { script } = this.#code;
    let isKept = false;
    for (let at = script.parentOf(node); at; at = script.parentOf(at)) {
      isKept ||= at.type === "ArrowFunctionExpression" && this.#analysis.loaded.has(at);
      if (!/^(Function|Class)(Declaration|Expression)$/.test(at.type)) continue;
      const { self } = this.#analysis.codeFor(script, at as FunctionNode);
      return isKept ? [...self, ...this.#analysis.instancesOf(script, script.classOf(at) ?? at)] : [...self];
    }
    return NOTHING;
  }

  #callAt(node: Syntax.CallExpression | Syntax.NewExpression): Things {
    const { heap } = this;
    const { script } = this.#code;
    const callee = node.callee.type === "ChainExpression" ? node.callee.expression : node.callee;
    const spreadAt = node.arguments.findIndex(({ type }) => type === "SpreadElement");
    const all = node.arguments.map((arg) =>
      arg.type === "SpreadElement" ? this.heap.elements(this.value(arg.argument)) : this.value(arg),
    );
    const given = spreadAt < 0 ? { args: all } : { args: all.slice(0, spreadAt), anyArg: all.slice(spreadAt).flat() };
    if (callee.type === "Super") {
      // The parent's constructor is called with the class's own arguments too, so these join them.
      for (let at = script.parentOf(node); at; at = script.parentOf(at))
        if (isClassNode(at)) heap.flow(this.#analysis.codeFor(script, at).anyArg, all.flat());
      return NOTHING;
    }
    const receivers =
      callee.type === "MemberExpression" && node.type === "CallExpression" ? this.value(callee.object) : undefined;
    const key = receivers && callee.type === "MemberExpression" ? this.#keyOf(callee.property, callee.computed) : "";
    const callees = receivers ? NOTHING : this.value(callee);
    heap.place = script.placeOf(node);
    if (receivers) {
      const results = receivers.flatMap((self) =>
        this.#analysis.call(
          this.#member([self], key, callee as Syntax.MemberExpression),
          { self: [self], ...given },
          node,
          key,
        ),
      );
      // An iterator is taken for a list, so any member of it is an element.
      return key === "next" ? [...results, ...receivers] : results;
    }
    if (node.type === "CallExpression") {
      this.#analysis.calledThrough = callee.type === "Identifier" ? script.variableOf(callee) : undefined;
      const results = this.#analysis.call(callees, { self: NOTHING, ...given }, node);
      this.#analysis.calledThrough = undefined;
      return results;
    }
    return callees.flatMap((type) => {
      const made = heap.instance(node, type);
      return [made, ...this.#analysis.call([type], { self: [made], ...given }, node)];
    });
  }

  /** The functions that no lookup finds: private ones, and those that `super` passes over to. */
  #syntactic(
    { object, property, computed }: Syntax.MemberExpression,
    selves: Things,
    kind: "method" | "get" | "set",
  ): Things {
    const { script } = this.#code;
    if (object.type === "Super") {
      const key = this.#keyOf(property, computed);
      return selves.flatMap((self) => this.heap.inherited(self, key, kind === "method" ? "value" : kind));
    }
    const member = property.type === "PrivateIdentifier" && script.privateMember(object, property.name, kind);
    return member ? this.value(member) : NOTHING;
  }

  #member(objects: Things, key: string, node: Syntax.MemberExpression): Things {
    const gotten = this.#analysis.call(this.#syntactic(node, objects, "get"), { self: objects, args: [] });
    return [...this.#read(objects, key), ...this.#syntactic(node, objects, "method"), ...gotten];
  }

  #objectAt(node: Syntax.ObjectExpression): Things {
    const made = this.heap.made(node, Object.prototype);
    for (const [at, property] of node.properties.entries()) {
      if (property.type === "SpreadElement") {
        const replaced = node.properties
          .slice(at)
          .flatMap((later) => ("key" in later && !later.computed ? this.#keyOf(later.key, false) : []));
        for (const source of this.value(property.argument)) {
          for (const key of this.heap.keysOf(source))
            if (!replaced.includes(key)) this.#write([made], key, this.#read([source], key));
        }
        continue;
      }
      const [key, values] = [this.#keyOf(property.key, property.computed), this.value(property.value)];
      const held =
        property.kind === "init"
          ? values
          : this.#analysis.call(values, { self: [made], args: [this.#read([made], key)] });
      this.#write([made], key, held);
    }
    return [made];
  }

  value(node: AnyNode): Things {
    const things = [...new Set(this.#evaluate(node))];
    for (const thing of things) {
      this.#code.touched.add(thing);
      if (!(thing instanceof Made)) this.heap.meet(thing);
    }
    return things;
  }

  #evaluate(node: AnyNode): Things {
    const { heap } = this;
    const { script, touched } = this.#code;
    switch (node.type) {
      case "Identifier": {
        const variable = script.variableOf(node);
        if (variable) touched.add(variable);
        return variable ? [...this.#analysis.held(variable)] : heap.global(node.name);
      }
      case "ThisExpression":
      case "Super":
        return this.#selfAt(node);
      case "MemberExpression":
        return this.#member(this.value(node.object), this.#keyOf(node.property, node.computed), node);
      case "CallExpression":
      case "NewExpression":
        return this.#callAt(node);
      case "AssignmentExpression": {
        const values = this.value(node.right);
        const before = node.operator === "=" ? NOTHING : this.value(node.left);
        this.bind(node.left, values);
        return [...before, ...values];
      }
      case "UpdateExpression":
      case "UnaryExpression":
        this.value(node.argument);
        if (node.type === "UpdateExpression" || node.operator === "delete") this.bind(node.argument, NOTHING);
        if (node.operator === "delete" && node.argument.type === "MemberExpression")
          for (const object of this.value(node.argument.object)) heap.change(object, ANY_KEY, NOTHING);
        return NOTHING;
      case "BinaryExpression":
        for (const side of [node.left, node.right]) this.value(side);
        return NOTHING;
      case "LogicalExpression":
        return [...this.value(node.left), ...this.value(node.right)];
      case "ConditionalExpression":
        this.value(node.test);
        return [...this.value(node.consequent), ...this.value(node.alternate)];
      case "SequenceExpression":
      case "TemplateLiteral":
        return node.expressions
          .map((each) => this.value(each))
          .slice(node.type === "SequenceExpression" ? -1 : Infinity)
          .flat();
      case "ChainExpression":
        return this.value(node.expression);
      case "ArrayExpression":
        return [
          heap.container(
            node,
            node.elements.flatMap((each) =>
              each?.type === "SpreadElement"
                ? this.heap.elements(this.value(each.argument))
                : each
                  ? this.value(each)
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
          ? [heap.made(node, Function.prototype, this.#analysis.codeFor(script, node))]
          : this.#unfollowed(node);
    }
  }

  /** A class made after loading, `yield`, `await` and the like: all that they touch escapes. */
  #unfollowed(node: AnyNode): Things {
    const { script } = this.#code;
    const escape = (inner: AnyNode): void => this.heap.escape(this.value(inner));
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
