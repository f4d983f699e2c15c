import { RetickError } from "../../errors.ts";
import type { Checkpoint } from "../record/checkpoint.ts";
import type { Divergence } from "./divergence.ts";

/** Where a replay parts from its recording, which is the expected side. */
export interface ReplayDivergence extends Divergence {
  /** The tick of the keyframe that `fields` come from. It may be later than `tick`. */
  readonly fieldsTick?: number;
  /** What kept the replay from reaching the next keyframe, if something did. */
  readonly stoppedBy?: string;
  /** Both sides' hashes, streams, RNG marks and events, where a checkpoint found it. */
  readonly checkpoints?: { readonly expected: Checkpoint; readonly actual: Checkpoint };
}

export class DivergenceError extends RetickError {
  override readonly name: string = "DivergenceError";
  readonly divergence: ReplayDivergence;
  /** @internal The message, less where it was found. */
  readonly what: string;

  /** `what` is a sentence on what differs. */
  constructor(divergence: ReplayDivergence, what: string) {
    super("diverged", `The replay parts from the recording ${windowOf(divergence)} ${what}`.trim());
    this.divergence = divergence;
    this.what = what;
  }
}

function windowOf({ tick, lastGoodTick, channel }: Divergence): string {
  if (tick === 0 || lastGoodTick === tick - 1 || lastGoodTick === tick || channel === "result") {
    return `at tick ${tick}.`;
  }
  const window = lastGoodTick === null ? `by tick ${tick}` : `after tick ${lastGoodTick} and by tick ${tick}`;
  return `${window} (recording with --check-every 1 would give the exact tick).`;
}
