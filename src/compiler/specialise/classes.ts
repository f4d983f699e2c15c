// `new`, `super` and private members, for classes that were declared while loading.

import type { AnyNode, MethodDefinition, PropertyDefinition } from "acorn";
import { constructorFor } from "../library/index.ts";
import { isClassNode, type ClassNode, type FunctionNode } from "../load/script.ts";
import { callLibrary, closureOf, runFunction } from "./calls.ts";
import { evaluate, evaluateArguments, propertyKey } from "./expressions.ts";
import { split } from "./flow.ts";
import type { Frame } from "./frame.ts";
import type { Pass } from "./pass.ts";
import { define, keyOf, ownFieldOf, refuseTwinField } from "./properties.ts";
import { bind, Scope } from "./scope.ts";
import { idOf, isObject, UNDEFINED, type Closure, type Value } from "./values.ts";

function initialiseFields(pass: Pass, { scope: outer }: Closure, node: ClassNode, self: Value): void {
  const scope = new Scope(outer);
  bind(pass, scope, node, "this", self, false);
  const frame: Frame = { pass, scope, targets: [] };
  for (const member of node.body.body) {
    if (member.type !== "PropertyDefinition" || member.static) continue;
    const { value } = member as PropertyDefinition;
    const key = keyOf(pass, propertyKey(frame, member));
    if (member.key.type === "PrivateIdentifier")
      split(pass, self, (own) => (ownFieldOf(pass, own, key) < 0 ? own : refuseTwinField(pass, key)));
    define(pass, self, key, value ? evaluate(frame, value) : UNDEFINED);
  }
}

function initialise(pass: Pass, type: object, self: Value, args: readonly Value[]): void {
  const closure = closureOf(pass, type);
  if (!closure)
    pass.unsupported(
      `new ${(type as { name?: string }).name}() has no compiled form`,
      "Use plain objects, arrays, typed arrays, Map or Set.",
    );
  const { node } = closure;
  let result = UNDEFINED;
  if (isClassNode(node)) {
    const initialiseParent = (given: readonly Value[]): void => {
      if (node.superClass) initialise(pass, Object.getPrototypeOf(type), self, given);
      initialiseFields(pass, closure, node, self);
    };
    const own = node.body.body.find(
      (member): member is MethodDefinition => member.type === "MethodDefinition" && member.kind === "constructor",
    );
    if (!own || !node.superClass) initialiseParent(args);
    const constructSuper = (given: AnyNode[], frame: Frame): void => initialiseParent(evaluateArguments(frame, given));
    if (own)
      result = pass.at(idOf(node), () =>
        runFunction(pass, closure, own.value as FunctionNode, self, args, { constructSuper }),
      );
  } else {
    result = pass.at(idOf(node), () => runFunction(pass, closure, node, self, args));
  }
  split(pass, result, (each) =>
    isObject(each) ? pass.unsupported("A constructor returns an object", "Use a plain function.") : UNDEFINED,
  );
}

const DEEPEST_CONSTRUCTION = 12;

export function construct(pass: Pass, callee: Value, args: readonly Value[]): Value {
  return split(pass, callee, (type) => {
    if (type.kind !== "known" || typeof type.value !== "function") {
      return pass.unsupported("A class is declared within a system", "Declare it at the top of the file.");
    }
    const maker = constructorFor(type.value);
    if (maker) return callLibrary(pass, maker, ...args);
    const { callStack, out } = pass;
    const { place } = out;
    if (callStack.filter((each) => each === type.value).length > DEEPEST_CONSTRUCTION) {
      pass.unsupported("A constructor calls itself", "Build the parts in a recursive function, and pass them in.");
    }
    const self = pass.make(type.value.prototype, { keys: [], values: [] });
    callStack.push(type.value);
    try {
      initialise(pass, type.value, self, args);
    } finally {
      callStack.pop();
      out.place = place;
    }
    return self;
  });
}

export function privateMember(
  { scope: { script, origin } }: Frame,
  at: AnyNode,
  name: string,
  kind: "method" | "get" | "set",
): Closure | undefined {
  const node = script.privateMember(at, name, kind);
  return node && { kind: "closure", script, node, scope: new Scope({ ...origin, node }) };
}

/** Where `super.name` starts to look: above the prototype that holds the running method. */
export function superHolder(frame: Frame, node: AnyNode, start: object | null): object | null {
  const { pass } = frame;
  const own = frame.scope.script.classAround(node);
  for (let holder = start; holder; holder = Object.getPrototypeOf(holder)) {
    const type = typeof holder === "function" ? holder : Object.getOwnPropertyDescriptor(holder, "constructor")?.value;
    if (typeof type === "function" && closureOf(pass, type)?.node === own && own) return Object.getPrototypeOf(holder);
  }
  return pass.unsupported("super is used outside a class", "Call the other function by name.");
}
