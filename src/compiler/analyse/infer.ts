// Finds the facts of every number, by passing over the code until they settle.

import { isInstruction, signatureOf } from "../emit/opcodes.ts";
import { isFloating, Linked, type Access, type Func, type Node, type Region, type WholeRange } from "../ir/node.ts";
import { decide, learn, type Knowledge } from "./conditions.ts";
import { ANY, areSame, BOOL, factsOfNumber, INT, isExactly, join, narrowed, range, TRANSFERS, UINT } from "./facts.ts";
import { widen, wholeFacts, type Facts } from "./facts.ts";

/** Changes a result's facts, where the code will check a guess or may drop what nobody needs. */
export type Adjust = (node: Node, result: Facts, operands: readonly Facts[]) => Facts;

const FLOAT32 = { ...ANY, f32: true };
// prettier-ignore
const STORED: Readonly<Record<string, Facts>> = {
  i8: range(-128, 127), u8: range(0, 255), i16: range(-32768, 32767), u16: range(0, 65535), i32: INT, u32: UINT,
  f32: FLOAT32,
};

/** Far more than any code has needed. */
const MOST_PASSES = 2000;

type Learnt = Map<Node, Facts>;

export class Inference implements Knowledge {
  readonly #facts = new Map<Node | Region, Facts>();
  readonly #operands = new Map<Node, Facts[]>();
  readonly #arrivals = new Map<Node, Learnt>();
  readonly #adjust: Adjust | undefined;
  #learnt: Learnt = new Map();
  #changed = true;

  constructor(funcs: readonly Func[], adjust?: Adjust) {
    this.#adjust = adjust;
    for (let passes = 0; this.#changed; passes++) {
      if (passes === MOST_PASSES) throw new Error("the ranges of its numbers never settled");
      this.#changed = false;
      this.#operands.clear();
      for (const { body = [] } of funcs) {
        this.#learnt = new Map();
        this.#pass(body);
      }
    }
  }

  /** Where the node is defined. For a region of the heap: of all that is stored in it. */
  factsOf(subject: Node | Region): Facts {
    if (!("op" in subject)) return this.#facts.get(subject) ?? ANY;
    const { value, type } = subject;
    if (!isFloating(subject)) return this.#facts.get(subject) ?? (type === "bool" ? BOOL : ANY);
    if (value instanceof Linked) return wholeFacts({ lo: 0, hi: value.most, limit: value });
    return typeof value === "number" ? factsOfNumber(value) : ANY;
  }

  /** Where the node uses them, which may say more. Undefined if it never runs. */
  operandsOf(node: Node): Facts[] | undefined {
    return this.#operands.get(node);
  }

  of(node: Node): Facts {
    return this.#learnt.get(node) ?? this.factsOf(node);
  }

  set(node: Node, facts: Facts): void {
    if (!isFloating(node)) this.#learnt.set(node, facts);
  }

  #merge(subject: Node | Region, incoming: Facts, widens: boolean): void {
    const before = this.#facts.get(subject);
    const joined = { ...join(before, incoming), under: undefined };
    if (areSame(before, joined)) return;
    this.#facts.set(subject, before && widens ? widen(before, joined) : joined);
    this.#changed ||= widens;
  }

  #arrive(label: Node): void {
    const earlier = this.#arrivals.get(label);
    if (!earlier) return void this.#arrivals.set(label, new Map(this.#learnt));
    for (const [node, facts] of earlier) {
      const own = this.#learnt.get(node);
      if (own) earlier.set(node, join(facts, own));
      else earlier.delete(node);
    }
  }

  /** Runs `look` on the path where a condition holds, or fails. */
  #supposing<Result>(condition: Node, holds: boolean, look: () => Result): Result {
    const outer = this.#learnt;
    this.#learnt = new Map(outer);
    learn(this, condition, holds);
    const result = look();
    this.#learnt = outer;
    return result;
  }

  #loaded({ region, type }: Access): Facts | undefined {
    if (type === "num") return this.#facts.get(region);
    return region.values ? wholeFacts(region.values) : (STORED[type] ?? ANY);
  }

  #result(node: Node, operands: Facts[]): Facts | undefined {
    const { op, args } = node;
    if (op === "load") return this.#loaded(node.access as Access);
    if (op === "getGlobal" || op === "addressOf") return range(0, 2 ** 31 - 1);
    if (op === "assume") {
      const claimed = wholeFacts(node.value as WholeRange);
      return narrowed(
        claimed,
        ...((operands[0].nan ? [-Infinity, Infinity] : [operands[0].lo, operands[0].hi]) as [number, number]),
      );
    }
    if (op === "select") {
      for (const side of [0, 1]) operands[side] = this.#supposing(args[2], side === 0, () => this.of(args[side]));
      if (operands[2].lo === operands[2].hi) return operands[1 - operands[2].lo];
      return join(operands[0], operands[1]);
    }
    if (node.type === "bool") return decide(node, operands) ?? BOOL;
    if (isInstruction(op)) return STORED[signatureOf(op).result] ?? ANY;
    const [a, b] = operands;
    // What is always NaN has no bounds to compute with.
    const result = TRANSFERS[op](a.lo > a.hi && a.nan ? ANY : a, b && b.lo > b.hi && b.nan ? ANY : b);
    return op === "mul" && args[0] === args[1] ? { ...narrowed(result, 0, Infinity), negZero: false } : result;
  }

  /** Gives false if control cannot pass the node. */
  #step(node: Node, operands: Facts[]): boolean {
    const { op, args, params = [], body = [] } = node;
    switch (op) {
      case "block": {
        this.#arrivals.delete(node);
        for (const phi of params) this.#facts.delete(phi);
        if (this.#pass(body)) this.#arrive(node);
        const learnt = this.#arrivals.get(node);
        if (learnt) this.#learnt = learnt;
        return learnt !== undefined;
      }
      case "loop":
        params.forEach((phi, at) => this.#merge(phi, operands[at], true));
        return this.#pass(body);
      case "br": {
        const target = node.target as Node;
        target.params?.forEach((phi, at) => this.#merge(phi, operands[at], target.op === "loop"));
        if (target.op === "block") this.#arrive(target);
        return false;
      }
      case "if": {
        const goesOn = !isExactly(operands[0], 0) && this.#supposing(args[0], true, () => this.#pass(body));
        if (!goesOn) learn(this, args[0], false);
        return goesOn || !isExactly(operands[0], 1);
      }
      case "guard":
        learn(this, args[0], true);
        return !isExactly(operands[0], 0);
      case "store":
        if (node.access?.type === "num") this.#merge(node.access.region, operands[1], true);
        return true;
      default: {
        if (node.type === "none") return op !== "return" && op !== "retreat";
        const result = this.#result(node, operands);
        if (result)
          this.#facts.set(node, this.#adjust && node.type === "num" ? this.#adjust(node, result, operands) : result);
        else this.#operands.delete(node);
        return result !== undefined;
      }
    }
  }

  #pass(body: readonly Node[]): boolean {
    return body.every((node) => {
      const operands = node.args.map((arg) => this.of(arg));
      this.#operands.set(node, operands);
      return this.#step(node, operands);
    });
  }
}
