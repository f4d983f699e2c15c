import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parquetReadObjects } from "hyparquet";
import { expect, test } from "vitest";
import { defineSimulation, load, t } from "retick";
import { exportTable } from "retick/node";
import { linesOf, put, recordingOf } from "../batch/support.ts";
import { retick, ROOT, tempFolder } from "../support/cli.ts";
import definition from "./pond.ts";

const SIM = ["--sim", join(ROOT, "tests/experiments/pond.ts"), "--no-compile", "--jobs", 1];
const cwd = tempFolder();
const pond = await load(definition);
put(join(cwd, "runs/a.rtk"), await recordingOf({ seed: 3, settings: { fish: 2, depths: [4, 5] } }, 3, pond));
put(join(cwd, "runs/b.rtk"), await recordingOf({ seed: 4, settings: { big: 2n ** 60n } }, 1, pond));

const rowsOf = (file) => linesOf(join(cwd, file)).map((line) => JSON.parse(line));
const mixedColumns = (rows) =>
  Object.keys(rows[0]).filter(
    (name) => new Set(rows.flatMap((row) => (row[name] === null ? [] : typeof row[name]))).size > 1,
  );

test("a tidy export has the seed and settings, no players, an array as rows, and one type in a column", async () => {
  retick(["export", "runs", ...SIM, "--fields", "Pond", "--tidy", "-o", "tidy.jsonl"], { cwd });
  const rows = rowsOf("tidy.jsonl");
  expect(rows).toHaveLength((4 + 2) * 3);
  expect(rows[9]).toEqual({
    ...{ recording: "runs/a.rtk", seed: 3, fish: 2, "food.growth": 0.5, fate: "none", name: "pond", depths: "[4,5]" },
    ...{
      crashAt: 0,
      big: "1",
      tick: 3,
      index: 0,
      "Pond.eaten": expect.any(Number),
      "Pond.weed": 3,
      "Pond.ripples": `${2n ** 63n}`,
    },
  });
  expect(rows.slice(9, 12).map((row) => row["Pond.weed"])).toEqual([3, 1, null]);
  expect(mixedColumns(rows)).toEqual([]);

  await exportTable(pond, [join(cwd, "runs")], join(cwd, "plain.jsonl"), { fields: ["Pond"] });
  expect(mixedColumns(rowsOf("plain.jsonl"))).toEqual(["Pond.weed[2]", "Pond.ripples"]);
  expect(rowsOf("plain.jsonl")[0]).toHaveProperty("player");
});

test("names that clash say where they are from, a named element stays a column, and a large seed stays exact", async () => {
  const clash = await load(
    defineSimulation({
      id: "clash",
      settings: { tick: t.u8.default(9) },
      input: { seed: t.bool },
      resources: { Row: { cells: t.array(t.u8, 2) } },
      systems: [],
    }),
  );
  put(join(cwd, "clash.rtk"), await recordingOf({ seed: 2n ** 60n + 1n }, 1, clash));
  await exportTable(clash, [join(cwd, "clash.rtk")], join(cwd, "clash.csv"), { tidy: true, fields: ["Row.cells[1]"] });
  const [heading, , row] = readFileSync(join(cwd, "clash.csv"), "utf8").split("\n");
  expect(heading).toBe("recording,seed,settings.tick,tick,player,input.seed,actions,Row.cells[1]");
  expect(row).toContain(",1152921504606846977,9,1,0,false,,0");
});

test.each(["jsonl", "parquet"])("texts and lists are text in %s", async (format) => {
  const fields = { name: t.text(8), items: t.list(t.u8, 3) };
  const values = { name: "é", items: [1, 2] };
  const bags = await load(
    defineSimulation({
      id: "bags",
      components: { Bag: fields },
      kinds: { bag: { capacity: 1, has: ["Bag"] } },
      events: { packed: { fields } },
      setup: ({ spawn }) => void spawn("bag", { Bag: values }),
      systems: [({ events }) => void events.packed.emit(values)],
    }),
  );
  put(join(cwd, "bags.rtk"), await recordingOf({}, 1, bags));
  for (const [prefix, options] of [
    ["bag[0].Bag", { fields: ["bag[0].Bag"] }],
    ["Bag", { table: "entities" }],
    ["packed", { table: "events" }],
  ]) {
    const out = join(cwd, `bags.${format}`);
    await exportTable(bags, [join(cwd, "bags.rtk")], out, { ...options, tidy: true, overwrite: true });
    const file = Uint8Array.from(readFileSync(out)).buffer;
    const rows = format === "jsonl" ? rowsOf("bags.jsonl") : await parquetReadObjects({ file });
    expect(rows.at(-1)).toMatchObject({ [`${prefix}.name`]: "é", [`${prefix}.items`]: "[1,2]" });
  }
});

test("a tidy report is flat, with each seed and setting", () => {
  put(join(cwd, "empty.rtk"), "");
  retick(["verify", "runs", "empty.rtk", ...SIM, "--tidy", "--report", "report.jsonl"], { cwd });
  const rows = rowsOf("report.jsonl");
  expect(rows).toMatchObject([
    { file: "runs/a.rtk", seed: 3, fish: 2, "food.growth": 0.5, status: "ok", "result.note.full": false },
    { seed: 4, big: `${2n ** 60n}`, "result.fish": 5 },
    { seed: null, status: "corrupt", "result.fish": null },
  ]);
  expect(mixedColumns(rows)).toEqual([]);
});
