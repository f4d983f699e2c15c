// What a user sees of texts and lists: their errors, and their form in actions, saves, tables and reports.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { defineSimulation, inspect, load, loadSave, NONE, save, saveAsJson, t } from "retick";
import { recorded } from "../replay/support.ts";
import { retick, tempFolder } from "../support/cli.ts";

const members = {
  id: "camp",
  components: { Unit: { name: t.text(6), path: t.list(t.u16, 3) } },
  resources: { Orders: { motto: t.text(8), chosen: t.list(t.i32, 4) } },
  kinds: { unit: { capacity: 4, has: ["Unit"] } },
  relations: { Follows: { fields: { gap: t.u8 } } },
  events: { said: { capacity: 2, fields: { words: t.text(4) } } },
  actions: {
    choose: {
      payload: { units: t.list(t.ref, 4), motto: t.text(8) },
      apply({ Orders }, { units, motto }) {
        Orders.chosen.assign(units);
        Orders.motto = motto;
      },
    },
  },
  setup({ spawn, Follows }) {
    Follows.add(spawn("unit", { Unit: { name: "Élan", path: [7, 8] } }), spawn("unit"), { gap: 2 });
  },
  systems: [],
};
const camp = await load(defineSimulation(members));
const choose = (payload) => ({ type: "choose", payload });

describe("a mistake", () => {
  test.each([
    [(w) => w.Unit.name.set(0, "ééééé"), "Unit.name holds at most 6 bytes of UTF-8, not 10"],
    [(w) => w.Unit.name.set(0, "\ud800"), "Unit.name takes well-formed text"],
    [(w) => w.Unit.path.set(0, [1, 2, 3, 4]), "Unit.path holds at most 3 values, not 4"],
    [(w) => w.Unit.path.of(0).set(2, 1), "Unit.path has 2 values, and so no index 2"],
    [(w) => w.Unit.path.of(0).push(1, 2), "Unit.path holds at most 3 values, not 4"],
    [(w) => w.Unit.path.set(0, 5), "Unit.path takes a list of values, not 5"],
    [(w) => (w.Orders.chosen[0] = 5), "Orders.chosen is a List. Use at(index)"],
    [(w) => (w.Orders.motto = "123456789"), "Orders.motto holds at most 8"],
  ])("names the field and changes nothing (%#)", (change, message) => {
    const session = camp.start();
    session.edit((world) => expect(() => change(world)).toThrow(message));
    expect(session.stateHash).toBe(camp.start().stateHash);
  });

  test.each([
    [(w) => w.spawn("unit", { Unit: { path: [1, 2, 3, 4] } }), "Unit.path holds at most 3"],
    [(w) => w.events.said.emit({ words: "hello" }), "said.words holds at most 4"],
  ])("is an error in a system (%#)", async (run, message) => {
    const session = (await load(defineSimulation({ ...members, systems: [{ name: "err", run }] }))).start();
    expect(() => session.tick()).toThrow(message);
  });

  test.each([
    [{ units: [0, 0, 0, 0, 0] }, '"units" holds at most 4 values, not 5'],
    [{ motto: "123456789" }, '"motto" holds at most 8 bytes'],
    [{ motto: 5 }, '"motto" must be well-formed text'],
    [{ units: 5 }, '"units" must be a list'],
  ])("is refused in an action (%#)", (payload, message) => {
    expect(() => camp.start().submit(choose(payload))).toThrow(message);
  });

  test("an action has a stated size", () => {
    const actions = { long: { payload: { all: t.list(t.f64, 9000) }, apply() {} } };
    expect(() => defineSimulation({ ...members, actions })).toThrow("65536");
  });
});

test("equal contents hash equally, whatever was there before", () => {
  const session = camp.start();
  for (const [name, path] of [
    ["longer", [1, 2, 3]],
    ["Élan", [7, 8]],
  ])
    session.edit(({ addComponent, Unit }) => addComponent(0, Unit, { name, path }));
  expect(session.stateHash).toBe(camp.start().stateHash);
});

test.each([
  ["a count past the list", (bytes) => (bytes[0] = 5)],
  ["bytes after the end", (bytes) => (bytes[bytes.length - 1] = 1)],
  ["text that is no UTF-8", (bytes) => (bytes[bytes.length - 8] = 0xff)],
])("a forged payload is refused: %s", (_, forge) => {
  const { struct } = camp.actionTypes.get("choose");
  const bytes = struct.encode({ motto: "ab" }, "choose");
  struct.check(bytes, "choose");
  forge(bytes);
  expect(() => struct.check(bytes, "choose")).toThrow("holds what no player can give");
});

