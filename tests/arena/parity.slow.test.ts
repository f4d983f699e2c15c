import { botInputs, openPlayback, record, verify } from "retick";
import { describe, expect, it } from "vitest";
import { compareBackends } from "../../src/diagnose/parity.ts";
import { BONUSES } from "../../src/systems/bonuses/bonuses.ts";
import { BREEDS } from "../../src/systems/creatures/breeds.ts";
import { PERKS, rankOf } from "../../src/systems/perks/perks.ts";
import { WEAPONS } from "../../src/systems/weapons/weapons.ts";
import { retick } from "../support/cli.ts";
import { simulation } from "./stage.ts";

const hashes = (session) => session.stateHash + session.commandHash;
const horde = (creatures) => ({ mode: "horde", creatures });

describe("the two backends", () => {
  it("agree on each of 2,000 ticks of a horde of 10,000", () => {
    const { status, json } = retick([
      "parity",
      "--set",
      "mode=horde",
      "--set",
      "creatures=10000",
      "--ticks",
      2000,
      "--json",
    ]);
    expect([status, json.status, json.ticks]).toEqual([0, "ok", 2000]);
    const kernels = simulation.definition.systems.flatMap(({ kernel }) => kernel ?? []);
    expect(json.kernels).toEqual([...kernels, "grid"]);
  });

  it.each([0, 1, 2, 3, 5, 31, 33, 511, 513, 1027])("agree on a horde of %d", (creatures) => {
    const report = compareBackends(simulation, { seed: creatures, players: 3, settings: horde(creatures), ticks: 400 });
    expect(report).toMatchObject({ status: "ok", ticks: 400 });
  });

  it.each([2, 3])("agree on a large horde on %d threads", (threads) => {
    expect(compareBackends(simulation, { threads, settings: horde(70_001), ticks: 40 })).toMatchObject({
      status: "ok",
      ticks: 40,
    });
  });

  it("agree with every creature and shot in one spot", () => {
    const [ts, wasm] = ["ts", "wasm"].map((backend) => simulation.start({ backend, settings: horde(3000) }));
    for (const session of [ts, wasm]) {
      session.edit(({ Position, query }) => query([Position]).forEach((id) => (Position.x[id] = Position.y[id] = 640)));
      for (let tick = 0; tick < 60; tick++) session.tick();
    }
    expect(hashes(wasm)).toBe(hashes(ts));
  });

  it("agree through bot games that reach every weapon, breed, bonus and perk", () => {
    const reached = new Set();
    const driver = (session) => {
      const { world } = session;
      for (const { weapon } of world.events.fire) reached.add(weapon);
      for (const { breed } of world.events.death) reached.add(breed);
      for (const { bonus } of world.events.pickup) reached.add(bonus);
      for (let player = 0; player < world.players; player++) {
        for (const { name, index } of PERKS.list) if (rankOf(world, player, index) > 0) reached.add(name);
      }
      return botInputs(session);
    };
    for (const [seed, players] of [
      [1, 4],
      [2, 1],
    ]) {
      expect(compareBackends(simulation, { seed, players, ticks: 20_000, driver }).divergence).toBeNull();
    }
    const features = [WEAPONS, BREEDS, BONUSES, PERKS].flatMap(({ names }) => names);
    expect(features.filter((name) => !reached.has(name))).toEqual([]);
  });
});

it("any split of the parallel kernels' ranges gives the same hash", () => {
  const [whole, split] = [0, 1].map(() => simulation.start({ players: 2, settings: horde(2500) }));
  let cuts = 0;
  split.pipeline.execution.splitRanges((begin, end) =>
    [0, 1, 2].map(() => begin + ((++cuts * 7919) % (end - begin + 1))).sort((a, b) => a - b),
  );
  for (let tick = 0; tick < 300; tick++) {
    for (const session of [whole, split]) session.tick(botInputs(session));
    expect(hashes(split)).toBe(hashes(whole));
  }
  expect(cuts).toBe(300 * 4 * 3);
});

describe.each(["survival", "rush", "quest", "horde"])("in %s", (mode) => {
  it.each([
    [1, "ts", "wasm"],
    [1, "wasm", "ts"],
    [4, "ts", "wasm"],
    [4, "wasm", "ts"],
  ])("with %d players, live play on %s equals playback and verification on %s", async (players, live, backend) => {
    const session = simulation.start({ seed: 9, players, backend: live, settings: { mode, quest: 5, creatures: 203 } });
    const recorder = record(session);
    const expected = [];
    while (!session.done && session.ticks < 1500) {
      session.tick(botInputs(session));
      expected.push(hashes(session));
    }
    const bytes = await recorder.finish();
    expect(verify(simulation, bytes, { backend })).toMatchObject({
      status: "ok",
      stateHash: session.stateHash,
      result: session.result,
    });
    const playback = openPlayback(simulation, bytes, { backend });
    expect(expected.map(() => (playback.step(), hashes(playback.session)))).toEqual(expected);
  });
});
