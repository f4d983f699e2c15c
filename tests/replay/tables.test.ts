import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { parquetReadObjects } from "hyparquet";
import { describe, expect, test } from "vitest";
import { botInputs, record } from "retick";
import { exportTable } from "retick/node";
import { retick, ROOT, tempFolder } from "../support/cli.ts";
import { MINER, miner } from "./support.ts";

const folder = tempFolder();
const file = join(folder, "run.rtk");
const session = miner.start({ seed: 7, players: 2 });
const recorder = record(session);
const live = { ticks: [], events: [], rocks: [] };
while (session.ticks < 250) {
  const { tick, events } = session.tick(botInputs(session));
  const { Position, inputs, query, Score } = session.world;
  for (const { aim, dx } of inputs)
    live.ticks.push([tick, dx, aim, Position.x[1], Position.drift[1], Number(Score.points)]);
  for (const { gold, x } of events.found) live.events.push([tick, gold, x]);
  for (const rock of query(["rock"])) live.rocks.push([tick, Position.x[rock]]);
}
const bytes = await recorder.finish();
writeFileSync(file, bytes);

const READERS = {
  csv: (content) => parse(content, { columns: true }),
  jsonl: (content) =>
    String(content)
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line)),
  parquet: (content) => parquetReadObjects({ file: new Uint8Array(content).buffer }),
};

describe.each(Object.keys(READERS))("an export to %s equals the live run, bit for bit,", (format) => {
  async function exported(options, columns) {
    const out = join(folder, `table.${format}`);
    await exportTable(miner, [file], out, { ...options, overwrite: true });
    const rows = await READERS[format](readFileSync(out));
    return rows.map((row) => ["tick", ...columns].map((name) => Number(row[name])));
  }

  test("in inputs and observations", async () => {
    const columns = ["dx", "aim", "miner[1].Position.x", "miner[1].Position.drift", "Score.points"];
    const [start, ...rows] = await exported({ fields: ["miner[1].Position", "Score"] }, columns);
    expect([start[0], rows]).toEqual([0, live.ticks]);
  });

  test("in events, entities and actions", async () => {
    expect(await exported({ table: "events" }, ["found.gold", "found.x"])).toEqual(live.events);
    expect(await exported({ table: "entities", where: "rock" }, ["Position.x"])).toEqual(live.rocks);
    expect((await exported({ table: "actions", to: 100 }, ["player"])).flat()).toEqual([97, 0, 97, 1]);
    expect(await exported({ table: "actions", to: 5 }, [])).toEqual([]);
  });
});

test("a Parquet export of many row groups keeps every row", async () => {
  const [copies, out] = [tempFolder(), join(folder, "many.parquet")];
  for (let copy = 0; copy < 20; copy++) writeFileSync(join(copies, `${copy}.rtk`), bytes);
  const { rows } = await exportTable(miner, [copies], out, { table: "entities" });
  const read = await READERS.parquet(readFileSync(out));
  expect([read.length, read.at(-1)["Position.x"]]).toEqual([rows, live.rocks.at(-1)[1]]);
  expect(rows * Object.keys(read[0]).length).toBeGreaterThan(2 ** 19);
});

test("a name that looks like a formula stays text in a spreadsheet", () => {
  const cwd = tempFolder();
  writeFileSync(join(cwd, "=1+1.rtk"), bytes);
  retick(["export", "=1+1.rtk", ...MINER, "-o", "out.csv"], { cwd });
  expect(READERS.csv(readFileSync(join(cwd, "out.csv")))[0].recording).toBe("'=1+1.rtk");
});

test("an export that fails names the file, and leaves nothing behind", async () => {
  const place = tempFolder();
  writeFileSync(join(place, "bad.rtk"), "nonsense");
  await expect(exportTable(miner, [file, place], join(place, "out.csv"))).rejects.toThrow("bad.rtk: The file is not");
  expect([existsSync(join(place, "out.csv")), readdirSync(place)]).toEqual([false, ["bad.rtk"]]);
});

describe("--inputs", () => {
  let count = 0;
  function runWith(content, extension = "csv", simulation = MINER) {
    const inputs = join(folder, `inputs-${count++}.${extension}`);
    writeFileSync(inputs, content);
    return retick(["run", ...simulation, "--seed", 7, "--inputs", inputs, "--json"]);
  }

  test.each(["csv", "jsonl"])("replays an export to %s, actions and all", async (format) => {
    const out = join(folder, `round-trip.${format}`);
    await exportTable(miner, [file], out, { fields: ["miner[0].Bag"] });
    expect(runWith(readFileSync(out), format).json).toMatchObject({ ticks: 250, stateHash: session.stateHash });
  });

  test.each([
    ["a clean file", "tick,dx,aim,dig\n1,0.5,-1.25,true\n1200,1,0,false\n"],
    [
      "a spreadsheet's",
      "\uFEFFMy inputs;;;\r\n\r\nTick;DX;Aim;Dig;Notes\r\n1;0,5;-1,25;TRUE;go\r\n;;;\r\n1.200;1;;FALSE\r\n",
    ],
  ])("reads %s", (_, content) => {
    const expected = miner.start({ seed: 7 });
    expected.tick([{ dx: 0.5, aim: -1.25, dig: true }]);
    while (expected.ticks < 1200) expected.tick([{ dx: expected.ticks === 1199 ? 1 : 0 }]);
    expect(runWith(content).json.stateHash).toBe(expected.stateHash);
  });

  test("with actions alone, passes over a column of remarks, and refuses a misspelt one", () => {
    const order = '"[{""type"":""form"",""payload"":{""name"":""a"",""stops"":[3]}}]"';
    const [remarked, misspelt] = [`tick,actions,Remarks\n1,${order},go\n`, `tick,actoins\n1,${order}\n`].map(
      (content) => runWith(content, "csv", ["--sim", join(ROOT, "tests/released/caravan.ts")]),
    );
    expect([remarked.json.result.camels, remarked.stderr]).toEqual([40, expect.stringContaining("Remarks")]);
    expect(misspelt).toMatchObject({ status: 2, stderr: expect.stringContaining('Unknown column "actoins"') });
  });

  test.each([
    ["tick,dxx\n1,1\n", 'Unknown column "dxx"'],
    ["tick,dx\n1,1\n\n2,fast\n", 'Line 4: The input field "dx" must be a finite number, not "fast"'],
    ["tick,dx\n1,1\n1,0\n", "has a row for tick 1 already"],
    ["tick,dx\n0,1\n", "The first step is tick 1"],
    ["tick,dx\n1,0,5\n", "a column with no name"],
  ])("refuses %j", (content, message) => {
    expect(runWith(content)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});
