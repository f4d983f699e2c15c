// Reading and writing an object's properties, as JavaScript does: own ones first, then the prototypes', with accessors.

import { types } from "node:util";
import { GET, LibraryObject, READ_ONLY, SET } from "../library/intrinsics.ts";
import { lengthOfText } from "../library/text.ts";
import { lift, noteExposure, OTHER_KEYS, refuseLeftover, requireConstantKey } from "./buffers.ts";
import { call, callLibrary } from "./calls.ts";
import { branch, split, splitAll } from "./flow.ts";
import { readField, writeField } from "./heap.ts";
import { getElement, isList, isNumber, listLength, orElse, outside, setElement, setListLength } from "./lists.ts";
import { refuseText, strictlyEqual } from "./operators.ts";
import { characterAt } from "./natives.ts";
import type { Pass } from "./pass.ts";
import { isLateText, isNullish, isObject, known, typeOf, UNDEFINED, type Value, type Virtual } from "./values.ts";

type Key = string | symbol;

const PRIMITIVES: Readonly<Record<string, object>> = {
  number: Number.prototype,
  boolean: Boolean.prototype,
  bigint: BigInt.prototype,
  string: String.prototype,
};
const MOST_KEYS_TRIED = 256;

export function prototypeOf(value: Value): object | null {
  if (value.kind === "virtual") return value.prototype;
  if (value.kind === "pointer") return value.shape.prototype;
  if (value.kind === "known") return Object.getPrototypeOf(value.value);
  return PRIMITIVES[typeOf(value)] ?? Function.prototype;
}

export function inherits(value: Value, prototype: object): boolean {
  const own = isNullish(value) ? null : prototypeOf(value);
  return own !== null && (own === prototype || Object.prototype.isPrototypeOf.call(prototype, own));
}

/** It stands for one of the engine's objects or JavaScript's, and has only the members that compile. */
export const isStandIn = (value: Value): boolean => inherits(value, LibraryObject.prototype);
const isIndexed = (value: Value): boolean => isStandIn(value) && GET in (prototypeOf(value) as object);

function describe(pass: Pass, start: object | null, key: Key): PropertyDescriptor | undefined {
  for (let holder = start; holder !== null; holder = Object.getPrototypeOf(holder)) {
    if (types.isProxy(holder)) pass.unsupported("A Proxy is used", "Use a plain object.");
    const descriptor = Object.getOwnPropertyDescriptor(holder, key);
    requireConstantKey(pass, holder, String(key));
    if (descriptor?.writable && descriptor.enumerable && typeof descriptor.value !== "function")
      noteExposure(pass, holder);
    if (descriptor) return descriptor;
  }
  return undefined;
}

function requireFixedKeys(pass: Pass, object: Value): void {
  if (object.kind === "pointer" && object.shape.keys?.length !== object.shape.firstKeys)
    pass.unsupported(
      "An object that gets more keys later is asked for its keys",
      "Give it all its fields when it is made.",
    );
  if (object.kind === "virtual") refuseOtherKeys(pass, object);
  if (object.kind === "known" && typeof object.value === "function" && pass.program.changes.of(object.value))
    pass.unsupported("A function that changes is asked for its keys", "Use a plain object.");
}

function refuseOtherKeys(pass: Pass, object: Virtual): void {
  const { keys = [], values } = pass.contentsOf(object);
  if (keys.includes(OTHER_KEYS)) refuseLeftover(pass, values[keys.indexOf(OTHER_KEYS)]);
}

export function refuseTwinField(pass: Pass, key: Key): never {
  return pass.unsupported(`A class and its parent both declare ${String(key)}`, "Rename one of them.");
}

/** In the order that `Object.keys` gives. Undefined for an array. */
export function ownKeysOf(pass: Pass, value: Value): readonly string[] | undefined {
  if (isList(value)) return undefined;
  if (isStandIn(value) || isLateText(value))
    pass.unsupported("The keys of one of the engine's objects are listed", "Name the members that are needed.");
  requireFixedKeys(pass, value);
  if (value.kind === "known") return isNullish(value) ? [] : Object.keys(value.value as object);
  const keys =
    value.kind === "pointer" ? value.shape.keys : value.kind === "virtual" ? pass.contentsOf(value).keys : [];
  return Object.keys(Object.fromEntries((keys ?? []).map((key) => [key, true]))).filter((key) => !key.startsWith("#"));
}

export function ownFieldOf(pass: Pass, object: Value, key: Key): number {
  const keys =
    object.kind === "virtual"
      ? pass.contentsOf(object).keys
      : object.kind === "pointer"
        ? object.shape.keys
        : undefined;
  return keys?.indexOf(key as string) ?? -1;
}

