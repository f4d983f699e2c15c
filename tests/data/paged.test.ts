import { describe, expect, test } from "vitest";
import { defineSimulation, load, openPlayback, readRecording, startWorlds, t, verify } from "retick";
import { chunkOf, forge, recorded } from "../replay/support.ts";

const tally = { create: () => ({ count: 0 }), save: ({ count }) => new Uint8Array(count % 3000).fill(count) };
const quarry = (hash, more = {}) =>
  load(
    defineSimulation({
      id: "quarry",
      hash,
      components: { Stone: { mass: t.f32 } },
      resources: { Pit: { depth: t.array(t.u32, 100_000) } },
      kinds: { stone: { has: ["Stone"] } },
      streams: ["main"],
      setup({ Pit, rng }) {
        for (let at = 0; at < Pit.depth.length; at++) Pit.depth[at] = rng.main.below(2 ** 30);
      },
      systems: [
        function dig({ Pit, Stone, rng, tick, spawn, despawn, query }) {
          Pit.depth[rng.main.below(100_000)] = 0;
          if (tick % 50 < 30) for (let made = 0; made < 20; made++) spawn("stone", { Stone: { mass: tick } });
          else query([Stone]).slice(-30).forEach(despawn);
        },
      ],
      ...more,
    }),
  );
const [paged, plain] = [await quarry("paged"), await quarry(undefined)];
const OFTEN = { keyframeInterval: 2, checkpointInterval: 5, compression: false };

describe("a paged recording", () => {
  test("stores what changed between keyframes, and every seek lands on the recorded state", async () => {
    const { bytes, hashes } = await recorded(300, OFTEN, {}, paged);
    expect(bytes.length).toBeLessThan((await recorded(300, OFTEN, {}, plain)).bytes.length / 20);
    expect(readRecording(bytes).metadata.hashScheme).toBe("xxh3-64-pages-1");
    expect(verify(paged, bytes).status).toBe("ok");
    for (const tick of [299, 3, 130, 128, 61, 200]) {
      const playback = openPlayback(paged, bytes);
      playback.seek(tick);
      expect(playback.session.stateHash).toBe(hashes[tick]);
    }
  });

  test("holds custom state that grows and shrinks", async () => {
    const state = { tally: { ...tally, load: (bytes) => ({ count: bytes.length }) } };
    const systems = [
      { name: "count", run: ({ state }) => void (state.tally.count = (state.tally.count + 700) % 3000) },
    ];
    const simulation = await quarry("paged", { state, systems });
    const { bytes } = await recorded(40, OFTEN, {}, simulation);
    expect(verify(simulation, bytes).status).toBe("ok");
  });

  test.each([
    [
      "a patch is dropped",
      "diverged",
      (file) => file.chunks.splice(file.chunks.indexOf(chunkOf(file, "keyframe", 3)), 1),
    ],
    [
      "the first is a patch",
      "corrupt",
      (file) => file.chunks.splice(file.chunks.indexOf(chunkOf(file, "keyframe")), 1),
    ],
  ])("does not verify when %s", async (_, status, change) => {
    const { bytes } = await recorded(20, OFTEN, {}, paged);
    expect(verify(paged, forge(bytes, change)).status).toBe(status);
  });

  test("made before the simulation chose pages still verifies", async () => {
    expect(verify(paged, (await recorded(20, OFTEN, {}, plain)).bytes).status).toBe("ok");
  });
});

test("an edit between ticks reaches the hash, and a snapshot outlives it", () => {
  const session = paged.start();
  const [before, snapshot] = [session.stateHash, session.snapshot()];
  session.edit(({ Pit }) => Pit.depth[77_777]++);
  expect(session.stateHash).not.toBe(before);
  session.restore(snapshot);
  expect([session.stateHash, session.world.Pit.depth[77_777]]).toEqual([before, paged.start().world.Pit.depth[77_777]]);
});

test("worlds that take turns keep their own pages", () => {
  const worlds = startWorlds(paged, { count: 3, seed: 4, observationSize: 1, observe() {} });
  for (let step = 0; step < 5; step++) worlds.step([]);
  for (const index of [0, 2, 1]) {
    const { seed, stateHash } = worlds.session(index);
    const alone = paged.start({ seed });
    for (let step = 0; step < 5; step++) alone.tick();
    expect(stateHash).toBe(alone.stateHash);
  }
});
