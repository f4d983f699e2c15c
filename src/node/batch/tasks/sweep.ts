import { messageOf, RetickError } from "../../../errors.ts";
import { botInputs } from "../../../sim/bot.ts";
import { FrameRun } from "../../../sim/inputs.ts";
import { measuresOf, readMeasure } from "../../../sim/measures.ts";
import type { Session } from "../../../sim/session.ts";
import { Simulation } from "../../../sim/simulation.ts";
import type { StartOptions } from "../../../sim/start-options.ts";
import type { TaskContext } from "./context.ts";

export interface SweepTask extends Pick<StartOptions, "seed" | "settings" | "players"> {
  readonly ticks: number;
  /** Without it, only the last tick is sampled. */
  readonly every: number | undefined;
}

export type Sample = readonly [tick: number, stateHash: string, measures: readonly number[], result: unknown];

export interface SweptRun {
  readonly samples: readonly Sample[];
  readonly failure?: {
    readonly tick: number | null;
    readonly message: string;
    /** A limit or a crash ended it, so another try may go better. */
    readonly isLost?: boolean;
  };
}

const IDLE_TICKS = 1024;
const BLOCK_MS = 250;

export function lostRun(error: unknown): SweptRun {
  return { samples: [], failure: { tick: null, message: messageOf(error), isLost: true } };
}

/** Gives the function that plays up to a tick, as `retick run` does. With no bot, compiled ticks follow on in one call. */
function playerOf(session: Session): (last: number) => void {
  const { definition, input } = session.simulation;
  const hasBot = definition.behaviour.bot !== undefined && session.players > 0;
  const idle = new FrameRun(new Uint8Array(hasBot ? 0 : IDLE_TICKS * session.frame.length));
  if (input.neutral.some((byte) => byte !== 0))
    for (let at = 0; at < idle.bytes.length; at += input.bytes) idle.bytes.set(input.neutral, at);
  return (last) => {
    while (session.ticks < last && !session.done) {
      idle.next = 0;
      idle.end = Math.min(IDLE_TICKS, last - session.ticks);
      if (hasBot) session.tick(botInputs(session));
      else session.tick(idle);
    }
  };
}

/** What the simulation throws is the run's failure. A fault of its declaration would be every run's, and is thrown. */
export function sweepRun({ source, sessions, setup }: TaskContext, task: SweepTask): SweptRun {
  if (!(source instanceof Simulation)) throw new RetickError("usage", "An asset is missing. Pass --asset NAME=FILE.");
  const { seed, settings, players, ticks, every } = task;
  const measures = measuresOf(source.definition);
  const samples: Sample[] = [];
  let session: Session | undefined;
  try {
    const running = (session = sessions.start(source, { seed, settings, players, backend: setup.backend }));
    const playTo = playerOf(running);
    for (let next = every === undefined ? ticks : 0; ; next = Math.min(ticks, next + (every ?? 0))) {
      playTo(next);
      const { stateHash, result = null } = running;
      const values = measures.map((measure) => readMeasure(running, measure));
      // Copied, since a result may hold views of the world.
      samples.push([running.ticks, stateHash, values, result && structuredClone(result)]);
      if (running.done || next === ticks) return { samples };
    }
  } catch (error) {
    const code = error instanceof RetickError ? error.code : undefined;
    if (code === "definition") throw error;
    return { samples, failure: { tick: session?.ticks ?? 0, message: messageOf(error), isLost: code === "limit" } };
  } finally {
    session?.dispose();
  }
}

/** Makes the first run, and those after it for as long as their outcomes would not be much to lose. */
export function sweepRuns(context: TaskContext, tasks: readonly SweepTask[]): SweptRun[] {
  const deadline = performance.now() + BLOCK_MS;
  const outcomes: SweptRun[] = [];
  do outcomes.push(sweepRun(context, tasks[outcomes.length]));
  while (outcomes.length < tasks.length && performance.now() < deadline);
  return outcomes;
}
