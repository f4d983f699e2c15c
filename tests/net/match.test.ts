import { joinMatch, load, startMatch, verify } from "retick";
import { describe, expect, it } from "vitest";
import { diffDesync } from "../../src/diagnose/diff-desync.ts";
import { readDesyncReport } from "../../src/diagnose/read-desync-report.ts";
import { Net } from "./simulator/net.ts";
import tally from "./simulator/tally.ts";
import { runTrial } from "./simulator/trial.ts";

const simulation = await load(tally);
const shared = (players, more) => ({ seed: 3, players, timeout: 40, settings: { length: 300 }, ...more });
const wiggle = ({ session: { ticks }, address }) => ({ x: ticks % 100, y: address, fire: ticks % 9 === 0 });
const PLAYING = { play: wiggle, isRecorded: true };

function started(players, { link, ...more } = {}) {
  const net = new Net(simulation, shared(players, more), link);
  const nodes = (more.seated ?? [...Array(players).keys()]).map((seat) => net.start(seat, PLAYING));
  net.run(30);
  return { net, nodes };
}

const isOver = (nodes) => () => nodes.every(({ match }) => match.status === "done");
const statesOf = ({ seatChanges }) => seatChanges.map(({ player, state }) => `${player} ${state}`);

async function expectOneEnd(net, nodes) {
  net.until(isOver(nodes));
  const { stateHash } = nodes[0].match.confirmed;
  for (const { match, recorder } of nodes) {
    expect([match.confirmed.stateHash, match.session.stateHash]).toEqual([stateHash, stateHash]);
    expect(verify(simulation, await recorder.finish())).toMatchObject({ status: "ok", stateHash });
  }
}

describe("a seat", () => {
  it.each([0, 1, 2])("times out at one tick everywhere, when player %i goes silent", async (silent) => {
    const { net, nodes } = started(3);
    net.crash(silent);
    const rest = nodes.filter((_, seat) => seat !== silent);
    await expectOneEnd(net, rest);
    expect(rest[0].seatChanges).toEqual([{ tick: expect.any(Number), player: silent, state: "timedOut" }]);
    expect(rest[1].seatChanges).toEqual(rest[0].seatChanges);
    expect([rest[0].match.seats[silent], rest[0].match.confirmed.world.Tally.departures]).toEqual(["empty", 1]);
  });

  it("is taken late, from a snapshot of many pieces, and nobody waits", async () => {
    const { net, nodes } = started(3, { seated: [0, 2], settings: { length: 300, ballast: 20_000 } });
    const joiner = net.join(1, PLAYING);
    expect(joiner.match.status).toBe("joining");
    net.until(() => joiner.match.status === "playing");
    await expectOneEnd(net, [...nodes, joiner]);
    expect(nodes.map(statesOf)).toEqual([["1 joined"], ["1 joined"]]);
    expect(joiner.seatChanges).toEqual(nodes[0].seatChanges);
    expect(Math.max(...nodes.map(({ match }) => match.stats.stalledTicks))).toBeLessThan(12);
  });

  it.each([
    ["joinMatch", 0],
    ["joinMatch", 1],
    ["startMatch", 0],
  ])("is taken back after a reload that calls %s, by player %i, before any time-out", async (call, seat) => {
    const { net, nodes } = started(2, { timeout: 5000 });
    net.crash(seat);
    const again = call === "joinMatch" ? net.join(seat, PLAYING) : net.start(seat, PLAYING);
    await expectOneEnd(net, [nodes[1 - seat], again]);
    expect(statesOf(nodes[1 - seat])).toEqual([`${seat} timedOut`, `${seat} joined`]);
  });

  it("is taken back by a player who reloaded before its first message", async () => {
    const net = new Net(simulation, shared(2));
    await expectOneEnd(net, [net.start(1, PLAYING), net.join(0, PLAYING)]);
  });

  it("is left with no time-out, after the leaver's last action", async () => {
    const { net, nodes } = started(2, { timeout: 5000 });
    const tried = [];
    nodes[1].match.listen({ name: "log", afterTick: ({ actions }) => tried.push(...actions) });
    nodes[0].match.submit({ type: "stir", payload: { first: 7, last: 9 } });
    nodes[0].match.leave();
    net.until(() => nodes[0].match.status === "left");
    net.crash(0);
    await expectOneEnd(net, [nodes[1]]);
    expect(statesOf(nodes[1])).toEqual(["0 left"]);
    expect(tried).toMatchObject([{ player: 0, payload: { first: 7, gap: 0n, last: 9 } }]);
  });

  it("is not given to a second peer while its holder plays", () => {
    const { net, nodes } = started(2);
    const rival = joinMatch(simulation, { ...shared(2), player: 1 });
    net.tap = (_, to, bytes) => to === 1 && rival.receive(bytes);
    net.until(() => {
      rival.advance();
      for (const { bytes } of rival.outgoing()) nodes[0].match.receive(bytes);
      return isOver(nodes)();
    });
    expect(nodes.map(statesOf)).toEqual([[], []]);
  });
});

