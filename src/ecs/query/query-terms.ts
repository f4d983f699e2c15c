import { RetickError } from "../../errors.ts";

/** A component, the name of a kind, or `Not` or `Or` of those. */
export type QueryTerm<Kind extends string = string> = object | Kind;

export class Operator {
  readonly name: "not" | "or";
  readonly terms: readonly QueryTerm[];

  constructor(name: "not" | "or", terms: readonly QueryTerm[]) {
    this.name = name;
    this.terms = terms;
  }
}

/**
 * Matches entities that match none of the terms.
 *
 * @example
 * ```ts
 * import { Not } from "retick";
 *
 * const { query, Creature, Held } = session.world;
 * const free = query([Creature, Not(Held)]);
 * ```
 */
export function Not(...terms: QueryTerm[]): object {
  return new Operator("not", terms);
}

/**
 * Matches entities that match any of the terms.
 *
 * @example
 * ```ts
 * import { Or } from "retick";
 *
 * const { query, Position, Creature } = session.world;
 * const targets = query([Position, Or(Creature, "player")]);
 * ```
 */
export function Or(...terms: QueryTerm[]): object {
  return new Operator("or", terms);
}

/** The bits of a watch's flags, as assembly/ecs/watch.ts sets them. */
export const CHANGE = { Added: 1, Removed: 2, Changed: 4 } as const;

export class ChangeTerm {
  readonly change: keyof typeof CHANGE;
  readonly component: object;

  constructor(change: keyof typeof CHANGE, components: readonly object[]) {
    if (components.length !== 1)
      throw new RetickError("usage", `${change} takes one component. Give each a term of its own.`);
    this.change = change;
    this.component = components[0];
  }
}

/** The changes of which a term's every match has one, if they are all of one component. */
export function changesIn(term: QueryTerm): readonly ChangeTerm[] | undefined {
  const all = term instanceof Operator && term.name === "or" ? term.terms : [term];
  const isSeed =
    all.length > 0 &&
    all.every((each) => each instanceof ChangeTerm && each.component === (all[0] as ChangeTerm).component);
  return isSeed ? (all as ChangeTerm[]) : undefined;
}

/**
 * Matches entities that have gained the component since this system last ended, spawned ones too. The system must list
 * the component under `watch`.
 *
 * @example
 * ```ts
 * import { Added, Changed, defineSimulation, Or, t } from "retick";
 *
 * export default defineSimulation({
 *   id: "bars",
 *   components: { Health: { hp: t.f32 }, Bar: { width: t.f32 } },
 *   kinds: { unit: { has: ["Health", "Bar"] } },
 *   systems: [
 *     {
 *       name: "resize",
 *       watch: ["Health"],
 *       run({ query, Health, Bar }) {
 *         for (const id of query([Or(Added(Health), Changed(Health))])) Bar.width[id] = Health.hp[id] / 10;
 *       },
 *     },
 *   ],
 * });
 * ```
 */
export function Added(...component: [component: object]): object {
  return new ChangeTerm("Added", component);
}

/**
 * Matches entities that have lost the component since this system last ended. It gives the ids of despawned ones too,
 * which others may have taken since.
 *
 * @example
 * ```ts
 * import { Removed, type WorldOf } from "retick";
 * import type { arena } from "retick/arena";
 *
 * const released = ({ query, Held }: WorldOf<typeof arena>): number => query([Removed(Held)]).length;
 * ```
 */
export function Removed(...component: [component: object]): object {
  return new ChangeTerm("Removed", component);
}

/**
 * Matches entities that had the component when this system last ended, and whose fields now differ from then in any bit.
 *
 * @example
 * ```ts
 * import { Changed, type WorldOf } from "retick";
 * import type { arena } from "retick/arena";
 *
 * const moved = ({ query, Position }: WorldOf<typeof arena>): number => query([Changed(Position)]).length;
 * ```
 */
export function Changed(...component: [component: object]): object {
  return new ChangeTerm("Changed", component);
}
