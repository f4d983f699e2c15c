// Computes each value once, and does not load what is known to be in memory already.

import { i32 } from "../ir/builder.ts";
import { isPure, Linked, numberOf, walk, type Func, type Node, type Region } from "../ir/node.ts";

/** What a node may write: regions, globals by name, or everything. */
export function writesOf({ op, access, callee, value }: Node): readonly (Region | string)[] | "all" {
  if (access) return op === "store" ? [access.region] : [];
  if (op === "setGlobal") return [value as string];
  if (callee) return callee.isPure ? [] : (callee.writes ?? "all");
  return op.startsWith("memory.") ? "all" : [];
}

export const readsOf = ({ access, value }: Node): Region | string => access?.region ?? (value as string);

const IDENTITIES: Readonly<Record<string, number>> = {
  "i32.add": 0,
  "i32.sub": 0,
  "i32.or": 0,
  "i32.xor": 0,
  "i32.shl": 0,
  "i32.shr_s": 0,
  "i32.shr_u": 0,
  "i32.mul": 1,
  "f64.mul": 1,
  "f32.mul": 1,
  "f64.sub": 0,
};
const FOLDS: Readonly<Record<string, (a: number, b: number) => number>> = {
  "i32.add": (a, b) => a + b,
  "i32.sub": (a, b) => a - b,
  "i32.shl": (a, b) => a << b,
  "i32.or": (a, b) => a | b,
  "i32.and": (a, b) => a & b,
  "i32.mul": Math.imul,
  "i32.lt_s": (a, b) => Number(a < b),
  "i32.eqz": (a) => Number(a === 0),
};
const OPPOSITES: Readonly<Record<string, string>> = {
  "i32.eq": "i32.ne",
  "i32.ne": "i32.eq",
  "i32.lt_s": "i32.ge_s",
  "i32.le_s": "i32.gt_s",
  "i32.lt_u": "i32.ge_u",
  "i32.le_u": "i32.gt_u",
};
const UNDONE_BY: Readonly<Record<string, string>> = {
  "f32.demote_f64": "f64.promote_f32",
  "i32.trunc_sat_f64_s": "f64.convert_i32_s",
  not: "not",
};

/** A simpler node with the same value, or the node itself, perhaps rewritten in place. */
function simplified(node: Node): Node {
  const { op, args } = node;
  const [a, b] = args;
  if (op in FOLDS && args.every((arg) => numberOf(arg) !== undefined))
    return i32(FOLDS[op](a.value as number, b?.value as number));
  if (op in IDENTITIES && Object.is(numberOf(b), IDENTITIES[op])) return a;
  if ((op === "i32.add" || op === "i32.or") && numberOf(a) === 0) return b;
  if (op === "i32.eq" && a === b) return i32(1);
  if (op in UNDONE_BY && a.op === UNDONE_BY[op]) return a.args[0];
  if (op === "select" && (a === b || numberOf(args[2]) !== undefined)) return args[2].value === 0 ? b : a;
  if (op === "i32.eqz" && a.op in OPPOSITES) [node.op, node.args] = [OPPOSITES[a.op], a.args];
  else if (op === "f64.mul" && numberOf(b) === -1) [node.op, node.args] = ["f64.neg", [a]];
  else if (op === "f64.add" && b.op === "f64.neg") [node.op, node.args] = ["f64.sub", [a, b.args[0]]];
  return node;
}

class Sharing {
  readonly #renamed = new Map<Node, Node>();
  readonly #available = new Map<string, Node>();
  readonly #versions = new Map<Region | string, number>();
  readonly #names = new Map<unknown, number>();
  #clock = 0;
  #allWrittenAt = 0;

  #nameOf(thing: unknown): number {
    if (!this.#names.has(thing)) this.#names.set(thing, this.#names.size);
    return this.#names.get(thing) as number;
  }

  #keyOfOperand({ op, id, type, value }: Node): string {
    if (value instanceof Linked) return `<${value.path.join()}>`;
    return op === "const" ? `${type}:${Object.is(value, -0) ? "-0" : String(value)}` : `#${id}`;
  }

  #placeKey(node: Node): string {
    const { access, args } = node;
    const read = readsOf(node);
    const isConstant = access?.region.role === "constant";
    const version = isConstant ? 0 : Math.max(this.#versions.get(read) ?? 0, this.#allWrittenAt);
    const where = access ? `${access.type} ${access.offset} ${access.shift} ${this.#keyOfOperand(args[0])}` : "";
    return `${this.#nameOf(read)}@${version} ${where}`;
  }

  #keyOf(node: Node): string | undefined {
    const { op, access, value } = node;
    if (op === "load" || op === "getGlobal") return this.#placeKey(node);
    if (!isPure(node) && op !== "guard" && op !== "keep") return undefined;
    const detail = access
      ? `${this.#nameOf(access.region)} ${access.offset}`
      : typeof value === "object"
        ? JSON.stringify(value)
        : value;
    return `${op} ${detail} ${node.args.map((arg) => this.#keyOfOperand(arg)).join(" ")}`;
  }

  #noteWrites(node: Node): void {
    const writes = writesOf(node);
    if (writes === "all") this.#allWrittenAt = ++this.#clock;
    else for (const written of writes) this.#versions.set(written, ++this.#clock);
  }

  body(nodes: readonly Node[]): Node[] {
    const added: string[] = [];
    const offer = (key: string, node: Node): void => void (this.#available.set(key, node), added.push(key));
    const kept = nodes.filter((node) => {
      node.args = node.args.map((arg) => this.#renamed.get(arg) ?? arg);
      if (node.op === "loop") walk(node.body as Node[], (inner) => this.#noteWrites(inner));
      if (node.body) node.body = this.body(node.body);
      const simpler = simplified(node);
      const key = simpler === node ? this.#keyOf(node) : undefined;
      const same = key === undefined ? simpler : (this.#available.get(key) ?? node);
      if (same !== node) return this.#renamed.set(node, same) && false;
      if (key !== undefined) offer(key, node);
      this.#noteWrites(node);
      const stored = node.op === "store" ? node.args[1] : undefined;
      if (stored && stored.type !== "num" && /32|64/.test(node.access?.type ?? "")) offer(this.#placeKey(node), stored);
      return true;
    });
    for (const key of added) this.#available.delete(key);
    return kept;
  }
}

export function share(func: Func): void {
  func.body = new Sharing().body(func.body ?? []);
}
