import { expect, test } from "vitest";
import { defineSimulation, load, t } from "retick";
import { SessionCache } from "../../src/sim/session-cache.ts";

const named = (count, prefix, make) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [prefix + at, make(at)]));
const start = async (members) => (await load(defineSimulation({ id: "roomy", systems: [], ...members }))).start();

test("a kind with no capacity has the stated default, and its columns stay valid as it fills", async () => {
  const session = await start({ components: { Spot: { x: t.i32 } }, kinds: { dot: { has: ["Spot"] } } });
  const { x } = session.world.Spot;
  session.edit(({ spawn }) => {
    for (let made = 0; made < 262_144; made++) spawn("dot", { Spot: { x: made } });
    expect(() => spawn("dot")).toThrow(/"dot".*262144.*capacity/s);
  });
  expect([session.world.Spot.x === x, x[262_143]]).toEqual([true, 262_143]);
});

test("the default is smaller where rows are wide", async () => {
  const { world } = await start({ components: { Log: { line: t.text(3000) } }, kinds: { page: { has: ["Log"] } } });
  expect(world.kinds.page.capacity).toBe(65_536);
});

test("memory follows content, not the product of kinds and components", async () => {
  const components = named(60, "Part", () => named(8, "field", () => t.f64));
  const before = process.memoryUsage.rss();
  const session = await start({
    components,
    kinds: named(60, "kind", (at) => ({ capacity: 20_000, has: [`Part${at}`] })),
  });
  session.edit((world) => {
    for (let at = 0; at < 60; at++) world.spawn(`kind${at}`, { [`Part${at}`]: { field7: at } });
  });
  session.tick();
  session.restore(session.snapshot());
  const { world } = session;
  for (let at = 0; at < 60; at++) expect(world[`Part${at}`].field7[world.first(`kind${at}`)]).toBe(at);
  // Were every column written from id 0, it would be 2.3 GB.
  expect(process.memoryUsage.rss() - before).toBeLessThan(200 * 2 ** 20);
});

test("a stray write does not reach the next run in the same memory", async () => {
  const simulation = await load(
    defineSimulation({
      id: "stray",
      components: { Spot: { x: t.i32 } },
      resources: { Seen: { x: t.i32 } },
      kinds: { dot: { capacity: 64, has: ["Spot"] } },
      systems: [{ name: "stray", run: ({ Spot, Seen }) => void (Seen.x = Spot.x[40]++) }],
    }),
  );
  const cache = new SessionCache();
  for (let run = 0; run < 2; run++) {
    const session = cache.start(simulation, {});
    session.tick();
    expect(session.world.Seen.x).toBe(0);
    session.dispose();
  }
});
