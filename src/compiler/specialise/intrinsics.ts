// What each of the library's intrinsics means.

import { signatureOf } from "../emit/opcodes.ts";
import { contains, type Node, type Access, type Func, type WholeRange } from "../ir/node.ts";
import * as intrinsics from "../library/intrinsics.ts";
import type { FunctionNode } from "../load/script.ts";
import { lift } from "./buffers.ts";
import { call, closureOf } from "./calls.ts";
import { split } from "./flow.ts";
import { address, allocate } from "./heap-space.ts";
import { moveToHeap, pointerTo, textShape } from "./heap.ts";
import { appendTo, dropFirst, isList, itemOf, knownElements, outside, setItem } from "./lists.ts";
import { isIndex, numberNode, toNumber } from "./operators.ts";
import type { Pass } from "./pass.ts";
import { alternativesOf, settled } from "./pattern.ts";
import { define, isStandIn, keyOf, ownKeysOf, prototypeOf } from "./properties.ts";
import {
  computed,
  HOLE,
  isNullish,
  known,
  nodeOf,
  typeOf,
  UNDEFINED,
  type Choice,
  type Known,
  type Value,
} from "./values.ts";
import { SIGNED, UNSIGNED, wide, wideNodeOf } from "./wide.ts";

type Meaning = (pass: Pass, args: readonly Value[]) => Value | undefined;

/** For what the library only ever passes as a constant. */
const valueOf = <Thing>(value: Value): Thing => (value as Known).value as Thing;
const isWide = ({ type }: Access): boolean => type === "i64" || type === "u64";

function load(pass: Pass, args: readonly Value[]): Value {
  return split(pass, args[0], (given) => {
    const access = valueOf<Access>(given);
    const node = pass.out.load(isWide(access) ? "i64" : "num", access, numberNode(pass, args[1]));
    return isWide(access) ? wide(node, access.type === "u64" ? UNSIGNED : SIGNED) : computed(node);
  });
}

function store(pass: Pass, [given, index, value]: readonly Value[]): Value {
  return split(pass, given, (each) => {
    const access = valueOf<Access>(each);
    const put = (node: Node): Value => (pass.out.store(access, numberNode(pass, index), node), UNDEFINED);
    if (!isWide(access)) return put(numberNode(pass, value));
    return split(pass, value, (own) =>
      typeOf(own) === "bigint" ? put(wideNodeOf(own)) : pass.retreat("it stored what is no bigint in 64 bits"),
    );
  });
}

function addressOf(pass: Pass, [given, index]: readonly Value[]): Value {
  return split(pass, given, (each) => {
    const access = valueOf<Access>(each);
    return computed(address(pass.out, pass.out.node("addressOf", "num", [numberNode(pass, index)], { access })));
  });
}

function instruction(pass: Pass, [name, ...given]: readonly Value[]): Value {
  const { params, result } = signatureOf(valueOf(name));
  const args = given.map((arg, at) => (params[at] === "i64" ? wideNodeOf(arg) : numberNode(pass, arg)));
  const node = pass.out.node(valueOf(name), result === "i64" ? result : "num", args);
  return result === "i64"
    ? wide(node, valueOf(name) === "i64.extend_i32_u" ? { lo: 0n, hi: 0xffffffffn } : UNSIGNED)
    : computed(node);
}

/** A value as plain JavaScript, or the choice within it that must be made first. */
function materialise(pass: Pass, given: Value): { plain: unknown } | Choice {
  const value = settled(given, pass.path);
  if (value.kind === "known") return { plain: value.value };
  if (value.kind === "choice") return value;
  if (value.kind !== "virtual") {
    return pass.unsupported(
      "A query's terms, a kind or a component are worked out at run time",
      "Name them, or choose among constants.",
    );
  }
  const { keys, values } = pass.contentsOf(value);
  const plain: Record<string, unknown> = keys ? Object.create(value.prototype) : [];
  for (const [at, part] of values.entries()) {
    const made = materialise(pass, part);
    if ("kind" in made) return made;
    plain[keys?.[at] ?? at] = made.plain;
  }
  return { plain };
}

