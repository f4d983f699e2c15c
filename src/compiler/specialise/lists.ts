// The elements and the length of an array: one from loading, a virtual one, or one in the heap.

import { addHoles } from "../library/arrays.ts";
import { lift, refuseLeftover } from "./buffers.ts";
import { callLibrary } from "./calls.ts";
import { branch, choose, split, when } from "./flow.ts";
import { append, lengthOf, pointerTo, readElement, setLength, skipFirst, writeElement } from "./heap.ts";
import { binary, isIndex, negate, strictlyEqual, toNumber } from "./operators.ts";
import type { Pass } from "./pass.ts";
import { alternativesOf, settled } from "./pattern.ts";
import { computed, HOLE, isSame, known, nodeOf, typeOf, UNDEFINED, type Pointer, type Value } from "./values.ts";

const LONGEST_VIRTUAL_LIST = 256;
/** Beyond this many numbers, picking one by comparisons costs more than memory does. */
const LONGEST_PICK = 8;

export function isList(value: Value): boolean {
  if (value.kind === "known") return Array.isArray(value.value);
  return (
    (value.kind === "virtual" ? value.prototype : value.kind === "pointer" ? value.shape.prototype : null) ===
    Array.prototype
  );
}

/** A read or a write outside an array. Few systems mean one, so the quick form of a system leaves them to the exact form. */
export function outside(pass: Pass, isExpected = pass.expectsUndefined): Value {
  return pass.mayGuess && !isExpected ? pass.retreat("an index was outside its array", true) : UNDEFINED;
}

export function listLength(pass: Pass, list: Value): Value {
  if (list.kind === "pointer") return computed(lengthOf(pass, list));
  return known(
    list.kind === "virtual" ? pass.contentsOf(list).values.length : (list as { value: unknown[] }).value.length,
  );
}

/** A value that may be a hole, with what then stands for it. */
export function orElse(pass: Pass, value: Value, instead: () => Value): Value {
  if (!alternativesOf(value, pass.path).some((each) => isSame(each, HOLE))) return value;
  return branch(pass, strictlyEqual(pass, value, HOLE), instead, () => settled(value, pass.path));
}

function loadedElement(pass: Pass, array: readonly unknown[], index: number): Value {
  return index in array ? lift(pass, array[index], "An element of a table") : HOLE;
}

function heldAt(pass: Pass, list: Value, index: Value): Value {
  if (list.kind === "pointer") return readElement(pass, list, nodeOf(index));
  const { value: loaded } = list as { value: readonly unknown[] };
  if (index.kind === "known") {
    const at = index.value as number;
    return (list.kind === "virtual" ? pass.contentsOf(list).values[at] : loadedElement(pass, loaded, at)) ?? HOLE;
  }
  const values =
    list.kind === "virtual"
      ? pass.contentsOf(list).values
      : Array.from(loaded, (_, at) => loadedElement(pass, loaded, at));
  if (values.length === 0) pass.retreat("it read what nothing has written");
  if (list.kind === "virtual" && values.filter(({ kind }) => kind === "computed").length > LONGEST_PICK) {
    return split(pass, pointerTo(pass, list), (moved) => heldAt(pass, moved, index));
  }
  const tag = pass.out.node("assume", "num", [nodeOf(index)], { value: { lo: 0, hi: values.length - 1 } });
  return choose(pass, tag, values);
}

/** The index is known to be inside. Most methods pass over a hole, which is left to the interpreter. */
export function itemOf(
  pass: Pass,
  list: Value,
  index: Value,
  forHole = (): Value => pass.retreat("a method met an element that was never filled"),
): Value {
  const held = refuseLeftover(pass, heldAt(pass, list, index));
  if (index.kind === "known" && typeOf(held) === "function") pass.functionIndex ??= index.value as number;
  return orElse(pass, held, forHole);
}

