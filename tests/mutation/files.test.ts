import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { inspect, keepLog, load, loadSave, openPlayback, readRecording, save, saveAsJson, verify } from "retick";
import { diffCapture } from "retick/node";
import { expect, test } from "vitest";
import orbitDefinition from "../../examples/orbit/simulation.ts";
import { summarize } from "../../src/replay/format/summary.ts";
import { collector, miner, play, recorded } from "../replay/support.ts";
import { ROOT, tempFolder } from "../support/cli.ts";
import { forAll, forgeriesOf, jsonEdits, place, refused, unlessRefused } from "./mutate.ts";

const OPTIONS = { keyframeInterval: 40, checkpointInterval: 20, id: "fixed", createdAt: new Date(0) };

/** All that `ok` vouches for. */
function vouchedIn(file) {
  const { simulation, rulesVersion, seed, players, tickRate, ticks, done, stateHash, result } = summarize(
    readRecording(file),
  );
  return { simulation, rulesVersion, seed, players, tickRate, ticks, done, stateHash, result };
}

test("a changed recording is ok from the seed only if all that the verdict vouches for is as it was", async () => {
  const { bytes, hashes } = await recorded(100, OPTIONS, { players: 2 });
  const [vouched, statuses] = [vouchedIn(bytes), new Set()];
  const judge = (file) => {
    const { status, provedFromTick } = verify(miner, file);
    statuses.add(status);
    if (status === "ok" && provedFromTick === 0) {
      expect(vouchedIn(file)).toEqual(vouched);
      expect(inspect(miner, file, { tick: 85 }).stateHash).toBe(hashes[85]);
    }
    const shown = unlessRefused(() => inspect(miner, file, { tick: 80, fromSeed: true }));
    // With no checkpoint left to compare, other inputs are just another run.
    if (shown?.provedFromTick === 0 && status === "ok") expect(shown.stateHash).toBe(hashes[80]);
    unlessRefused(() => inspect(null, file, { tick: 80 }));
    unlessRefused(() => summarize(readRecording(file)));
    unlessRefused(() => openPlayback(miner, file).seek(90));
  };
  forAll(800, fc.property(forgeriesOf(bytes), judge));
  expect([...statuses]).toEqual(expect.arrayContaining(["ok", "corrupt", "diverged", "incompatible", "rejected"]));
  expect(statuses).not.toContain("failed");
});

test("a changed sidecar gives a status", async () => {
  const sidecar = collector();
  const { bytes } = await recorded(100, { ...OPTIONS, sidecar });
  const judge = (file) => void expect(verify(miner, bytes, { sidecar: file }).status).not.toBe("failed");
  forAll(300, fc.property(forgeriesOf(sidecar.bytes()), judge));
});

const logged = miner.start({ seed: 7 });
keepLog(logged, { events: true });
play(logged, 100);
logged.submit({ type: "buy" });

test("a changed binary save is refused, or has the true state and goes on", () => {
  const judge = (file) => {
    const session = unlessRefused(() => loadSave(miner, file));
    if (session) expect([session.stateHash, session.tick().tick]).toEqual([logged.stateHash, 101]);
  };
  forAll(800, fc.property(forgeriesOf(save(logged)), judge));
});

test("a changed JSON save is refused, or is the same session", () => {
  const text = saveAsJson(logged);
  const judge = (change) => {
    const document = change(JSON.parse(text));
    expect([undefined, text]).toContain(unlessRefused(() => saveAsJson(loadSave(miner, JSON.stringify(document)))));
    // As one who edits it on purpose does.
    unlessRefused(() => loadSave(miner, JSON.stringify({ ...document, stateHash: undefined })).tick());
  };
  forAll(700, fc.property(jsonEdits, judge));
});

const orbit = await load(orbitDefinition);
const capture = join(tempFolder(), "capture.txt");
const linesOf = (name, count) =>
  readFileSync(join(ROOT, "tests/fixtures/orbit", name), "utf8")
    .split("\n")
    .slice(0, count);

function compare(text) {
  writeFileSync(capture, text);
  return diffCapture(orbit, capture, { seed: 7, ticks: 200 }).catch(refused);
}

test("a changed CSV capture matches only if its values do, or if it says what it left out", async () => {
  const original = linesOf("seed-7.csv", 3).join("\n");
  const valuesIn = (text) =>
    text
      .split(/[\n,]/)
      .slice(7)
      .map((cell) => Math.fround(cell.replaceAll('"', "")));
  const whole = await compare(original);
  const statuses = new Set();
  const judge = async (at, character) => {
    const text = [...original].with(at % original.length, character).join("");
    const diff = await compare(text);
    statuses.add(diff?.status);
    if (diff?.status === "ok" && diff.values === whole.values) expect(valuesIn(text)).toEqual(valuesIn(original));
    else if (diff?.status === "ok")
      expect(diff.notes.length > 0 || valuesIn(text).length !== 14 || /, *(,|$)/m.test(text)).toBe(true);
  };
  await forAll(250, fc.asyncProperty(place, fc.constantFrom(...'0189-.,;"e x\n[', ""), judge));
  expect([...statuses]).toEqual(expect.arrayContaining(["ok", "diverged", undefined]));
});

test("a changed JSON capture never matches in as many values", async () => {
  const rows = linesOf("seed-7.jsonl", 2).map((line) => JSON.parse(line));
  const textOf = (all) => all.map((row) => JSON.stringify(row)).join("\n");
  const whole = await compare(textOf(rows));
  const judge = async (change) => {
    const changed = change(rows);
    const diff = await compare(textOf(changed));
    if (diff?.status === "ok" && !isDeepStrictEqual(changed, rows)) expect(diff.values).toBeLessThan(whole.values);
  };
  await forAll(200, fc.asyncProperty(jsonEdits, judge));
});
