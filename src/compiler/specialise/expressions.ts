import type * as Syntax from "acorn";
import type { AnyNode } from "acorn";
import { appendAll, SPREAD_FOLDS } from "../library/arrays.ts";
import { isClassNode, isFunctionNode, type FunctionNode } from "../load/script.ts";
import { bindPattern, spreadInto } from "./bindings.ts";
import { lift } from "./buffers.ts";
import { call, callLibrary } from "./calls.ts";
import { construct, privateMember, superHolder } from "./classes.ts";
import { branch, jump, labelled, split, splitAll, when } from "./flow.ts";
import { arriveAt, ownerOfThis, type Frame } from "./frame.ts";
import { appendTo, knownElements } from "./lists.ts";
import { binary, joinTexts, nullish, toNumeric, truthy, unary } from "./operators.ts";
import type { Label, Pass } from "./pass.ts";
import { settled } from "./pattern.ts";
import { define, get, getInherited, hasProperty, keyOf, prototypeOf, remove, set } from "./properties.ts";
import { instanceOf } from "./natives.ts";
import { assign, bind, read, readBinding, Scope } from "./scope.ts";
import { HOLE, isObject, known, typeOf, UNDEFINED, type Closure, type Value } from "./values.ts";

interface Reference {
  get(): Value;
  set(value: Value): void;
}

/** Runs a read, saying whether the code around it is ready for `undefined`. */
export function expecting<Result>(pass: Pass, isExpected: boolean, fetch: () => Result): Result {
  const outer = pass.expectsUndefined;
  pass.expectsUndefined = isExpected;
  try {
    return fetch();
  } finally {
    pass.expectsUndefined = outer;
  }
}

function isReadyForUndefined({ scope: { script } }: Frame, node: AnyNode): boolean {
  const parent = script.parentOf(node);
  if (parent?.type === "LogicalExpression") return parent.left === node && parent.operator !== "&&";
  if (parent?.type === "BinaryExpression")
    return [parent.left, parent.right].some((side) => /^(undefined|void 0|null)$/.test(script.textOf(side)));
  if (parent?.type === "AssignmentExpression") return parent.left === node && /^(\?\?|\|\|)=$/.test(parent.operator);
  return parent !== undefined && "optional" in parent && parent.optional;
}

export function propertyKey(frame: Frame, { key, computed }: { key: AnyNode; computed: boolean }): Value {
  if (key.type === "PrivateIdentifier") return known(`#${key.name}`);
  return key.type === "Identifier" && !computed ? known(key.name) : evaluate(frame, key);
}

export function closureFrom(frame: Frame, node: FunctionNode): Closure {
  const { script } = frame.scope;
  if (node.type !== "FunctionExpression" || !node.id) return { kind: "closure", script, node, scope: frame.scope };
  const closure: Closure = { kind: "closure", script, node, scope: new Scope(frame.scope) };
  bind(frame.pass, closure.scope, script.variableOf(node.id) as object, node.id.name, closure, false);
  return closure;
}

function thisOf(frame: Frame, node: AnyNode): Value {
  const owner = ownerOfThis(frame.scope.script, node);
  const binding = owner && frame.scope.find(owner);
  if (binding) return readBinding(frame.pass, owner, binding);
  const holder = frame.pass.program.changes.holderOf(frame.scope.origin);
  if (holder) return lift(frame.pass, holder, holder.constructor.name);
  return frame.pass.unsupported(
    "An arrow function that was made while loading uses `this`",
    "Make it a method, or keep the object in a constant.",
  );
}

/** `chain` is where `?.` jumps to. */
function objectOf(frame: Frame, node: Syntax.MemberExpression, chain: Label | undefined): Value {
  const object = node.object.type === "Super" ? thisOf(frame, node) : evaluate(frame, node.object, chain);
  if (node.optional) when(frame.pass, nullish(frame.pass, object), () => jump(frame.pass, chain as Label));
  return object;
}

function memberReference(frame: Frame, node: Syntax.MemberExpression, object: Value): Reference {
  const { pass } = frame;
  const { property } = node;
  const key = propertyKey(frame, { key: property, computed: node.computed });
  const hidden = (kind: "method" | "get" | "set"): Closure | undefined =>
    property.type === "PrivateIdentifier" ? privateMember(frame, node, property.name, kind) : undefined;
  const here = <Result>(access: () => Result): Result => {
    arriveAt(frame, node);
    return pass.at(node.end, access);
  };
  const inherited = (self: Value): Value =>
    getInherited(
      pass,
      superHolder(frame, node, typeOf(self) === "function" ? (self as { value: object }).value : prototypeOf(self)),
      keyOf(pass, key),
      self,
    );
  return {
    get: () =>
      here(() => {
        if (node.object.type === "Super") return split(pass, object, inherited);
        const getter = hidden("get");
        if (getter) return call(pass, getter, object, []);
        return hidden("method") ?? expecting(pass, isReadyForUndefined(frame, node), () => get(pass, object, key));
      }),
    set: (value) =>
      here(() => {
        if (node.object.type === "Super")
          pass.unsupported("A member of super is assigned", "Call a method of the parent.");
        const setter = hidden("set");
        return setter
          ? void call(pass, setter, object, [value])
          : expecting(pass, false, () => set(pass, object, key, value));
      }),
  };
}

