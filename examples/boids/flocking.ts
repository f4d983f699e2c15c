// `flock` has a kernel, and rounds after every operation to match assembly/index.ts to the bit.

import { f32 } from "retick/math";
import { CONSTANTS, ROW_LIMIT, type World } from "./schema.ts";

const { SPEED, SIGHT, PERSONAL_SPACE, HAWK_FEAR, COHESION, ALIGNMENT, SEPARATION, FLIGHT, STEPS } = CONSTANTS;

const inSteps = (value: number): number => Math.trunc(value * STEPS);

export function gather({ grids: { sky }, scratch: { vx, vy }, Velocity }: World, begin: number, end: number): void {
  for (let rank = begin; rank < end; rank++) {
    vx[rank] = inSteps(Velocity.x[sky.ids[rank]]);
    vy[rank] = inSteps(Velocity.y[sky.ids[rank]]);
  }
}

/** One axis of a boid's new velocity, from sums over the boids in sight. */
function steer(velocity: number, seen: number, offsets: number, velocities: number, crowding: number): number {
  const pull = f32(f32((offsets * COHESION + velocities * ALIGNMENT) / seen) - crowding * SEPARATION);
  return f32(f32(velocity * (1 - ALIGNMENT)) + pull / STEPS);
}

export function flock(
  { grids: { sky }, scratch: { vx, vy }, Velocity, Flock }: World,
  begin: number,
  end: number,
): void {
  const { starts, ids, x, y, columns, rows } = sky;
  for (let rank = begin; rank < end; rank++) {
    const column = sky.columnOf(x[rank]);
    const ownRow = sky.rowOf(y[rank]);
    let seen = 0;
    let offsetX = 0;
    let offsetY = 0;
    let velocityX = 0;
    let velocityY = 0;
    let crowdingX = 0;
    let crowdingY = 0;
    for (let row = Math.max(ownRow - 1, 0); row <= Math.min(ownRow + 1, rows - 1); row++) {
      const from = starts[row * columns + Math.max(column - 1, 0)];
      const to = Math.min(starts[row * columns + Math.min(column + 2, columns)], from + ROW_LIMIT);
      for (let other = from; other < to; other++) {
        const dx = f32(x[other] - x[rank]);
        const dy = f32(y[other] - y[rank]);
        const square = f32(f32(dx * dx) + f32(dy * dy));
        if (square >= SIGHT * SIGHT) continue;
        seen++;
        offsetX += inSteps(dx);
        offsetY += inSteps(dy);
        velocityX += vx[other];
        velocityY += vy[other];
        if (square >= PERSONAL_SPACE * PERSONAL_SPACE) continue;
        crowdingX += inSteps(dx);
        crowdingY += inSteps(dy);
      }
    }
    const id = ids[rank];
    seen = Math.max(seen, 1);
    Flock.neighbours[id] = seen - 1;
    Velocity.x[id] = steer(Velocity.x[id], seen, offsetX, velocityX, crowdingX);
    Velocity.y[id] = steer(Velocity.y[id], seen, offsetY, velocityY, crowdingY);
  }
}

const wrap = (position: number, size: number): number =>
  position + (position < 0 ? size : position >= size ? -size : 0);

export function fly(
  { Position: { x, y }, Velocity, Sky: { size }, kinds, dt }: World,
  begin: number,
  end: number,
): void {
  const hawk = kinds.hawk.begin;
  for (let id = begin; id < end; id++) {
    const dx = f32(x[id] - x[hawk]);
    const dy = f32(y[id] - y[hawk]);
    const fear = f32(f32(dx * dx) + f32(dy * dy)) < HAWK_FEAR * HAWK_FEAR ? FLIGHT : 0;
    const vx = f32(Velocity.x[id] + dx * fear);
    const vy = f32(Velocity.y[id] + dy * fear);
    const scale = f32(SPEED / Math.max(1, f32(Math.sqrt(f32(f32(vx * vx) + f32(vy * vy))))));
    Velocity.x[id] = vx * scale;
    Velocity.y[id] = vy * scale;
    x[id] = wrap(f32(x[id] + f32(Velocity.x[id] * dt)), size);
    y[id] = wrap(f32(y[id] + f32(Velocity.y[id] * dt)), size);
  }
}
