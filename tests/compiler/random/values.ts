// The numbers at which one way of holding a number stops agreeing with another.

const around = (powers) => powers.flatMap((power) => [-1, 0, 1].map((step) => 2 ** power + step));
const signed = (values) => values.flatMap((value) => [value, -value]);

const WHOLE_EDGES = [...signed([...around([7, 8, 15, 16, 24, 28, 30, 31, 31, 32, 53]), 46341]), 2 ** 63, 2 ** 64];
const FRACTIONS = signed([
  ...[0.5, 1.5, 2.5, 0.25, 0.1, 1 / 3, 0.49999999999999994, 1 + 2 ** -24, 2 ** 23 + 0.5, 2 ** 31 - 0.5, 2 ** 31 + 0.5],
  ...[2 ** 32 - 0.5, 2 ** -126, 2 ** -149, 2 ** -150, 5e-324, 1e-30, 3.4028234663852886e38, 1e39, 1.7e308],
]);
const SPECIAL = [-0, -0, 0, NaN, Infinity, -Infinity];
const BIG_EDGES = [0n, 1n, -1n, 2n ** 31n, 2n ** 32n, 2n ** 53n + 1n, 2n ** 63n - 1n, -(2n ** 63n), 2n ** 64n - 1n];

export const wholeEdge = (dice) => dice.pick(WHOLE_EDGES);
export const awkward = (dice) => dice.pick(dice.pick([WHOLE_EDGES, FRACTIONS, SPECIAL]));
export const bigValue = (dice) => (dice.chance(0.4) ? dice.pick(BIG_EDGES) : BigInt(dice.between(-9, 70)));

export function literal(value) {
  const text = typeof value === "bigint" ? `${value}n` : Object.is(value, -0) ? "-0" : String(value);
  return text.startsWith("-") ? `(${text})` : text;
}