export function hasProperty(pass: Pass, object: Value, key: Key, isOwn: boolean): boolean {
  if (isStandIn(object) || isList(object) || isLateText(object))
    pass.unsupported(
      "An array or one of the engine's objects is asked for a key",
      "Compare with its length, or name the member.",
    );
  requireFixedKeys(pass, object);
  if (object.kind === "known") describe(pass, Object(object.value), key);
  if (object.kind === "known")
    return isOwn ? Object.hasOwn(object.value as object, key) : key in (object.value as object);
  return ownFieldOf(pass, object, key) >= 0 || (!isOwn && describe(pass, prototypeOf(object), key) !== undefined);
}

/** Looks from `start` up, for `self`. */
export function getInherited(pass: Pass, start: object | null, key: Key, self: Value): Value {
  const descriptor = describe(pass, start, key);
  if (descriptor?.get) return call(pass, known(descriptor.get), self, []);
  if (descriptor) return lift(pass, descriptor.value, String(key));
  if (isStandIn(self))
    pass.unsupported(
      `The member ${String(key)} has no compiled form`,
      "Use a loop, or a member that docs/compiler.md lists.",
    );
  return UNDEFINED;
}

export function getNamed(pass: Pass, given: Value, key: Key): Value {
  return split(pass, given, (object) => {
    if (isNullish(object)) pass.retreat("it throws a TypeError");
    if (key === "length" && object.kind === "pointer" && isLateText(object))
      return callLibrary(pass, lengthOfText, object);
    if (isLateText(object) && !(key in String.prototype && key !== "length")) refuseText(pass);
    if (key === "length" && isList(object)) return listLength(pass, object);
    if (object.kind === "known") {
      const { value } = object;
      const write = types.isModuleNamespaceObject(value)
        ? pass.program.reflection.changingExport(String(key))
        : undefined;
      if (write) pass.unsupported(`${String(key)} is assigned after loading`, "Keep it in a resource or a setting.");
      if (typeof key !== "string" || !key.startsWith("#") || !isObject(object) || key in (value as object)) {
        return getInherited(pass, Object(value), key, object);
      }
      const fields = pass.program.reflection.privateFieldsOf(value as object);
      if (fields.has(`${key}'`)) refuseTwinField(pass, key);
      requireConstantKey(pass, value as object, key);
      return lift(pass, fields.get(key), key);
    }
    if (typeOf(object) === "function" && !(key in Function.prototype && key !== "length" && key !== "name")) {
      pass.unsupported(`A function's ${String(key)} is read`, "Keep it in a variable.");
    }
    const field = ownFieldOf(pass, object, key);
    const inherited = (): Value => getInherited(pass, prototypeOf(object), key, object);
    if (field < 0 && object.kind === "virtual" && !(key in (object.prototype ?? {}))) refuseOtherKeys(pass, object);
    if (field < 0) return inherited();
    if (object.kind === "pointer") return orElse(pass, readField(pass, object, field), inherited);
    const held = refuseLeftover(pass, pass.contentsOf(object as Virtual).values[field]);
    return held.kind !== "accessor" ? held : held.get ? call(pass, held.get, object, []) : UNDEFINED;
  });
}

export function keyOf(pass: Pass, key: Value): Key {
  if (isLateText(key)) refuseText(pass);
  if (key.kind !== "known" || isObject(key))
    pass.unsupported("An object's key is computed at run time", "Use a Map or an array.");
  return typeof key.value === "symbol" ? key.value : String(key.value);
}

/** Tries each of an object's own keys in turn, for a key that is known only at run time. */
function byOwnKeys(pass: Pass, object: Value, key: Value, use: (key: Key | undefined) => Value): Value {
  const keys = ownKeysOf(pass, object) ?? [];
  const candidates = keys.flatMap((name) => {
    const value = isLateText(key) ? name : typeOf(key) === "boolean" ? name === "true" : Number(name);
    return String(value) === name ? [{ name, value }] : [];
  });
  if (candidates.length > MOST_KEYS_TRIED || key.kind === "wide") keyOf(pass, key);
  const from = (at: number): Value =>
    at === candidates.length
      ? use(undefined)
      : branch(
          pass,
          strictlyEqual(pass, key, known(candidates[at].value)),
          () => use(candidates[at].name),
          () => from(at + 1),
        );
  return from(0);
}

/** A key such as "3" is an index too. */
function asIndex(key: Value): Value | undefined {
  if (isNumber(key)) return key;
  return key.kind === "known" && typeof key.value === "string" && String(Number(key.value)) === key.value
    ? known(Number(key.value))
    : undefined;
}

const isNoKey = (key: Value): boolean => isNullish(key) || typeOf(key) === "boolean";

