import { load, record, startPeer, verify } from "retick";
import { arena } from "retick/arena";
import { describe, expect, it } from "vitest";
import { timeRollback } from "../../src/bench/rollback.ts";
import { river } from "../fixtures/unsound/river.ts";
import { network, rowing, straightRun } from "./network.ts";

const simulation = await load(river());
const MATCH = { seed: 3, players: 4, settings: { boats: 4 } };
const hashesOf = ({ ticks, stateHash, commandHash }) => ({ ticks, stateHash, commandHash });

function expectStraight(peers, straight) {
  for (const { confirmed, session, desync } of peers) {
    expect([hashesOf(confirmed), hashesOf(session), desync]).toEqual([
      hashesOf(straight),
      hashesOf(straight),
      undefined,
    ]);
  }
}

describe("four peers on a bad link", () => {
  it("end 10,000 ticks on the hash of a straight run, and late inputs raise no false desync", async () => {
    const { peers, play } = network(simulation, MATCH);
    const recorder = record(peers[1].confirmed);
    const seen = [];
    peers[2].listen({ name: "log", afterTick: ({ tick }) => seen.push(tick) });
    let furthest = 0;
    play(10_000, rowing, ({ session, confirmed }) => (furthest = Math.max(furthest, session.ticks - confirmed.ticks)));

    const straight = straightRun(simulation, MATCH, 10_000, rowing);
    expectStraight(peers, straight);
    expect(Math.min(...peers.map(({ rollbacks }) => rollbacks))).toBeGreaterThan(1000);
    expect(furthest).toBeLessThanOrEqual(8);
    expect(seen).toEqual(Array.from({ length: 10_000 }, (_, at) => at + 1));
    expect(verify(simulation, await recorder.finish())).toMatchObject({ status: "ok", stateHash: straight.stateHash });
  });

  it("play the arena on both backends", async () => {
    const game = await load(arena);
    const match = { seed: 7, players: 4 };
    const fields = Object.entries(arena.schema.input);
    const turn = (player, step) => {
      const phase = Math.floor(step / (9 + player));
      return {
        input: Object.fromEntries(
          fields.map(([name, { type }], at) => [name, type === "bool" ? (phase + at) % 4 > 0 : ((phase + at) % 3) - 1]),
        ),
      };
    };
    const { peers, play } = network(game, match, { each: (player) => ({ backend: player % 2 ? "ts" : "wasm" }) });
    play(900, turn);
    expectStraight(peers, straightRun(game, match, 900, turn));
  });

  it.each([
    { window: 0, inputDelay: 0 },
    { window: 0, inputDelay: 4 },
    { window: 3, inputDelay: 0, hashInterval: 10 },
  ])("keep to the window with %o", (options) => {
    const { peers, play } = network(simulation, { ...MATCH, ...options }, { delay: 9 });
    let furthest = 0;
    play(200, rowing, ({ session, confirmed }) => (furthest = Math.max(furthest, session.ticks - confirmed.ticks)));
    expectStraight(peers, straightRun(simulation, { ...MATCH, ...options }, 200, rowing));
    expect(furthest).toBe(options.window);
  });

  it("end where the confirmed run ends, though a prediction ended sooner", async () => {
    const race = await load(river(undefined, { done: ({ Boat }) => Boat.x[3] > 9 }));
    const { peers, play } = network(race, { ...MATCH, hashInterval: 50 });
    play(1000, rowing);
    expectStraight(peers, straightRun(race, MATCH, 1000, rowing));
    expect(peers.map((peer) => [peer.status, peer.advance()])).toEqual(Array(4).fill(["done", false]));
  });
});

describe("commands", () => {
  function played(present) {
    const [heard, cancelled, straight] = [[], [], []];
    const own = { present, onCommand: (one) => heard.push(one), onCancel: (one) => cancelled.push(one) };
    const { play } = network(simulation, MATCH, {
      each: (player) => (player === 0 ? own : {}),
    });
    // Idle ticks at the end leave time for the last cancellations.
    const turn = (player, step) => (step > 470 ? {} : rowing(player, step));
    play(500, turn);
    straightRun(simulation, MATCH, 500, turn, ({ tick, commands }) => {
      for (const values of commands.splash) straight.push({ tick, type: "splash", values });
    });
    return { heard, cancelled, straight };
  }

  it("play once when confirmed", () => {
    const { heard, straight } = played("confirmed");
    expect(heard).toEqual(straight);
  });

  it("play when predicted, are not played again after a rollback, and are caught up on", () => {
    const { heard, cancelled, straight } = played("predicted");
    expect(new Set(heard.map(({ tick, values }) => `${tick} ${values.player}`)).size).toBe(heard.length);
    expect([cancelled.length > 0, heard.length - cancelled.length]).toEqual([true, straight.length]);
  });
});

it("a listener's action reaches every peer", () => {
  const { peers, play } = network(simulation, MATCH);
  const tried = [];
  peers[3].listen({ name: "payer", afterTick: ({ tick }, turn) => tick === 20 && turn.submit({ type: "pay" }) });
  peers[0].listen({ name: "watcher", afterTick: ({ actions }) => tried.push(...actions) });
  play(60, () => ({}));
  expect(tried).toMatchObject([{ type: "pay", player: 3, accepted: true }]);
});

describe("a peer refuses", () => {
  const peer = (player, options) => startPeer(simulation, { ...MATCH, player, ...options });
  const good = peer(1).messageFor(0);

  it.each([
    ["text", JSON.stringify(good), /Parse it/],
    ["another's message", peer(1).messageFor(2), /for player 2/],
    ["another match", peer(1, { seed: 4 }).messageFor(0), /another match/],
    ["an impossible input", { ...good, turns: [["00"], ["80"]] }, /no player can give/],
    ["an unknown action", { ...good, turns: [["00", "steal", ""]] }, /Unknown action/],
    ["a gap", { ...good, skips: [5, 0] }, /never had/],
    ["a flood", { ...good, turns: Array(5000).fill(["00"]) }, /at most 2048/],
  ])("%s, and changes nothing", (_, message, why) => {
    const receiver = peer(0);
    expect(() => receiver.receive(message)).toThrow(why);
    expect(receiver.messageFor(1).has).toEqual([0, 0]);
  });

  it("wrong options, inputs and actions", () => {
    expect(() => peer(4)).toThrow(/"player" must be a whole number from 0 to 3/);
    expect(() => peer(0, { windw: 1 })).toThrow(/Unknown option "windw"/);
    expect(() => peer(0).advance([{ row: 1 }])).toThrow(/as one object/);
    expect(() => peer(0).submit({ type: "pay", player: 1 })).toThrow(/acts for player 0/);
  });
});

it("the benchmark runs the ticks that it claims to", async () => {
  const ticks = [];
  const counting = await load(river(({ tick }) => ticks.push(tick)));
  const { samples } = timeRollback(counting, {}, 0);
  const again = [121, 122, 123, 124, 125, 126, 127, 128];
  expect(ticks.slice(-8 * samples)).toEqual(Array(samples).fill(again).flat());
});
