// The run-time side of a choice: testing its tag, and picking a number by it.

import { constant, numberOf, Region, type Access, type Node } from "../ir/node.ts";
import type { Pass } from "./pass.ts";
import { num } from "./values.ts";

/** What a condition says of a tag. */
interface Narrowing {
  readonly tag: Node;
  readonly whenTrue: readonly number[];
  readonly whenFalse: readonly number[];
}

const narrowings = new WeakMap<Node, Narrowing>();
const tagsOfConditions = new WeakMap<Node, Node>();

export const bool = (value: boolean): Node => constant("bool", Number(value));

export function not({ out }: Pass, condition: Node): Node {
  if (condition.op === "const") return bool(condition.value === 0);
  return condition.op === "not" ? condition.args[0] : out.node("not", "bool", [condition]);
}

/** 1 where the condition holds. */
export function tagOf({ out }: Pass, condition: Node): Node {
  const tag = out.node("toNumber", "num", [condition]);
  tagsOfConditions.set(tag, condition);
  return tag;
}

/** Tells the present path what follows from a condition. */
export function suppose(pass: Pass, condition: Node, holds: boolean): void {
  const { op, args } = condition;
  const narrowing = narrowings.get(condition);
  if (narrowing) pass.path.narrow(narrowing.tag, holds ? narrowing.whenTrue : narrowing.whenFalse);
  if (op === "not") suppose(pass, args[0], !holds);
  else if (op === (holds ? "both" : "either")) for (const arg of args) suppose(pass, arg, holds);
}

function tableOf(numbers: readonly number[]): Access {
  const isWhole = numbers.every((value) => Object.is(value, value | 0));
  const [lo, hi] = [Math.min, Math.max].map((pick) => numbers.reduce((a, b) => pick(a, b)));
  const isSingle = numbers.every((value) => Object.is(value, Math.fround(value)));
  const [type, kind] = isWhole
    ? lo >= 0 && hi < 256
      ? (["u8", Uint8Array] as const)
      : (["i32", Int32Array] as const)
    : isSingle
      ? (["f32", Float32Array] as const)
      : (["f64", Float64Array] as const);
  const details = { data: new Uint8Array(new kind(numbers).buffer), length: numbers.length };
  const region = new Region("table", "constant", { ...details, ...(isWhole && { values: { lo, hi } }) });
  return { region, type, shift: Math.log2(kind.BYTES_PER_ELEMENT), offset: 0 };
}

function lookUp({ out }: Pass, tag: Node, numbers: readonly (number | undefined)[]): Node {
  const filler = numbers.find((value) => value !== undefined) as number;
  if (numbers.every((value, index) => value === undefined || Object.is(value, index))) return tag;
  return out.load("num", tableOf(Array.from(numbers, (value) => value ?? filler)), tag);
}

/** Whether the tag is one of `indexes`, given that it is one of those or of `others`. */
export function tagIsIn(pass: Pass, tag: Node, indexes: readonly number[], others: readonly number[]): Node {
  if (indexes.length === 0 || others.length === 0) return bool(others.length === 0);
  const { out } = pass;
  const condition = tagsOfConditions.get(tag);
  if (condition) return indexes[0] === 1 ? condition : not(pass, condition);
  const equals = (index: number): Node => out.node("eq", "bool", [tag, num(index)]);
  let test: Node;
  if (indexes.length === 1) test = equals(indexes[0]);
  else if (others.length === 1) test = not(pass, equals(others[0]));
  else {
    const flags: number[] = [];
    for (const index of others) flags[index] = 0;
    for (const index of indexes) flags[index] = 1;
    test = out.node("truthy", "bool", [lookUp(pass, tag, flags)]);
  }
  narrowings.set(test, { tag, whenTrue: indexes, whenFalse: others });
  return test;
}

function selectBool(pass: Pass, condition: Node, then: Node, otherwise: Node): Node {
  const both = (op: string, a: Node, b: Node): Node => pass.out.node(op, "bool", [a, b]);
  if (then.op === "const")
    return then.value ? both("either", condition, otherwise) : both("both", not(pass, condition), otherwise);
  if (otherwise.op !== "const") return pass.out.select(condition, then, otherwise);
  return otherwise.value ? both("either", not(pass, condition), then) : both("both", condition, then);
}

/** The node that the tag picks. A gap is never picked. */
export function pickNode(pass: Pass, tag: Node, nodes: readonly (Node | undefined)[]): Node {
  const groups = new Map<unknown, { node: Node; indexes: number[] }>();
  nodes.forEach((node, index) => {
    if (!node) return;
    const key = node.op === "const" && !Object.is(node.value, -0) ? node.value : node;
    if (!groups.has(key)) groups.set(key, { node, indexes: [] });
    groups.get(key)?.indexes.push(index);
  });
  const all = [...groups.values()];
  const [{ node: first }] = all;
  if (all.length === 1) return first;
  const where = (test: (node: Node) => boolean): number[] =>
    all.flatMap(({ node, indexes }) => (test(node) ? indexes : []));
  const areKnown = all.every(({ node }) => numberOf(node) !== undefined);
  if (areKnown && first.type === "bool")
    return tagIsIn(
      pass,
      tag,
      where(({ value }) => value === 1),
      where(({ value }) => value === 0),
    );
  if (areKnown && nodes.length > 2)
    return lookUp(
      pass,
      tag,
      nodes.map((node) => node && numberOf(node)),
    );

  let picked = first;
  const passed = [...all[0].indexes];
  for (const { node, indexes } of all.slice(1)) {
    const condition = tagIsIn(pass, tag, indexes, [...passed]);
    picked =
      node.type === "bool" ? selectBool(pass, condition, node, picked) : pass.out.select(condition, node, picked);
    passed.push(...indexes);
  }
  if (first.type === "bool" && !tagsOfConditions.has(tag)) {
    const [whenTrue, whenFalse] = [0, 1].map((excluded) => where((node) => numberOf(node) !== excluded));
    narrowings.set(picked, { tag, whenTrue, whenFalse });
  }
  return picked;
}
