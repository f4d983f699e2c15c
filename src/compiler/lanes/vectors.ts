// A value in four lanes. Four 32-bit lanes fill one vector, and four 64-bit lanes fill two.

import { i32, type Builder } from "../ir/builder.ts";
import { constant, isFloating, Region, type Node, type Type } from "../ir/node.ts";

export const LANES = 4;
export const EACH_LANE = [0, 1, 2, 3];

export type Lanes =
  /** `node + lane * step`, in wrapping 32-bit arithmetic. With no step it is the same in every lane, and of any type. */
  | { readonly kind: "scalar"; readonly node: Node; readonly step: number }
  | { readonly kind: "vectors"; readonly parts: readonly Node[] }
  /** A condition: all ones where it holds, in place of 1. */
  | { readonly kind: "mask"; readonly node: Node };

export const uniform = (node: Node): Lanes => ({ kind: "scalar", node, step: 0 });
export const vectors = (...parts: Node[]): Lanes => ({ kind: "vectors", parts });
export const isWide = (type: Type): boolean => type === "f64" || type === "i64";
export const shapeOf = (type: Type): string => `${type}x${isWide(type) ? 2 : 4}`;

const words = (...indexes: number[]): number[] =>
  indexes.flatMap((index) => [0, 1, 2, 3].map((byte) => index * 4 + byte));
export const ZEROS = constant("v128", Array<number>(16).fill(0));
export const ONES = constant("v128", Array<number>(16).fill(0xff));

const ARRAYS = { i32: Int32Array, f32: Float32Array, f64: Float64Array, i64: BigInt64Array };

export class Vectors {
  readonly out: Builder;
  /** Adds to the code before the loop. */
  readonly #before: Builder;
  readonly #isInvariant: (node: Node) => boolean;
  readonly #made = new Map<unknown, Node>();
  readonly #wideMasks = new Map<Node, readonly Node[]>();

  constructor(out: Builder, before: Builder, isInvariant: (node: Node) => boolean) {
    this.out = out;
    this.#before = before;
    this.#isInvariant = isInvariant;
  }

  /** From a table, since an engine builds a vector constant anew wherever it is used. */
  literal(type: Type, ...values: (number | bigint)[]): Node {
    const filled = values.length > 1 ? values : Array(isWide(type) ? 2 : 4).fill(values[0]);
    const data = new Uint8Array(new ARRAYS[type as "i32"](type === "i64" ? filled.map(BigInt) : filled).buffer);
    if (data.every((byte) => byte === 0)) return ZEROS;
    const key = data.join();
    if (!this.#made.has(key)) {
      const access = {
        region: new Region("vector", "constant", { data }),
        type: "v128",
        shift: 0,
        offset: 0,
        isSafe: true,
      } as const;
      this.#made.set(key, this.#before.load("v128", access, i32(0)));
    }
    return this.#made.get(key) as Node;
  }

  splat(node: Node): Node {
    if (node.op === "const") return this.literal(node.type, node.value as number);
    if (!this.#isInvariant(node)) return this.out.op(`${shapeOf(node.type)}.splat`, node);
    if (!this.#made.has(node)) this.#made.set(node, this.#before.op(`${shapeOf(node.type)}.splat`, node));
    return this.#made.get(node) as Node;
  }

  /** A group whose first index is below this has all its indexes below `length`. */
  groupsBelow(length: Node): Node {
    const out = isFloating(length) || this.#isInvariant(length) ? this.#before : this.out;
    const less = out.op("i32.sub", length, i32(LANES - 1));
    return out.select(out.op("i32.lt_u", less, length), less, i32(0));
  }

  shuffle(a: Node, b: Node, bytes: readonly number[]): Node {
    return this.out.node("i8x16.shuffle", "v128", [a, b], { value: bytes });
  }

  /** The low word of each 64-bit lane. */
  lowWords([low, high]: readonly Node[]): Node {
    return this.shuffle(low, high, words(0, 2, 4, 6));
  }

  /** The first two words of each. */
  joinHalves([low, high]: readonly Node[]): Node {
    return this.shuffle(low, high, words(0, 1, 4, 5));
  }

  sumOf(vector: Node): Node {
    const pairs = this.out.op("i32x4.add", vector, this.halves(vector)[1]);
    return this.out.op("i32.add", this.lane("i32", [pairs], 0), this.lane("i32", [pairs], 1));
  }

  halves(vector: Node): Node[] {
    return [vector, this.shuffle(vector, vector, words(2, 3, 2, 3))];
  }

  partsOf(value: Lanes): readonly Node[] {
    if (value.kind === "vectors") return value.parts;
    if (value.kind === "mask") return [this.out.op("i32x4.neg", value.node)];
    const splat = this.splat(value.node);
    if (value.step === 0) return isWide(value.node.type) ? [splat, splat] : [splat];
    return [
      this.out.op("i32x4.add", splat, this.literal("i32", ...EACH_LANE.map((lane) => Math.imul(lane, value.step)))),
    ];
  }

  maskOf(value: Lanes): Node {
    return value.kind === "mask" ? value.node : this.out.op("i32x4.ne", this.partsOf(value)[0], ZEROS);
  }

  narrowMask(parts: readonly Node[]): Lanes {
    const node = this.lowWords(parts);
    this.#wideMasks.set(node, parts);
    return { kind: "mask", node };
  }

  wideMask(mask: Node): readonly Node[] {
    return (
      this.#wideMasks.get(mask) ?? ["low", "high"].map((half) => this.out.op(`i64x2.extend_${half}_i32x4_s`, mask))
    );
  }

  /** `ONES` stands for every lane. */
  both(a: Node, b: Node): Node {
    return a === ONES ? b : b === ONES ? a : this.out.op("v128.and", a, b);
  }

  without(mask: Node, other: Node): Node {
    return mask === ONES ? this.out.op("v128.not", other) : this.out.op("v128.andnot", mask, other);
  }

  blend(mask: Node, then: readonly Node[], otherwise: readonly Node[]): Node[] {
    if (mask === ONES) return [...then];
    const masks = then.length > 1 ? this.wideMask(mask) : [mask];
    return then.map((part, at) => {
      if (otherwise[at] === ZEROS) return this.out.op("v128.and", part, masks[at]);
      return part === ZEROS
        ? this.out.op("v128.andnot", otherwise[at], masks[at])
        : this.out.op("v128.bitselect", part, otherwise[at], masks[at]);
    });
  }

  lane(type: Type, parts: readonly Node[], lane: number): Node {
    const [part, index] = isWide(type) ? [parts[lane >> 1], lane & 1] : [parts[0], lane];
    return this.out.node(`${shapeOf(type)}.extract_lane`, type, [part], { value: index });
  }

  fromLanes(scalars: readonly Node[]): Lanes {
    const shape = shapeOf(scalars[0].type);
    const pack = ([first, ...rest]: readonly Node[]): Node =>
      rest.reduce(
        (vector, scalar, at) => this.out.node(`${shape}.replace_lane`, "v128", [vector, scalar], { value: at + 1 }),
        this.out.op(`${shape}.splat`, first),
      );
    return isWide(scalars[0].type)
      ? vectors(pack(scalars.slice(0, 2)), pack(scalars.slice(2)))
      : vectors(pack(scalars));
  }
}
