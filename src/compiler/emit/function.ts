import { isFloating, isPure, Linked, param, walk } from "../ir/node.ts";
import type { Access, Func, MachineType, Node, Region, Type } from "../ir/node.ts";
import { LOCAL_PREFIX } from "../rows/variable.ts";
import { Bytes } from "./bytes.ts";
import { signatureOf } from "./opcodes.ts";

/** What a function's code needs to know of its module. */
export interface ModuleIndex {
  funcIndex(func: Func): number;
  globalIndex(name: string): number;
  addressOf(region: Region): { readonly base: Linked | undefined; readonly offset: number };
  /** The number by which the host learns which guard failed. */
  retreatNumber(node: Node): number;
}

/** Holds the number of the last retreat. */
export const RETREAT_GLOBAL = "retreat";

const TYPE_CODES: Readonly<Record<MachineType, number>> = { i32: 0x7f, i64: 0x7e, f32: 0x7d, f64: 0x7c, v128: 0x7b };
export const typeCode = (type: Type): number => TYPE_CODES[type as MachineType];

// prettier-ignore
const MEMORY_CODES: Readonly<Record<string, readonly [load: number[], store: number[]]>> = {
  i8: [[0x2c], [0x3a]], u8: [[0x2d], [0x3a]], i16: [[0x2e], [0x3b]], u16: [[0x2f], [0x3b]], i32: [[0x28], [0x36]],
  u32: [[0x28], [0x36]], i64: [[0x29], [0x37]], u64: [[0x29], [0x37]], f32: [[0x2a], [0x38]], f64: [[0x2b], [0x39]],
  v128: [[0xfd, 0x00], [0xfd, 0x0b]],
};

// prettier-ignore
const CODE = {
  unreachable: 0x00, block: 0x02, loop: 0x03, if: 0x04, end: 0x0b, br: 0x0c, brIf: 0x0d, return: 0x0f, call: 0x10,
  select: 0x1b, getLocal: 0x20, setLocal: 0x21, getGlobal: 0x23, setGlobal: 0x24, i32: 0x41, i64: 0x42, f32: 0x43,
  f64: 0x44, noResult: 0x40,
};

/** Pure nodes with one use, in the body that defines them, need no local. */
function findInlined(body: readonly Node[]): Set<Node> {
  const uses = new Map<Node, number>();
  walk(body, ({ args }) => args.forEach((arg) => uses.set(arg, (uses.get(arg) ?? 0) + 1)));
  const inlined = new Set<Node>();
  const scan = (nodes: readonly Node[]): void => {
    const own = new Set(nodes);
    for (const node of nodes) {
      for (const arg of node.args) if (own.has(arg) && isPure(arg) && uses.get(arg) === 1) inlined.add(arg);
      if (node.body) scan(node.body);
    }
  };
  scan(body);
  return inlined;
}

class FunctionWriter {
  readonly code = new Bytes();
  readonly locals = new Map<Node, number>();
  readonly #module: ModuleIndex;
  readonly #inlined: ReadonlySet<Node>;
  readonly #labels: Node[] = [];
  readonly #variables = new Map<string, Node>();

  constructor({ params, body = [] }: Func, module: ModuleIndex) {
    this.#module = module;
    this.#inlined = findInlined(body);
    for (const node of params) this.#local(node);
  }

