import { checkOptions, RetickError, show } from "../../errors.ts";
import { FixedStepClock } from "../../sim/clock.ts";
import type { SimulationShape } from "../../sim/definition.ts";
import type { DiagnosticOptions } from "../../sim/diagnostics.ts";
import type { Session } from "../../sim/session.ts";
import type { Simulation } from "../../sim/simulation.ts";
import type { TickResult } from "../../sim/tick-result.ts";
import { DivergenceError, type ReplayDivergence } from "../verify/diverged.ts";
import { KeyframeCache } from "./keyframe-cache.ts";
import type { RecordOptions } from "../record/record-options.ts";
import type { Recorder } from "../record/recorder.ts";
import { readRecording, type Recording, type RecordingSource } from "../format/recording.ts";
import { Replay, REPLAY_OPTIONS, type ReplayOptions } from "./replay.ts";
import { rerecord } from "../record/rerecord.ts";

const SPEEDS = [0.25, 0.5, 1, 2, 4, Infinity] as const;
export type PlaybackState = "stopped" | "playing" | "paused" | "seeking";

export interface PlaybackOptions<S extends SimulationShape = SimulationShape> extends ReplayOptions {
  readonly speed?: number;
  readonly loop?: boolean;
  /** Whether checkpoints are compared: true unless given. */
  readonly verify?: boolean;
  /** The memory for its own keyframes: 64 MiB unless given. */
  readonly cacheBytes?: number;
  /** Told of each tick that is played or stepped, and of none that a seek passes over. */
  readonly onTick?: (result: TickResult<S>) => void;
}

/** How long one `advance` works at unlimited speed or on a seek, so that a page stays responsive. */
const SLICE_MS = 8;
const MAX_CATCH_UP = 20;

/** Plays a recording. It reads no frame clock: call `advance` once a frame. */
export class Playback<S extends SimulationShape = SimulationShape> {
  readonly recording: Recording;
  /** Only read it, or change its backend. */
  readonly session: Session<S>;
  loop: boolean;
  /** What each played or stepped tick reports to `onTick`, such as a profile. */
  diagnostics: DiagnosticOptions | undefined;
  /** @internal A seek starts from no keyframe past this tick, but for one that begins a span. */
  trustedTo = Infinity;
  readonly #simulation: Simulation<S>;
  readonly #replay: Replay<S>;
  readonly #cache: KeyframeCache;
  readonly #clock: FixedStepClock;
  readonly #onTick: PlaybackOptions<S>["onTick"];
  #state: Exclude<PlaybackState, "seeking"> = "stopped";
  #speed = 1;
  #seekingTo: number | undefined;
  #divergence: ReplayDivergence | null = null;
  /** False after a throw has left the session between two states, or at one that was refused. */
  #isSound = true;
  #adoptsKeyframes = false;

