// The horde workload on bitECS alone: the arena's algorithms and numbers, written for speed and not for determinism.
// It uses plain doubles and Math.random, respawns in place, and plans no presentation.

import { addComponent, addEntity, createWorld, query } from "bitecs";
import { atan2, clamp, cos, sin, wrapAngle } from "./horde-math.ts";

const CELL = 64;
const SPACING = 32;
const REPULSION = 0.5;
const SPREAD_LIMIT = 24;
const SWEEP_LIMIT = 32;
const LARGEST_RADIUS = 14;
const DT = 1 / 60;
const TAU = 2 * Math.PI;
const SHOT = { speed: 900, range: 600, damage: 10, pierce: 2, criticalChance: 0.08 };
const BREEDS = [
  { health: 20, speed: 62, turn: 3, radius: 14, reach: 30, cooldown: 0.9 },
  { health: 10, speed: 124, turn: 2.25, radius: 12, reach: 28, cooldown: 0.7 },
];

export interface BitecsHorde {
  hits: number;
  kills: number;
  bites: number;
  tick(): void;
}

/** Start only one in a process: V8 then compiles its columns in as constants, as it does a bitECS game's own. */
export function startBitecsHorde(creatureCount: number): BitecsHorde {
  const shotCount = Math.ceil(creatureCount / 10);
  const effectCount = Math.ceil(creatureCount / 8);
  const idCount = 2 + creatureCount + shotCount + effectCount;
  const side = Math.max(4, Math.round(Math.sqrt(creatureCount)));
  const size = side * CELL;
  const floats = (length = idCount): Float32Array => new Float32Array(length);
  const words = (length = idCount): Int32Array => new Int32Array(length);
  const bytes = (): Uint8Array => new Uint8Array(idCount);

  const Position = { x: floats(), y: floats() };
  const Creature = {
    ...{ breed: bytes(), speed: bytes(), radius: bytes(), reach: bytes(), turn: floats() },
    ...{ heading: floats(), health: floats(), cooldown: floats(), pushX: floats(), pushY: floats() },
  };
  const Shot = { dirX: floats(), dirY: floats(), speed: floats(), range: floats(), pierce: bytes(), victim: words() };
  const Effect = { life: floats(), radius: bytes() };
  const Player = {};
  const { x, y } = Position;
  const { breed, speed, radius, reach, turn, heading, health, cooldown, pushX, pushY } = Creature;
  const { dirX, dirY, speed: shotSpeed, range, pierce, victim } = Shot;
  const { life } = Effect;

  // The grid: each cell's first rank, and by rank the creature and its position.
  const starts = words(side * side + 1);
  const ids = words(creatureCount);
  const gridX = floats(creatureCount);
  const gridY = floats(creatureCount);
  // What one pass leaves for the next.
  const cells = words(creatureCount);
  const corners = words(creatureCount);
  const bearings = floats(creatureCount);
  const steps = floats(creatureCount);

  const world = createWorld();
  const horde: BitecsHorde = { hits: 0, kills: 0, bites: 0, tick };

  function add(component: object): number {
    const id = addEntity(world);
    addComponent(world, id, Position);
    addComponent(world, id, component);
    return id;
  }

  function respawnCreature(id: number): void {
    const index = +(Math.random() < 0.5);
    const traits = BREEDS[index];
    x[id] = Math.random() * size;
    y[id] = Math.random() * size;
    breed[id] = index;
    speed[id] = (traits.speed * (56 + Math.random() * 16)) / 64;
    turn[id] = traits.turn;
    radius[id] = traits.radius;
    reach[id] = traits.reach;
    health[id] = traits.health;
    heading[id] = (Math.random() - 0.5) * TAU;
    cooldown[id] = pushX[id] = pushY[id] = 0;
  }

  function respawnShot(id: number): void {
    const angle = (Math.random() - 0.5) * TAU;
    x[id] = Math.random() * size;
    y[id] = Math.random() * size;
    dirX[id] = cos(angle);
    dirY[id] = sin(angle);
    shotSpeed[id] = SHOT.speed;
    range[id] = SHOT.range;
    pierce[id] = SHOT.pierce;
    victim[id] = 0;
  }

  function sort(creatures: number[]): void {
    starts.fill(0);
    for (let index = 0; index < creatures.length; index++) {
      const id = creatures[index];
      const cell = Math.min((y[id] / CELL) | 0, side - 1) * side + Math.min((x[id] / CELL) | 0, side - 1);
      cells[index] = cell;
      starts[cell]++;
    }
    for (let cell = 0, total = 0; cell < starts.length; cell++) starts[cell] = total += starts[cell];
    for (let index = creatures.length - 1; index >= 0; index--) {
      const id = creatures[index];
      const rank = --starts[cells[index]];
      ids[rank] = id;
      gridX[rank] = x[id];
      gridY[rank] = y[id];
    }
  }

  /** Of an overfull pair of cells, only those nearest in rank count. This is the first of them. */
  function firstNear(rank: number, from: number, to: number): number {
    return Math.max(from, Math.min(rank - SPREAD_LIMIT / 2, to - SPREAD_LIMIT));
  }

  /** Finds the first of the two by two cells around each creature. It is faster as a pass of its own. */
  function findCorners(count: number): void {
    for (let rank = 0; rank < count; rank++) {
      const row = Math.min(((gridY[rank] - SPACING) / CELL) | 0, side - 2);
      corners[rank] = row * side + Math.min(((gridX[rank] - SPACING) / CELL) | 0, side - 2);
    }
  }

  function spread(count: number): void {
    for (let rank = 0; rank < count; rank++) {
      const ownX = gridX[rank];
      const ownY = gridY[rank];
      const corner = corners[rank];
      let upperFrom = starts[corner];
      let upperTo = starts[corner + 2];
      let lowerFrom = starts[corner + side];
      let lowerTo = starts[corner + side + 2];
      if (upperTo - upperFrom > SPREAD_LIMIT) {
        upperFrom = firstNear(rank, upperFrom, upperTo);
        upperTo = upperFrom + SPREAD_LIMIT;
      }
      if (lowerTo - lowerFrom > SPREAD_LIMIT) {
        lowerFrom = firstNear(rank, lowerFrom, lowerTo);
        lowerTo = lowerFrom + SPREAD_LIMIT;
      }
      const gap = lowerFrom - upperTo;
      const end = lowerTo - gap;
      let sumX = 0;
      let sumY = 0;
      // One loop walks both rows, jumping the gap between them, since each loop's end is mispredicted.
      for (let at = upperFrom; at < end; at++) {
        const other = at + (gap & ((upperTo - 1 - at) >> 31));
        const dx = ownX - gridX[other];
        const dy = ownY - gridY[other];
        const overlap = 1 - (dx * dx + dy * dy) / (SPACING * SPACING);
        // Twice max(overlap, 0). A creature's own offset is zero, so it needs no test either.
        const twice = overlap + Math.abs(overlap);
        const strength = (REPULSION / 4) * twice * twice;
        sumX += dx * strength;
        sumY += dy * strength;
      }
      pushX[ids[rank]] = sumX;
      pushY[ids[rank]] = sumY;
    }
  }

  /** The rank of the first creature on a shot's path, or -1. */
  function sweep(shot: number, length: number): number {
    const fromX = x[shot];
    const fromY = y[shot];
    const aheadX = dirX[shot];
    const aheadY = dirY[shot];
    const halfX = (aheadX * length) / 2;
    const halfY = (aheadY * length) / 2;
    const reachX = Math.abs(halfX) + LARGEST_RADIUS;
    const reachY = Math.abs(halfY) + LARGEST_RADIUS;
    const firstColumn = ((fromX + halfX - reachX) / CELL) | 0;
    const lastColumn = Math.min(((fromX + halfX + reachX) / CELL) | 0, side - 1);
    const lastRow = Math.min(((fromY + halfY + reachY) / CELL) | 0, side - 1);
    let nearest = Infinity;
    let found = -1;
    for (let row = ((fromY + halfY - reachY) / CELL) | 0; row <= lastRow; row++) {
      const from = starts[row * side + firstColumn];
      const to = Math.min(starts[row * side + lastColumn + 1], from + SWEEP_LIMIT);
      for (let rank = from; rank < to; rank++) {
        const dx = gridX[rank] - fromX;
        const dy = gridY[rank] - fromY;
        const along = clamp(dx * aheadX + dy * aheadY, 0, length);
        const offX = dx - aheadX * along;
        const offY = dy - aheadY * along;
        const square = offX * offX + offY * offY;
        if (square > LARGEST_RADIUS * LARGEST_RADIUS || along >= nearest) continue;
        const id = ids[rank];
        if (square > radius[id] * radius[id] || id === victim[shot]) continue;
        nearest = along;
        found = rank;
      }
    }
    return found;
  }

  function hit(rank: number, effects: number[]): void {
    const id = ids[rank];
    horde.hits++;
    health[id] -= Math.random() < SHOT.criticalChance ? 2 * SHOT.damage : SHOT.damage;
    if (health[id] > 0) return;
    const effect = effects[horde.kills++ % effects.length];
    x[effect] = x[id];
    y[effect] = y[id];
    Effect.radius[effect] = radius[id];
    life[effect] = 0.25;
    // It has moved away, and the grid must not offer it to another shot.
    gridX[rank] = -1e6;
    respawnCreature(id);
  }

  function moveShots(shots: number[], effects: number[]): void {
    for (let index = 0; index < shots.length; index++) {
      const shot = shots[index];
      const length = Math.min(shotSpeed[shot] * DT, range[shot]);
      for (let rank; pierce[shot] > 0 && (rank = sweep(shot, length)) >= 0; pierce[shot]--) {
        victim[shot] = ids[rank];
        hit(rank, effects);
      }
      x[shot] += dirX[shot] * length;
      y[shot] += dirY[shot] * length;
      range[shot] -= length;
      const isInside = x[shot] >= 0 && x[shot] <= size && y[shot] >= 0 && y[shot] <= size;
      if (pierce[shot] === 0 || range[shot] <= 0 || !isInside) respawnShot(shot);
    }
  }

  function aim(creatures: number[], players: number[]): void {
    for (let index = 0; index < creatures.length; index++) {
      const id = creatures[index];
      let towardX = 0;
      let towardY = 0;
      let nearest = Infinity;
      for (let player = 0; player < players.length; player++) {
        const dx = x[players[player]] - x[id];
        const dy = y[players[player]] - y[id];
        if (dx * dx + dy * dy >= nearest) continue;
        nearest = dx * dx + dy * dy;
        towardX = dx;
        towardY = dy;
      }
      bearings[index] = atan2(towardY, towardX);
      const isClose = nearest <= reach[id] * reach[id];
      steps[index] = speed[id] * (isClose ? DT / 4 : DT);
      if (cooldown[id] > 0) cooldown[id] -= DT;
      if (isClose && cooldown[id] <= 0) {
        cooldown[id] = BREEDS[breed[id]].cooldown;
        horde.bites++;
      }
    }
  }

  function steer(creatures: number[]): void {
    for (let index = 0; index < creatures.length; index++) {
      const id = creatures[index];
      const limit = turn[id] * DT;
      heading[id] = wrapAngle(heading[id] + clamp(wrapAngle(bearings[index] - heading[id]), -limit, limit));
    }
  }

  function walk(creatures: number[]): void {
    for (let index = 0; index < creatures.length; index++) {
      const id = creatures[index];
      const course = heading[id];
      const nextX = x[id] + cos(course) * steps[index] + pushX[id];
      const nextY = y[id] + sin(course) * steps[index] + pushY[id];
      // Few are at an edge, so these branches are predicted.
      x[id] = nextX > size ? size : nextX > 0 ? nextX : 0;
      y[id] = nextY > size ? size : nextY > 0 ? nextY : 0;
    }
  }

  function fade(effects: number[]): void {
    for (let index = 0; index < effects.length; index++) if (life[effects[index]] > 0) life[effects[index]] -= DT;
  }

  function tick(): void {
    const creatures = query(world, [Creature]) as number[];
    const effects = query(world, [Effect]) as number[];
    sort(creatures);
    findCorners(creatures.length);
    spread(creatures.length);
    moveShots(query(world, [Shot]) as number[], effects);
    // Three short passes let the processor overlap more creatures than one long one does.
    aim(creatures, query(world, [Player]) as number[]);
    steer(creatures);
    walk(creatures);
    fade(effects);
  }

  const player = add(Player);
  x[player] = y[player] = size / 2;
  for (let index = 0; index < creatureCount; index++) respawnCreature(add(Creature));
  for (let index = 0; index < shotCount; index++) respawnShot(add(Shot));
  for (let index = 0; index < effectCount; index++) add(Effect);
  return horde;
}
