// Where the entities of any simulation are.

import { query } from "bitecs";
import type { Session } from "retick";
import type { Area, Point } from "./camera.ts";

type Column = ArrayLike<number>;

/** A kind that has a position. One with no `y` lies along a line of its own. */
export interface Placed {
  readonly kind: string;
  readonly x: Column;
  readonly y: Column | undefined;
  readonly lane: number;
  readonly component: object;
}

/** Past this many slots, keeping the bitECS view up to date would cost more than the tick does. */
const MOST_MIRRORED = 8192;

export const isCrowd = ({ kinds }: { kinds: Readonly<Record<string, { begin: number; end: number }>> }): boolean =>
  Object.values(kinds).reduce((slots, { begin, end }) => slots + end - begin, 0) > MOST_MIRRORED;

const isNumbers = (column: unknown): column is Column =>
  ArrayBuffer.isView(column) && !(column instanceof BigInt64Array || column instanceof BigUint64Array);

/** A kind's position is its `Position`, or else its first component with an `x`. */
export function placedKinds({ simulation, world }: Session): Placed[] {
  return Object.entries(simulation.definition.schema.kinds).flatMap(([kind, { has, may }], lane) => {
    const names = [...has, ...may].filter((name) => isNumbers(world.components[name]?.x));
    if (names.length === 0) return [];
    const component = world.components[names.includes("Position") ? "Position" : names[0]];
    const { x, y } = component;
    return { kind, x: x as Column, y: isNumbers(y) ? y : undefined, lane, component };
  });
}

export const placeOf = ({ x, y, lane }: Placed, id: number): Point => ({ x: x[id], y: y ? y[id] : lane });

type AnyWorld = Pick<Session["world"], "ecs" | "kinds" | "stamps" | "hasComponent">;

/** Visits the living entities of a kind that have the component. */
export function forEachOf(world: AnyWorld, kind: string, component: object, visit: (id: number) => void): void {
  const { begin, end } = world.kinds[kind];
  const { stamps, hasComponent } = world;
  if (isCrowd(world)) {
    for (let id = begin; id < end; id++) if (stamps[id] !== 0 && hasComponent(id, component)) visit(id);
  } else {
    for (const id of query(world.ecs, [component])) if (id >= begin && id < end) visit(id);
  }
}

export function forEachPlace(session: Session, visit: (id: number, place: Point, placed: Placed) => void): void {
  for (const placed of placedKinds(session)) {
    forEachOf(session.world, placed.kind, placed.component, (id) => visit(id, placeOf(placed, id), placed));
  }
}

/** Holds every entity at a finite place, and `least` if that is given. */
export function areaOf(session: Session, least?: Area): Area | undefined {
  let [left, top] = least ? [least.left, least.top] : [Infinity, Infinity];
  let [right, bottom] = least ? [left + least.width, top + least.height] : [-Infinity, -Infinity];
  forEachPlace(session, (_, { x, y }) => {
    if (!Number.isFinite(x + y)) return;
    left = Math.min(left, x);
    right = Math.max(right, x);
    top = Math.min(top, y);
    bottom = Math.max(bottom, y);
  });
  return left <= right ? { left, top, width: right - left, height: bottom - top } : undefined;
}

export function nearestEntity(session: Session, point: Point, reach: number): number | undefined {
  let nearest: number | undefined;
  forEachPlace(session, (id, { x, y }) => {
    const distance = Math.hypot(x - point.x, y - point.y);
    if (distance < reach) [nearest, reach] = [id, distance];
  });
  return nearest;
}