  #local(node: Node): number {
    if (!this.locals.has(node)) this.locals.set(node, this.locals.size);
    return this.locals.get(node) as number;
  }

  /** Reads or writes a global, or a mutable local. */
  #named({ op, value, type, args }: Node): void {
    const [name, isRead] = [value as string, op === "getGlobal"];
    if (!name.startsWith(LOCAL_PREFIX))
      return void this.code.byte(isRead ? CODE.getGlobal : CODE.setGlobal).unsigned(this.#module.globalIndex(name));
    if (!this.#variables.has(name)) this.#variables.set(name, param(isRead ? type : args[0].type));
    this.code.byte(isRead ? CODE.getLocal : CODE.setLocal).unsigned(this.#local(this.#variables.get(name) as Node));
  }

  #push(node: Node): void {
    if (isFloating(node)) this.#constant(node);
    else if (this.#inlined.has(node)) this.#compute(node);
    else this.code.byte(CODE.getLocal).unsigned(this.#local(node));
  }

  #pushAll(nodes: readonly Node[]): void {
    for (const node of nodes) this.#push(node);
  }

  /** All values are on the stack before any is set, so phis may swap. */
  #popInto(nodes: readonly Node[] = []): void {
    for (const node of nodes.toReversed()) this.code.byte(CODE.setLocal).unsigned(this.#local(node));
  }

  #constant({ type, value }: Node): void {
    const { code } = this;
    if (value instanceof Linked) code.byte(CODE.i32).gap(value);
    else if (type === "i32") code.byte(CODE.i32).signed((value as number) | 0);
    else if (type === "i64") code.byte(CODE.i64).signed(BigInt.asIntN(64, BigInt(value as bigint)));
    else if (type === "f32") code.byte(CODE.f32).raw(new Uint8Array(Float32Array.of(value as number).buffer));
    else if (type === "f64") code.byte(CODE.f64).raw(new Uint8Array(Float64Array.of(value as number).buffer));
    else code.byte(0xfd, 0x0c).raw(value as number[]);
  }

  #memory({ region, type, offset }: Access, direction: 0 | 1): void {
    const address = this.#module.addressOf(region);
    this.code.raw(MEMORY_CODES[type][direction]).byte(0);
    if (address.base) this.code.gap(address.base, address.offset + offset);
    else this.code.unsigned(address.offset + offset);
  }

  /** The address of a region's first element. */
  #start({ region, offset }: Access): void {
    const address = this.#module.addressOf(region);
    if (address.base) this.code.byte(CODE.i32).gap(address.base, address.offset + offset);
    else this.code.byte(CODE.i32).signed(address.offset + offset);
  }

  #compute(node: Node): void {
    const { code } = this;
    this.#pushAll(node.args);
    if (node.op === "load") this.#memory(node.access as Access, 0);
    else if (node.op === "start") this.#start(node.access as Access);
    else if (node.op === "select") code.byte(CODE.select);
    else if (node.op === "getGlobal") this.#named(node);
    else code.raw(signatureOf(node.op).code);
    if (/_lane$|shuffle$/.test(node.op)) code.raw([node.value as number].flat());
  }

  #retreat(node: Node): void {
    this.code.byte(CODE.i32).signed(this.#module.retreatNumber(node));
    this.code.byte(CODE.setGlobal).unsigned(this.#module.globalIndex(RETREAT_GLOBAL)).byte(CODE.unreachable);
  }

  #depthOf({ target }: Node): number {
    return this.#labels.length - 1 - this.#labels.lastIndexOf(target as Node);
  }

  #nested(node: Node, opcode: number): void {
    this.code.byte(opcode, CODE.noResult);
    this.#labels.push(node);
    this.write(node.body ?? []);
    this.#labels.pop();
    this.code.byte(CODE.end);
  }

  #statement(node: Node): void {
    const { code } = this;
    this.#pushAll(node.args);
    switch (node.op) {
      case "store":
        return this.#memory(node.access as Access, 1);
      case "setGlobal":
        return this.#named(node);
      case "guard":
        code.raw(signatureOf("i32.eqz").code).byte(CODE.if, CODE.noResult);
        this.#retreat(node);
        return void code.byte(CODE.end);
      case "retreat":
        return this.#retreat(node);
      case "call":
        code.byte(CODE.call).unsigned(this.#module.funcIndex(node.callee as Func));
        return this.#popInto(node.params);
      case "block":
        return this.#nested(node, CODE.block);
      case "loop":
        this.#popInto(node.params);
        return this.#nested(node, CODE.loop);
      case "if": {
        const [first] = node.body as Node[];
        if (first?.op !== "br" || first.args.length > 0) return this.#nested(node, CODE.if);
        return void code.byte(CODE.brIf).unsigned(this.#depthOf(first));
      }
      case "br":
        this.#popInto(node.target?.params);
        return void code.byte(CODE.br).unsigned(this.#depthOf(node));
      case "return":
        return void code.byte(CODE.return);
      case "memory.copy":
        return void code.byte(0xfc, 10, 0, 0);
      case "memory.fill":
        return void code.byte(0xfc, 11, 0);
      default:
        throw new Error(`${node.op} was not lowered.`);
    }
  }

  write(body: readonly Node[]): void {
    for (const node of body) {
      if (node.type === "none") this.#statement(node);
      else if (!this.#inlined.has(node)) {
        this.#compute(node);
        this.#popInto([node]);
      }
    }
  }
}

export function writeFunction(func: Func, module: ModuleIndex): Bytes {
  const writer = new FunctionWriter(func, module);
  writer.write(func.body ?? []);
  if (func.results.length > 0) writer.code.byte(CODE.unreachable);
  const out = new Bytes();
  out.list([...writer.locals.keys()].slice(func.params.length), ({ type }) => out.byte(1, typeCode(type)));
  return out.append(writer.code).byte(CODE.end);
}