describe("in a partition", () => {
  it("one side goes on, and the other rejoins by itself", async () => {
    const { net, nodes } = started(5, { settings: { length: 400 } });
    const heard = [];
    nodes[0].match.listen({ name: "log", afterTick: ({ tick }) => heard.push(tick) });
    const first = nodes[0].recorder;
    net.isCut = (from, to) => from < 2 !== to < 2;
    net.run(120);
    expect(nodes.map(({ match }) => match.status)).toEqual(["cutOff", "cutOff", "playing", "playing", "playing"]);
    expect(nodes[0].match.missing).toEqual([2, 3, 4]);
    net.isCut = () => false;
    await expectOneEnd(net, nodes);
    expect(statesOf(nodes[4]).sort()).toEqual(["0 joined", "0 timedOut", "1 joined", "1 timedOut"]);
    expect([heard.at(-1), verify(simulation, await first.finish()).status]).toEqual([400, "ok"]);
  });

  it("a player that is done stays so, though its last hash is lost and it is voted out", async () => {
    const { net, nodes } = started(2, { settings: { length: 60 } });
    net.isCut = (from) => from === 1 && nodes[1].match.confirmed.done && nodes[0].match.status !== "done";
    await expectOneEnd(net, nodes);
    net.run(60);
    expect(nodes[0].match.stats.roundTripMs).toEqual([null, null]);
    expect([nodes[1].match.status, nodes[1].syncs]).toEqual(["done", 1]);
  });

  it("the higher of two seats goes on alone only when it is told that the other is gone", async () => {
    const { net, nodes } = started(2);
    net.crash(0);
    net.run(100);
    expect(nodes[1].match.status).toBe("cutOff");
    nodes[1].match.drop(0);
    await expectOneEnd(net, [nodes[1]]);
  });
});

describe("a spectator", () => {
  it("changes nothing for the players, even when it goes silent", () => {
    const run = (isWatched) => {
      const { net, nodes } = started(2);
      if (isWatched) net.join(9);
      net.run(60);
      net.crash(9);
      return [net.until(isOver(nodes)), nodes.map(({ match }) => [match.stats, match.confirmed.stateHash])];
    };
    expect(run(true)).toEqual(run(false));
  });

  it("outlives the player that serves it, and cannot act", async () => {
    const { net, nodes } = started(3);
    const watcher = net.join(4, PLAYING);
    net.until(() => watcher.match.status === "watching");
    expect(() => watcher.match.submit({ type: "stir" })).toThrow(/spectator cannot/);
    net.crash(1);
    await expectOneEnd(net, [nodes[0], nodes[2], watcher]);
    expect(watcher.syncs).toBe(1);
  });

  it("gets a new snapshot when its state goes wrong, or it has been away too long", async () => {
    const { net, nodes } = started(1, { settings: { length: 4300 }, hashInterval: 20 });
    const watcher = net.join(1, PLAYING);
    net.run(60);
    watcher.match.confirmed.world.Tally.sum++;
    net.until(() => watcher.syncs === 2);
    net.isCut = () => true;
    net.run(3900);
    expect(watcher.match.status).toBe("cutOff");
    net.isCut = () => false;
    await expectOneEnd(net, [...nodes, watcher]);
    expect(watcher.syncs).toBe(3);
  });
});

describe("messages", () => {
  it.each([1, 3, 7])("take at most 40 bytes for an input that always changes, %i ticks one way", (delay) => {
    const { net, nodes } = started(4, { link: { delay } });
    const sizes = [];
    net.tap = (_from, _to, bytes) => sizes.push(bytes.length);
    net.run(250);
    expect(sizes).toHaveLength(250 * 4 * 3);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(40);
    expect(nodes[0].match.stats.roundTripMs.map((ms) => ms && Math.round(ms * 0.06))).toEqual([
      null,
      ...Array(3).fill(expect.toBeOneOf([2 * delay - 1, 2 * delay])),
    ]);
  });

  describe("are refused, and change nothing", () => {
    const open = (player, more) => startMatch(simulation, { ...shared(3), player, ...more });
    const sent = (match, to) => (match.advance({ x: 1 }), match.outgoing().find((message) => message.to === to).bytes);
    const good = sent(open(1), 0);
    const expectRefused = (messages, why, sender) => {
      const [receiver, twin] = [open(0), open(0)];
      for (const bytes of messages) expect(() => receiver.receive(bytes, sender)).toThrow(why);
      expect(sent(receiver, 1)).toEqual(sent(twin, 1));
      receiver.receive(good.slice().buffer);
      expect(sent(receiver, 1)).not.toEqual(sent(twin, 1));
    };

    it.each([
      ["text", "hello", /must be a Uint8Array/],
      ["another's", sent(open(1), 2), /for peer 2/],
      ["of another seed", sent(open(1, { seed: 4 }), 0), /not of this match/],
      ["of another id", sent(open(1, { id: "rematch" }), 0), /not of this match/],
    ])("%s", (_, bytes, why) => expectRefused([bytes], why));

    it("from another sender", () => expectRefused([good], /from peer 1, and came from 2/, 2));

    it("cut short, or with any bit flipped", () => {
      const flipped = (bit) => good.map((byte, at) => (at === bit >> 3 ? byte ^ (1 << (bit & 7)) : byte));
      const damaged = Array.from({ length: good.length * 8 }, (_, bit) => [flipped(bit), good.subarray(0, bit >> 3)]);
      expectRefused(damaged.flat(), /refused|not of this match/);
    });
  });
});

