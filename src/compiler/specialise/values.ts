// What the specialiser knows of a JavaScript value.

import { constant, Linked, linked, type Node } from "../ir/node.ts";
import type { ClassNode, FunctionNode, Script } from "../load/script.ts";
import type { Shape } from "./heap.ts";
import type { Scope } from "./scope.ts";

/** Known at build time: a primitive, or an object or function that loading made. */
export interface Known {
  readonly kind: "known";
  readonly value: unknown;
}

/** A number or a boolean that is known only at run time. */
export interface Computed {
  readonly kind: "computed";
  readonly node: Node;
}

/** A bigint from `lo` to `hi`. Its node holds the low 64 bits. */
export interface Wide {
  readonly kind: "wide";
  readonly node: Node;
  readonly lo: bigint;
  readonly hi: bigint;
}

/** An object or array that the system made, or a variable. Its contents are tracked, and take no memory. */
export class Virtual {
  readonly kind = "virtual";
  /** Null for a variable. */
  readonly prototype: object | null;
  /** Names the code that made it, in the same way in every pass. */
  readonly site: string;
  /** The loops that were open when it was made. */
  readonly loopDepth: number;
  /** If a merge made it of others or others of it: the sites of them all. It must then never change. */
  twins: ReadonlySet<string> | undefined;
  /** Whether a loop that began after it has changed it. */
  isChangedInLoop = false;

  constructor(prototype: object | null, site: string, loopDepth: number) {
    this.prototype = prototype;
    this.site = site;
    this.loopDepth = loopDepth;
  }
}

/** An object or array in the heap. */
export interface Pointer {
  readonly kind: "pointer";
  readonly shape: Shape;
  readonly node: Node;
}

export interface Closure {
  readonly kind: "closure";
  readonly script: Script;
  readonly node: FunctionNode | ClassNode;
  readonly scope: Scope;
}

/** A function that the specialiser itself supplies, such as the body of a `for…of`. */
export interface Hook {
  readonly kind: "hook";
  run(args: readonly Value[]): Value;
}

/** One of several values, by a number known at run time. A gap cannot be chosen. */
export interface Choice {
  readonly kind: "choice";
  readonly tag: Node;
  readonly options: readonly (Value | undefined)[];
}

/** A string whose characters compiled code does not have: one that was built, or a setting. */
export interface Text {
  readonly kind: "text";
  readonly setting?: string;
}

export interface Accessor {
  readonly kind: "accessor";
  readonly get?: Value;
  readonly set?: Value;
}

/** What an earlier call left in a module's buffer. */
export interface Leftover {
  readonly kind: "leftover";
  readonly name: string;
}

export type Value = Known | Computed | Wide | Virtual | Pointer | Closure | Hook | Choice | Text | Accessor | Leftover;

export const known = (value: unknown): Value =>
  value instanceof Linked ? computed(linked("num", value)) : { kind: "known", value };
export const computed = (node: Node): Value =>
  node.op === "const" ? known(node.type === "bool" ? node.value === 1 : node.value) : { kind: "computed", node };
export const UNDEFINED = known(undefined);
export const TRUE = known(true);
export const FALSE = known(false);
export const BUILT_TEXT: Text = { kind: "text" };
/** An element of `new Array(length)` that nothing has filled. */
export const HOLE = known(Symbol("hole"));

export const num = (value: number): Node => constant("num", value);

/** As `typeof` gives it. A choice has none. */
export function typeOf(value: Value): string {
  switch (value.kind) {
    case "known":
      return typeof value.value;
    case "computed":
      return value.node.type === "bool" ? "boolean" : "number";
    case "wide":
      return "bigint";
    case "closure":
    case "hook":
      return "function";
    case "pointer":
      if (value.shape.prototype === String.prototype) return "string";
      return value.shape.prototype instanceof Function ? "function" : "object";
    case "text":
      return "string";
    case "choice":
      return "choice";
    default:
      return "object";
  }
}

/** A string that is known only at run time. */
export const isLateText = (value: Value): boolean => value.kind !== "known" && typeOf(value) === "string";
export const isNullish = (value: Value): boolean => value.kind === "known" && (value.value ?? undefined) === undefined;
export const isObject = (value: Value): boolean => /^(object|function)$/.test(typeOf(value)) && !isNullish(value);
export const optionsOf = (value: Value): Value[] =>
  value.kind === "choice" ? value.options.filter((option) => option !== undefined) : [value];

/** Of a number or a boolean. */
export function nodeOf(value: Value): Node {
  if (value.kind === "computed") return value.node;
  if (value.kind !== "known") throw new Error(`A ${value.kind} has no node.`);
  return constant(typeof value.value === "boolean" ? "bool" : "num", Number(value.value));
}

export function isSame(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (a.kind === "known" && b.kind === "known") return Object.is(a.value, b.value);
  if (a.kind === "pointer" && b.kind === "pointer") return a.node === b.node && a.shape === b.shape;
  return a.kind === "computed" && b.kind === "computed" && a.node === b.node;
}

const ids = new Map<unknown, number>();

/** A number for each different thing, for building keys. */
export function idOf(thing: unknown): number {
  const key = Object.is(thing, -0) ? ids : thing;
  if (!ids.has(key)) ids.set(key, ids.size);
  return ids.get(key) as number;
}

export function identityOf(value: Value): number {
  return idOf(
    value.kind === "known" ? value.value : value.kind === "computed" || value.kind === "pointer" ? value.node : value,
  );
}
