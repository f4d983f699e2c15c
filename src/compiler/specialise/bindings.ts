// Declaring and assigning through patterns.

import type { AnyNode, ArrayPattern, ObjectPattern } from "acorn";
import { listFrom, restOf } from "../library/arrays.ts";
import { callLibrary } from "./calls.ts";
import { evaluate, expecting, propertyKey, referenceTo } from "./expressions.ts";
import { branch, split } from "./flow.ts";
import type { Frame } from "./frame.ts";
import { isList } from "./lists.ts";
import { strictlyEqual } from "./operators.ts";
import { define, get, keyOf, ownKeysOf } from "./properties.ts";
import { declare } from "./scope.ts";
import { isNullish, known, UNDEFINED, type Value } from "./values.ts";

/** Copies the own properties that `{ ...source }` would. */
export function spreadInto({ pass }: Frame, target: Value, given: Value, except: readonly unknown[] = []): Value {
  split(pass, given, (source) => {
    const keys = ownKeysOf(pass, source) ?? pass.unsupported("An array is spread into an object", "Name the elements.");
    for (const key of keys) if (!except.includes(key)) define(pass, target, key, get(pass, source, known(key)));
    return UNDEFINED;
  });
  return target;
}

function bindObject(frame: Frame, { properties, start }: ObjectPattern, value: Value, declares: boolean): void {
  const { pass } = frame;
  if (properties.length === 0)
    split(pass, value, (each) => (isNullish(each) ? pass.retreat("it throws a TypeError") : UNDEFINED));
  const taken: Value[] = [];
  for (const property of properties) {
    if (property.type === "RestElement") {
      const [site, except] = [`${pass.site}/${start}`, taken.map((key) => keyOf(pass, key))];
      const rest = split(pass, value, (source) =>
        spreadInto(frame, pass.make(Object.prototype, { keys: [], values: [] }, site), source, except),
      );
      bindPattern(frame, property.argument, rest, declares);
      continue;
    }
    const key = propertyKey(frame, property);
    taken.push(key);
    bindFetched(frame, property.value, () => get(pass, value, key), declares);
  }
}

function bindArray(frame: Frame, { elements, start }: ArrayPattern, value: Value, declares: boolean): void {
  const { pass } = frame;
  const list = pass.at(start, () =>
    split(pass, value, (each) => (isList(each) ? each : callLibrary(pass, listFrom, each))),
  );
  for (const [at, element] of elements.entries()) {
    if (element?.type === "RestElement")
      bindPattern(
        frame,
        element.argument,
        pass.at(element.start, () => callLibrary(pass, restOf, list, known(at))),
        declares,
      );
    else if (element) bindFetched(frame, element, () => get(pass, list, known(at)), declares);
  }
}

/** An assignment's target is found before its value is fetched. */
function bindFetched(frame: Frame, pattern: AnyNode, fetch: () => Value, declares: boolean): void {
  const hasDefault = pattern.type === "AssignmentPattern";
  const target = hasDefault ? pattern.left : pattern;
  const reference = target.type === "MemberExpression" ? referenceTo(frame, target) : undefined;
  const fetched = expecting(frame.pass, hasDefault, fetch);
  if (reference) reference.set(hasDefault ? orDefault(frame, fetched, pattern.right) : fetched);
  else bindPattern(frame, pattern, fetched, declares);
}

function orDefault(frame: Frame, value: Value, fallback: AnyNode): Value {
  return branch(
    frame.pass,
    strictlyEqual(frame.pass, value, UNDEFINED),
    () => evaluate(frame, fallback),
    () => value,
  );
}

export function bindPattern(frame: Frame, pattern: AnyNode, value: Value, declares: boolean): void {
  switch (pattern.type) {
    case "ObjectPattern":
      return bindObject(frame, pattern, value, declares);
    case "ArrayPattern":
      return bindArray(frame, pattern, value, declares);
    case "AssignmentPattern":
      return bindPattern(frame, pattern.left, orDefault(frame, value, pattern.right), declares);
    default:
      if (declares && pattern.type === "Identifier") declare(frame.pass, frame.scope, pattern, value);
      else referenceTo(frame, pattern).set(value);
  }
}
