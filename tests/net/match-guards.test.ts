import { writeFileSync } from "node:fs";
import { join } from "node:path";
import crc32 from "crc-32";
import { defineSimulation, load, RetickError } from "retick";
import { expect, it } from "vitest";
import { retick, ROOT, tempFolder } from "../support/cli.ts";
import { Net } from "./simulator/net.ts";
import tally from "./simulator/tally.ts";

const simulation = await load(tally);
const SHARED = { seed: 3, players: 3, timeout: 20, settings: { length: 200 } };

/** Changes one byte, and the checksum to suit: a CRC changes by the same amount whatever it started from. */
function withByte(bytes, at, value) {
  const changed = bytes.with(at, value);
  const view = new DataView(changed.buffer, bytes.length - 4);
  const [before, after] = [bytes, changed].map((message) => crc32.buf(message.subarray(0, -4)));
  view.setInt32(0, view.getInt32(0, true) ^ before ^ after, true);
  return changed;
}

/** A match with a time-out, a joiner and a spectator, so that it has messages of every kind. */
function eventful(seed, tap) {
  const net = new Net(simulation, SHARED, { seed, delay: 2 });
  const play = (match) => void (match.session.ticks % 7 === 3 && match.submit({ type: "stir", payload: { last: 4 } }));
  const nodes = [0, 1].map((seat) => net.start(seat, { seated: [0, 1], play, isRecorded: true }));
  net.tap = (from, to, bytes) => net.nodes.has(to) && tap(net.nodes.get(to).match, bytes, net.luck);
  net.join(2);
  net.join(3);
  net.run(80);
  net.crash(1);
  net.run(60);
  return nodes;
}

it("a malformed message with a good checksum is refused by name, and breaks no peer", () => {
  const reasons = new Set();
  for (let seed = 0; seed < 8; seed++) {
    eventful(seed, (match, bytes, luck) => {
      const [at, value] = [2 + luck.below(bytes.length - 6), luck.below(256)];
      // One that happens to be well formed is a player's word, and is taken.
      if (!luck.chance(0.05)) return;
      try {
        match.receive(withByte(bytes, at, value));
      } catch (error) {
        if (!(error instanceof RetickError)) throw error;
        reasons.add(error.message.replace(/\d+/g, "N"));
      }
    });
  }
  expect(reasons.size).toBeGreaterThan(5);
  expect([...reasons].filter((reason) => /it is damaged|undefined|Invalid/.test(reason))).toEqual([]);
});

it("a joiner refuses a snapshot that does not have its hash, and does not play", async () => {
  const lossy = { create: () => ({ count: 0 }), save: ({ count }) => Uint8Array.of(count), load: () => ({ count: 0 }) };
  const members = { state: { lossy }, systems: [({ state }) => void state.lossy.count++] };
  const net = new Net(await load(defineSimulation({ id: "lossy", ...members })), { players: 2, window: 0 });
  net.start(0, { seated: [0] });
  const { match } = net.join(1);
  expect(() => net.run(60)).toThrow(/snapshot from player 0 was refused.*stateHash/);
  expect([match.status, match.confirmed.ticks]).toEqual(["joining", 0]);
});

it("compiled systems see the seats that a recording holds", async () => {
  const [{ match, recorder }] = eventful(1, () => {});
  expect(match.confirmed.world.Tally).toMatchObject({ arrivals: 1, departures: 1 });
  const [file, sim] = [join(tempFolder(), "match.rtk"), join(ROOT, "tests/net/simulator/tally.ts")];
  writeFileSync(file, await recorder.finish());
  expect(retick(["build", "--sim", sim]).stdout).toMatch(/count +compiled/);
  expect(retick(["verify", file, "--sim", sim, "--json"]).json.files[0]).toMatchObject({
    status: "ok",
    stateHash: match.confirmed.stateHash,
  });
});
