import { checkOptions, messageOf, RetickError, type ErrorCode } from "../../errors.ts";
import type { SimulationShape } from "../../sim/definition.ts";
import { SystemError } from "../../sim/errors.ts";
import { requireSimulation, type Simulation } from "../../sim/simulation.ts";
import type { Span } from "../format/chunk-index.ts";
import { checkEnding, checkHeader, checkKeyframe, reproduceFailure } from "./claims.ts";
import { DivergenceError, type ReplayDivergence } from "./diverged.ts";
import { diffStates } from "./divergence.ts";
import { screenFor, type Expectations } from "./expectations.ts";
import type { Failure } from "../format/ending.ts";
import { decodeMarker } from "../format/marker.ts";
import { rulesFor } from "../format/identity.ts";
import { readRecording, type RecordingSource } from "../format/recording.ts";
import { cutShort } from "../format/text.ts";
import { Replay, REPLAY_OPTIONS, type ReplayOptions } from "../play/replay.ts";
import { tallyDraws, type RngUse } from "./rng-tally.ts";
import { untyped } from "../../sim/untyped.ts";

export const STATUSES = ["ok", "diverged", "incomplete", "incompatible", "corrupt", "rejected", "failed"] as const;
export type Status = (typeof STATUSES)[number];

export interface VerifyOptions<S extends SimulationShape = SimulationShape> extends ReplayOptions {
  readonly expect?: Expectations<S>;
  /** Passes over checkpoints and keyframes, and holds the file only to its result and to where it ends. */
  readonly resultOnly?: boolean;
  /** Counts the draws of each phase and system. */
  readonly traceRng?: boolean;
}

/** All of it comes from the replay, and none from what the file claims. */
export interface Verification<Result = unknown> {
  readonly status: Status;
  /** Given with every status but `ok`. */
  readonly reason?: string;
  /** The tick that the replay reached. */
  readonly ticks: number;
  /** The last tick follows from this one: from the seed if it is 0, and otherwise from a keyframe taken on trust. */
  readonly provedFromTick: number | null;
  /** The stretches that were replayed and seen to agree, each up to its last checkpoint. */
  readonly proved: readonly Span[];
  /** These two are null unless the replay reached the last tick. */
  readonly stateHash: string | null;
  readonly result: Result | null;
  readonly divergence: ReplayDivergence | null;
  /** For `failed`: where the simulation threw. */
  readonly failure?: Failure;
  /** With `traceRng`: what the replay drew, up to `ticks`. */
  readonly rngTrace?: readonly RngUse[];
}

const STATUS_OF_CODE: Partial<Record<ErrorCode, Status>> = {
  corrupt: "corrupt",
  incompatible: "incompatible",
  limit: "rejected",
  diverged: "diverged",
};

const NOTHING_PROVED = { ticks: 0, provedFromTick: null, proved: [], stateHash: null, result: null, divergence: null };

/** The verdict on a file that could not be replayed. */
export function verdictOfError(error: unknown): Verification<never> {
  const status = (error instanceof RetickError && STATUS_OF_CODE[error.code]) || "failed";
  return { status, reason: cutShort(messageOf(error)), ...NOTHING_PROVED };
}

/** Replays every span in turn, and notes in `proved` how far each was seen to agree. */
function replayAll(replay: Replay, proved: Span[]): void {
  const { recording, session } = replay;
  const { keyframes } = recording.index;
  for (const { from, to } of recording.spans) {
    try {
      replay.begin(from);
      if (from === 0) checkKeyframe(replay);
      while (session.ticks < to) if (keyframes.has(replay.stepToward(to).tick)) checkKeyframe(replay);
    } finally {
      if (replay.lastGoodTick !== null) proved.push({ from, to: replay.lastGoodTick });
    }
  }
}

