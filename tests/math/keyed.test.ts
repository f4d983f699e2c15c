import { defineSimulation, load, loadSave, record, save, t, verify } from "retick";
import { expect, it } from "vitest";
import { Draws, threefry } from "../../src/math/rng/keyed.ts";

// The known answers of Random123, by D. E. Shaw Research: counter, key, output.
it.each([
  [
    [0, 0],
    [0, 0],
    [0x6b200159, 0x99ba4efe],
  ],
  [
    [0xffffffff, 0xffffffff],
    [0xffffffff, 0xffffffff],
    [0x1cb996fc, 0xbb002be7],
  ],
  [
    [0x243f6a88, 0x85a308d3],
    [0x13198a2e, 0x03707344],
    [0xc4923a9c, 0x483df7a0],
  ],
])("Threefry-2x32-20 gives the published answer for the counter %j", (counter, key, output) => {
  const { low, high } = threefry(...key, ...counter);
  expect([low >>> 0, high >>> 0]).toEqual(output);
});

it("takes the entity and the draw number as the counter, and adds the tick to the key", () => {
  const draws = new Draws(0x13198a2e, 0x03707340, 4, 0x243f6a88, 0x85a308d2);
  draws.float();
  expect(draws.next()).toBe(0xc4923a9c);
});

it("has no bias where a third of all words would be too many", () => {
  const draws = new Draws(1, 2, 0, 0, 0);
  const low = Array.from({ length: 6000 }, () => draws.below(3 * 2 ** 30)).filter((value) => value < 2 ** 30);
  expect(low.length / 6000).toBeCloseTo(1 / 3, 1);
});

it.each([-1, 0.5, 2 ** 32, undefined])("refuses the entity %s", (entity) => {
  expect(() => new Draws(0, 0, 0, entity, 0)).toThrow("entity must be a whole number");
});

const note = ({ rng, Seen }) =>
  void Seen.values.set([rng.a.of(0), rng.a.of(1), rng.b.of(0), rng.a.of(0, 1)].map((draws) => draws.next()));
const definition = defineSimulation({
  id: "keyed",
  resources: { Seen: { values: t.array(t.u32, 4) } },
  streams: { a: "keyed", b: "keyed" },
  setup: note,
  systems: [note],
});

it("gives each seed, stream, tick, entity and draw number its own draw, and setup too", async () => {
  const simulation = await load(definition);
  const seen = [1, 2].flatMap((seed) => {
    const session = simulation.start({ seed });
    const look = () => [...session.world.Seen.values];
    return [look(), (session.tick(), look()), (session.tick(), look())].flat();
  });
  expect(new Set(seen).size).toBe(24);
});

it("survives a recording and a save", async () => {
  const simulation = await load(definition);
  const session = simulation.start({ seed: 2n ** 100n });
  const recorder = record(session);
  session.tick();
  const loaded = loadSave(simulation, save(session));
  for (const each of [session, loaded]) each.tick();
  expect(loaded.stateHash).toBe(session.stateHash);
  expect(verify(simulation, await recorder.finish())).toMatchObject({ status: "ok", ticks: 2 });
});
