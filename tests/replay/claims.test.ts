// Files that are well formed and wrong.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateRawSync } from "node:zlib";
import { clip, defineSimulation, inspect, load, loadSave, readRecording, record, saveAsJson, t, verify } from "retick";
import { expect, test } from "vitest";
import { describeBatch } from "../../src/cli/reports/batch.ts";
import { describeRecording } from "../../src/cli/reports/info.ts";
import { Tally } from "../../src/node/batch/tally.ts";
import { readInputScript } from "../../src/node/tables/input-script.ts";
import { encodeEnding } from "../../src/replay/format/ending.ts";
import { encodeHeader } from "../../src/replay/format/header.ts";
import { summarize } from "../../src/replay/format/summary.ts";
import { retick, tempFolder } from "../support/cli.ts";
import { defineMiner, walk } from "./miner.ts";
import { chunkOf, forge, miner, MINER, play, recorded } from "./support.ts";

const cwd = tempFolder();
const { bytes, hashes, session } = await recorded(100, { keyframeInterval: 40 });
const put = (name, content) => (writeFileSync(join(cwd, name), content), name);

function withTable(file, kind, table) {
  const packed = deflateRawSync(table);
  const body = packed.length < table.length ? packed : table;
  return forge(file, (parts) => Object.assign(chunkOf(parts, kind), { body, size: table.length }));
}

const withHeader = (changes, file = bytes, assets = {}) =>
  withTable(file, "header", encodeHeader({ ...readRecording(file).header, ...changes }, assets));

test("a file is held to its tick rate, its description's length and its embedded assets", async () => {
  expect(verify(miner, withHeader({})).status).toBe("ok");
  expect(verify(miner, withHeader({ tickRate: 600 }))).toMatchObject({
    status: "incompatible",
    reason: expect.stringContaining("600 ticks a second"),
  });
  expect(verify(miner, withHeader({ description: "x".repeat(10_001) })).status).toBe("corrupt");
  const mapped = await load(defineSimulation({ id: "mapped", assets: { map: t.bytes }, systems: [] }), {
    assets: { map: Uint8Array.of(1) },
  });
  const embedding = await record(mapped.start(), { embedAssets: true }).finish();
  expect(verify(mapped, embedding).status).toBe("ok");
  expect(verify(mapped, withHeader({}, embedding, { map: Uint8Array.of(2) })).reason).toContain('embedded asset "map"');
});

test("actions in an order that no run gives are corrupt", async () => {
  const pair = miner.start({ players: 2 });
  const recorder = record(pair);
  play(pair, 90);
  pair.tick([], { logged: [1, 0].map((player) => ({ type: "buy", player, payload: Uint8Array.of(0) })) });
  expect(verify(miner, await recorder.finish())).toMatchObject({
    status: "corrupt",
    reason: expect.stringContaining("order of their players"),
  });
});

test("what rests on a keyframe says so, and from the seed a forged one is found out", async () => {
  const cheat = await load(defineMiner({ systems: [walk, ({ Score }) => void Score.points++] }));
  const forged = (await recorded(100, { keyframeInterval: 40 }, {}, cheat)).bytes;
  expect(inspect(miner, forged, { tick: 80 })).toMatchObject({ provedFromTick: 80 });
  expect(() => inspect(miner, forged, { tick: 80, fromSeed: true })).toThrow("parts from the recording");
  await expect(clip(miner, forged, { from: 80, to: 80, fromSeed: true })).rejects.toThrow("parts from the recording");
  expect(inspect(miner, bytes, { tick: 85, fromSeed: true })).toMatchObject({
    provedFromTick: 0,
    stateHash: hashes[85],
  });

  const exported = (...flags) =>
    retick(["export", ...MINER, put("run.rtk", bytes), "--from", 90, "-o", "out.csv", "--force", "--json", ...flags], {
      cwd,
    });
  const [trusting, recomputed] = [exported(), exported("--from-seed")];
  expect([trusting.json.files[0].provedFromTick, trusting.stderr]).toEqual([
    80,
    expect.stringContaining("nothing has checked"),
  ]);
  expect([recomputed.json.files[0].provedFromTick, recomputed.stderr]).toEqual([0, ""]);
});

test("a batch's summary names the files that are ok only from a keyframe", async () => {
  const tally = new Tally(["whole", "cut"]);
  tally.add({ file: "whole", ...verify(miner, bytes) });
  tally.add({ file: "cut", ...verify(miner, await clip(miner, bytes, { from: 50 })) });
  expect(describeBatch(tally).join("\n")).toMatch(
    /2 ok\.\n.* 1 did not follow from the seed.*\n {2}cut, from tick 50\n/,
  );
});

