// The work that each library does. Every step adds to a sum, which all must agree on.

export interface Work {
  step(): void;
  sum(): number;
}

/** In each step some children change parents, each parent sums its children, and each child reads its parent. */
export const FAMILY = { parents: 200, children: 20_000, moved: 200 };
/** In each step some entities get a new value, and a second system sums those that changed. */
export const WATCHED = 50_000;

/** The nth entity that is chosen in a step. No two in one step are the same, as the stride is a prime. */
export const chosen = (step: number, nth: number, among: number): number => (step * 31 + nth * 7919) % among;

export interface Library {
  relations(): Work | Promise<Work>;
  changes(changed: number): Work | Promise<Work>;
}
