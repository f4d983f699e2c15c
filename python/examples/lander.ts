import { defineSimulation, t } from "retick";

const FLOOR = 0;
const CEILING = 20;
const SAFE_SPEED = 2;

/** A craft falls, and must touch down slowly without wasting fuel. */
export default defineSimulation({
  id: "lander",
  tickRate: 10,
  settings: { gravity: t.f32.default(2), thrust: t.f32.default(5) },
  input: { burn: t.bool },
  resources: { Craft: { height: t.f32, speed: t.f32, fuelUsed: t.f32 } },
  streams: ["start"],
  setup({ Craft, rng }) {
    Craft.height = 6 + rng.start.below(80) / 10;
    Craft.speed = -rng.start.below(30) / 10;
  },
  systems: [
    function fly({ Craft, inputs, settings, dt }) {
      const push = inputs[0].burn ? settings.thrust : 0;
      Craft.speed += (push - settings.gravity) * dt;
      Craft.height += Craft.speed * dt;
      Craft.fuelUsed += push * dt;
    },
  ],
  done: ({ Craft }) => Craft.height <= FLOOR || Craft.height > CEILING,
  result: ({ Craft }) => ({ landed: Craft.height <= FLOOR && -Craft.speed < SAFE_SPEED }),
  observationSize: 2,
  observe({ Craft }, observation) {
    observation[0] = Craft.height / 10;
    observation[1] = Craft.speed / 5;
  },
  measures: {
    score({ Craft }) {
      const landing = Craft.height <= FLOOR ? 100 + 15 * Craft.speed : 0;
      return landing - Craft.fuelUsed / 2;
    },
  },
});
