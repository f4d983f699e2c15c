// A rule of range analysis that is wrong at one edge may need millions of systems to show, so each is also tried alone.

import { expect, test } from "vitest";
import { decide, learn } from "../../../src/compiler/analyse/conditions.ts";
import { factsOfNumber, join, TRANSFERS } from "../../../src/compiler/analyse/facts.ts";
import { Node, param } from "../../../src/compiler/ir/node.ts";
import { Dice } from "./dice.ts";
import { awkward, literal, wholeEdge } from "./values.ts";

const TRIALS = 2000;

// prettier-ignore
const OPERATIONS = {
  add: (a, b) => a + b, sub: (a, b) => a - b, mul: (a, b) => a * b, div: (a, b) => a / b, mod: (a, b) => a % b,
  and: (a, b) => a & b, or: (a, b) => a | b, xor: (a, b) => a ^ b, shl: (a, b) => a << b, shr: (a, b) => a >> b,
  ushr: (a, b) => a >>> b, neg: (a) => -a, clz: Math.clz32, toNumber: Number,
};
const CONDITIONS = {
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  eq: (a, b) => a === b,
  truthy: Boolean,
};

/** A few values, and the tightest facts that cover them. */
function sample(dice) {
  const small = () => dice.between(-3, 33);
  const sorts = [small, () => dice.between(-1, 1), () => wholeEdge(dice), () => awkward(dice), () => small() / 4];
  const own = dice.several(1, 2, () => dice.pick(sorts));
  const values = dice.several(1, 3, () => dice.pick(own)());
  return { values, facts: values.map(factsOfNumber).reduce((all, each) => join(all, each)) };
}

function covers({ lo, hi, whole, nan, negZero, f32 }, value) {
  if (Number.isNaN(value)) return nan;
  if (Object.is(value, -0) && !negZero) return false;
  return (
    value >= lo && value <= hi && (!whole || Math.floor(value) === value) && (!f32 || Math.fround(value) === value)
  );
}

function firstFault(isSound) {
  const dice = new Dice(1);
  for (let trial = 0; trial < TRIALS; trial++) {
    const [a, b] = [sample(dice), sample(dice)];
    for (const x of a.values) {
      const y = b.values.find((each) => !isSound(a.facts, b.facts, x, each));
      if (y !== undefined)
        return `${literal(x)} of ${a.values.map(literal)} with ${literal(y)} of ${b.values.map(literal)}`;
    }
  }
  return undefined;
}

test.for(Object.keys(TRANSFERS))("the facts of %s cover its result", (op) => {
  const compute = OPERATIONS[op] ?? Math[op];
  const hasBounds = ({ lo, hi }) => lo <= hi;
  const isSound = (a, b, x, y) => !hasBounds(a) || !hasBounds(b) || covers(TRANSFERS[op](a, b), compute(x, y));
  expect(firstFault(isSound)).toBeUndefined();
});

test.for(Object.keys(CONDITIONS))("what is decided of %s, and learnt from it, is true", (op) => {
  const [left, right] = [param("num"), param("num")];
  const condition = new Node(op, "bool", [left, right]);
  const isSound = (a, b, x, y) => {
    const holds = CONDITIONS[op](x, y);
    const known = new Map().set(left, a).set(right, b);
    learn({ of: (node) => known.get(node), set: (node, facts) => known.set(node, facts) }, condition, holds);
    return (
      covers(decide(condition, [a, b]), Number(holds)) && covers(known.get(left), x) && covers(known.get(right), y)
    );
  };
  expect(firstFault(isSound)).toBeUndefined();
});
