import type { Rng } from "../../math/rng/index.ts";
import type { RngMark } from "../../sim/rng-marks.ts";
import type { Replay } from "../play/replay.ts";

/** What one system drew from one stream in a replay. */
export interface RngUse extends Omit<RngMark, "state"> {
  /** Those of `draws` that came after the last tick that was seen to agree. */
  readonly drawsSinceGood: number;
}

const ignore = (): void => undefined;

/** Follows a new replay, and gives the function that sums up its draws so far, in the order of first use. */
export function tallyDraws(replay: Replay): () => RngUse[] {
  const { session, recording } = replay;
  const uses = new Map<string, { -readonly [Name in keyof RngUse]: RngUse[Name] }>();
  const add = ({ phase, system, stream, draws }: Omit<RngMark, "state">): void => {
    if (draws === 0) return;
    const key = `${system} ${stream}`;
    const use = uses.get(key) ?? { phase, system, stream, draws: 0, drawsSinceGood: 0 };
    use.draws += draws;
    use.drawsSinceGood += draws;
    uses.set(key, use);
  };
  const forgetIfGood = (tick: number): void => {
    if (replay.lastGoodTick === tick) for (const use of uses.values()) use.drawsSinceGood = 0;
  };
  if (recording.metadata.startTick === 0) {
    const streams = Object.entries(session.world.rng as Record<string, Rng>);
    for (const [stream, { draws }] of streams) add({ phase: "setup", system: "setup", stream, draws });
  }
  const afterTick = (): void => {
    forgetIfGood(session.ticks - 1);
    session.rngTrace.marks().forEach(add);
  };
  session.observers = [
    ...session.observers,
    { needsRngTrace: true, afterTick, afterFailure: ignore, beforeJump: ignore },
  ];
  return () => {
    forgetIfGood(session.ticks);
    return [...uses.values()].map((use) => ({ ...use }));
  };
}