describe.each([
  ["binary", save],
  ["JSON", saveAsJson],
])("a %s save", (_, write) => {
  test("keeps a waiting order, which does not reach the next holder of a slot", () => {
    const session = camp.start();
    session.submit(choose({ units: [0, 1], motto: "NaN" }));
    session.edit(({ despawn }) => despawn(1));
    session.edit(({ spawn }) => expect(spawn("unit")).toBe(1));
    for (const each of [loadSave(camp, write(session)), session]) {
      each.tick();
      expect([[...each.world.Orders.chosen], each.world.Orders.motto]).toEqual([[0, NONE], "NaN"]);
    }
  });

  test("loads after the schema gains fields with defaults", async () => {
    const Unit = { rank: t.u8.default(3), ...members.components.Unit, title: t.text(4) };
    const later = { components: { Unit, Flag: {} }, kinds: { unit: { capacity: 4, has: ["Unit"], may: ["Flag"] } } };
    const payload = { hurry: t.bool, ...members.actions.choose.payload };
    const actions = { choose: { ...members.actions.choose, payload } };
    const session = camp.start();
    session.submit(choose({ units: [1], motto: "on" }));
    for (const rules of [1, 2]) {
      const loaded = loadSave(await load(defineSimulation({ ...members, ...later, actions, rules })), write(session));
      loaded.tick();
      const { Unit, Orders, Follows } = loaded.world;
      expect([Unit.rank[1], Unit.title.get(0), Unit.name.get(0), Follows.target(0)]).toEqual([3, "", "Élan", 1]);
      expect([[...Orders.chosen], Orders.motto]).toEqual([[1], "on"]);
    }
  });

  test("asks for a migration where a new field has no default", async () => {
    const components = { Unit: { ...members.components.Unit, rank: t.u8 } };
    const later = await load(defineSimulation({ ...members, components }));
    expect(() => loadSave(later, write(camp.start()))).toThrow("Unit.rank");
  });
});

describe("an edited JSON save", () => {
  function edited(change) {
    const { stateHash: _, ...document } = JSON.parse(saveAsJson(camp.start()));
    change(document.state);
    return loadSave(camp, JSON.stringify(document));
  }

  test("holds strings and arrays", () => {
    const { world } = edited((state) => {
      expect(state).toMatchObject({ "unit[].Unit.name": ["Élan", ""], "unit[].Unit.path": [[7, 8], []] });
      state["unit[].Unit.name"][1] = "Fir";
      state["unit[].Unit.path"][0].pop();
    });
    expect([world.Unit.name.get(1), world.Unit.path.get(0)]).toEqual(["Fir", [7]]);
  });

  test.each([
    [(state) => (state["unit[].Unit.name"][0] = "far too long"), "Unit.name"],
    [(state) => state["unit[].Unit.path"][0].push(1, 2), "Unit.path"],
    [(state) => (state["unit[].Unit.path"][0][0] = -1), "Unit.path"],
    [(state) => (state["Follows[].Link.target"][0] = "unit[3]#1"), "Follows"],
  ])("is refused when unsound (%#)", (change, message) => expect(() => edited(change)).toThrow(message));
});

test("inspection gives a list, a text and a link, with the simulation or without", async () => {
  const { bytes } = await recorded(2, { keyframeInterval: 1 }, {}, camp);
  for (const simulation of [camp, null]) {
    expect(inspect(simulation, bytes, { tick: 1, fields: ["unit[0]", "Follows[0]"] }).fields).toMatchObject({
      "unit[0].Unit.name": "Élan",
      "unit[0].Unit.path": "[7,8]",
      "Follows[0].Link.gap": 2,
    });
  }
});

test("tables and differences show the text, and a spreadsheet runs none of it", () => {
  const cwd = tempFolder();
  const source = (name) => `import { defineSimulation, t } from "retick";
    export default defineSimulation({
      id: "sign", components: { Sign: { words: t.text(8), marks: t.list(t.u64, 4) } }, kinds: { sign: { has: ["Sign"] } },
      events: { seen: { fields: { marks: t.list(t.u64, 4) } } },
      setup: ({ spawn }) => void spawn("sign"),
      systems: [function paint({ Sign, tick }) { if (tick === 2) { Sign.words.set(0, "${name}"); Sign.marks.of(0).push(4n); } },
        { name: "read", watch: ["Sign"], run: ({ events, Sign }) => events.seen.emit({ marks: Sign.marks.of(0) }) }],
    });`;
  writeFileSync(join(cwd, "a.js"), source("=1+1"));
  writeFileSync(join(cwd, "b.js"), source("other"));
  retick(["record", "--sim", "a.js", "--ticks", 3, "-o", "a.rtk"], { cwd });
  retick(["export", "a.rtk", "--sim", "a.js", "--fields", "sign[0].Sign", "-o", "a.csv"], { cwd });
  expect(readFileSync(join(cwd, "a.csv"), "utf8")).toMatch(/'=1\+1.*\[4\]/);
  retick(["export", "a.rtk", "--sim", "a.js", "--table", "events", "-o", "events.csv"], { cwd });
  expect(readFileSync(join(cwd, "events.csv"), "utf8")).toContain("[4]");
  const { stdout } = retick(["diff", "a.rtk", "--sim", "a.js", "--against", "b.js"], { cwd });
  expect(stdout).toMatch(/sign\[0\]\.Sign\.words .*=1\+1.*other/);
  expect(stdout).not.toContain("$");
});
