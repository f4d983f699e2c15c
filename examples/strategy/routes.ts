import { Ground, MOST_WAYPOINTS, type World } from "./schema.ts";

const STEPS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
] as const;
/** A search gives up after this many cells, and a unit that it did not reach stays where it is. */
const MOST_SEARCHED = 20_000;
/** Cells a second. */
const SPEED = 4;

export const cellOf = ({ Position, settings }: World, id: number): number =>
  Math.floor(Position.y[id]) * settings.side + Math.floor(Position.x[id]);

/** By cell: the next on a shortest way to the goal. It searches outwards until it has reached every unit. */
function waysTo(world: World, goal: number, units: readonly number[]): Map<number, number> {
  const { side } = world.settings;
  const waiting = new Set(units.map((id) => cellOf(world, id)));
  const [next, queue] = [new Map([[goal, goal]]), [goal]];
  for (let at = 0; at < queue.length && at < MOST_SEARCHED && waiting.size > 0; at++) {
    const cell = queue[at];
    waiting.delete(cell);
    for (const [dx, dy] of STEPS) {
      const [x, y] = [(cell % side) + dx, Math.floor(cell / side) + dy];
      const other = y * side + x;
      if (x < 0 || y < 0 || x >= side || y >= side || next.has(other) || world.Land.ground[other] === Ground.of.rock)
        continue;
      next.set(other, cell);
      queue.push(other);
    }
  }
  return next;
}

/** Each unit stops a little further from the goal than the one before, so that they do not stand on one cell. */
export function sendTo(world: World, units: readonly number[], goal: number): void {
  const ways = waysTo(world, goal, units);
  units.forEach((id, place) => {
    const path: number[] = [];
    for (let cell = ways.get(cellOf(world, id)); cell !== undefined && path.length < MOST_WAYPOINTS;) {
      path.push(cell);
      cell = cell === goal ? undefined : ways.get(cell);
    }
    world.addComponent(id, world.Route, {
      path: path.slice(0, Math.max(1, path.length - Math.floor(Math.sqrt(place)))),
    });
  });
}

export function walk({ query, Position, Route, removeComponent, settings: { side }, dt }: World): void {
  for (const id of query([Position, Route])) {
    const path = Route.path.of(id);
    const cell = path.at(0);
    if (cell === undefined) {
      removeComponent(id, Route);
      continue;
    }
    // Each has its own spot within a cell.
    const dx = (cell % side) + 0.2 + (id % 4) * 0.2 - Position.x[id];
    const dy = Math.floor(cell / side) + 0.2 + ((id >> 2) % 4) * 0.2 - Position.y[id];
    const share = Math.min(1, (SPEED * dt) / Math.sqrt(dx * dx + dy * dy));
    Position.x[id] += dx * share;
    Position.y[id] += dy * share;
    if (share === 1) path.shift();
  }
}
