// From JavaScript's numbers to WebAssembly's: the same structure, with each number held as analysis chose.

import { isExactly, isInt } from "../analyse/facts.ts";
import { representationOf, Representations, type Representation } from "../analyse/representation.ts";
import { isInstruction, signatureOf } from "../emit/opcodes.ts";
import { Builder, i32 } from "../ir/builder.ts";
import { Linked, param, reachedFrom, type Access, type Func, type Node, type Type } from "../ir/node.ts";
import { NumberLowering } from "./lower-numbers.ts";
import { machineTypeOf, Views, type Operand } from "./views.ts";

export interface LoweringOptions {
  readonly mayGuess: boolean;
  /** Gives the lowered function for `%` on doubles. */
  remainder(): Func;
}

/** So far past any region's end there is still memory. */
const NEAR_INDEX = 4096;
const UNREACHED = { why: "code ran that analysis took for dead", isGuess: false };
const LOGIC: Readonly<Record<string, string>> = { not: "i32.eqz", both: "i32.and", either: "i32.or" };

/** Numbers cross a call as doubles. */
const passedAs = (type: Type): Type => (type === "num" ? "f64" : type === "bool" ? "i32" : type);
const heldAsType = (type: Type): Representation => (type === "f32" || type === "f64" ? type : "i32");

class Lowering {
  readonly #out = new Builder();
  readonly #representations: Representations;
  readonly #views: Views;
  readonly #numbers: NumberLowering;
  readonly #labels = new Map<Node, Node>();
  readonly #funcs = new Map<Func, Func>();

  constructor(funcs: readonly Func[], { mayGuess, remainder }: LoweringOptions) {
    this.#representations = new Representations(funcs, mayGuess);
    this.#views = new Views(this.#out, this.#representations);
    this.#numbers = new NumberLowering(this.#out, this.#views, remainder);
  }

  func(source: Func): Func {
    if (!source.body) return source;
    const known = this.#funcs.get(source);
    if (known) return known;
    const params = source.params.map((node) => this.#passed(node, param(passedAs(node.type))));
    const func: Func = { ...source, params, results: source.results.map(passedAs), body: [] };
    this.#funcs.set(source, func);
    this.#out.within(func.body as Node[], () => this.#body(source.body as Node[]));
    return func;
  }

  #passed(source: Node, lowered: Node): Node {
    this.#views.define(source, lowered, heldAsType(lowered.type));
    return lowered;
  }