test("neither a file's name nor its text makes a line of its own, or a flood", () => {
  const failure = {
    tick: 100,
    system: "dig",
    message: `\nok  a.rtk${" spam".repeat(200_000)}`,
    frame: new Uint8Array(0),
    actions: [],
  };
  const file = put(
    "x\nok  b.rtk",
    withTable(bytes, "ending", encodeEnding({ cause: "failure", done: false, failure })),
  );
  const { status, stdout } = retick(["verify", ...MINER, file], { cwd });
  expect([status, stdout.length < 20_000, /^ok/m.test(stdout)]).toEqual([1, true, false]);
});

test("a chunk may hold only so much text for its size", () => {
  const inflating = withTable(
    bytes,
    "ending",
    encodeEnding({ cause: "finished", done: false, result: "0".repeat(6e6) }),
  );
  expect(verify(miner, inflating)).toMatchObject({
    status: "rejected",
    reason: expect.stringContaining("limits.decodedBytes"),
  });
  expect(verify(miner, inflating, { limits: { decodedBytes: 1e7 } }).status).toBe("diverged");
});

test("a recorder writes no text that a reader would refuse", async () => {
  const wordy = await load(defineSimulation({ id: "wordy", systems: [], result: () => "0".repeat(6e6) }));
  expect(verify(wordy, await record(wordy.start()).finish()).status).toBe("ok");
});

test("info lists only the first of many markers, and describes a save", () => {
  const markers = Array.from({ length: 200_000 }, (_, tick) => ({ tick, name: "hit" }));
  expect(describeRecording({ ...summarize(readRecording(bytes)), markers }).at(-1)).toMatch(/and 199,900 more/);
  expect(retick(["info", put("slot.json", saveAsJson(session)), "--json"], { cwd }).json).toMatchObject({
    kind: "save",
    status: "ok",
    verified: false,
    ticks: 100,
    seed: 7,
  });
});

test("a JSON save notices an edit outside its state, and not a new layout", () => {
  const document = JSON.parse(saveAsJson(session));
  const loading = (changed) => () => loadSave(miner, JSON.stringify(changed));
  expect(loading({ ...document, seed: 8 })).toThrow('"checksum"');
  expect(loading({ ...document, settings: { ...document.settings, speed: 9 } })).toThrow('"checksum"');
  expect(loading({ ...document, seed: 8, stateHash: undefined })().seed).toBe(8);
  expect(loading(Object.fromEntries(Object.entries(document).reverse()))().stateHash).toBe(hashes[100]);
});

test("a snapshot keeps the actions that it was taken with, and fits no session that lacks their player", () => {
  const pair = miner.start({ players: 2 });
  pair.submit({ type: "buy", player: 1 });
  const snapshot = pair.snapshot();
  for (let count = 0; count < 200_000; count++) pair.submit({ type: "buy" });
  pair.restore(snapshot);
  pair.submit({ type: "buy" });
  expect([snapshot.submitted.length, pair.tick().actions.length]).toEqual([1, 2]);
  expect(() => miner.start().restore({ ...miner.start().snapshot(), submitted: snapshot.submitted })).toThrow(
    "no player 1",
  );
});

test("a table of inputs may have its rows in any order, and none twice", async () => {
  const script = (rows) => readInputScript(miner, join(cwd, put("inputs.csv", `tick,player,dx\n${rows}`)));
  const [driven, direct] = [0, 1].map(() => miner.start({ players: 2 }));
  const { driver } = await script("3,1,1\n1,0,-1\n3,0,0.5");
  for (const inputs of [[{ dx: -1 }], [], [{ dx: 0.5 }, { dx: 1 }]]) {
    driven.tick(driver(driven));
    direct.tick(inputs);
  }
  expect(driven.stateHash).toBe(direct.stateHash);
  await expect(script("3,1,1\n1,0,1\n3,1,0")).rejects.toThrow("Line 4: Player 1 has a row for tick 3");
});

test("an instance's getters give a spawn and an input their fields", () => {
  class Point {
    get x() {
      return 3;
    }

    get dx() {
      return 1;
    }
  }
  const own = miner.start();
  own.edit(({ spawn, Position }) => expect(Position.x[spawn("rock", { Position: new Point() })]).toBe(3));
  own.tick([new Point()]);
  expect(own.world.inputs[0].dx).toBe(1);
});
