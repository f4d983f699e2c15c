import { SMOOTHING, type PlayerLink } from "./player-link.ts";

/** Ticks of advantage that are only the phase between two clocks. */
const SLACK_TICKS = 0.75;
const SLOWING_PER_TICK = 0.025;
const MOST_SLOWING = 0.2;

/** Slows the peer that runs ahead, until it guesses no more of the others' turns than they do of its own. */
export class Pacer {
  /** In ticks, over the player who is furthest behind. */
  #advantage = 0;

  get pace(): number {
    return 1 - Math.min(MOST_SLOWING, Math.max(0, this.#advantage - SLACK_TICKS) * SLOWING_PER_TICK);
  }

  /** `links` are those on which turns flow both ways. The delay of a link is in both leads, and so cancels. */
  measure(links: readonly PlayerLink[], ticks: number): void {
    const advantages = links.map(({ queue, lead }) => (ticks - queue.lastTick - lead) / 2);
    const advantage = advantages.length > 0 ? Math.max(...advantages) : 0;
    this.#advantage += SMOOTHING * (Math.min(advantage, MOST_SLOWING / SLOWING_PER_TICK + 1) - this.#advantage);
  }
}
