import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { clip, load } from "retick";
import { diffCapture } from "retick/node";
import { describe, expect, it } from "vitest";
import orbitDefinition from "../../examples/orbit/simulation.ts";
import { river } from "../fixtures/unsound/river.ts";
import { retick, ROOT, tempFolder } from "../support/cli.ts";
import { recorded } from "./support.ts";

const orbit = await load(orbitDefinition);
const boats = await load(river());
const captured = (name) => join(ROOT, "tests/fixtures/orbit", name);
const folder = tempFolder();
let files = 0;

function file(content) {
  const path = join(folder, `capture-${files++}.txt`);
  writeFileSync(path, typeof content === "string" ? content : content.map((row) => JSON.stringify(row)).join("\n"));
  return path;
}

describe("the orbit port", () => {
  it.each([
    ["seed-7.jsonl", 7, 120],
    ["seed-7.csv", 7, 20],
    ["seed-7-spreadsheet.csv", 7, 20],
    ["seed-4294967295.jsonl", 4294967295, 20],
  ])("matches %s to the bit", async (name, seed, compared) => {
    expect(await diffCapture(orbit, captured(name), { seed })).toMatchObject({ status: "ok", compared });
  });

  it("ignores a column of remarks, and says so", async () => {
    expect(
      await diffCapture(orbit, file("tick,Remarks,rngState\n30,looks right,660756205"), { seed: 7 }),
    ).toMatchObject({
      status: "ok",
      values: 1,
      notes: [expect.stringContaining('"Remarks"')],
    });
  });

  it("parts from the build with fused multiply-add at tick 7", () => {
    const args = ["--sim", join(ROOT, "examples/orbit/simulation.ts"), "--seed", 7, "--json"];
    const { status, json } = retick(["diff", ...args, "--capture", captured("seed-7-fma.jsonl")]);
    expect([status, json.status]).toEqual([1, "diverged"]);
    expect(json.divergence).toMatchObject({ tick: 7, lastGoodTick: 6, channel: "state", system: "fall" });
    expect(json.divergence.fields).toMatchObject([{ path: "body[0].Position.y", ulps: 2, expectedHex: "bf30886a" }]);
  });

  it("matches that build within an allowance", async () => {
    const diff = (options) => diffCapture(orbit, captured("seed-7-fma.jsonl"), { seed: 7, ...options });
    expect((await diff({ ulps: 1 })).divergence.tick).toBe(7);
    expect((await diff({ ulps: 2, ticks: 7 })).status).toBe("ok");
    expect((await diff({ tolerance: 1e-8 })).divergence.tick).toBe(7);
    expect((await diff({ tolerance: 0.01 })).status).toBe("ok");
  });

  it("is compared as a recording too, and as a clip", async () => {
    const recording = await recorded(orbit, { seed: 7, ticks: 300 });
    const diff = (recording) => diffCapture(orbit, captured("seed-7.csv"), { recording });
    expect(await diff(recording)).toMatchObject({
      status: "ok",
      compared: 10,
      notes: [expect.stringContaining("10 of 20")],
    });
    expect(await diff(await clip(orbit, recording, { from: 90, to: 150 }))).toMatchObject({
      status: "ok",
      compared: 3,
    });
    expect((await diff(await recorded(orbit, { seed: 8 }))).divergence).toMatchObject({ tick: 30, channel: "rng" });
  });
});

describe("a capture", () => {
  const diff = (content, options) => diffCapture(orbit, file(content), { seed: 7, ...options });
  const [sample] = readFileSync(captured("seed-7.jsonl"), "utf8").split("\n", 1).map(JSON.parse);

  it("may spell names in any case, a C int with a sign, and ticks in any order", async () => {
    const csv = `TICK;RNG State;Body[0].position.X\n60;-717551761;211,981659\n30;0x${sample.rngState.toString(16)};\n`;
    expect(await diff(csv)).toMatchObject({ status: "ok", values: 3 });
  });

  it.each([
    [{ events: { spawned: 1 } }, { path: "events.spawned", expected: 1, actual: 0 }],
    [{ fields: { "body[7].Position.x": 0 } }, { path: "body[7].Position.x", expected: 0, actual: null }],
    [{ fields: { "body[0].Position.x": null } }, { expected: null }],
    [{ fields: { "body[0].Position.x": "nan" } }, { expected: NaN }],
    [{ stateHash: "0123456789ABCDEF" }, { path: "stateHash", expected: "0123456789abcdef" }],
  ])("differs in %j, whatever the allowance", async (more, field) => {
    const { divergence } = await diff([{ tick: 30, ...more }], { tolerance: 1e9, ulps: 2 ** 32 });
    expect(divergence).toMatchObject({ tick: 30, fields: [field] });
  });

  it.each([
    ["tick,body[0].Position.z\n30,1", /Unknown path "body\[0\].Position.z".*body\[N\].Position.x/],
    ["tick,rngState,bodyy\n30,660756205,", /Unknown path "bodyy"/],
    ["tick,body[8].Position.x\n30,1", /slots 0 to 7/],
    ['{"tick":30,"events":{"spawn":0}}', /Line 1: Unknown path "events.spawn"/],
    ['{"tick":30,"feilds":{}}', /Unknown path "feilds"/],
    ['{"tick":30,"fields":{}}', /nothing to compare/],
    ["tick,rngState\n", /nothing to compare/],
    ["tick,rngState\n30,6.61E+08", /Line 2: rngState must be a whole number with all its digits/],
    ["tick,rngState\n30,1\n30,2", /Line 3: Tick 30 has another value/],
    ["tick,rngState\n,1", /Line 2: The tick must be/],
  ])("%j is an error", (content, message) => expect(diff(content)).rejects.toThrow(message));

  it("is an error if it lies wholly outside the run", () =>
    expect(diff([sample], { ticks: 29 })).rejects.toThrow(/outside the run/));

  it("differs if it goes on after the simulation ends", async () => {
    const short = await load(river(undefined, { done: ({ tick }) => tick === 5 }));
    const { divergence, cause } = await diffCapture(short, file([{ tick: 9, "Bank.mood": 0 }]));
    expect([divergence.channel, cause]).toEqual(["result", "The simulation ends at tick 5, and the capture goes on."]);
  });
});

describe("captured inputs", () => {
  const rows = [{ tick: 1, inputs: [{ row: 1 }, { row: -1 }], fields: { "boat[0].Boat.x": 0.2, "boat[1].Boat.x": 0 } }];

  it.each(
    [
      rows,
      "tick,inputs[0].row,inputs[1].row,boat[0].Boat.x\n1,1,-1,0.2",
      "tick,player,row,boat[1].Boat.x\n1,0,1,0\n1,1,-1,0",
    ].map((content) => [content]),
  )("drive the run: %j", async (content) => expect((await diffCapture(boats, file(content))).status).toBe("ok"));

  it("are compared with a recording's", async () => {
    const { divergence } = await diffCapture(boats, file(rows), { recording: await recorded(boats, { players: 2 }) });
    expect(divergence.channel).toBe("input");
    expect(divergence.fields[0]).toMatchObject({ path: "inputs[0].row", expected: 1, actual: 0 });
  });

  it("are nothing to compare while they drive", () =>
    expect(diffCapture(boats, file("tick,row\n1,1"))).rejects.toThrow(/nothing to compare/));
});
