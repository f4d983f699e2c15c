import { defineSimulation, load } from "retick";
import { createRng } from "retick/math";
import { describe, expect, it } from "vitest";
import { Draws } from "../../src/math/rng/keyed.ts";
import { Sampler } from "../../src/math/rng/sampler.ts";

const COUNT = 40_000;
const sample = (draw) => Array.from({ length: COUNT }, draw);

/** Within four standard errors. */
function expectShare(values, test, share) {
  const error = Math.sqrt((share * (1 - share)) / COUNT);
  expect(Math.abs(values.filter(test).length / COUNT - share)).toBeLessThanOrEqual(4 * error);
}

describe.each([
  ["pcg64", () => createRng({ algorithm: "pcg64", seed: 3 })],
  ["keyed", () => new Draws(1, 2, 3, 4, 0)],
])("a %s stream", (_, make) => {
  it("has the normal distribution", () => {
    const rng = make();
    const values = sample(() => rng.normal(10, 2));
    for (const [below, share] of [
      [4, 0.00135],
      [8, 0.15866],
      [10, 0.5],
      [11, 0.69146],
      [14, 0.97725],
    ])
      expectShare(values, (value) => value < below, share);
  });

  it("has the exponential distribution", () => {
    const rng = make();
    const values = sample(() => rng.exponential(3));
    for (const above of [0, 0.3, 3, 15]) expectShare(values, (value) => value >= above, Math.exp(-above / 3));
  });

  it("chooses by weight, and never what weighs nothing", () => {
    const rng = make();
    const values = sample(() => rng.choose([..."abcde"], Float32Array.of(0, 1, 0, 3, 0)));
    for (const [index, share] of [0, 0.25, 0, 0.75, 0].entries())
      expectShare(values, (value) => value === "abcde"[index], share);
    expectShare(
      sample(() => rng.choose([1, 2, 3])),
      (value) => value === 3,
      1 / 3,
    );
    expectShare(
      sample(() => rng.bernoulli(0.3)),
      Boolean,
      0.3,
    );
  });

  it("gives each order equally often", () => {
    const rng = make();
    const orders = sample(() => rng.shuffle([..."abc"]).join(""));
    for (const order of ["abc", "acb", "bac", "bca", "cab", "cba"])
      expectShare(orders, (each) => each === order, 1 / 6);
  });
});

/** A stream whose floats are these 24-bit digits. */
const scripted = (...digits) => Object.assign(new Sampler(), { float: () => digits.shift() / 2 ** 24 });

it("bernoulli() is exact, however many bits that takes", () => {
  const p = 5 * 2 ** -72;
  const outcomes = [[0, 0, 4], [0, 0, 5], [0, 1], [1]].map((digits) => scripted(...digits).bernoulli(p));
  expect(outcomes).toEqual([true, false, false, false]);
  expect([scripted(0).bernoulli(0), scripted(2 ** 24 - 1).bernoulli(1), scripted(0).bernoulli(NaN)]).toEqual([
    false,
    true,
    false,
  ]);
});

it("the extreme draws stay within the weights, and finite", () => {
  const most = 2 ** 24 - 1;
  expect([scripted(0, 0).weighted([0, 0.1, 0.2, 0]), scripted(most, most).weighted([0, 0.1, 0.2, 0])]).toEqual([1, 2]);
  expect([scripted(0, 0).exponential(), scripted(most, most).exponential()]).toEqual([0, Math.fround(48 * Math.LN2)]);
});

it.each([
  [(rng) => rng.choose([]), /1 or more, not 0/],
  [(rng) => rng.choose([1, 2], [1]), /as many weights as items/],
  [(rng) => rng.weighted([1, -1]), /A weight must be finite and 0 or more, not -1/],
  [(rng) => rng.weighted([1, NaN]), /not NaN/],
  [(rng) => rng.weighted([0, 0]), /a finite sum above 0/],
  [(rng) => rng.normal(0, -1), /deviation/],
  [(rng) => rng.exponential(Infinity), /finite mean/],
  [(rng) => rng.shuffle(new Set([1, 2])), /use shuffled/],
])("%s is refused before it draws", (misuse, message) => {
  const rng = createRng({ algorithm: "pcg64", seed: 3 });
  expect(() => misuse(rng)).toThrow(message);
  expect(rng.draws).toBe(0);
});

it("a shuffled query passes over the despawned, and leaves the query in order", async () => {
  const definition = defineSimulation({
    id: "order",
    kinds: { ant: { capacity: 9 } },
    streams: ["turns"],
    systems: [],
  });
  (await load(definition)).start().edit(({ spawn, despawn, query, rng }) => {
    const ids = Array.from({ length: 9 }, () => spawn("ant"));
    const expected = rng.turns.preview((copy) => copy.shuffled(ids));
    expect(() => rng.turns.shuffle(query(["ant"]))).toThrow("use shuffled()");
    const order = rng.turns.shuffled(query(["ant"]));
    expect([...query(["ant"])]).toEqual(ids);
    const seen = [];
    for (const id of order) if (seen.push(id) === 1) despawn(expected[8]);
    expect(seen).toEqual(expected.slice(0, 8));
    expect(seen).not.toEqual(seen.toSorted());
  });
});
