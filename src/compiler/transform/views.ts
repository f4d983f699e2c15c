// A number in the representation that one of its users wants.

import { INT_MAX, INT_MIN, isUint, UINT_MAX, type Facts } from "../analyse/facts.ts";
import type { Representation, Representations } from "../analyse/representation.ts";
import { i32, type Builder } from "../ir/builder.ts";
import { constant, linked, numberOf, type Linked, type MachineType, type Node } from "../ir/node.ts";

/** A node before lowering, and what is known of it where it is used. */
export interface Operand {
  readonly node: Node;
  readonly facts: Facts;
}

export const f64 = (value: number): Node => constant("f64", value);
export const machineTypeOf = (held: Representation): MachineType => (held === "f32" || held === "f64" ? held : "i32");

/** On float32 operands, each of these rounded from a double gives what the float32 instruction does. */
const ROUNDS_ONCE = new Set(["add", "sub", "mul", "div", "sqrt"]);
const COMMUTES_WITH_ROUNDING = new Set(["neg", "abs", "min", "max"]);

export class Views {
  readonly #out: Builder;
  readonly #representations: Representations;
  readonly #lowered = new Map<Node, { readonly node: Node; readonly held: Representation }>();

  constructor(out: Builder, representations: Representations) {
    this.#out = out;
    this.#representations = representations;
  }

  define(node: Node, lowered: Node, held: Representation = "i32"): void {
    this.#lowered.set(node, { node: lowered, held });
  }

  operandsOf(node: Node): Operand[] | undefined {
    return this.#representations.inference.operandsOf(node)?.map((facts, at) => ({ node: node.args[at], facts }));
  }

  #held(node: Node): { readonly node: Node; readonly held: Representation } {
    if (node.op === "linked") return { node: linked("i32", node.value as Linked), held: "i32" };
    const lowered = this.#lowered.get(node);
    if (!lowered) throw new Error(`The result of ${node.op} is used before it is made.`);
    return lowered;
  }

  heldAs({ node }: Operand): Representation | undefined {
    return node.op === "const" ? undefined : this.#held(node).held;
  }

  /** What is no number: a condition, or 64 bits. */
  plain({ node, facts }: Operand): Node {
    if (node.type === "bool") return facts.lo === facts.hi ? i32(facts.lo) : this.#held(node).node;
    return node.op === "const" ? node : this.#held(node).node;
  }

  /** As `| 0` gives it. */
  bits({ node: source, facts }: Operand): Node {
    if (source.op === "const") return i32(source.value as number);
    const out = this.#out;
    const { node, held } = this.#held(source);
    if (machineTypeOf(held) === "i32") return node;
    if (facts.lo > INT_MIN - 1 && facts.hi < INT_MAX + 1) return out.op(`i32.trunc_sat_${held}_s`, node);
    if (facts.lo > -1 && facts.hi < UINT_MAX + 1) return out.op(`i32.trunc_sat_${held}_u`, node);
    let wide = held === "f32" ? out.op("f64.promote_f32", node) : node;
    if (!(facts.lo > -(2 ** 62) && facts.hi < 2 ** 62)) {
      // Each step is exact, and an infinity becomes NaN, which converts to 0.
      const turns = out.op("f64.trunc", out.op("f64.mul", wide, f64(2 ** -32)));
      wide = out.op("f64.sub", wide, out.op("f64.mul", turns, f64(2 ** 32)));
    }
    return out.op("i32.wrap_i64", out.op("i64.trunc_sat_f64_s", wide));
  }

  /** A 32-bit whole number, signed or not, in 64 bits. */
  wide(operand: Operand): Node {
    const value = numberOf(operand.node);
    if (value !== undefined) return constant("i64", BigInt(value));
    return this.#out.op(isUint(operand.facts) ? "i64.extend_i32_u" : "i64.extend_i32_s", this.bits(operand));
  }

  double({ node: source }: Operand): Node {
    if (source.op === "const") return f64(source.value as number);
    const { node, held } = this.#held(source);
    if (held === "low") throw new Error(`Only the low bits of ${source.op} were kept.`);
    if (held === "f64") return node;
    return this.#out.op({ f32: "f64.promote_f32", i32: "f64.convert_i32_s", u32: "f64.convert_i32_u" }[held], node);
  }

  /** As `Math.fround` gives it. */
  single(operand: Operand): Node {
    const source = operand.node;
    if (source.op === "const") return constant("f32", Math.fround(source.value as number));
    const out = this.#out;
    const { node, held } = this.#held(source);
    if (held === "f32") return node;
    if (held === "i32") return out.op("f32.convert_i32_s", node);
    const operands = (held === "f64" && this.operandsOf(source)) || [];
    const isNarrow = ROUNDS_ONCE.has(source.op)
      ? operands.every(({ facts }) => facts.f32)
      : COMMUTES_WITH_ROUNDING.has(source.op);
    if (isNarrow && operands.length > 0)
      return out.op(`f32.${source.op}`, ...operands.map((each) => this.single(each)));
    if (source.op === "select" && operands.length > 0 && operands.some(({ facts }, at) => at < 2 && facts.f32)) {
      return out.select(this.plain(operands[2]), this.single(operands[0]), this.single(operands[1]));
    }
    return out.op("f32.demote_f64", this.double(operand));
  }

  as(held: Representation, operand: Operand): Node {
    if (operand.node.type !== "num") return this.plain(operand);
    return held === "f64" ? this.double(operand) : held === "f32" ? this.single(operand) : this.bits(operand);
  }
}
