// Each scalar instruction in four lanes, with the same bits in each.

import { isInstruction } from "../emit/opcodes.ts";
import { i32 } from "../ir/builder.ts";
import { numberOf, type Node } from "../ir/node.ts";
import { EACH_LANE, isWide, shapeOf, vectors, ZEROS, type Lanes, type Vectors } from "./vectors.ts";

/** What an operation needs of the code around it. */
export interface Context {
  readonly vectors: Vectors;
  lanesOf(node: Node): Lanes;
  /** Gives up if any lane that is running is in the mask. */
  giveUpWhere(mask: Node): void;
}

const COMPARISON = /\.(eq|ne|[lg][te])(_[su])?$/;
const BITWISE = /^i(32|64)\.(and|or|xor)$/;
const SHIFT = /\.sh[lr]/;
/** Added to a whole double below 2^51, this leaves the number's low bits in the double's own. */
const WHOLE_BIAS = 1.5 * 2 ** 52;

const mask = (node: Node): Lanes => ({ kind: "mask", node });
const isUniform = (value: Lanes): value is Lanes & { kind: "scalar" } => value.kind === "scalar" && value.step === 0;

/** Sums and multiples of the counter stay one scalar, so that their loads are whole vectors. */
function linear({ vectors: { out } }: Context, node: Node, [a, b]: readonly Lanes[]): Lanes | undefined {
  if (a.kind !== "scalar" || b?.kind !== "scalar") return undefined;
  const factor = b.step === 0 ? numberOf(b.node) : undefined;
  const steps: Record<string, number | undefined> = {
    "i32.add": a.step + b.step,
    "i32.sub": a.step - b.step,
    "i32.shl": factor === undefined ? undefined : a.step << factor,
    "i32.mul": factor === undefined ? undefined : Math.imul(a.step, factor),
  };
  const step = steps[node.op];
  return step === undefined ? undefined : { kind: "scalar", node: out.op(node.op, a.node, b.node), step: step | 0 };
}

function isCondition(value: Lanes): boolean {
  const known = value.kind === "scalar" && value.node.type === "i32" ? numberOf(value.node) : undefined;
  const isTest = (node: Node): boolean =>
    COMPARISON.test(node.op) ||
    node.op.endsWith(".eqz") ||
    (BITWISE.test(node.op) && node.args.every((arg) => isTest(arg) || numberOf(arg) === 0));
  return value.kind === "mask" || (isUniform(value) && (known === 0 || known === 1 || isTest(value.node)));
}

function logic({ vectors: v }: Context, { op }: Node, args: readonly Lanes[]): Lanes | undefined {
  const [a, b] = args;
  if (op === "i32.eqz")
    return mask(a.kind === "mask" ? v.out.op("v128.not", a.node) : v.out.op("i32x4.eq", v.partsOf(a)[0], ZEROS));
  if (op === "i32.ne" && a.kind === "mask" && b.kind === "scalar" && numberOf(b.node) === 0) return a;
  if (BITWISE.test(op) && args.every(isCondition))
    return mask(v.out.op(`v128.${op.slice(4)}`, v.maskOf(a), v.maskOf(b)));
  if (op !== "select") return undefined;
  const condition = v.maskOf(args[2]);
  if (isCondition(a) && isCondition(b)) return mask(v.blend(condition, [v.maskOf(a)], [v.maskOf(b)])[0]);
  return vectors(...v.blend(condition, v.partsOf(a), v.partsOf(b)));
}

/** The low word of a double's whole part. */
function lowBits(context: Context, source: Node): Lanes {
  const { vectors: v } = context;
  const { out } = v;
  // What lowering does to bring any double within range is not needed below 2^51.
  const reduced =
    source.op === "f64.sub" && numberOf(source.args[1].args[1] ?? source) === 2 ** 32
      ? source.args[1].args[0].args[0]?.args[0]
      : undefined;
  const parts = v.partsOf(context.lanesOf(reduced && reduced === source.args[0] ? reduced : source));
  const isSmall = v.narrowMask(
    parts.map((part) => out.op("f64x2.lt", out.op("f64x2.abs", part), v.literal("f64", 2 ** 51))),
  );
  context.giveUpWhere(out.op("v128.not", v.maskOf(isSmall)));
  return vectors(
    v.lowWords(parts.map((part) => out.op("f64x2.add", out.op("f64x2.trunc", part), v.literal("f64", WHOLE_BIAS)))),
  );
}

