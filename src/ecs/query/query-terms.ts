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
