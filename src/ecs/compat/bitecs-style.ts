// The world's functions under bitECS's names and signatures, so that a bitECS system ports by changing its imports.

import type { QueryTerm } from "../query/query-terms.ts";
import type { Shape } from "../schema/schema.ts";
import type { WorldMembers } from "../world.ts";

type With<Member extends keyof WorldMembers<Shape>> = Pick<WorldMembers<Shape>, Member>;

/**
 * A world's own `query`, called as in bitECS.
 *
 * @example
 * ```ts
 * import { query } from "retick";
 *
 * const { world } = session;
 * const { Position, Creature } = world.components;
 * for (const id of query(world, [Position, Creature])) console.log(Position.x[id]);
 * ```
 */
export function query<Kind extends string>(
  world: { readonly query: (terms: readonly QueryTerm<Kind>[]) => readonly number[] },
  terms: readonly QueryTerm<NoInfer<Kind>>[],
): readonly number[] {
  return world.query(terms);
}

export function addComponent(world: With<"addComponent">, id: number, component: object): void {
  world.addComponent(id, component);
}

export function removeComponent(world: With<"removeComponent">, id: number, ...components: object[]): void {
  for (const component of components) world.removeComponent(id, component);
}

export function hasComponent(world: With<"hasComponent">, id: number, component: object): boolean {
  return world.hasComponent(id, component);
}

export function removeEntity(world: With<"despawn">, id: number): void {
  world.despawn(id);
}

export function entityExists(world: With<"isAlive">, id: number): boolean {
  return world.isAlive(id);
}