function atBuild(pass: Pass, args: readonly Value[]): Value {
  const made = args.map((arg) => materialise(pass, arg));
  const choice = made.find((each) => "kind" in each);
  if (choice) {
    const byIndex = { ...choice, options: choice.options.map((option, index) => option && known(String(index))) };
    return split(pass, byIndex, () => atBuild(pass, args));
  }
  const [func, ...plain] = made.map((each) => (each as { plain: unknown }).plain);
  return lift(pass, (func as (...given: unknown[]) => unknown)(...plain), "A table");
}

function eachKnown(pass: Pass, [items, visit]: readonly Value[]): Value {
  return split(pass, items, (list) => {
    const elements =
      knownElements(pass, list) ??
      pass.unsupported("A list that must be fixed is decided at run time", "Write its elements out.");
    elements.forEach((item, index) => pass.at(index, () => call(pass, visit, UNDEFINED, [item, known(index)])));
    return UNDEFINED;
  });
}

function arityOf(pass: Pass, [given]: readonly Value[]): Value {
  const arities = alternativesOf(given, pass.path).map((func) => {
    const closure = func.kind === "known" && typeof func.value === "function" ? closureOf(pass, func.value) : func;
    const params = closure?.kind === "closure" ? (closure.node as FunctionNode).params : undefined;
    return params && !params.some(({ type }) => type === "RestElement") ? params.length : Infinity;
  });
  return known(Math.max(...arities));
}

function hasEffects(pass: Pass, [action]: readonly Value[]): Value {
  const [start, before] = [pass.out.body.length, new Map(pass.path.contents)];
  const { fieldWrites } = pass;
  call(pass, action, UNDEFINED, []);
  const writesWorld = ({ op, access, callee }: Node): boolean =>
    (op === "store" && access?.region.name !== "heap") || (callee !== undefined && !callee.isPure);
  const writesVariable = [...before].some(([virtual, contents]) => pass.path.contents.get(virtual) !== contents);
  return known(writesVariable || pass.fieldWrites !== fieldWrites || contains(pass.out.body.slice(start), writesWorld));
}

function ownKeys(pass: Pass, [object]: readonly Value[]): Value {
  return split(pass, object, (each) => {
    for (const key in isNullish(each) ? {} : prototypeOf(each))
      pass.unsupported(`An object inherits the key ${key}`, "Use a plain object.");
    const keys = ownKeysOf(pass, each);
    return keys ? known(keys) : UNDEFINED;
  });
}

function note({ lessons, missedNotes }: Pass, fact: string): boolean {
  lessons.notes.add(fact);
  return missedNotes.has(fact);
}

const effect = (pass: Pass, op: string, args: readonly Value[], details?: Partial<Node>): undefined =>
  void pass.out.node(
    op,
    "none",
    args.map((arg) => numberNode(pass, arg)),
    details,
  );

const onList =
  (use: (pass: Pass, list: Value, args: readonly Value[]) => unknown): Meaning =>
  (pass, [list, ...args]) =>
    split(pass, list, (own) => (use(pass, own, args) as Value | undefined) ?? UNDEFINED);

