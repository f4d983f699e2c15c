// The twin of `flock` in ../flocking.ts. It adds its sums in any order, which compiled code may not.

import { ALIGNMENT, COHESION, PERSONAL_SPACE, ROW_LIMIT, SEPARATION, SIGHT, STEPS, World } from "./generated/world";

@inline
function inSteps(lanes: v128): v128 {
  return f32x4.trunc(f32x4.mul(lanes, f32x4.splat(STEPS)));
}

/** Exact, and so in any order, since the lanes hold small whole numbers. */
@inline
function sum(lanes: v128): f32 {
  const pairs = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

@inline
function steer(velocity: f32, seen: i32, offsets: v128, velocities: v128, crowding: v128): f32 {
  const pull = (sum(offsets) * COHESION + sum(velocities) * ALIGNMENT) / <f32>seen - sum(crowding) * SEPARATION;
  return velocity * (1 - ALIGNMENT) + pull / STEPS;
}

export function flock(world: World, begin: i32, end: i32): void {
  const sky = world.grids.sky;
  const x = sky.x;
  const y = sky.y;
  const vx = world.scratch.vx;
  const vy = world.scratch.vy;
  const columns = sky.columns;
  for (let rank = begin; rank < end; rank++) {
    const column = sky.columnOf(x[rank]);
    const ownRow = sky.rowOf(y[rank]);
    let seen = 0;
    let offsetX = f32x4.splat(0);
    let offsetY = offsetX;
    let velocityX = offsetX;
    let velocityY = offsetX;
    let crowdingX = offsetX;
    let crowdingY = offsetX;
    for (let row = max(ownRow - 1, 0); row <= min(ownRow + 1, sky.rows - 1); row++) {
      const from = sky.starts[row * columns + max(column - 1, 0)];
      const to = min(sky.starts[row * columns + min(column + 2, columns)], from + ROW_LIMIT);
      for (let other = from; other < to; other += 4) {
        const dx = f32x4.sub(x.load4(other), f32x4.splat(x[rank]));
        const dy = f32x4.sub(y.load4(other), f32x4.splat(y[rank]));
        const square = f32x4.add(f32x4.mul(dx, dx), f32x4.mul(dy, dy));
        const inRow = i32x4.gt_s(i32x4.splat(to - other), i32x4(0, 1, 2, 3));
        const inSight = v128.and(inRow, f32x4.lt(square, f32x4.splat(SIGHT * SIGHT)));
        const tooNear = v128.and(inRow, f32x4.lt(square, f32x4.splat(PERSONAL_SPACE * PERSONAL_SPACE)));
        seen += popcnt(i32x4.bitmask(inSight));
        offsetX = f32x4.add(offsetX, v128.and(inSteps(dx), inSight));
        offsetY = f32x4.add(offsetY, v128.and(inSteps(dy), inSight));
        velocityX = f32x4.add(velocityX, v128.and(vx.load4(other), inSight));
        velocityY = f32x4.add(velocityY, v128.and(vy.load4(other), inSight));
        crowdingX = f32x4.add(crowdingX, v128.and(inSteps(dx), tooNear));
        crowdingY = f32x4.add(crowdingY, v128.and(inSteps(dy), tooNear));
      }
    }
    const id = sky.ids[rank];
    seen = max(seen, 1);
    world.Flock.neighbours[id] = <u8>(seen - 1);
    world.Velocity.x[id] = steer(world.Velocity.x[id], seen, offsetX, velocityX, crowdingX);
    world.Velocity.y[id] = steer(world.Velocity.y[id], seen, offsetY, velocityY, crowdingY);
  }
}
