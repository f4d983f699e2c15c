// A pattern describes every value that may arrive at one place: a phi, a slot in the heap or a parameter. It takes any
// of them apart into nodes, its leaves, and makes a value of such leaves.

import { constant, type Node, type Type } from "../ir/node.ts";
import type { Shape } from "./heap.ts";
import type { Pass } from "./pass.ts";
import { layoutOf, type Contents, type Path } from "./path.ts";
import { pickNode } from "./tags.ts";
import { computed, identityOf, idOf, isSame, nodeOf, num, typeOf, type Value, type Virtual } from "./values.ts";
import { rangeOf, wideNodeOf } from "./wide.ts";

export type Option =
  | { readonly kind: "same"; readonly value: Value }
  | { readonly kind: "number" | "boolean" }
  | { readonly kind: "bigint"; readonly lo: bigint; readonly hi: bigint }
  | { readonly kind: "pointer"; readonly shape: Shape }
  | Copy;

/** Virtuals of one layout, which become a new one. */
export interface Copy {
  readonly kind: "copy";
  readonly originals: readonly Virtual[];
  readonly keys: Contents["keys"];
  readonly layout: string;
  readonly parts: readonly Pattern[];
}

export type Pattern = readonly Option[];

const LEAF_TYPES = { number: "num", boolean: "bool", bigint: "i64", pointer: "num" } as const;
const ADDRESSES = { lo: 0, hi: 2 ** 31 - 1 };

function optionLeaves(option: Option): Type[] {
  if (option.kind === "copy") return option.parts.flatMap(leafTypes);
  return option.kind === "same" ? [] : [LEAF_TYPES[option.kind]];
}

export function leafTypes(pattern: Pattern): Type[] {
  return [...(pattern.length > 1 ? ["num" as const] : []), ...pattern.flatMap(optionLeaves)];
}

export function signatureOf(pattern: Pattern): string {
  const parts = pattern.map((option) => {
    if (option.kind === "same") return `=${identityOf(option.value)}`;
    if (option.kind === "bigint") return `${option.lo}..${option.hi}`;
    if (option.kind === "pointer") return `*${idOf(option.shape)}`;
    if (option.kind !== "copy") return option.kind;
    return `${idOf(option.originals[0].prototype)}${option.layout}{${option.parts.map(signatureOf).join()}}`;
  });
  return parts.sort().join("|");
}

/** A value as one path has it: with what moved to the heap followed there, and the options that are ruled out gone. */
export function settled(value: Value, path: Path): Value {
  if (value.kind === "virtual") {
    const contents = path.contents.get(value);
    return contents?.isMoved ? settled(contents.values[0], path) : value;
  }
  if (value.kind !== "choice") return value;
  const allowed = path.tags.get(value.tag);
  if (!allowed) return value;
  const options = value.options.map((option, index) => (allowed.has(index) ? option : undefined));
  const left = options.filter((option) => option !== undefined);
  // With none left the path cannot be taken, so any value serves.
  if (left.length === 0) return value;
  return left.every((option) => isSame(option, left[0])) ? settled(left[0], path) : { ...value, options };
}

/** All that a value may be on a path. None is a choice. */
export function alternativesOf(value: Value, path: Path): Value[] {
  const own = settled(value, path);
  return own.kind === "choice" ? own.options.flatMap((option) => (option ? alternativesOf(option, path) : [])) : [own];
}

export function matches(option: Option, value: Value, path: Path): boolean {
  if (option.kind === "same") return isSame(option.value, value);
  if (option.kind === "pointer") return value.kind === "pointer" && value.shape === option.shape;
  if (option.kind === "copy") {
    const contents =
      value.kind === "virtual" && value.prototype === option.originals[0].prototype && path.contents.get(value);
    return contents ? layoutOf(contents) === option.layout : false;
  }
  if (typeOf(value) !== option.kind) return false;
  return option.kind !== "bigint" || (rangeOf(value).lo >= option.lo && rangeOf(value).hi <= option.hi);
}

/** The leaves of a value on the present path. A gap may be anything. */
export function leavesOf(pass: Pass, pattern: Pattern, given: Value): (Node | undefined)[] {
  if (pattern.length === 1 && pattern[0].kind === "same") return [];
  const value = settled(given, pass.path);
  if (value.kind === "choice") {
    const byOption = value.options.map((option) => option && leavesOf(pass, pattern, option));
    return leafTypes(pattern).map((_, at) => {
      const nodes = byOption.map((leaves) => leaves?.[at]);
      return nodes.some((node) => node) ? pickNode(pass, value.tag, nodes) : undefined;
    });
  }
  const chosen = pattern.findIndex((option) => matches(option, value, pass.path));
  if (chosen < 0) throw new Error(`A ${value.kind} does not fit its pattern.`);
  const payloads = pattern.flatMap((option, index): (Node | undefined)[] => {
    if (index !== chosen || option.kind === "same") return optionLeaves(option).map(() => undefined);
    if (option.kind === "bigint") return [wideNodeOf(value)];
    if (option.kind !== "copy") return [value.kind === "pointer" ? value.node : nodeOf(value)];
    const { values } = pass.contentsOf(value as Virtual);
    return option.parts.flatMap((part, at) => leavesOf(pass, part, values[at]));
  });
  return pattern.length > 1 ? [num(chosen), ...payloads] : payloads;
}

export function filledLeaves(pass: Pass, pattern: Pattern, value: Value): Node[] {
  const types = leafTypes(pattern);
  return leavesOf(pass, pattern, value).map((leaf, at) => leaf ?? constant(types[at], types[at] === "i64" ? 0n : 0));
}

/** Makes the new virtual of a copy, given its parts. */
export type MakeCopy = (copy: Copy, values: Value[]) => Value;

/** Makes a value of the leaves that `next` gives. Of `opaque` ones analysis cannot see the source. */
export function valueOf(
  pass: Pass,
  pattern: Pattern,
  next: (type: Type) => Node,
  how: MakeCopy | "opaque" | "plain" = "plain",
): Value {
  const whole = (range: { lo: number; hi: number }): Node =>
    how === "opaque" ? pass.out.node("assume", "num", [next("num")], { value: range }) : next("num");
  const tag = pattern.length > 1 ? whole({ lo: 0, hi: pattern.length - 1 }) : undefined;
  const options = pattern.map((option): Value => {
    if (option.kind === "same") return option.value;
    if (option.kind === "copy")
      return (how as MakeCopy)(
        option,
        option.parts.map((part) => valueOf(pass, part, next, how)),
      );
    if (option.kind === "pointer") return { kind: "pointer", shape: option.shape, node: whole(ADDRESSES) };
    if (option.kind === "bigint") return { kind: "wide", node: next("i64"), lo: option.lo, hi: option.hi };
    return computed(next(LEAF_TYPES[option.kind]));
  });
  return tag ? { kind: "choice", tag, options } : options[0];
}
