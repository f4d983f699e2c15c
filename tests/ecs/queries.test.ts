import * as bitecs from "bitecs";
import * as retick from "retick";
import { Not, Or } from "retick";
import { expect, test } from "vitest";
import { sandbox, start, zoo } from "../fixtures/small-worlds.ts";

test("terms are components, kinds, Not and Or, and results ascend", async () => {
  const { world, step } = await sandbox(zoo);
  const [stone, sleepyMouse, fitMouse, cat, sleepyCat] = step(({ spawn }) => [
    spawn("stone"),
    spawn("mouse", { Asleep: {} }),
    spawn("mouse", { Health: {} }),
    spawn("cat"),
    spawn("cat", { Asleep: {} }),
  ]);
  const { Position, Health, Asleep } = world;
  const ids = (...terms) => [...world.query(terms)];
  expect(ids()).toEqual([cat, sleepyCat, sleepyMouse, fitMouse, stone]);
  expect(ids(Asleep)).toEqual([sleepyCat, sleepyMouse, stone]);
  expect(ids(Health, "mouse")).toEqual([fitMouse]);
  expect(ids(Position, Not(Asleep))).toEqual([cat, fitMouse]);
  expect(ids(Not(Asleep, "cat"))).toEqual([fitMouse]);
  expect(ids(Not(Asleep), "cat")).toEqual([cat]);
  expect(ids(Or(Health, "stone"))).toEqual([cat, sleepyCat, fitMouse, stone]);
  expect(ids(Or(Not(Position), Not(Or(Health))))).toEqual([sleepyMouse, stone]);
});

test("a loop passes over what it despawns, and never meets what it spawns", async () => {
  const { world, step } = await sandbox(zoo);
  step(({ spawn }) => [0, 1, 2, 3, 4].map(() => spawn("cat")));
  step(({ despawn }) => despawn(3));
  const visited = step(({ query, spawn, despawn }) => {
    const seen = [];
    for (const id of query(["cat"])) {
      despawn(2);
      spawn("cat");
      seen.push([id, [...query(["cat"])]]);
    }
    return seen;
  });
  expect(visited).toEqual([0, 1, 4].map((id) => [id, [0, 1, 4]]));
  expect([...world.query(["cat"])]).toEqual([0, 1, 3, 4, 5, 6]);
});

test("an inner query after a despawn leaves the outer loop's list alone", async () => {
  const { step } = await sandbox(zoo);
  step(({ spawn }) => [0, 1, 2, 3].map(() => spawn("cat")));
  const visited = step(({ query, despawn }) => {
    const seen = [];
    for (const id of query(["cat"])) {
      // A list that was refilled in place would now shift under the loop, which would miss the next cat.
      despawn(id);
      seen.push([id, [...query(["cat"])]]);
    }
    return seen;
  });
  expect(visited).toEqual([
    [0, [1, 2, 3]],
    [1, [2, 3]],
    [2, [3]],
    [3, []],
  ]);
});

test("forEach passes over the despawned too", async () => {
  const { step } = await sandbox(zoo);
  step(({ spawn }) => [0, 1, 2].map(() => spawn("cat")));
  const seen = [];
  step(({ query, despawn }) => query(["cat"]).forEach((id) => (seen.push(id), despawn(id + 1))));
  expect(seen).toEqual([0, 2]);
});

test("a system sees what the one before it spawned, and setup sees its own spawns", async () => {
  const counts = [];
  const breed = ({ spawn, query }) => (spawn("cat"), counts.push(query(["cat"]).length));
  const session = await start({
    ...zoo,
    setup: breed,
    systems: ["first", "second"].map((name) => ({ name, run: breed })),
  });
  session.tick();
  expect(counts).toEqual([1, 1, 2]);
});

test("a result cannot be reordered, since the next query would inherit that", async () => {
  const { world, step } = await sandbox(zoo);
  step(({ spawn }) => [0, 1, 2].map(() => spawn("cat")));
  expect(() => world.query(["cat"]).sort((a, b) => b - a)).toThrow(/read-only. Copy it first/);
  expect(world.query(["cat"]).map(Number).reverse()).toEqual([2, 1, 0]);
  expect([...world.query(["cat"])]).toEqual([0, 1, 2]);
});

test("wrong terms are named", async () => {
  const [{ world }, other] = [await sandbox(zoo), await sandbox(zoo)];
  expect(() => world.query([other.world.Position])).toThrow(/component of this world/);
  expect(() => world.query([undefined])).toThrow(/not undefined/);
  expect(() => world.query(["dog"])).toThrow(/Unknown kind "dog"/);
  expect(() => world.query(world.Position)).toThrow(/takes a list/);
});

const tire =
  ({ query, Not, addComponent, removeComponent, hasComponent, removeEntity }) =>
  (world) => {
    const { Position, Health, Asleep } = world.components;
    for (const eid of query(world, [Position, Health])) {
      if (hasComponent(world, eid, Asleep)) removeComponent(world, eid, Asleep);
      else if (--Health.points[eid] % 3 === 0) addComponent(world, eid, Asleep);
    }
    for (const eid of query(world, [Health, Not(Asleep)])) {
      Position.x[eid] += Health.points[eid];
      if (Health.points[eid] <= 0) removeEntity(world, eid);
    }
  };

test("a bitECS system ports by changing its imports", async () => {
  const components = { Position: { x: [] }, Health: { points: [] }, Asleep: {} };
  const original = bitecs.createWorld({ components });
  const points = Array.from({ length: 20 }, (_, index) => index + 1);
  const originalIds = points.map((value) => {
    const eid = bitecs.addEntity(original);
    bitecs.addComponents(original, eid, [components.Position, components.Health]);
    [components.Position.x[eid], components.Health.points[eid]] = [0, value];
    return eid;
  });
  const setup = ({ spawn }) => points.forEach((value) => spawn("cat", { Health: { points: value } }));
  const session = await start({ ...zoo, setup, systems: [tire(retick)] });
  for (let tick = 0; tick < 12; tick++) {
    tire(bitecs)(original);
    session.tick();
  }
  const outcome = (library, world, ids) =>
    ids.map((id) => library.entityExists(world, id) && world.components.Position.x[id]);
  const expected = outcome(bitecs, original, originalIds);
  expect(outcome(retick, session.world, [...points.keys()])).toEqual(expected);
  expect(new Set(expected.map((x) => typeof x))).toEqual(new Set(["boolean", "number"]));
});
