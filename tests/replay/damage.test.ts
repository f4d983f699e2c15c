import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { inspect, loadSave, readRecording, repair, verify } from "retick";
import { miner, recorded } from "./support.ts";

const OPTIONS = { keyframeInterval: 40, checkpointInterval: 20, id: "fixed", createdAt: new Date(0) };
const { bytes, hashes } = await recorded(100, OPTIONS);

test("every truncation is incomplete with true data, or corrupt if the header is cut", () => {
  const statuses = [];
  for (let length = 0; length < bytes.length; length++) {
    const { status, ticks, stateHash } = verify(miner, bytes.subarray(0, length));
    if (status === "incomplete") expect(stateHash).toBe(hashes[ticks]);
    if (status !== statuses.at(-1)) statuses.push(status);
  }
  expect(statuses).toEqual(["corrupt", "incomplete"]);
});

test("every bit flip is corrupt", () => {
  const statuses = new Set();
  const flipped = bytes.slice();
  for (let bit = 0; bit < bytes.length * 8; bit++) {
    flipped[bit >> 3] ^= 1 << (bit & 7);
    statuses.add(verify(miner, flipped).status);
    flipped[bit >> 3] = bytes[bit >> 3];
  }
  expect([...statuses]).toEqual(["corrupt"]);
});

test("bytes after the ending are corrupt", () => {
  for (const extra of [Buffer.of(0), bytes])
    expect(verify(miner, Buffer.concat([bytes, extra])).status).toBe("corrupt");
});

test.each([true, false])("a recording loads at byte offsets 0 to 7 (compression: %s)", async (compression) => {
  const file = (await recorded(100, { ...OPTIONS, compression })).bytes;
  for (let offset = 0; offset < 8; offset++) {
    const shifted = new Uint8Array(new ArrayBuffer(file.length + 16), offset, file.length);
    shifted.set(file);
    expect(verify(miner, shifted).status).toBe("ok");
    expect(inspect(miner, shifted, { tick: 85 }).stateHash).toBe(hashes[85]);
  }
});

test("repair makes a sound file of what comes before a cut or damage", async () => {
  const damaged = bytes.slice();
  damaged[bytes.length - 150] ^= 1;
  for (const broken of [bytes.subarray(0, bytes.length - 150), damaged]) {
    const repaired = await repair(miner, broken);
    expect(verify(miner, repaired)).toMatchObject({
      status: "ok",
      ticks: 80,
      provedFromTick: 0,
      stateHash: hashes[80],
    });
    expect(readRecording(repaired).metadata).toMatchObject({ id: "fixed", keyframeInterval: 40 });
  }
});

test("files of format version 1 stay readable", () => {
  const fixture = (name) => readFileSync(new URL(`../fixtures/format-1/${name}`, import.meta.url));
  const verdict = verify(miner, fixture("miner.rtk"), { sidecar: fixture("miner.rtkc") });
  expect(verdict).toMatchObject({ status: "ok", stateHash: hashes[100] });
  for (const name of ["miner.rtks", "miner.json"]) expect(loadSave(miner, fixture(name)).stateHash).toBe(hashes[100]);
});