/** A checkpoint has only hashes, so this runs on to the next keyframe, where the fields can be compared. */
function withFields(replay: Replay, divergence: ReplayDivergence): ReplayDivergence {
  if (!divergence.checkpoints) return divergence;
  const { recording, session } = replay;
  const { from, to } = recording.spanAt(divergence.tick);
  const fieldsTick = recording.keyframeTicks.find((tick) => tick >= divergence.tick && tick > from && tick <= to);
  if (fieldsTick === undefined) return divergence;
  replay.verify = false;
  try {
    while (session.ticks < fieldsTick) replay.step();
    const keyframe = recording.keyframeAt(fieldsTick);
    return { ...divergence, ...(keyframe && diffStates(keyframe.state, session.state.copy())), fieldsTick };
  } catch (error) {
    // A run that has gone astray may not get that far.
    if (!(error instanceof RetickError)) throw error;
    return { ...divergence, stoppedBy: error instanceof DivergenceError ? error.what : error.message };
  }
}

function judge(replay: Replay, mustFinish: boolean): Verification {
  const { recording, session } = replay;
  const { ending, spans } = recording;
  const proved: Span[] = [];
  let reached = {};
  try {
    replayAll(replay, proved);
    if (ending?.failure) reproduceFailure(replay, ending.failure);
    const { ticks, stateHash, result = null } = session;
    reached = { provedFromTick: spans[spans.length - 1].from, stateHash, result };
    const verdict = { ...NOTHING_PROVED, ticks, proved, ...reached };
    if (!ending) return { status: "incomplete", reason: recording.reason, ...verdict };
    checkEnding(replay, ending);
    if (session.done || !mustFinish) return { status: "ok", ...verdict };
    return { status: "rejected", reason: `It stops at tick ${ticks}, before the simulation ends.`, ...verdict };
  } catch (error) {
    const verdict = { ...verdictOfError(error), ticks: session.ticks, proved, ...reached };
    if (error instanceof DivergenceError) return { ...verdict, divergence: error.divergence };
    if (verdict.status !== "failed") return verdict;
    const system = error instanceof SystemError ? error.system : null;
    return { ...verdict, failure: { tick: session.ticks, system, message: cutShort(messageOf(error)) } };
  }
}

export function checkVerifyOptions(options: object): void {
  checkOptions(options, ["expect", "resultOnly", "traceRng", ...REPLAY_OPTIONS], ["sessions"]);
}

/**
 * Replays a recording and checks all that it claims. No file makes it throw; wrong options do.
 *
 * @example
 * ```ts
 * import { verify } from "retick";
 *
 * const { status, reason, result } = verify(simulation, bytes, { expect: { seed: 7, finished: true } });
 * console.log(status === "ok" ? result?.score : reason);
 * ```
 */
export function verify<S extends SimulationShape>(
  simulation: Simulation<S>,
  source: RecordingSource,
  options: VerifyOptions<NoInfer<S>> = {},
): Verification<S["result"]> {
  requireSimulation(simulation);
  checkVerifyOptions(options);
  const expect = (options.expect ?? {}) as Expectations;
  const screen = screenFor(untyped(simulation), expect);
  let replay: Replay;
  try {
    const recording = readRecording(source, options);
    if (recording.status === "corrupt") throw new RetickError("corrupt", recording.reason ?? "");
    checkHeader(rulesFor(simulation, recording.header).definition, recording);
    const reason = screen(recording);
    if (reason) return { status: "rejected", reason, ...NOTHING_PROVED };
    recording.index.markers.forEach(decodeMarker);
    replay = new Replay(untyped(simulation), recording, options);
    replay.verify = !options.resultOnly;
  } catch (error) {
    if (error instanceof RetickError && error.code === "usage") throw error;
    return verdictOfError(error);
  }
  try {
    const tally = options.traceRng ? tallyDraws(replay) : undefined;
    const verdict = { ...judge(replay, expect.finished ?? false), ...(tally && { rngTrace: tally() }) };
    return { ...verdict, divergence: verdict.divergence && withFields(replay, verdict.divergence) };
  } finally {
    replay.session.dispose();
  }
}
