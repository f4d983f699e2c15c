import { NONE } from "retick/assembly";
import { damageCreature } from "./damage";
import { CRITICAL_CHANCE, CRITICAL_DAMAGE, World } from "./generated/world";
import { prefetch } from "./prefetch";

const PREFETCHED_ROWS = 128;

function prefetchVictims(world: World, first: i32): void {
  const contact = world.events.contact;
  const ids = world.temp<i32>(1);
  const count = min(PREFETCHED_ROWS, contact.count - first);
  for (let index = 0; index < count; index++) ids[index] = contact.creature.idAt(first + index);
  prefetch(world, world.kinds.creature.stamps, ids, count);
  prefetch(world, world.Creature.health, ids, count);
  prefetch(world, world.Creature.breed, ids, count);
  prefetch(world, world.Position.x, ids, count);
  prefetch(world, world.Position.y, ids, count);
  prefetch(world, world.Creature.radius, ids, count);
  for (let index = 0; index < count; index++) ids[index] = contact.shot.idAt(first + index);
  prefetch(world, world.Shot.damage, ids, count);
  prefetch(world, world.Shot.dirX, ids, count);
  prefetch(world, world.Shot.dirY, ids, count);
}

export function applyHits(world: World, _begin: i32, _end: i32): void {
  const shots = world.Shot;
  const contact = world.events.contact;
  const hit = world.events.hit;
  for (let row = 0; row < contact.count; row++) {
    if (row % PREFETCHED_ROWS == 0) prefetchVictims(world, row);
    const creature = contact.creature.get(row);
    if (creature == NONE) continue;
    const shot = contact.shot.idAt(row);
    const critical = world.rng.main.chance(CRITICAL_CHANCE);
    const damage = critical ? shots.damage[shot] * CRITICAL_DAMAGE : shots.damage[shot];
    const owner = shots.owner[shot];
    hit.emit(creature, owner, shots.type[shot], contact.x[row], contact.y[row], shots.dirX[shot], shots.dirY[shot], damage, critical);
    damageCreature(world, creature, damage, owner);
  }
}

export function endShots(world: World, begin: i32, end: i32): void {
  const kind = world.kinds.shot;
  const shots = world.Shot;
  const range = shots.range;
  for (let first = begin; first < end; first += 4) {
    const spent = v128.and(kind.live4(first, end), f32x4.le(range.load4(first), f32x4.splat(0)));
    for (let lanes = i32x4.bitmask(spent); lanes != 0; lanes &= lanes - 1) {
      const id = first + ctz(lanes);
      if (shots.splash[id] > 0) {
        world.events.burst.emit(shots.owner[id], world.Position.x[id], world.Position.y[id], shots.splash[id], shots.damage[id]);
      }
      kind.despawn(id);
    }
  }
}
