// WebAssembly's numeric instructions. The specification numbers them in runs, so each run is listed by its first.

import type { MachineType } from "../ir/node.ts";

export interface Signature {
  readonly code: readonly number[];
  readonly params: readonly MachineType[];
  readonly result: MachineType;
}

const SIMD = 0xfd;
const table = new Map<string, Signature>();

function run(
  first: number,
  prefix: string,
  names: string,
  params: MachineType[],
  result: MachineType,
  page?: number,
): void {
  names.split(" ").forEach((name, index) => {
    const number = first + index;
    const paged = number < 0x80 ? [number] : [(number & 0x7f) | 0x80, number >> 7];
    if (name !== "-") table.set(`${prefix}.${name}`, { code: page ? [page, ...paged] : [number], params, result });
  });
}

const INTEGER_TESTS = "eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u";
const FLOAT_TESTS = "eq ne lt gt le ge";

for (const [type, tests, unary] of [
  ["i32", 0x45, 0x67],
  ["i64", 0x50, 0x79],
] as const) {
  run(tests, type, "eqz", [type], "i32");
  run(tests + 1, type, INTEGER_TESTS, [type, type], "i32");
  run(unary, type, "clz ctz popcnt", [type], type);
  run(unary + 3, type, "add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u rotl rotr", [type, type], type);
}
for (const [type, tests, unary] of [
  ["f32", 0x5b, 0x8b],
  ["f64", 0x61, 0x99],
] as const) {
  run(tests, type, FLOAT_TESTS, [type, type], "i32");
  run(unary, type, "abs neg ceil floor trunc nearest sqrt", [type], type);
  run(unary + 7, type, "add sub mul div min max copysign", [type, type], type);
}
run(0xa7, "i32", "wrap_i64", ["i64"], "i32");
run(0xac, "i64", "extend_i32_s extend_i32_u", ["i32"], "i64");
run(0xb2, "f32", "convert_i32_s convert_i32_u", ["i32"], "f32");
run(0xb6, "f32", "demote_f64", ["f64"], "f32");
run(0xb7, "f64", "convert_i32_s convert_i32_u", ["i32"], "f64");
run(0xb9, "f64", "convert_i64_s convert_i64_u", ["i64"], "f64");
run(0xbb, "f64", "promote_f32", ["f32"], "f64");
run(0xbc, "i32", "reinterpret_f32", ["f32"], "i32");
run(0xbd, "i64", "reinterpret_f64", ["f64"], "i64");
run(0xbe, "f32", "reinterpret_i32", ["i32"], "f32");
run(0xbf, "f64", "reinterpret_i64", ["i64"], "f64");
run(0, "i32", "trunc_sat_f32_s trunc_sat_f32_u", ["f32"], "i32", 0xfc);
run(2, "i32", "trunc_sat_f64_s trunc_sat_f64_u", ["f64"], "i32", 0xfc);
run(6, "i64", "trunc_sat_f64_s trunc_sat_f64_u", ["f64"], "i64", 0xfc);

const lanes = (first: number, prefix: string, names: string, operands: number): void =>
  run(first, prefix, names, Array<MachineType>(operands).fill("v128"), "v128", SIMD);

lanes(0x4d, "v128", "not", 1);
lanes(0x4e, "v128", "and andnot or xor", 2);
lanes(0x52, "v128", "bitselect", 3);
run(83, "v128", "any_true", ["v128"], "i32", SIMD);
run(164, "i32x4", "bitmask", ["v128"], "i32", SIMD);
lanes(13, "i8x16", "shuffle", 2);
(["i32", "i64", "f32", "f64"] as const).forEach((type, at) => {
  const shape = `${type}x${type.endsWith("32") ? 4 : 2}`;
  run(17 + at, shape, "splat", [type], "v128", SIMD);
  run(27 + 2 * at, shape, "extract_lane", ["v128"], type, SIMD);
  run(28 + 2 * at, shape, "replace_lane", ["v128", type], "v128", SIMD);
});
for (const [shape, tests, unary] of [
  ["f32x4", 65, 224],
  ["f64x2", 71, 236],
] as const) {
  lanes(tests, shape, FLOAT_TESTS, 2);
  lanes(unary, shape, "abs neg - sqrt", 1);
  lanes(unary + 4, shape, "add sub mul div min max", 2);
}
for (const [shape, first] of [
  ["i32x4", 171],
  ["i64x2", 203],
] as const) {
  run(first, shape, "shl shr_s shr_u", ["v128", "i32"], "v128", SIMD);
  lanes(first + 3, shape, "add - - sub - - - mul", 2);
}
lanes(55, "i32x4", INTEGER_TESTS, 2);
lanes(214, "i64x2", "eq ne lt_s gt_s le_s ge_s", 2);
lanes(94, "f32x4", "demote_f64x2_zero", 1);
lanes(95, "f64x2", "promote_low_f32x4", 1);
lanes(103, "f32x4", "ceil floor trunc nearest", 1);
lanes(116, "f64x2", "ceil floor - - - - trunc", 1);
lanes(135, "i16x8", "extend_low_i8x16_s - extend_low_i8x16_u", 1);
lanes(161, "i32x4", "neg - - - - - extend_low_i16x8_s - extend_low_i16x8_u", 1);
lanes(199, "i64x2", "extend_low_i32x4_s extend_high_i32x4_s extend_low_i32x4_u extend_high_i32x4_u", 1);
lanes(248, "i32x4", "trunc_sat_f32x4_s trunc_sat_f32x4_u - - trunc_sat_f64x2_s_zero trunc_sat_f64x2_u_zero", 1);
lanes(250, "f32x4", "convert_i32x4_s convert_i32x4_u", 1);
lanes(254, "f64x2", "convert_low_i32x4_s convert_low_i32x4_u", 1);

export const isInstruction = (name: string): boolean => table.has(name);

export function signatureOf(name: string): Signature {
  const signature = table.get(name);
  if (!signature) throw new Error(`There is no instruction ${name}.`);
  return signature;
}