  #held(node: Node): Representation {
    return node.type === "num" ? this.#representations.of(node) : "i32";
  }

  #phiArgs(label: Node, operands: readonly Operand[]): Node[] {
    return operands.map((operand, at) => this.#views.as(this.#held((label.params as Node[])[at]), operand));
  }

  #label(node: Node, operands: readonly Operand[]): void {
    const args = node.op === "loop" ? this.#phiArgs(node, operands) : operands.map((each) => this.#views.plain(each));
    const params = node.params?.map((phi) => {
      const lowered = param(phi.type === "num" ? machineTypeOf(this.#held(phi)) : passedAs(phi.type));
      this.#views.define(phi, lowered, this.#held(phi));
      return lowered;
    });
    const body: Node[] = [];
    this.#labels.set(node, this.#out.node(node.op, "none", args, { body, params }));
    this.#out.within(body, () => this.#body(node.body as Node[]));
  }

  /** Whether the index lies in its region on every path, and not only on this one. */
  #isAlwaysInside({ region: { length } }: Access, index: Node): boolean {
    if (index.op === "const") return (index.value as number) >= 0 && (index.value as number) < NEAR_INDEX;
    // What is known of a computed index may rest on a branch that it is moved out of.
    const { op } = index.op === "assume" ? index.args[0] : index;
    if (op !== "param" && op !== "load") return false;
    const facts = this.#representations.inference.factsOf(index);
    if (!isInt(facts) || facts.lo < 0 || length === undefined) return false;
    return length instanceof Linked
      ? (facts.limit?.isAtMost(length) ?? false) && (facts.slack ?? 0) <= 0
      : facts.hi < length;
  }

  #access(node: Node, [index, value]: readonly Operand[]): void {
    const [out, views] = [this.#out, this.#views];
    const { region, shift, offset, type: declared } = node.access as Access;
    const type = declared === "num" ? representationOf(this.#representations.inference.factsOf(region)) : declared;
    const access = {
      region,
      shift,
      offset,
      type: type as Access["type"],
      isSafe: this.#isAlwaysInside(node.access as Access, index.node),
    };
    const held = type === "u32" ? type : heldAsType(type as Type);
    const address = out.op("i32.shl", views.bits(index), i32(shift));
    if (node.op === "addressOf")
      return views.define(node, out.op("i32.add", address, out.node("start", "i32", [], { access })));
    if (value) return out.store(access, address, views.as(held, value));
    const loaded = out.load(node.type === "i64" ? "i64" : machineTypeOf(held), access, address);
    views.define(node, loaded, held === "u32" && this.#held(node) === "i32" ? "i32" : held);
  }

  #condition(node: Node, operands: readonly Operand[]): Node {
    const { op } = node;
    if (op in LOGIC) return this.#out.op(LOGIC[op], ...operands.map((each) => this.#views.plain(each)));
    if (op === "truthy") return this.#numbers.truthy(operands[0]);
    return op === "isIndex" ? this.#numbers.isIndex(operands) : this.#numbers.compare(op, operands);
  }

  #value(node: Node, operands: readonly Operand[]): void {
    const [out, views] = [this.#out, this.#views];
    const { op, type } = node;
    const facts = this.#representations.inference.factsOf(node);
    const held = this.#held(node);
    if (type === "bool" && facts.lo === facts.hi) return views.define(node, i32(facts.lo));
    if (op === "select") {
      const [then, otherwise, { facts: condition }] = operands;
      if (condition.lo === condition.hi)
        return views.define(node, views.as(held, condition.lo ? then : otherwise), held);
      // A side is converted by what is known of it when it is chosen, which is all that matters.
      return views.define(
        node,
        out.select(views.plain(operands[2]), views.as(held, then), views.as(held, otherwise)),
        held,
      );
    }
    if (op === "assume") return views.define(node, views.bits({ node: node.args[0], facts }), held);
    if (op === "toNumber") return views.define(node, views.plain(operands[0]));
    if (op === "getGlobal") return views.define(node, out.add(node.withArgs([], { type: "i32" })));
    if (isInstruction(op)) {
      const { params, result } = signatureOf(op);
      const lowered = out.op(op, ...operands.map((each, at) => views.as(heldAsType(params[at]), each)));
      return views.define(node, lowered, heldAsType(result));
    }
    if (type === "bool") return views.define(node, this.#condition(node, operands));
    views.define(node, ...this.#numbers.arithmetic(op, operands, facts, held, this.#representations.guessed.has(node)));
  }

  #effect(node: Node, operands: readonly Operand[]): void {
    const [out, views] = [this.#out, this.#views];
    const { op, target } = node;
    const crossing = (types: readonly Type[]): Node[] =>
      operands.map((each, at) => views.as(heldAsType(types[at]), each));
    if (op === "if" && isExactly(operands[0].facts, 0)) return;
    if (op === "if" && isExactly(operands[0].facts, 1)) return this.#body(node.body as Node[]);
    if (node.body) return this.#label(node, operands);
    if (op === "br")
      return out.br(this.#labels.get(target as Node) as Node, ...this.#phiArgs(target as Node, operands));
    if (op === "return") return void out.node(op, "none", crossing(node.args.map(({ type }) => passedAs(type))));
    if (op !== "call") return void out.add(node.withArgs(operands.map((each) => views.as("i32", each))));
    const callee = this.func(node.callee as Func);
    out.place = node.place;
    const results = out.call(callee, ...crossing(callee.params.map(({ type }) => type)));
    node.params?.forEach((result, at) => this.#passed(result, results[at]));
  }

  #body(body: readonly Node[]): void {
    for (const node of body) {
      const operands = this.#views.operandsOf(node);
      this.#out.place = node.place;
      if (!operands) return void this.#out.node("retreat", "none", [], { retreat: UNREACHED });
      if (node.access) this.#access(node, operands);
      else if (node.type === "none") this.#effect(node, operands);
      else this.#value(node, operands);
    }
  }
}

export function lower(root: Func, options: LoweringOptions): Func {
  return new Lowering(reachedFrom([root]), options).func(root);
}
