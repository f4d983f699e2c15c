// A large world in which 100 scattered entities change in each tick.

import { defineSimulation, t, type Definition } from "retick";

export const still = (hash?: "paged"): Definition =>
  defineSimulation({
    id: "still",
    hash,
    settings: { count: t.u32.default(1_000_000) },
    components: { Body: { x: t.f32, y: t.f32, mass: t.f32 } },
    kinds: { body: { capacity: ({ count }) => count, has: ["Body"] } },
    streams: ["main"],
    setup({ spawn, settings }) {
      for (let made = 0; made < settings.count; made++) spawn("body", { Body: { x: made, y: -made, mass: 1 } });
    },
    systems: [
      function nudge({ Body, rng, settings }) {
        for (let nudged = 0; nudged < 100; nudged++) Body.x[rng.main.below(settings.count)] += 1;
      },
    ],
  }) as unknown as Definition;

export default still();
