import type { ArenaWorld } from "../schema.ts";

export const OBSERVATION_SIZE = 4;

/** For the first player: the way to the nearest creature, their health, and the experience so far. */
export function observe({ Position, Player, Match, query }: ArenaWorld, observation: Float32Array): void {
  let nearest = Infinity;
  for (const id of query(["creature"])) {
    const dx = Position.x[id] - Position.x[0];
    const dy = Position.y[id] - Position.y[0];
    if (dx * dx + dy * dy >= nearest) continue;
    nearest = dx * dx + dy * dy;
    observation[0] = dx;
    observation[1] = dy;
  }
  observation[2] = Player.health[0];
  observation[3] = Match.experience;
}
