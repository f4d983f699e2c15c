import type { Playback, Session, TickResult } from "retick";
import { messageOf } from "../../src/errors.ts";
import type { Survey } from "../jobs/survey.ts";
import { Pace } from "../stage/pace.ts";
import type { RecordingFile } from "../ui/download.ts";
import type { Comparison } from "./comparison.ts";
import type { Side, Source } from "./side.ts";
import { TickLog } from "./tick-log.ts";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, Infinity];

/** An entity. Its slot may hold another at other ticks. */
export interface Selection {
  readonly kind: string;
  readonly slot: number;
  readonly stamp: number;
}

export interface Range {
  from: number;
  to: number;
}

/** A recording being watched, and what it is held against. Its seeks are done a slice at a time, by `advance`. */
export class Viewer {
  readonly playback: Playback;
  readonly comparison: Comparison;
  /** The side that is drawn. */
  readonly side: Side;
  /** One for each file. */
  readonly sides: readonly Side[];
  readonly files: readonly RecordingFile[];
  readonly log = new TickLog();
  /** The ticks that a clip would hold, and that a loop plays. */
  readonly range: Range;
  loops = false;
  /** Where a seek is going. */
  target: number | undefined;
  selection: Selection | undefined;
  /** What the last seek or tick threw. */
  failure: string | undefined;
  /** Whether anyone has asked for a tick. */
  hasSought = false;
  onTick: ((result: TickResult) => void) | undefined;
  readonly #pace = new Pace();
  #source: Source = "replayed";
  #resumes = false;
  #wraps = false;
  #failedFor = 0;

  /** `open` is given what the playback is to tell of each tick. */
  constructor(comparison: Comparison, open: (onTick: (result: TickResult) => void) => Playback) {
    const hasTwoFiles = comparison.against === "files" || comparison.against === "builds";
    this.comparison = comparison;
    this.side = comparison.sides[0];
    this.sides = hasTwoFiles ? comparison.sides : [this.side];
    this.files = this.sides.map(({ file }) => file);
    this.playback = open((result) => this.#note(result));
    this.playback.diagnostics = { profile: true, rngMarks: true };
    this.playback.trustedTo = this.side.checkedTo;
    const { startTick: from, endTick: to } = this.side.recording.metadata;
    this.range = { from, to };
    this.source = this.usualSource;
  }

  /** Two files are compared by what they hold, and anything else by what the builds do. */
  get usualSource(): Source {
    return this.comparison.against === "files" ? "stored" : "replayed";
  }

  get source(): Source {
    return this.#source;
  }

  set source(source: Source) {
    this.#source = source;
    this.playback.adoptKeyframes(source === "stored");
    this.comparison.setSource(source);
    this.#seekTo(this.wantedTick);
  }

  get session(): Session {
    return this.playback.session;
  }

  get isPlaying(): boolean {
    return this.target === undefined ? this.playback.state === "playing" : this.#resumes;
  }

  /** The tick that it is at, or on its way to. */
  get tick(): number {
    return this.target ?? this.playback.tick;
  }

  /** The same, unless a failure kept it from another. */
  get wantedTick(): number {
    return this.failure ? this.#failedFor : this.tick;
  }

  /** Whether the state is a keyframe's that no replay is known to reach, so that nothing tells what led to it. */
  get isAtBareKeyframe(): boolean {
    return this.tick > this.side.checkedTo && this.side.isStoredAt(this.tick, this.#source);
  }

  /** The state to hold this tick's against, if there is one and it has been reached. */
  get other(): Session | undefined {
    return this.#isCompared ? this.comparison.sessionAt(this.tick) : undefined;
  }

  get #isCompared(): boolean {
    return this.target === undefined && !this.failure && this.comparison.coversTick(this.tick, this.#source);
  }

  /** Takes in how far a file has been checked. A seek may then jump by its keyframes. */
  learn(side: Side, survey: Survey): void {
    side.survey = survey;
    if (side !== this.side) return;
    this.playback.trustedTo = side.checkedTo;
    if (this.target !== undefined) this.#seekTo(this.target);
  }

  /** A tick that the recording lacks stands for the nearest one in the direction of travel. */
  goTo(wanted: number): void {
    const { spans } = this.playback.recording;
    const span =
      wanted < this.tick
        ? (spans.findLast(({ from }) => from <= wanted) ?? spans[0])
        : (spans.find(({ to }) => to >= wanted) ?? spans[spans.length - 1]);
    const tick = Math.min(span.to, Math.max(span.from, Math.round(wanted)));
    this.hasSought = true;
    if (tick !== this.tick || this.failure) this.#seekTo(tick);
  }

  step(ticks: number): void {
    this.setPlaying(false);
    this.goTo(this.tick + ticks);
  }

  setPlaying(isPlaying: boolean): void {
    const { from, to } = this.#played;
    if (isPlaying && (this.failure || this.tick < from || this.tick >= to)) this.#seekTo(from);
    if (this.target !== undefined) this.#resumes = isPlaying;
    else if (isPlaying) this.#guard(() => this.playback.play());
    else this.playback.pause();
  }

  /** Says whether anything has changed. */
  advance(elapsedMs: number): boolean {
    const isBusy = this.target !== undefined || this.isPlaying;
    if (isBusy) this.#guard(() => (this.target === undefined ? this.#play(elapsedMs) : this.#seek(this.target)));
    if (!this.#isCompared || this.other) return isBusy;
    this.comparison.approach(this.tick);
    return true;
  }

  get #played(): Range {
    const { startTick: from, endTick: to } = this.side.recording.metadata;
    return this.loops && this.range.from < this.range.to ? this.range : { from, to };
  }

  #note(result: TickResult): void {
    this.log.note(result);
    this.onTick?.(result);
    if (!this.loops || this.playback.state !== "playing" || result.tick < this.#played.to) return;
    this.playback.pause();
    this.#wraps = true;
  }

  #seekTo(tick: number): void {
    [this.#resumes, this.target, this.failure, this.log.last] = [this.isPlaying, tick, undefined, undefined];
    this.comparison.tryAgain();
    // The last tick is played, so that its events are known.
    const { from } = this.playback.recording.spanAt(tick);
    this.#guard(() => this.playback.beginSeek(this.isAtBareKeyframe ? tick : Math.max(from, tick - 1)));
  }

  #play(elapsedMs: number): void {
    const { playback } = this;
    // A second run that cannot keep up would never be seen.
    if (this.#isCompared && !this.other) return;
    const rate = playback.recording.metadata.tickRate * playback.speed;
    if (rate === Infinity) playback.advance(elapsedMs);
    else this.#pace.spend(elapsedMs, rate, (ms) => playback.advance(ms));
    if (!this.#wraps) return;
    this.#wraps = false;
    this.#seekTo(this.#played.from);
    this.#resumes = true;
  }

  #seek(target: number): void {
    const { playback } = this;
    playback.advance(0);
    if (playback.state === "seeking") return;
    if (playback.tick < target) playback.step();
    this.target = undefined;
    if (this.#resumes && (this.loops || target < playback.recording.metadata.endTick)) this.setPlaying(true);
    else playback.pause();
  }

  #guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      [this.#failedFor, this.failure, this.target] = [this.tick, messageOf(error), undefined];
      this.playback.pause();
    }
  }
}
