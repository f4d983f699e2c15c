import { appendFileSync, existsSync } from "node:fs";
import { defineSimulation, t } from "retick";

const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/** Fish that breed, with settings that make a run misbehave. Each start leaves a line in POND_LOG. */
export default defineSimulation({
  id: "pond",
  settings: {
    fish: t.u32.range(1, 50).default(5),
    food: { growth: t.f32.default(0.5) },
    fate: t.enum(["none", "throw", "wait", "write"]).default("none"),
    crashAt: t.u8.default(0),
    name: t.string.default("pond"),
    depths: t.array(t.u8).default([1]),
    big: t.u64.default(1n),
  },
  components: { Fish: { weight: t.f32 } },
  kinds: { fish: { capacity: 64, has: ["Fish"] } },
  resources: { Pond: { eaten: t.f64, weed: t.array(t.f32, 3), ripples: t.u64 } },
  streams: ["luck"],
  setup({ settings, spawn }) {
    if (process.env.POND_LOG) appendFileSync(process.env.POND_LOG, "start\n");
    while (settings.fate === "wait" && !existsSync(process.env.POND_GATE)) pause(10);
    if (settings.crashAt === settings.fish) process.exit(3);
    for (let fish = 0; fish < settings.fish; fish++) spawn("fish");
  },
  systems: [
    function feed({ query, Fish, Pond, rng, settings, tick }) {
      if (settings.fate === "throw" && tick === 7) throw new Error("The pond dried up.");
      for (const id of query([Fish])) {
        const bite = rng.luck.below(10) * settings.food.growth;
        Fish.weight[id] += bite;
        Pond.eaten += bite;
      }
      Pond.weed[tick % 3] = tick === 2 ? Infinity : tick;
      Pond.ripples = tick > 1 ? 2n ** 63n : 1n;
    },
  ],
  done: ({ Pond }) => Pond.eaten > 1000,
  result: ({ Pond, kinds }) => ({ eaten: Pond.eaten, fish: kinds.fish.count, note: { full: Pond.eaten > 100 } }),
  measures: {
    heaviest({ query, Fish }) {
      let most = 0;
      for (const id of query([Fish])) most = Math.max(most, Fish.weight[id]);
      return most;
    },
    debt({ Pond, settings }) {
      if (settings.fate === "write") Pond.weed.fill(9);
      return -Pond.eaten;
    },
  },
});