describe("pacing", () => {
  it("slows the faster clock, so that neither waits and both guess as much", () => {
    const net = new Net(simulation, shared(2, { settings: { length: 9999 } }), { delay: 4 });
    const [fast, slow] = [1.04, 1].map((speed, seat) => net.start(seat, { speed, play: wiggle }).match);
    const paces = Array.from({ length: 900 }, () => (net.step(), fast.pace));
    expect([fast.stats.stalls, slow.stats.stalls, slow.pace]).toEqual([0, 0, 1]);
    expect(paces.at(-1)).toBeCloseTo(1 / 1.04, 1);
    expect(Math.max(...paces.slice(1).map((pace, at) => Math.abs(pace - paces[at])))).toBeLessThan(0.01);
    expect(fast.session.ticks - slow.session.ticks).toBeLessThanOrEqual(3);
    expect(fast.stats.rollbackDepth).toBeGreaterThan(0);
  });

  it("takes a new input delay in mid-match, and loses no press", () => {
    const net = new Net(simulation, shared(2), { delay: 5 });
    let calls = 0;
    const nodes = [net.start(0, { play: () => ({ fire: ++calls % 10 === 3 && calls < 200 }) }), net.start(1)];
    net.run(45);
    nodes[0].match.inputDelay = 12;
    net.run(30);
    const { rollbacks } = nodes[1].match.stats;
    net.run(40);
    expect(nodes[1].match.stats.rollbacks).toBe(rollbacks);
    nodes[0].match.inputDelay = 0;
    net.until(isOver(nodes));
    expect(nodes[1].match.confirmed.world.Tally.shots).toBe(20);
  });

  it("plays in lockstep with no delay, and counts the stalls", async () => {
    const { net, nodes } = started(2, { window: 0, inputDelay: 0, settings: { length: 40 } });
    await expectOneEnd(net, nodes);
    expect(nodes[0].match.stats).toMatchObject({ rollbacks: 0, stalls: expect.toSatisfy((stalls) => stalls >= 19) });
  });
});

it("a fault on one machine stops all at one tick, with a report that passes over an empty seat", () => {
  const { net, nodes } = started(4, { seated: [0, 1, 3], link: { delay: 2, jitter: 4, loss: 0.1 } });
  const { confirmed } = nodes[1].match;
  confirmed.listen({ name: "fault", afterTick: ({ tick }) => tick === 50 && confirmed.world.Tally.shots++ });
  net.until(() => nodes.every(({ match }) => match.status === "desynced"));
  expect(nodes.map(({ match }) => match.desync)).toMatchObject(
    [[1], [0, 3], [1]].map((players) => ({ tick: 50, lastAgreedTick: 49, players })),
  );
  expect(diffDesync(simulation, readDesyncReport(nodes[1].match.desync.report()))).toMatchObject({
    divergence: { tick: 50, fields: [{ path: "Tally.shots" }] },
    cause: expect.stringMatching(/but that of player 1,/),
  });
});

it.each([
  [startMatch, {}, /either "player"/],
  [joinMatch, { spectator: 1 }, /"spectator" must be a whole number from 2 to 65535/],
  [startMatch, { player: 1, seated: [0] }, /needs `joinMatch`/],
  [startMatch, { player: 0, seated: [] }, /one seat or more/],
  [startMatch, { player: 0, timeOut: 9 }, /Unknown option "timeOut"/],
])("wrong options are refused: %# %o", (open, options, why) => {
  expect(() => open(simulation, { players: 2, ...options })).toThrow(why);
});

it.each([0, 1, 2, 3, 4])("the simulated network of seed %i ends on one hash", async (seed) => {
  expect((await runTrial(simulation, seed)).finishedPeers).toBeGreaterThan(0);
});