  /** @internal */
  constructor(simulation: Simulation<S>, source: RecordingSource, options: PlaybackOptions<S>) {
    this.speed = options.speed ?? 1;
    this.loop = options.loop ?? false;
    this.recording = readRecording(source, options);
    this.#simulation = simulation;
    this.#replay = new Replay(simulation, this.recording, options);
    this.#replay.verify = options.verify ?? true;
    this.#replay.onMismatch = (error) => this.#note(error);
    this.session = this.#replay.session;
    this.#cache = new KeyframeCache(options.cacheBytes ?? 64 * 2 ** 20);
    this.#clock = new FixedStepClock({
      tickRate: this.session.simulation.definition.tickRate,
      maxCatchUp: MAX_CATCH_UP,
    });
    this.#onTick = options.onTick;
    this.#replay.begin(this.recording.metadata.startTick);
  }

  get state(): PlaybackState {
    return this.#seekingTo === undefined ? this.#state : "seeking";
  }

  get tick(): number {
    return this.session.ticks;
  }

  /** How far the clock is into the next tick, for drawing between two states. */
  get fraction(): number {
    return this.#clock.fraction;
  }

  /** The earliest that has been met. Playing pauses when it is met. */
  get divergence(): ReplayDivergence | null {
    return this.#divergence;
  }

  /** The memory that its own keyframes take. */
  get cachedBytes(): number {
    return this.#cache.bytes;
  }

  get verify(): boolean {
    return this.#replay.verify;
  }

  set verify(verify: boolean) {
    this.#replay.verify = verify;
  }

  /** 0.25, 0.5, 1, 2, 4 or Infinity. */
  get speed(): number {
    return this.#speed;
  }

  set speed(speed: number) {
    if (!SPEEDS.includes(speed)) {
      throw new RetickError("usage", `The speed must be one of ${SPEEDS.join(", ")}, not ${show(speed)}.`);
    }
    this.#speed = speed;
  }

  /** At the end, it starts again. */
  play(): void {
    if (this.#isAtEnd && this.#seekingTo === undefined) this.seek(this.recording.metadata.startTick);
    this.#state = "playing";
  }

  pause(): void {
    this.#state = "paused";
  }

  /** Goes back to the start. */
  stop(): void {
    this.seek(this.recording.metadata.startTick);
    this.#state = "stopped";
  }

  /** Plays the ticks that this much real time is worth, or works on a seek. Gives the number of ticks played. */
  advance(elapsedMs: number): number {
    const deadline = Date.now() + SLICE_MS;
    if (this.#seekingTo !== undefined) return this.#continueSeek(deadline) ?? 0;
    if (this.#state !== "playing") return 0;
    const owed = this.#speed === Infinity ? Infinity : this.#clock.advance(elapsedMs * this.#speed);
    let played = 0;
    while (played < owed && this.#state === "playing") {
      if (!this.#isAtEnd) this.#forward();
      else if (this.loop) this.seek(this.recording.metadata.startTick);
      played++;
      if (this.#isAtEnd && !this.loop) this.#state = "stopped";
      if (owed === Infinity && Date.now() >= deadline) break;
    }
    return played;
  }

  /** Pauses, and goes to the next tick that the recording holds. Gives false at the end. */
  step(): boolean {
    this.#halt();
    if (this.#isAtEnd) return false;
    this.#forward();
    return true;
  }

  /** Gives false at the start. */
  stepBack(): boolean {
    this.#halt();
    const before = this.recording.spans.findLast(({ from }) => from < this.tick);
    if (before) this.seek(Math.min(before.to, this.tick - 1));
    return before !== undefined;
  }

  /** Goes to a tick at once. Playing goes on from there. */
  seek(tick: number): void {
    this.beginSeek(tick);
    this.#continueSeek(Infinity);
  }

  /** Leaves the work of a seek to `advance`, with the state `seeking` until it is done. */
  beginSeek(tick: number): void {
    const trusted = this.#adoptsKeyframes ? tick : Math.min(tick, this.trustedTo);
    const keyframe = Math.max(this.recording.spanAt(tick).from, this.recording.keyframeBefore(trusted));
    const here = this.#isSound && this.tick <= tick ? this.tick : -1;
    const snapshot = this.#cache.latest(Math.max(keyframe, here + 1), tick);
    this.#isSound = false;
    if (snapshot) this.#replay.restore(snapshot);
    else if (here < keyframe) this.#replay.begin(keyframe);
    this.#isSound = true;
    this.#remember();
    if (this.#state === "stopped") this.#state = "paused";
    this.#seekingTo = tick;
  }

  /**
   * @internal Whether each keyframe that is met replaces the replay's state. All that was played is forgotten, so a
   * seek must follow.
   */
  adoptKeyframes(adopts: boolean): void {
    this.#adoptsKeyframes = adopts;
    this.#cache.clear();
    this.#isSound = false;
  }

  /**
   * Gives a live session at the present tick, and a recorder on it. The new recording holds the old one up to here,
   * or from `from` on, which is sooner done.
   */
  takeOver(options: RecordOptions & { from?: number } = {}): { session: Session<S>; recorder: Recorder<Uint8Array> } {
    return rerecord(this.#simulation, this.recording, { ...options, to: this.tick, backend: this.session.backend });
  }

  get #isAtEnd(): boolean {
    return this.tick >= this.recording.metadata.endTick;
  }

  #halt(): void {
    this.#state = "paused";
    this.#seekingTo = undefined;
  }

  #continueSeek(deadline: number): undefined {
    const target = this.#seekingTo ?? 0;
    while (this.tick < target) {
      this.#step();
      this.#settle();
      if (deadline !== Infinity && this.tick < target && Date.now() >= deadline) return;
    }
    this.#seekingTo = undefined;
  }

  #forward(): void {
    const next = this.recording.spanAfter(this.tick);
    if (next && next.from > this.tick) return this.seek(next.from);
    const result = this.#step(this.diagnostics);
    this.#onTick?.(result);
    this.#settle();
  }

  #step(diagnostics?: DiagnosticOptions): TickResult<S> {
    try {
      return this.#replay.step(diagnostics);
    } catch (error) {
      this.#fail(error);
    }
  }

  /** Apart from the step, since adopting a keyframe voids the tick's result. */
  #settle(): void {
    try {
      if (this.#adoptsKeyframes) this.#replay.adoptKeyframe();
      this.#remember();
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): never {
    if (error instanceof DivergenceError) this.#note(error);
    this.#isSound = false;
    this.#halt();
    throw error;
  }

  #remember(): void {
    if (this.#cache.wants(this.tick)) this.#cache.add(this.session.snapshot());
  }

  #note({ divergence }: DivergenceError): void {
    if (this.#divergence && this.#divergence.tick <= divergence.tick) return;
    this.#divergence = divergence;
    if (this.#state === "playing") this.#state = "paused";
  }
}

/**
 * Opens a recording to play, step and seek.
 * Throws a `RetickError` with the code `corrupt`, `incompatible` or `limit` if no tick of the file can be played.
 *
 * @example
 * ```ts
 * import { openPlayback } from "retick";
 *
 * const playback = openPlayback(simulation, bytes, { speed: 2 });
 * playback.seek(600);
 * playback.play();
 * // In each frame:
 * playback.advance(elapsedMs);
 * draw(playback.session.world, playback.fraction);
 * ```
 */
export function openPlayback<S extends SimulationShape>(
  simulation: Simulation<S>,
  source: RecordingSource,
  options: PlaybackOptions<NoInfer<S>> = {},
): Playback<S> {
  checkOptions(options, ["speed", "loop", "verify", "cacheBytes", "onTick", ...REPLAY_OPTIONS]);
  return new Playback(simulation, source, options);
}