const MEANINGS: Readonly<Partial<Record<keyof typeof intrinsics, Meaning>>> = {
  ...{ load, store, addressOf, instruction, atBuild, eachKnown, arityOf, hasEffects, ownKeys },
  isIndex: (pass, [index, length]) => isIndex(pass, toNumber(pass, index), toNumber(pass, length)),
  outside: (pass) => outside(pass),
  allocate: (pass, [count, bytes]) =>
    split(pass, bytes, (size) =>
      computed(allocate(pass, numberNode(pass, count), size.kind === "known" ? valueOf(size) : 8)),
    ),
  copyBytes: (pass, args) => effect(pass, "memory.copy", args),
  clearBytes: (pass, [from, count]) => effect(pass, "memory.fill", [from, known(0), count]),
  keepBytes: (pass, args) => effect(pass, "keepRange", args),
  assume: (pass, [given, range]) => {
    const value = toNumber(pass, given);
    if (value.kind === "known") return known((value.value as number) + 0);
    return split(pass, range, (own) =>
      computed(pass.out.node("assume", "num", [nodeOf(value)], { value: valueOf<WholeRange>(own) })),
    );
  },
  callImport: (pass, [func, ...args]) =>
    split(pass, func, (own) => effect(pass, "call", args, { callee: valueOf<Func>(own), params: [] }) ?? UNDEFINED),
  retreat: (pass, [why]) => pass.retreat(valueOf(why)),
  unsupported: (pass, [construct, remedy]) =>
    pass.unsupported(valueOf(alternativesOf(construct, pass.path)[0]), valueOf(remedy)),
  mayGuess: (pass) => known(pass.mayGuess),
  gate: (pass) => known(pass.gate),
  setGate: (pass, [gate]) => void (pass.gate = valueOf(gate)),
  isKnown: (pass, [value]) => known(settled(value, pass.path).kind === "known"),
  apart: (pass, [value, use]) => split(pass, value, (each) => call(pass, use, UNDEFINED, [each])),
  note: (pass, [fact]) => {
    for (const each of alternativesOf(fact, pass.path)) if (note(pass, valueOf(each))) pass.isStale = true;
    return UNDEFINED;
  },
  isNoted: (pass, [fact]) => known(pass.lessons.notes.has(valueOf(fact)) || !pass.missedNotes.add(valueOf(fact))),
  siteName: (pass) => known(pass.site),
  isList: (pass, [value]) => split(pass, value, (each) => known(isList(each))),
  isStandIn: (pass, [value]) => split(pass, value, (each) => known(isStandIn(each))),
  listItem: onList((pass, list, [index]) => itemOf(pass, list, toNumber(pass, index))),
  listItemOrNothing: onList((pass, list, [index]) => itemOf(pass, list, toNumber(pass, index), () => UNDEFINED)),
  placeInHeap: onList((pass, object) =>
    split(pass, object.kind === "virtual" ? pointerTo(pass, object) : object, (own) =>
      own.kind === "pointer" ? computed(own.node) : UNDEFINED,
    ),
  ),
  setListItem: onList((pass, list, [index, value]) => setItem(pass, list, toNumber(pass, index), value)),
  append: onList((pass, list, [value]) => appendTo(pass, list, value)),
  dropFirst: onList((pass, list) => dropFirst(pass, list)),
  moveToHeap: onList((pass, list) => (list.kind === "virtual" ? moveToHeap(pass, list) : undefined)),
  written: (pass, [op, history, index, name]) => {
    const value = valueOf<string>(alternativesOf(name, pass.path)[0]);
    return computed(pass.out.node(valueOf(op), "num", [numberNode(pass, history), numberNode(pass, index)], { value }));
  },
  hole: () => HOLE,
  textSetting: (_, [path]) => ({ kind: "text", setting: valueOf(path) }),
  textAt: (pass, [address]) => ({ kind: "pointer", shape: textShape(pass), node: numberNode(pass, address) }),
  readOnlyRecord: (pass) => pass.make(intrinsics.READ_ONLY, { keys: [], values: [] }),
  defineField: (pass, [object, key, value]) =>
    split(pass, key, (name) => (define(pass, object, keyOf(pass, name), value), UNDEFINED)),
};

const BY_FUNCTION = new Map(
  Object.entries(MEANINGS).map(([name, meaning]) => [Reflect.get(intrinsics, name), meaning]),
);

/** Undefined if the function is no intrinsic. */
export function callIntrinsic(pass: Pass, func: unknown, args: readonly Value[]): Value | undefined {
  const meaning = BY_FUNCTION.get(func);
  return meaning && (meaning(pass, args) ?? UNDEFINED);
}