export function get(pass: Pass, givenObject: Value, givenKey: Value): Value {
  return splitAll(pass, [givenObject, givenKey], ([object, key]) => {
    if (isNullish(object)) pass.retreat("it throws a TypeError");
    const index = asIndex(key);
    if (index && isLateText(object)) refuseText(pass);
    if (index && isList(object)) return getElement(pass, object, index);
    if (index && isIndexed(object)) return call(pass, getNamed(pass, object, GET), object, [index]);
    if (index?.kind === "computed" && object.kind === "known" && typeof object.value === "string")
      return characterAt(pass, object.value, index, (text, at) => text[at]);
    if (isNoKey(key) && (isList(object) || isIndexed(object))) return outside(pass);
    if (key.kind === "known" || isObject(key)) return getNamed(pass, object, keyOf(pass, key));
    const missing = (): Value => (isLateText(key) ? pass.retreat("a text is no key of a table") : outside(pass));
    return byOwnKeys(pass, object, key, (name) => (name === undefined ? missing() : getNamed(pass, object, name)));
  });
}

/** Adds or replaces an own property, whatever the prototypes have. */
export function define(pass: Pass, given: Value, key: Key, value: Value): void {
  split(pass, given, (object) => {
    const field = ownFieldOf(pass, object, key);
    if (typeOf(object) === "function")
      pass.unsupported(`A function is given the key ${String(key)}`, "Use a plain object.");
    if (object.kind === "pointer" && field >= 0) return (writeField(pass, object, field, value), UNDEFINED);
    if (object.kind === "pointer" && object.shape.keys && typeof key === "string" && key !== "__proto__")
      object.shape.addKey(key);
    if (object.kind !== "virtual" || isList(object) || typeof key === "symbol" || key === "__proto__") {
      pass.unsupported(
        `The key ${String(key)} is a symbol, or is added to an array`,
        "Keep it in a plain object, under a name.",
      );
    }
    pass.requireIdentity(object);
    const { keys = [], values } = pass.contentsOf(object);
    pass.path.set(
      object,
      field < 0 ? { keys: [...keys, key], values: [...values, value] } : { keys, values: values.with(field, value) },
    );
    return UNDEFINED;
  });
}

function setNamed(pass: Pass, object: Value, key: Key, value: Value): void {
  if (key === "length" && isList(object)) return setListLength(pass, object, value);
  const field = ownFieldOf(pass, object, key);
  const held = object.kind === "virtual" ? pass.contentsOf(object).values[field] : undefined;
  if (held?.kind === "accessor") return void call(pass, held.set ?? UNDEFINED, object, [value]);
  const start = object.kind === "known" ? Object(object.value) : prototypeOf(object);
  const descriptor = field < 0 ? describe(pass, start, key) : undefined;
  if (descriptor?.set) return void call(pass, known(descriptor.set), object, [value]);
  if (descriptor?.get || descriptor?.writable === false || !isObject(object) || start === READ_ONLY)
    pass.retreat("it throws a TypeError");
  if (object.kind === "known")
    pass.unsupported(
      `${String(key)} is assigned in an object or a class from loading`,
      "Keep what changes in a resource.",
    );
  define(pass, object, key, value);
}

export function set(pass: Pass, givenObject: Value, givenKey: Value, value: Value): void {
  const contents = givenObject.kind === "virtual" ? pass.contentsOf(givenObject) : undefined;
  const isEmptying =
    givenKey.kind === "known" && givenKey.value === "length" && value.kind === "known" && value.value === 0;
  if (isEmptying && contents?.isMoved && contents.values[0].kind === "leftover")
    return pass.path.set(givenObject as Virtual, { values: [] });
  splitAll(pass, [givenObject, givenKey], ([object, key]) => {
    if (isNullish(object)) pass.retreat("it throws a TypeError");
    const index = asIndex(key);
    if (index && isList(object)) setElement(pass, object, index, value);
    else if (index && isIndexed(object)) call(pass, getNamed(pass, object, SET), object, [index, value]);
    else if (isNoKey(key) && (isList(object) || isIndexed(object)))
      pass.retreat("it wrote at an index that is no number");
    else setNamed(pass, object, keyOf(pass, key), value);
    return UNDEFINED;
  });
}

export function remove(pass: Pass, givenObject: Value, givenKey: Value): Value {
  return splitAll(pass, [givenObject, givenKey], ([object, key]) => {
    if (object.kind !== "virtual" || isList(object) || isStandIn(object) || object.prototype === READ_ONLY)
      pass.unsupported("delete is used", "Use a Map, or set the field to undefined.");
    const field = ownFieldOf(pass, object, keyOf(pass, key));
    const { keys = [], values } = pass.contentsOf(object);
    pass.requireIdentity(object);
    if (field >= 0) pass.path.set(object, { keys: keys.toSpliced(field, 1), values: values.toSpliced(field, 1) });
    return known(true);
  });
}