export function getElement(pass: Pass, list: Value, index: Value): Value {
  const holdsObjects =
    list.kind === "pointer" &&
    list.shape.slots[0].pattern.some(
      (option) => option.kind !== "number" && !(option.kind === "same" && isSame(option.value, HOLE)),
    );
  const isExpected = pass.expectsUndefined || index.kind === "known" || holdsObjects;
  const isInside = isIndex(pass, index, listLength(pass, list));
  return branch(
    pass,
    isInside,
    () => itemOf(pass, list, index, () => outside(pass, pass.expectsUndefined || index.kind === "known")),
    () => outside(pass, isExpected),
  );
}

function change(
  pass: Pass,
  list: Value,
  virtually: (values: readonly Value[]) => Value[] | undefined,
  inHeap: (list: Pointer) => unknown,
): void {
  if (list.kind === "known")
    pass.unsupported("A table from loading is changed", "Copy it first, or keep it in a resource.");
  if (list.kind === "pointer") return void inHeap(list);
  if (list.kind !== "virtual") return;
  pass.requireIdentity(list);
  const values = virtually(pass.contentsOf(list).values);
  if (values && values.length <= LONGEST_VIRTUAL_LIST) pass.path.set(list, { values });
  else split(pass, pointerTo(pass, list), (moved) => (inHeap(moved as Pointer), UNDEFINED));
}

export function appendTo(pass: Pass, list: Value, value: Value): void {
  change(
    pass,
    list,
    (values) => [...values, value],
    (moved) => append(pass, moved, value),
  );
}

export function dropFirst(pass: Pass, list: Value): void {
  change(
    pass,
    list,
    (values) => values.slice(1),
    (moved) => skipFirst(pass, moved),
  );
}

/** The index is known to be inside. */
export function setItem(pass: Pass, list: Value, index: Value, value: Value): void {
  const replace = (values: readonly Value[]): Value[] | undefined =>
    index.kind === "known" ? values.with(index.value as number, value) : undefined;
  change(pass, list, replace, (moved) => writeElement(pass, moved, nodeOf(index), value));
}

export function setElement(pass: Pass, given: Value, index: Value, value: Value): void {
  const list = given.kind === "virtual" && index.kind !== "known" ? pointerTo(pass, given) : given;
  split(pass, list, (own) => {
    const length = listLength(pass, own);
    const extend = (): Value => {
      when(pass, negate(pass, strictlyEqual(pass, index, length)), () => lengthen(pass, own, index));
      return split(pass, own, (longer) => (appendTo(pass, longer, value), UNDEFINED));
    };
    return branch(pass, isIndex(pass, index, length), () => (setItem(pass, own, index, value), UNDEFINED), extend);
  });
}

/** Holes make every read of the array dearer, so the quick form guesses that there are none. */
function lengthen(pass: Pass, list: Value, length: Value): void {
  if (pass.mayGuess && length.kind !== "known") pass.retreat("it left a gap in an array", true);
  callLibrary(pass, addHoles, list, length);
}

export function setListLength(pass: Pass, list: Value, given: Value): void {
  const length = toNumber(pass, given);
  const cut = (values: readonly Value[]): Value[] | undefined =>
    length.kind === "known" ? values.slice(0, length.value as number) : undefined;
  branch(
    pass,
    isIndex(pass, length, binary(pass, "+", listLength(pass, list), known(1))),
    () => (change(pass, list, cut, (moved) => setLength(pass, moved, nodeOf(length))), UNDEFINED),
    () => (lengthen(pass, list, length), UNDEFINED),
  );
}

/** The elements of an array whose length is known at build time. */
export function knownElements(pass: Pass, list: Value): Value[] | undefined {
  if (!isList(list) || list.kind === "pointer") return undefined;
  const { value: length } = listLength(pass, list) as { value: number };
  return Array.from({ length }, (_, at) => itemOf(pass, list, known(at)));
}

export const isNumber = (value: Value): boolean => typeOf(value) === "number";
