// The intermediate form: structured SSA. A `block` or `loop` is a label, its `params` are its phis, and a `br` passes
// their values. Before lowering, numbers are JavaScript's (`num`) and so are the operations. After it, both are
// WebAssembly's.

import type { NumberType } from "../../ecs/schema/storage.ts";

export type MachineType = "i32" | "i64" | "f32" | "f64" | "v128";
export type Type = "num" | "bool" | MachineType | "none";

export interface Place {
  readonly file: string;
  readonly line: number;
}

/** A whole number that a session's layout decides, such as an address or a capacity. Linking writes it into the code. */
export class Linked {
  /** Where the linker finds it. */
  readonly path: readonly (string | number)[];
  readonly most: number;
  /** Of two in one family, the lower rank is never the larger. */
  readonly order: { readonly family: string; readonly rank: number };

  constructor(path: Linked["path"], most = 2 ** 31 - 1, order = { family: path.join("."), rank: 0 }) {
    this.path = path;
    this.most = most;
    this.order = order;
  }

  isAtMost({ order }: Linked): boolean {
    return order.family === this.order.family && this.order.rank <= order.rank;
  }
}

/** Whole numbers from `lo` to `hi`, and no more than `limit + slack`. */
export interface WholeRange {
  readonly lo: number;
  readonly hi: number;
  readonly limit?: Linked;
  readonly slack?: number;
}

/** Memory that no other region overlaps. */
export class Region {
  readonly name: string;
  /** `state` must be undone after a retreat, `constant` never changes within a system, and `temporary` is ours alone. */
  readonly role: "state" | "constant" | "temporary";
  /** Absent in the heap, whose indexes are absolute. */
  declare readonly base?: Linked;
  /** In elements. */
  declare readonly length?: Linked | number;
  /** What is known of its values, beyond their type. */
  declare readonly values?: WholeRange;
  /** No two of its elements are equal, as in a list of entities. */
  declare readonly isDistinct?: boolean;
  /** The contents of a constant table. */
  declare readonly data?: Uint8Array;

  constructor(name: string, role: Region["role"], details: Partial<Omit<Region, "name" | "role">> = {}) {
    this.name = name;
    this.role = role;
    Object.assign(this, details);
  }
}

/** The address is `region.base + offset + (index << shift)`. The type `num` is 8 bytes, held as analysis sees fit. */
export interface Access {
  readonly region: Region;
  readonly type: NumberType | "num" | "v128";
  readonly shift: number;
  readonly offset: number;
  /** Whether it may run where the source would not run it. */
  readonly isSafe?: boolean;
}

/** Why compiled code gave up a call. A `guess` is one that the exact form of the system does not make. */
export interface Retreat {
  readonly why: string;
  readonly isGuess: boolean;
}

export interface Func {
  readonly name: string;
  readonly params: readonly Node[];
  readonly results: readonly Type[];
  /** Absent in an import. */
  body?: Node[];
  /** It touches no memory and never retreats. */
  readonly isPure?: boolean;
  /** It may take memory from the heap. */
  allocates?: boolean;
  /** The only regions and globals that it writes, if that is known. */
  readonly writes?: readonly (Region | string)[];
  /** Of an import: the only regions that it reads, if that is known. */
  readonly reads?: readonly Region[];
}

let nextId = 0;

export class Node {
  readonly id = nextId++;
  op: string;
  type: Type;
  args: Node[];
  /** A constant, a linked number, a global's name, a lane, or the range of an `assume`. */
  value: number | bigint | string | Linked | WholeRange | readonly number[] | undefined;
  access: Access | undefined;
  /** A label's contents, or what an `if` runs when its condition holds. */
  body: Node[] | undefined;
  /** A label's phis, or a call's results. */
  params: Node[] | undefined;
  target: Node | undefined;
  callee: Func | undefined;
  retreat: Retreat | undefined;
  place: (() => Place) | undefined;

  constructor(op: string, type: Type, args: Node[] = [], details?: Partial<Node>) {
    this.op = op;
    this.type = type;
    this.args = args;
    if (details) Object.assign(this, details);
  }

  /** A node with the same meaning, on other operands. */
  withArgs(args: Node[], changes?: Partial<Node>): Node {
    const { value, access, target, callee, retreat, place } = this;
    return new Node(this.op, this.type, args, { value, access, target, callee, retreat, place, ...changes });
  }
}

/** Constants belong to no block. */
export const constant = (type: Type, value: number | bigint | readonly number[]): Node =>
  new Node("const", type, [], { value });
export const linked = (type: Type, value: Linked): Node => new Node("linked", type, [], { value });
export const param = (type: Type): Node => new Node("param", type);
export const isFloating = ({ op }: Node): boolean => op === "const" || op === "linked";
export const numberOf = (node: Node): number | undefined =>
  node.op === "const" && typeof node.value === "number" ? node.value : undefined;

const EFFECTS = new Set(
  "store guard retreat call block loop if br return setGlobal keep keepRange memory.copy memory.fill".split(" "),
);

export const hasEffect = ({ op }: Node): boolean => EFFECTS.has(op);
export const readsMemory = ({ op }: Node): boolean => op === "load" || op === "getGlobal";
export const isPure = (node: Node): boolean => !hasEffect(node) && !readsMemory(node);
/** Control never passes these. */
export const isExit = ({ op }: Node): boolean => op === "br" || op === "return" || op === "retreat";

/** Visits each node before its contents. */
export function walk(body: readonly Node[], visit: (node: Node) => void): void {
  for (const node of body) {
    visit(node);
    if (node.body) walk(node.body, visit);
  }
}

export function contains(body: readonly Node[], test: (node: Node) => boolean): boolean {
  return body.some((node) => test(node) || (node.body !== undefined && contains(node.body, test)));
}

export function sizeOf(body: readonly Node[]): number {
  let size = 0;
  walk(body, () => size++);
  return size;
}

/** The nodes and phis that a body defines. */
export function definedIn(body: readonly Node[]): Set<Node> {
  const defined = new Set<Node>();
  walk(body, (node) => {
    defined.add(node);
    for (const phi of node.params ?? []) defined.add(phi);
  });
  return defined;
}

/** Whether a jump leaves the code. */
export function jumpsOutOf(body: readonly Node[]): boolean {
  const inside = definedIn(body);
  return contains(body, ({ target }) => target !== undefined && !inside.has(target));
}

/** A function and all that it calls. */
export function reachedFrom(roots: readonly Func[]): Func[] {
  const found = new Set(roots);
  for (const func of found) walk(func.body ?? [], ({ callee }) => callee && found.add(callee));
  return [...found];
}