export function referenceTo(frame: Frame, node: AnyNode): Reference {
  if (node.type === "MemberExpression") return memberReference(frame, node, objectOf(frame, node, undefined));
  const { pass, scope } = frame;
  const name = node as Syntax.Identifier;
  return { get: () => read(pass, scope, name), set: (value) => assign(pass, scope, name, value) };
}

function arrayFrom(frame: Frame, elements: readonly (AnyNode | null)[], start: number): Value {
  const { pass } = frame;
  const list = pass.list([], `${pass.site}/${start}`);
  for (const element of elements) {
    const value = element ? evaluate(frame, element.type === "SpreadElement" ? element.argument : element) : HOLE;
    if (element?.type === "SpreadElement") pass.at(element.start, () => callLibrary(pass, appendAll, list, value));
    else split(pass, list, (own) => (appendTo(pass, own, value), UNDEFINED));
  }
  return list;
}

const hasSpread = (args: readonly AnyNode[]): boolean => args.some(({ type }) => type === "SpreadElement");

function refuseSpread(pass: Pass): never {
  return pass.unsupported(
    "An array whose length is decided at run time is spread into a call",
    "Pass the array itself.",
  );
}

export function evaluateArguments(frame: Frame, args: readonly AnyNode[]): Value[] {
  if (!hasSpread(args)) return args.map((arg) => evaluate(frame, arg));
  const { pass } = frame;
  return knownElements(pass, settled(arrayFrom(frame, args, args[0].start), pass.path)) ?? refuseSpread(pass);
}

function callExpression(frame: Frame, node: Syntax.CallExpression, chain: Label | undefined): Value {
  const { pass } = frame;
  const { callee: target, arguments: args } = node;
  if (target.type === "Super") {
    (frame.constructSuper ?? pass.unsupported("super() is called from an inner function", "Call it directly."))(
      args,
      frame,
    );
    return UNDEFINED;
  }
  const self = target.type === "MemberExpression" ? objectOf(frame, target, chain) : UNDEFINED;
  const callee =
    target.type === "MemberExpression" ? memberReference(frame, target, self).get() : evaluate(frame, target, chain);
  if (node.optional) when(pass, nullish(pass, callee), () => jump(pass, chain as Label));
  const finish = (run: () => Value): Value => {
    arriveAt(frame, node);
    return pass.at(node.end, run);
  };
  if (!hasSpread(args)) {
    const values = evaluateArguments(frame, args);
    return finish(() => call(pass, callee, self, values));
  }
  const list = arrayFrom(frame, args, node.end);
  return finish(() =>
    splitAll(pass, [callee, list], ([func, own]) => {
      const values = knownElements(pass, own);
      const fold = func.kind === "known" ? SPREAD_FOLDS.get(func.value) : undefined;
      return values ? call(pass, func, self, values) : fold ? callLibrary(pass, fold, self, own) : refuseSpread(pass);
    }),
  );
}

/** One part of an object literal, evaluated. A spread has a copy of its source as its value, and no key. */
interface Part {
  readonly key?: Value;
  readonly value: Value;
  readonly kind?: Syntax.Property["kind"];
}

/** Each choice that decides the keys makes an object of its own, so that none has to grow another's. */
function objectLiteral(frame: Frame, { properties, start }: Syntax.ObjectExpression): Value {
  const { pass } = frame;
  const fresh = (site: number): Value => pass.make(Object.prototype, { keys: [], values: [] }, `${pass.site}/${site}`);
  const parts = properties.map((property): Part => {
    if (property.type === "Property")
      return { key: propertyKey(frame, property), value: evaluate(frame, property.value), kind: property.kind };
    return {
      value: split(pass, evaluate(frame, property.argument), (source) =>
        spreadInto(frame, fresh(property.start), source),
      ),
    };
  });
  return splitAll(
    pass,
    parts.map(({ key, value }) => key ?? value),
    (chosen) => {
      const object = fresh(start);
      const accessors = new Map<unknown, object>();
      for (const [at, { value, kind }] of parts.entries()) {
        const key = kind && keyOf(pass, chosen[at]);
        if (kind && kind !== "init") accessors.set(key, { ...accessors.get(key), [kind]: value });
        if (key === undefined) spreadInto(frame, object, chosen[at]);
        else define(pass, object, key, kind === "init" ? value : { kind: "accessor", ...accessors.get(key) });
      }
      return object;
    },
  );
}

function logical(pass: Pass, operator: string, left: Value, right: () => Value): Value {
  const test = operator === "??" ? nullish(pass, left) : truthy(pass, left);
  // Where it is kept, a boolean is known, and an `||` of conditions is then one condition.
  const kept = (): Value => (typeOf(left) === "boolean" && operator !== "??" ? known(operator === "||") : left);
  return operator === "||" ? branch(pass, test, kept, right) : branch(pass, test, right, kept);
}

