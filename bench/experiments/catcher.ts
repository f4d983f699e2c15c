import { defineSimulation, t } from "retick";

/** A paddle under falling drops. With 16 drops it is a small world, and with thousands a run of milliseconds. */
export default defineSimulation({
  id: "catcher",
  settings: { drops: t.u32.default(16), fall: t.f32.default(6), length: t.u32.default(1000) },
  input: { move: t.axis },
  components: { Drop: { x: t.f32, y: t.f32 } },
  kinds: { drop: { capacity: "drops", has: ["Drop"] } },
  resources: { Paddle: { x: t.f32, caught: t.u32 } },
  streams: ["rain"],
  setup({ spawn, settings, rng }) {
    for (let drop = 0; drop < settings.drops; drop++)
      spawn("drop", { Drop: { x: rng.rain.below(20) - 10, y: rng.rain.below(100) / 10 } });
  },
  systems: [
    function move({ Paddle, inputs, dt }) {
      Paddle.x = Math.max(-10, Math.min(10, Paddle.x + inputs[0].move * 20 * dt));
    },
    function fall({ query, Drop, Paddle, rng, settings, dt }) {
      for (const id of query([Drop])) {
        Drop.y[id] -= settings.fall * dt;
        if (Drop.y[id] > 0) continue;
        if (Math.abs(Drop.x[id] - Paddle.x) < 1.5) Paddle.caught++;
        Drop.x[id] = rng.rain.below(20) - 10;
        Drop.y[id] = 10;
      }
    },
  ],
  done: ({ tick, settings }) => tick >= settings.length,
  observationSize: 3,
  observe({ query, Drop, Paddle }, observation) {
    observation[0] = Paddle.x;
    observation[2] = 10;
    for (const id of query([Drop])) {
      if (Drop.y[id] >= observation[2]) continue;
      observation[1] = Drop.x[id];
      observation[2] = Drop.y[id];
    }
  },
  measures: { score: ({ Paddle }) => Paddle.caught },
});
