import type { Span } from "../replay/format/chunk-index.ts";
import type { DivergenceError } from "../replay/verify/diverged.ts";
import type { Divergence } from "../replay/verify/divergence.ts";
import type { Replay } from "../replay/play/replay.ts";
import { SideBySide } from "./side-by-side.ts";
import type { StateComparison } from "./stored-diff.ts";

/**
 * Compares two replays on every tick. A replay that parts from its own file no longer stands for that file, so this
 * throws, unless `areBuilds` says that the replays themselves are the subject.
 */
export function diffReplays(a: Replay, b: Replay, spans: readonly Span[], areBuilds: boolean): StateComparison {
  const pair = new SideBySide(a.session, b.session);
  let mismatch: DivergenceError | undefined;
  a.onMismatch = b.onMismatch = (error) => (mismatch ??= error);
  const judge = (found: Divergence | null): Divergence | null => {
    if (mismatch && !(found && areBuilds)) throw mismatch;
    return found;
  };
  let divergence: Divergence | null = null;
  let compared = 0;
  for (const { from, to } of spans) {
    if (divergence) break;
    for (const replay of [a, b]) {
      replay.seek(from);
      // One side may have come from a keyframe, which holds no events.
      replay.session.restore(replay.session.snapshot());
    }
    divergence = judge(pair.compare());
    for (; !divergence && a.session.ticks < to; compared++) {
      divergence = judge(pair.step(a.step.bind(a), b.step.bind(b)));
    }
  }
  return { compared, divergence, agreedBy: (tick) => tick };
}