function assignment(frame: Frame, node: Syntax.AssignmentExpression): Value {
  const { pass } = frame;
  const operator = node.operator.slice(0, -1);
  if (node.left.type.endsWith("Pattern")) {
    const value = evaluate(frame, node.right);
    bindPattern(frame, node.left, value, false);
    return value;
  }
  const reference = referenceTo(frame, node.left);
  const store = (value: Value): Value => (reference.set(value), value);
  if (operator === "") return store(evaluate(frame, node.right));
  const before = reference.get();
  if (/^(&&|\|\||\?\?)$/.test(operator))
    return logical(pass, operator, before, () => store(evaluate(frame, node.right)));
  const operand = evaluate(frame, node.right);
  arriveAt(frame, node);
  return store(binary(pass, operator, before, operand));
}

function update(frame: Frame, { argument, operator, prefix }: Syntax.UpdateExpression): Value {
  const { pass } = frame;
  const reference = referenceTo(frame, argument);
  const before = toNumeric(pass, reference.get());
  const after = split(pass, before, (value) =>
    binary(pass, operator[0], value, known(typeOf(value) === "bigint" ? 1n : 1)),
  );
  reference.set(after);
  return prefix ? after : before;
}

function binaryExpression(frame: Frame, node: Syntax.BinaryExpression): Value {
  const { pass } = frame;
  const [left, right] = [evaluate(frame, node.left), evaluate(frame, node.right)];
  arriveAt(frame, node);
  if (node.operator === "instanceof")
    return splitAll(pass, [left, right], ([value, type]) => instanceOf(pass, value, type));
  if (node.operator !== "in") return binary(pass, node.operator, left, right);
  return splitAll(pass, [left, right], ([key, object]) =>
    isObject(object)
      ? known(hasProperty(pass, object, keyOf(pass, key), false))
      : pass.retreat("it throws a TypeError"),
  );
}

function unaryExpression(frame: Frame, { operator, argument }: Syntax.UnaryExpression): Value {
  if (operator === "delete" && argument.type === "MemberExpression") {
    return remove(
      frame.pass,
      evaluate(frame, argument.object),
      propertyKey(frame, { key: argument.property, computed: argument.computed }),
    );
  }
  if (operator === "delete") frame.pass.unsupported("delete is used", "Use a Map, or set the field to undefined.");
  const operand = evaluate(frame, argument);
  return operator === "void" ? UNDEFINED : unary(frame.pass, operator, operand);
}

export function evaluate(frame: Frame, node: AnyNode, chain?: Label): Value {
  const { pass } = frame;
  arriveAt(frame, node);
  switch (node.type) {
    case "Literal":
      return node.regex
        ? pass.unsupported("A regular expression is used", "Compare numbers or an enum's names.")
        : known(node.value);
    case "Identifier":
      return read(pass, frame.scope, node);
    case "ThisExpression":
      return thisOf(frame, node);
    case "MemberExpression":
      return memberReference(frame, node, objectOf(frame, node, chain)).get();
    case "CallExpression":
      return callExpression(frame, node, chain);
    case "NewExpression": {
      const [callee, args] = [evaluate(frame, node.callee), evaluateArguments(frame, node.arguments)];
      arriveAt(frame, node);
      return pass.at(node.end, () => construct(pass, callee, args));
    }
    case "ChainExpression":
      return labelled(pass, (label) => evaluate(frame, node.expression, label));
    case "BinaryExpression":
      return binaryExpression(frame, node);
    case "LogicalExpression":
      return logical(pass, node.operator, evaluate(frame, node.left), () => evaluate(frame, node.right));
    case "UnaryExpression":
      return unaryExpression(frame, node);
    case "UpdateExpression":
      return update(frame, node);
    case "AssignmentExpression":
      return assignment(frame, node);
    case "ConditionalExpression":
      return branch(
        pass,
        truthy(pass, evaluate(frame, node.test)),
        () => evaluate(frame, node.consequent),
        () => evaluate(frame, node.alternate),
      );
    case "SequenceExpression":
      return node.expressions.map((each) => evaluate(frame, each)).at(-1) as Value;
    case "ArrayExpression":
      return arrayFrom(frame, node.elements, node.start);
    case "ObjectExpression":
      return objectLiteral(frame, node);
    case "TemplateLiteral":
      return joinTexts(
        pass,
        node.quasis.flatMap(({ value }, at) => [
          known(value.cooked),
          ...node.expressions.slice(at, at + 1).map((each) => evaluate(frame, each)),
        ]),
      );
    default:
      if (isFunctionNode(node)) return closureFrom(frame, node);
      if (isClassNode(node))
        pass.unsupported("A class is declared within a system", "Declare it at the top of the file.");
      return pass.unsupported(
        `${frame.scope.script.textOf(node).slice(0, 30)} has no compiled form`,
        "Use plain expressions.",
      );
  }
}
