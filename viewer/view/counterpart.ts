// The second state that a tick's is held against.

import type { Playback, Session, Simulation } from "retick";
import { Follower } from "../../src/diagnose/follower.ts";
import { KeyframeCache } from "../../src/replay/play/keyframe-cache.ts";
import type { Replay } from "../../src/replay/play/replay.ts";
import type { Source } from "./side.ts";

export interface Counterpart {
  readonly session: Session;
  isAt(tick: number): boolean;
  /** Works for a few milliseconds. Keyframes up to `trustedTo` are known to be the replay's states. */
  approach(tick: number, trustedTo: number): void;
  setSource(source: Source): void;
}

/** A recording that its build can open. */
export class PlayedCounterpart implements Counterpart {
  readonly #playback: Playback;
  #isLost = false;

  constructor(playback: Playback) {
    this.#playback = playback;
  }

  get session(): Session {
    return this.#playback.session;
  }

  isAt(tick: number): boolean {
    return !this.#isLost && this.#playback.tick === tick;
  }

  approach(tick: number, trustedTo: number): void {
    this.#isLost = true;
    this.#playback.trustedTo = trustedTo;
    this.#playback.beginSeek(tick);
    this.#playback.advance(0);
    this.#isLost = false;
  }

  setSource(source: Source): void {
    this.#playback.adoptKeyframes(source === "stored");
    this.#isLost = true;
  }
}

const SLICE_MS = 8;
const CACHE_BYTES = 64 * 2 ** 20;

/** The first recording's inputs on another build, which may have other rules and fields. It is always replayed. */
export class FollowingCounterpart implements Counterpart {
  readonly #leader: Replay;
  readonly #follower: Follower;
  readonly #cache = new KeyframeCache(CACHE_BYTES);
  #isLost = true;

  constructor(simulation: Simulation, leader: Replay) {
    this.#leader = Object.assign(leader, { verify: false });
    this.#follower = new Follower(simulation, leader, { backend: leader.session.backend });
  }

  get session(): Session {
    return this.#follower.session;
  }

  isAt(tick: number): boolean {
    return !this.#isLost && this.session.ticks === tick;
  }

  approach(tick: number): void {
    const { session } = this;
    const { from } = this.#leader.recording.spanAt(tick);
    const here = !this.#isLost && session.ticks <= tick ? session.ticks : -1;
    const snapshot = this.#cache.latest(Math.max(from, here + 1), tick);
    this.#isLost = true;
    if (snapshot) session.restore(snapshot);
    else if (here < from) this.#begin(from);
    for (const deadline = performance.now() + SLICE_MS; session.ticks < tick && performance.now() < deadline;) {
      if (session.done) throw new Error(`It ends at tick ${session.ticks}.`);
      this.#leader.cue(session.ticks + 1);
      this.#follower.step();
      if (this.#cache.wants(session.ticks)) this.#cache.add(session.snapshot());
    }
    this.#isLost = false;
  }

  setSource(): void {
    // The file stores nothing of this build.
  }

  #begin(tick: number): void {
    this.session.reset();
    if (tick === 0) return;
    this.#leader.begin(tick);
    this.#follower.catchUp();
  }
}
