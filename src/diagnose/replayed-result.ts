import { RetickError } from "../errors.ts";
import type { Recording } from "../replay/format/recording.ts";
import { Replay, type ReplayOptions } from "../replay/play/replay.ts";
import type { Simulation } from "../sim/simulation.ts";

/** What a recording's inputs come to on this build, whatever the file claims. Null if they cannot be played out. */
export function replayedResult(simulation: Simulation, recording: Recording, options: ReplayOptions): unknown {
  const replay = new Replay(simulation, recording, options);
  const { session } = replay;
  const { from, to } = recording.spans[recording.spans.length - 1];
  replay.verify = false;
  try {
    replay.begin(from);
    while (session.ticks < to && !session.done) replay.stepToward(to);
  } catch (error) {
    if (!(error instanceof RetickError)) throw error;
    // A run that ends sooner than the recording has a result all the same.
    if (!session.done || session.failure) return null;
  } finally {
    session.dispose();
  }
  return session.result ?? null;
}