function conversion(context: Context, { op, args }: Node, [value]: readonly Lanes[]): Lanes | undefined {
  const { vectors: v } = context;
  const { out } = v;
  const sign = op.slice(-1);
  const widened = (name: string): Lanes => vectors(...v.halves(v.partsOf(value)[0]).map((half) => out.op(name, half)));
  const narrowed = (name: string): Lanes => vectors(v.joinHalves(v.partsOf(value).map((part) => out.op(name, part))));
  if (op.includes(".reinterpret")) return vectors(...v.partsOf(value));
  if (op === "f64.promote_f32") return widened("f64x2.promote_low_f32x4");
  if (op === "f32.demote_f64") return narrowed("f32x4.demote_f64x2_zero");
  if (op.startsWith("f64.convert_i32")) return widened(`f64x2.convert_low_i32x4_${sign}`);
  if (op.startsWith("f32.convert_i32")) return vectors(out.op(`f32x4.convert_i32x4_${sign}`, v.partsOf(value)[0]));
  if (op.startsWith("i32.trunc_sat_f32")) return vectors(out.op(`i32x4.trunc_sat_f32x4_${sign}`, v.partsOf(value)[0]));
  if (op.startsWith("i32.trunc_sat_f64")) return narrowed(`i32x4.trunc_sat_f64x2_${sign}_zero`);
  if (op.startsWith("i64.extend_i32"))
    return vectors(...["low", "high"].map((half) => out.op(`i64x2.extend_${half}_i32x4_${sign}`, v.partsOf(value)[0])));
  if (op !== "i32.wrap_i64") return undefined;
  const [source] = args;
  if (source.op === "i64.trunc_sat_f64_s") return lowBits(context, source.args[0]);
  // A sum that was checked in 64 bits keeps its step.
  const narrow = source.args.map((arg) =>
    arg.op === "const"
      ? i32(Number(BigInt.asIntN(32, arg.value as bigint)))
      : arg.op.startsWith("i64.extend")
        ? arg.args[0]
        : undefined,
  );
  if (!/^i64\.(add|sub|mul)$/.test(source.op) || narrow.includes(undefined))
    return vectors(v.lowWords(v.partsOf(value)));
  const whole = source.withArgs(narrow as Node[], { op: `i32.${source.op.slice(4)}`, type: "i32" });
  return operate(context, whole, whole.args.map(context.lanesOf));
}

/** A quotient of 32-bit numbers is near enough in a double for its whole part to be right. */
function remainder({ vectors: v }: Context, { op }: Node, args: readonly Lanes[]): Lanes {
  const { out } = v;
  const sign = op.slice(-1);
  const [a, b] = args.map((arg) =>
    v.halves(v.partsOf(arg)[0]).map((half) => out.op(`f64x2.convert_low_i32x4_${sign}`, half)),
  );
  const rest = a.map((part, at) =>
    out.op("f64x2.sub", part, out.op("f64x2.mul", out.op("f64x2.trunc", out.op("f64x2.div", part, b[at])), b[at])),
  );
  return vectors(v.lowWords(rest.map((part) => out.op("f64x2.add", part, v.literal("f64", WHOLE_BIAS)))));
}

function direct({ vectors: v }: Context, { op, args: [{ type }] }: Node, args: readonly Lanes[]): Lanes | undefined {
  const { out } = v;
  const name = op.slice(4);
  const each = (instruction: string, parts = args.map((arg) => v.partsOf(arg))): Node[] =>
    parts[0].map((_, at) => out.op(instruction, ...parts.map((own) => own[at])));
  if (BITWISE.test(op)) return vectors(...each(`v128.${name}`));
  if (name === "copysign") {
    const [size, sign] = args.map((arg) => v.partsOf(arg));
    return vectors(...size.map((part, at) => out.op("v128.bitselect", sign[at], part, v.literal(type, -0))));
  }
  if (SHIFT.test(op)) {
    const [value, count] = args;
    const amount = !isUniform(count) ? undefined : type === "i64" ? out.op("i32.wrap_i64", count.node) : count.node;
    return amount && vectors(...v.partsOf(value).map((part) => out.op(`${shapeOf(type)}.${name}`, part, amount)));
  }
  if (type === "i64" && /^[lg][te]_u$/.test(name)) {
    const flipped = args.map((arg) => v.partsOf(arg).map((part) => out.op("v128.xor", part, v.literal("f64", -0))));
    return v.narrowMask(each(`i64x2.${name.slice(0, 2)}_s`, flipped));
  }
  const instruction = `${shapeOf(type)}.${name}`;
  if (!isInstruction(instruction)) return undefined;
  if (!COMPARISON.test(op)) return vectors(...each(instruction));
  return isWide(type) ? v.narrowMask(each(instruction)) : mask(each(instruction)[0]);
}

/** For what has no vector form. It must be safe on the values of lanes that are not running. */
export function laneByLane(
  { vectors: v }: Context,
  { args: sources }: Node,
  args: readonly Lanes[],
  scalar: (operands: Node[]) => Node,
): Lanes {
  const operandsOf = (lane: number): Node[] =>
    args.map((arg, at) => (isUniform(arg) ? arg.node : v.lane(sources[at].type, v.partsOf(arg), lane)));
  return v.fromLanes(EACH_LANE.map((lane) => scalar(operandsOf(lane))));
}

export function operate(context: Context, node: Node, args: readonly Lanes[]): Lanes {
  if (/^i32\.rem_/.test(node.op)) return remainder(context, node, args);
  return (
    linear(context, node, args) ??
    logic(context, node, args) ??
    conversion(context, node, args) ??
    direct(context, node, args) ??
    laneByLane(context, node, args, (operands) => context.vectors.out.op(node.op, ...operands))
  );
}
