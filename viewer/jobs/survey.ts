import type { Backend, Recording, Simulation } from "retick";
import { Replay } from "../../src/replay/play/replay.ts";
import { checkKeyframe } from "../../src/replay/verify/claims.ts";

export interface Survey {
  /** The replay agrees with every checkpoint and keyframe up to this tick. */
  checkedTo: number;
  /** `parted` if the replay disagreed with the file, or could not go on. */
  state: "running" | "agreed" | "parted";
  /** By type: the number of events in each of the equal stretches of the recording. */
  readonly events: Record<string, Uint32Array>;
}

const STRETCHES = 300;

/** Replays a recording, and tells as it goes how far the file can be trusted. */
export function survey(
  simulation: Simulation,
  recording: Recording,
  backend: Backend | undefined,
  report: (survey: Survey, isLast?: boolean) => void,
): void {
  const { startTick, endTick } = recording.metadata;
  const stretches = Math.max(1, Math.min(STRETCHES, endTick - startTick));
  const found: Survey = { checkedTo: startTick, state: "running", events: {} };
  try {
    const replay = new Replay(simulation, recording, { backend });
    const tables = Object.entries(replay.session.world.events as Record<string, { count: number }>);
    for (const [name] of tables) found.events[name] = new Uint32Array(stretches);
    for (const result of replay.walk()) {
      if (!result) continue;
      const stretch = Math.floor(((result.tick - 1 - startTick) * stretches) / (endTick - startTick));
      for (const [name, { count }] of tables) found.events[name][stretch] += count;
      checkKeyframe(replay);
      found.checkedTo = replay.lastGoodTick ?? found.checkedTo;
      report(found);
    }
    found.state = "agreed";
  } catch {
    // The verdict will say why.
    found.state = "parted";
  }
  report(found, true);
}
