// The library is JavaScript that stands for the world and for the built-in functions. It is specialised along with each
// system and never runs. These are the operations that it is made of: specialise/intrinsics.ts gives them their meaning.

import type { Access, Func, WholeRange } from "../ir/node.ts";
import type { WrittenOp } from "../specialise/written.ts";

/** A member that such an object lacks is one with no compiled form, and not `undefined`. */
// eslint-disable-next-line @typescript-eslint/no-extraneous-class
export class LibraryObject {}

/** What `object[index]` and `object[index] = value` call. */
export const GET = "$get";
export const SET = "$set";
/** What is called, if a stand-in has it, before that goes to the heap. */
export const MOVE = "$move";

/** The prototype of a record that nobody may write. */
export const READ_ONLY: object = {};

/** What may be done to the world: nothing but stores, all but spawns and draws, or anything. */
export type Gate = "closed" | "parallel" | "open";

const intrinsic = <Signature>(): Signature =>
  (() => {
    throw new Error("An intrinsic was run.");
  }) as Signature;

export const isIndex = intrinsic<(index: number, length: number) => boolean>();
/** What a read outside an array gives. */
export const outside = intrinsic<() => undefined>();
export const load = intrinsic<<Stored = number>(access: Access, index: number) => Stored>();
export const store = intrinsic<(access: Access, index: number, value: unknown) => void>();
export const addressOf = intrinsic<(access: Access, index: number) => number>();
/** Bytes in the heap, until the call or the loop's turn ends. */
export const allocate = intrinsic<(count: number, bytes: number) => number>();
export const copyBytes = intrinsic<(to: number, from: number, count: number) => void>();
export const clearBytes = intrinsic<(from: number, count: number) => void>();
/** Saves bytes of the world that something other than `store` is about to write, in case the call is undone. */
export const keepBytes = intrinsic<(from: number, to: number) => void>();
/** Tells analysis what is so by construction. */
export const assume = intrinsic<(value: number, range: WholeRange) => number>();
/** One WebAssembly instruction. 64-bit integers are unsigned bigints. */
export const instruction = intrinsic<<Result = number>(name: string, ...operands: (number | bigint)[]) => Result>();
export const callImport = intrinsic<(func: Func, ...args: number[]) => void>();
/** Leaves the rest of the call to the TypeScript body. */
export const retreat = intrinsic<(why: string) => never>();
export const unsupported = intrinsic<(construct: string, remedy: string) => never>();
export const mayGuess = intrinsic<() => boolean>();
export const gate = intrinsic<() => Gate>();
export const setGate = intrinsic<(gate: Gate) => void>();

export const isKnown = intrinsic<(value: unknown) => boolean>();
/** Really calls a function, now, for each thing that its arguments may be. */
export const atBuild =
  intrinsic<<Args extends unknown[], Result>(func: (...args: Args) => Result, ...args: Args) => Result>();
/** A loop that is always written out. */
export const eachKnown =
  intrinsic<<Item>(items: readonly Item[], visit: (item: Item, index: number) => void) => void>();
/** Calls `use` apart for each thing that the value may be. */
export const apart = intrinsic<<Item, Result>(value: Item, use: (value: Item) => Result) => Result>();
/** Notes a fact about the whole system. `isNoted` knows it everywhere, also in code that comes earlier. */
export const note = intrinsic<(fact: string) => void>();
export const isNoted = intrinsic<(fact: string) => boolean>();
/** A name for this place in the code, with the calls that led to it. */
export const siteName = intrinsic<() => string>();
/** The most arguments that a function can see. */
export const arityOf = intrinsic<(func: unknown) => number>();
/** Runs `action`, and gives whether it changed anything that outlasts it. */
export const hasEffects = intrinsic<(action: () => void) => boolean>();

export const isList = intrinsic<(value: unknown) => value is unknown[]>();
export const isStandIn = intrinsic<(value: unknown) => boolean>();
/** These two take an index that is known to be inside. */
export const listItem = intrinsic<<Item>(list: readonly Item[], index: number) => Item>();
export const setListItem = intrinsic<<Item>(list: Item[], index: number, value: Item) => void>();
/** A hole gives `undefined`. */
export const listItemOrNothing = intrinsic<<Item>(list: readonly Item[], index: number) => Item | undefined>();
/** Where in the heap an object is, which it is moved to. */
export const placeInHeap = intrinsic<(object: object) => number | undefined>();
export const append = intrinsic<<Item>(list: Item[], value: Item) => void>();
export const dropFirst = intrinsic<(list: unknown[]) => void>();
export const moveToHeap = intrinsic<(list: unknown[]) => void>();
/** Extends the history of what a buffer has been given, or makes a claim about it. */
export const written = intrinsic<(op: WrittenOp, history: number, index: number, name: string) => number>();
export const hole = intrinsic<() => never>();
/** What `for…in` visits. Undefined for an array. */
export const ownKeys = intrinsic<(object: unknown) => string[] | undefined>();
export const textSetting = intrinsic<(path: string) => string>();
/** The string that library/text.ts has put in the heap there. */
export const textAt = intrinsic<(address: number) => string>();
export const readOnlyRecord = intrinsic<() => Record<string, unknown>>();
export const defineField = intrinsic<(object: object, key: string, value: unknown) => void>();

export function check(condition: boolean, why: string): asserts condition {
  if (!condition) retreat(why);
}

/** For what the engine or JavaScript refuses. The TypeScript body then gives the error its words. */
export function demand(condition: boolean): asserts condition {
  if (!condition) retreat("it fails with an error");
}
