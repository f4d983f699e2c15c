// 50,000 boids that flock, and flee a hawk that the player flies.

import { defineSimulation } from "retick";
import { cos, sin, TAU } from "retick/math";
import { flock, fly, gather } from "./flocking.ts";
import { CONSTANTS, fieldSize, schema, type World } from "./schema.ts";

const HAWK_SPEED = 240;

function setup({ spawn, settings, rng, Sky }: World): void {
  Sky.size = fieldSize(settings);
  for (let boid = 0; boid < settings.boids; boid++) {
    const heading = rng.placing.float() * TAU;
    spawn("boid", {
      Position: { x: rng.placing.float() * Sky.size, y: rng.placing.float() * Sky.size },
      Velocity: { x: cos(heading) * CONSTANTS.SPEED, y: sin(heading) * CONSTANTS.SPEED },
    });
  }
  spawn("hawk", { Position: { x: Sky.size / 2, y: Sky.size / 2 } });
}

function flyHawk({ Position, Sky, first, inputs, dt }: World): void {
  const hawk = first("hawk");
  Position.x[hawk] = (Position.x[hawk] + inputs[0].x * HAWK_SPEED * dt + Sky.size) % Sky.size;
  Position.y[hawk] = (Position.y[hawk] + inputs[0].y * HAWK_SPEED * dt + Sky.size) % Sky.size;
}

export default defineSimulation(schema, {
  id: "boids",
  wasm: new URL("./kernels.wasm", import.meta.url),
  players: { max: 1 },
  setup,
  systems: [
    flyHawk,
    { name: "sort", run: ({ grids }) => grids.sky.rebuild() },
    { name: "gather", run: gather, over: "sky" },
    { name: "flock", run: flock, kernel: true, over: "sky", parallel: true },
    { name: "fly", run: fly, over: "boid" },
  ],
  done: ({ tick, settings }) => tick >= settings.seconds * 60,
  result({ Flock, query }) {
    const boids = query([Flock]);
    return { meanNeighbours: boids.reduce((sum, id) => sum + Flock.neighbours[id], 0) / Math.max(1, boids.length) };
  },
  bot: ({ tick }, { seed }) => ({ x: cos(seed + tick / 90), y: sin(seed + tick / 140) }),
});
