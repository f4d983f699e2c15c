import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "retick";
import { describe, expect, it } from "vitest";
import { diffDesync } from "../../src/diagnose/diff-desync.ts";
import { readDesyncReport } from "../../src/diagnose/read-desync-report.ts";
import { fixture } from "../diagnose/support.ts";
import { river } from "../fixtures/unsound/river.ts";
import { retick, tempFolder } from "../support/cli.ts";
import { network, rowing } from "./network.ts";

const simulation = await load(river());

/** Something on player 1's machine changes its confirmed session after a tick. */
function desynced(after, fault, options) {
  const { peers, play } = network(simulation, { seed: 3, players: 3, ...options });
  peers[1].confirmed.listen({ name: "fault", afterTick: ({ tick }) => tick === after && fault(peers[1].confirmed) });
  play(200, rowing);
  return peers;
}

const bump = ({ world }) => (world.Bank.mood = 1);
const reportsOf = (peers) => peers.map(({ desync }) => readDesyncReport(desync.report()));

describe("a fault on one machine", () => {
  const peers = desynced(40, bump);

  it("stops every peer at the same tick", () => {
    expect(peers.map(({ desync }) => desync)).toMatchObject(
      [[1], [0, 2], [1]].map((players) => ({ tick: 40, lastAgreedTick: 39, players })),
    );
    expect(peers.map((peer) => [peer.status, peer.advance()])).toEqual(Array(3).fill(["desynced", false]));
  });

  it("leaves a report with every action and its outcome", () => {
    const [{ actions }] = reportsOf(peers);
    expect(actions.map(({ tick, player }) => [tick, player])).toEqual(
      [13, 14, 15, 24, 26, 28, 35, 38].map((tick, at) => [tick, at % 3]),
    );
    expect(actions).toContainEqual(expect.objectContaining({ accepted: false, reason: "Too poor." }));
    expect(actions).toContainEqual(expect.objectContaining({ accepted: true }));
  });

  it("is located by diff from that peer's report, or from two", () => {
    const files = peers.map(({ desync }, player) => {
      const file = join(tempFolder(), `${player}.json`);
      writeFileSync(file, desync.report());
      return file;
    });
    const diff = (...given) => retick(["diff", ...given, "--sim", fixture("river"), "--json"]);
    for (const { status, json } of [diff(files[1]), diff(files[0], files[1])]) {
      expect([status, json.status]).toEqual([1, "diverged"]);
      expect(json.divergence).toMatchObject({
        tick: 40,
        lastGoodTick: 39,
        fields: [{ path: "Bank.mood", expected: 0, actual: 1 }],
      });
      expect(json.cause).toMatch(/but that of player 1.*No system writes Bank.mood/);
    }
    expect(diff(files[0]).json).toMatchObject({
      divergence: { fields: [] },
      cause: expect.stringMatching(/player 1.*get one from there/),
    });
  });

  it("is given as a window when hashes are sparse", () => {
    const { divergence } = diffDesync(simulation, reportsOf(desynced(33, bump, { hashInterval: 20 }))[1]);
    expect(divergence).toMatchObject({ tick: 40, lastGoodTick: 20, fields: [{ path: "Bank.mood" }] });
  });

  it("may be an action that went to one peer alone", () => {
    const reports = reportsOf(desynced(50, (session) => session.submit({ type: "pay", payload: { coins: 1 } })));
    expect(diffDesync(simulation, reports[0], reports[1])).toMatchObject({
      divergence: { tick: 51, channel: "action" },
      effect: { fields: [{ path: "Bank.coins" }] },
    });
    expect(() => diffDesync(simulation, reports[0], reportsOf(peers)[0])).toThrow(/different desyncs/);
  });

  it("may be in the setup", async () => {
    let starts = 0;
    const fickle = await load(river(undefined, { setup: ({ Bank }) => void (Bank.coins = starts++ === 1 ? 9 : 0) }));
    const { peers, play } = network(fickle, { players: 2, window: 0 });
    play(10, () => ({}));
    expect(diffDesync(fickle, reportsOf(peers)[1]).divergence).toMatchObject({
      tick: 0,
      lastGoodTick: null,
      fields: [{ actual: 9 }],
    });
  });

  it.each([
    { kind: "x" },
    { version: 2 },
    { frames: [] },
    { frames: ["zz"] },
    { hashes: [] },
    { lastAgreed: null },
    { actions: [1] },
  ])("a report with %j is refused", (damage) =>
    expect(() => readDesyncReport(JSON.stringify({ ...reportsOf(peers)[0], ...damage }))).toThrow(/desync report/),
  );
});
