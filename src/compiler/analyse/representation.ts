// Chooses how each number is held. Where whole numbers are likely but not proved, the quick form of a system guesses,
// and checks its guess as it runs.

import { numberOf, type Func, type Node } from "../ir/node.ts";
import { canWrap, EXACT, findDemands, INDEX, SIGN } from "./demand.ts";
import { INT_MAX, INT_MIN, isInt, isUint, isWord, mayBeZero, narrowed, type Facts } from "./facts.ts";
import { Inference } from "./infer.ts";

/** `low` is an `i32` that holds only the low bits of the number. */
export type Representation = "i32" | "u32" | "low" | "f32" | "f64";

/** A product is held below this, so that adding an offset to it needs no second check. */
const PRODUCT_LIMIT = 2 ** 30;
const ARITHMETIC = new Set(["add", "sub", "mul", "neg", "abs"]);
const ROUNDING = new Set(["floor", "ceil", "trunc", "round"]);
const MIXING = new Set(["xor", "ushr", "shl", "imul", "or"]);

export function representationOf(facts: Facts): Representation {
  if (!facts.negZero && isInt(facts)) return "i32";
  if (!facts.negZero && isUint(facts)) return "u32";
  return facts.f32 ? "f32" : "f64";
}

/** Hashes and generators pass 32 bits on purpose. */
function isMeantToBeLarge(operand: Node, facts: Facts, user: Node): boolean {
  const size = Math.max(-facts.lo, facts.hi);
  if (operand.op === "const") return size >= (user.op === "mul" ? 2 ** 16 : 2 ** 28);
  return MIXING.has(operand.op) && size > PRODUCT_LIMIT && !(operand.op === "or" && numberOf(operand.args[1]) === 0);
}

export class Representations {
  readonly inference: Inference;
  /** The nodes whose result must be checked against their facts. */
  readonly guessed = new Set<Node>();
  readonly #demands: ReadonlyMap<Node, number>;
  readonly #unguessed: Inference;
  readonly #mayGuess: boolean;

  constructor(funcs: readonly Func[], mayGuess: boolean) {
    this.#mayGuess = mayGuess;
    this.#unguessed = new Inference(funcs);
    this.#demands = findDemands(funcs, this.#unguessed);
    this.inference = new Inference(funcs, (node, result, operands) => this.#adjust(node, result, operands));
  }

  #needs(node: Node, demand: number): boolean {
    return ((this.#demands.get(node) ?? 0) & demand) !== 0;
  }

  /** By the facts that the demands were found with, since its operands may then hold their low bits alone. */
  #wraps(node: Node): boolean {
    const operands = this.#unguessed.operandsOf(node);
    return (
      !this.#needs(node, EXACT) && operands !== undefined && canWrap(node, this.#unguessed.factsOf(node), operands)
    );
  }

  #adjust(node: Node, exact: Facts, operands: readonly Facts[]): Facts {
    const isSigned = exact.negZero && this.#needs(node, SIGN);
    const result = exact.whole && !isSigned ? { ...exact, negZero: false } : exact;
    const guess = this.#mayGuess && !isSigned && !isWord(result) ? this.#guess(node, result, operands) : undefined;
    if (guess) this.guessed.add(node);
    else this.guessed.delete(node);
    return guess ?? result;
  }

  #guess(node: Node, result: Facts, operands: readonly Facts[]): Facts | undefined {
    const { op, args } = node;
    const sound = { ...result, nan: false };
    if (ROUNDING.has(op))
      return this.#needs(node, INDEX) ? narrowed(sound, -PRODUCT_LIMIT, PRODUCT_LIMIT - 1) : undefined;
    if (!operands.every(isWord)) return undefined;
    if (op === "mod")
      return mayBeZero(operands[1]) && (operands.every(isInt) || operands.every(isUint)) ? sound : undefined;
    if (!ARITHMETIC.has(op) || args.some((arg, at) => isMeantToBeLarge(arg, operands[at], node))) return undefined;
    if (this.#wraps(node)) return undefined;
    const guess = op === "mul" ? narrowed(sound, -PRODUCT_LIMIT, PRODUCT_LIMIT - 1) : narrowed(sound, INT_MIN, INT_MAX);
    return guess.lo <= guess.hi ? guess : undefined;
  }

  of(node: Node): Representation {
    const own = representationOf(this.inference.factsOf(node));
    if (own === "i32" || own === "u32" || this.#needs(node, EXACT) || !this.#demands.has(node)) return own;
    return node.op === "param" || node.op === "select" || this.#wraps(node) ? "low" : own;
  }
}
