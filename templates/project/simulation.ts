// A player steers a net through drifting sparks, and catches as many as they can in half a minute.

import { defineSchema, defineSimulation, t, type WorldOf } from "retick";
import { clamp, cos, sin, TAU } from "retick/math";

const SIZE = 1000;
const NET_SPEED = 300;
const NET_RADIUS = 20;
const SPARK_SPEED = 80;

const schema = defineSchema({
  settings: { sparks: t.u32.default(10_000), seconds: t.u32.default(30) },
  input: { moveX: t.axis, moveY: t.axis },
  streams: ["sparks"],
  components: { Position: { x: t.f32, y: t.f32 }, Velocity: { x: t.f32, y: t.f32 } },
  resources: { Score: { caught: t.u32 } },
  kinds: {
    net: { capacity: 1, has: ["Position"] },
    spark: { capacity: "sparks", has: ["Position", "Velocity"] },
  },
  events: { caught: { fields: { x: t.f32, y: t.f32 }, capacity: "sparks" } },
});

type World = WorldOf<typeof schema>;

function setup({ spawn, settings, rng }: World): void {
  spawn("net", { Position: { x: SIZE / 2, y: SIZE / 2 } });
  for (let spark = 0; spark < settings.sparks; spark++) {
    const angle = rng.sparks.float() * TAU;
    spawn("spark", {
      Position: { x: rng.sparks.float() * SIZE, y: rng.sparks.float() * SIZE },
      Velocity: { x: cos(angle) * SPARK_SPEED, y: sin(angle) * SPARK_SPEED },
    });
  }
}

function moveNet({ Position, first, inputs, dt }: World): void {
  const net = first("net");
  Position.x[net] = clamp(Position.x[net] + inputs[0].moveX * NET_SPEED * dt, 0, SIZE);
  Position.y[net] = clamp(Position.y[net] + inputs[0].moveY * NET_SPEED * dt, 0, SIZE);
}

function drift({ Position, Velocity, query, dt }: World): void {
  for (const spark of query([Position, Velocity])) {
    Position.x[spark] += Velocity.x[spark] * dt;
    Position.y[spark] += Velocity.y[spark] * dt;
    if (Position.x[spark] < 0 || Position.x[spark] > SIZE) Velocity.x[spark] *= -1;
    if (Position.y[spark] < 0 || Position.y[spark] > SIZE) Velocity.y[spark] *= -1;
  }
}

function catchSparks({ Position, Velocity, Score, events, query, first, despawn }: World): void {
  const { x, y } = Position;
  const net = first("net");
  for (const spark of query([Position, Velocity])) {
    const dx = x[spark] - x[net];
    const dy = y[spark] - y[net];
    if (dx * dx + dy * dy > NET_RADIUS * NET_RADIUS) continue;
    events.caught.emit({ x: x[spark], y: y[spark] });
    despawn(spark);
    Score.caught++;
  }
}

export default defineSimulation(schema, {
  id: "sparks",
  // Raise it whenever a change makes old recordings replay differently.
  rules: 1,
  players: { max: 1 },
  setup,
  systems: [moveNet, drift, catchSparks],
  done: ({ tick, settings }) => tick >= settings.seconds * 60,
  result: ({ Score }) => ({ caught: Score.caught }),
  // It plays when a command is given no inputs.
  bot: ({ tick }, { seed }) => ({ moveX: cos(seed + tick / 50), moveY: sin(seed + tick / 80) }),
});
