// Steer a net through drifting sparks for half a minute. Catch as many as you can, and keep away from the embers.

import { defineSchema, defineSimulation, t, type Hands, type InputOf, type WorldOf } from "retick";
import { clamp, cos, sin, TAU } from "retick/math";

const SIZE = 1000;
const NET_SPEED = 300;
const NET_RADIUS = 30;
const DRIFT_SPEED = 80;
const EMBER_COST = 10;

const schema = defineSchema({
  settings: { sparks: t.u32.default(1000), embers: t.u32.default(30), seconds: t.u32.default(30) },
  input: { moveX: t.axis, moveY: t.axis },
  streams: ["sparks"],
  components: { Position: { x: t.f32, y: t.f32 }, Velocity: { x: t.f32, y: t.f32 }, Hot: {} },
  resources: { Score: { caught: t.u32, burns: t.u32 } },
  kinds: {
    net: { capacity: 1, has: ["Position"] },
    spark: { capacity: "sparks", has: ["Position", "Velocity"] },
    ember: { capacity: "embers", has: ["Position", "Velocity", "Hot"] },
  },
  events: { caught: { fields: { x: t.f32, y: t.f32 }, capacity: "sparks" } },
});

type World = WorldOf<typeof schema>;

function setup({ spawn, settings, rng }: World): void {
  spawn("net", { Position: { x: SIZE / 2, y: SIZE / 2 } });
  for (let made = 0; made < settings.sparks + settings.embers; made++) {
    const angle = rng.sparks.float() * TAU;
    spawn(made < settings.sparks ? "spark" : "ember", {
      Position: { x: rng.sparks.float() * SIZE, y: rng.sparks.float() * SIZE },
      Velocity: { x: cos(angle) * DRIFT_SPEED, y: sin(angle) * DRIFT_SPEED },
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

function catchSparks({ Position, Velocity, Hot, Score, events, query, first, hasComponent, despawn }: World): void {
  const { x, y } = Position;
  const net = first("net");
  for (const spark of query([Position, Velocity])) {
    const dx = x[spark] - x[net];
    const dy = y[spark] - y[net];
    if (dx * dx + dy * dy > NET_RADIUS * NET_RADIUS) continue;
    if (hasComponent(spark, Hot)) {
      Score.burns++;
    } else {
      Score.caught++;
      events.caught.emit({ x: x[spark], y: y[spark] });
    }
    despawn(spark);
  }
}

const scoreOf = ({ Score }: World): number => Score.caught - EMBER_COST * Score.burns;

export default defineSimulation(schema, {
  id: "sparks",
  // Raise it whenever a change makes old recordings replay differently.
  rules: 1,
  players: { max: 1 },
  setup,
  systems: [moveNet, drift, catchSparks],
  done: ({ tick, settings }) => tick >= settings.seconds * 60,
  result: (world) => ({ score: scoreOf(world), caught: world.Score.caught }),
  // The viewer plots these, and `retick sweep` tabulates them.
  measures: { score: scoreOf },
  // It plays when a command is given no inputs.
  bot: ({ tick }, { seed }) => ({ moveX: cos(seed + tick / 50), moveY: sin(seed + tick / 80) }),
});

// The rest is for `retick play` and `retick view`. It only reads the world, so no recording depends on it.

export const area = { left: 0, top: -70, width: SIZE, height: SIZE + 70 };

export function controls({ keys }: Hands<typeof schema>): InputOf<typeof schema> {
  const held = (...codes: string[]): number => (codes.some((code) => keys.has(code)) ? 1 : 0);
  return {
    moveX: held("KeyD", "ArrowRight") - held("KeyA", "ArrowLeft"),
    moveY: held("KeyS", "ArrowDown") - held("KeyW", "ArrowUp"),
  };
}

export function draw(context: CanvasRenderingContext2D, world: World): void {
  const { Position, Velocity, Hot, settings, tick, query, first, hasComponent } = world;
  const disc = (id: number, radius: number, colour: string): void => {
    context.fillStyle = colour;
    context.beginPath();
    context.arc(Position.x[id], Position.y[id], radius, 0, TAU);
    context.fill();
  };
  context.fillStyle = "#111a26";
  context.fillRect(0, 0, SIZE, SIZE);
  disc(first("net"), NET_RADIUS, "#5eead4");
  for (const id of query([Position, Velocity])) {
    if (hasComponent(id, Hot)) disc(id, 9, "#fb7185");
    else disc(id, 3, "#fde68a");
  }
  context.fillStyle = "#e6edf5";
  context.font = "30px system-ui";
  context.fillText("Arrows or W A S D. Catch gold, avoid red.", 0, -24);
  context.textAlign = "right";
  context.fillText(`Score ${scoreOf(world)} · ${Math.ceil(settings.seconds - tick / 60)} s`, SIZE, -24);
}
