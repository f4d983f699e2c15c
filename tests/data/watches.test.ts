import * as bitecs from "bitecs";
import { describe, expect, test } from "vitest";
import { Added, Changed, defineSimulation, load, loadSave, save, saveAsJson, t } from "retick";

const herd = (Cow, more = {}) =>
  load(
    defineSimulation({
      id: "herd",
      components: { Cow },
      resources: { Seen: { changed: t.list(t.i32, 4) } },
      kinds: { cow: { capacity: 4, has: ["Cow"] } },
      relations: { Follows: { capacity: 4 } },
      setup: ({ spawn, Follows }) => void Follows.add(spawn("cow"), spawn("cow")),
      systems: [{ name: "look", watch: ["Cow"], run: (w) => void (w.Seen.changed = w.query([Changed(w.Cow)])) }],
      ...more,
    }),
  );
const first = await herd({ age: t.u8.default(3) });

describe.each([save, saveAsJson])("a save (%#)", (write) => {
  function withOneChanged() {
    const session = first.start();
    session.tick();
    session.edit(({ Cow }) => Cow.age[1]++);
    return write(session);
  }

  test.each([
    ["renamed", { years: t.u8 }, (state) => state.rename("cow[].Cow.age", "cow[].Cow.years")],
    ["added", { age: t.u8, milk: t.u8 }, (state) => state.add("cow[].Cow.milk", 9)],
  ])("whose field is %s has no more changes than before", async (_, Cow, step) => {
    const loaded = loadSave(await herd(Cow, { rules: 2, migrations: { 1: step } }), withOneChanged());
    loaded.tick();
    expect([...loaded.world.Seen.changed]).toEqual([1]);
  });

  test("loads after its watch is dropped", async () => {
    expect(loadSave(await herd({ age: t.u8 }, { systems: [] }), withOneChanged()).world.Cow.age[1]).toBe(4);
  });

  test("names the field that it lacks", async () => {
    const later = await herd({ age: t.u8, milk: t.u8 });
    expect(() => loadSave(later, withOneChanged())).toThrow("The save has no column cow[].Cow.milk.");
  });
});

test("bitECS sees the declared entities and components, and a relation's sources", () => {
  const { ecs, Cow, Follows } = first.start().world;
  expect(bitecs.getAllEntities(ecs)).toEqual([0, 1]);
  expect([...bitecs.query(ecs, [Follows])]).toEqual([0]);
  expect(bitecs.getEntityComponents(ecs, 1)).toEqual([Cow]);
});

test("a term that would match nothing is refused", () => {
  const { Cow, Follows, addComponent } = first.start().world;
  expect(() => Added(Cow, Follows)).toThrow("Added takes one component");
  expect(() => Follows.to("*")).toThrow("For any target, query the relation itself");
  expect(() => addComponent(0, Follows.to(1))).toThrow("only a term of a query");
});
