import type { Session, Snapshot } from "../sim/session.ts";
import type { TickResult } from "../sim/tick-result.ts";
import type { Presenter } from "./presenter.ts";

export interface TickSource {
  /** Runs a session's next tick, on guesses where turns are missing. */
  tick(session: Session): TickResult;
}

/** The session that runs ahead of the confirmed one, and goes back to it when a guess was wrong. */
export class Prediction {
  readonly session: Session;
  rollbacks = 0;
  /** The ticks that the last rollback ran again. */
  depth = 0;
  readonly #source: TickSource;
  readonly #presenter: Presenter | undefined;
  #firstWrongTick = Infinity;
  /** A tick that threw on the present guesses. */
  #failingTick = Infinity;
  #spare: Snapshot | undefined;
  /** The confirmed spawns as of the last update, which this session's past has too. */
  #sharedSpawns: readonly number[];

  constructor(session: Session, source: TickSource, presenter?: Presenter) {
    this.session = session;
    this.#source = source;
    this.#presenter = presenter;
    this.#sharedSpawns = session.state.spawnCounts();
  }

  /** Says that the turns from this tick on may not be those that were guessed. */
  doubt(tick: number): void {
    this.#firstWrongTick = Math.min(this.#firstWrongTick, tick);
  }

  /** Goes over to a confirmed session whose past may be another. */
  restart(confirmed: Session): void {
    this.#sharedSpawns = this.#sharedSpawns.map(() => 0);
    this.#firstWrongTick = this.#failingTick = Infinity;
    this.#rollBack(confirmed);
  }

  update(confirmed: Session, lastTick: number): void {
    const { session } = this;
    const isWrong = this.#firstWrongTick <= session.ticks;
    if (isWrong) {
      this.rollbacks++;
      this.depth = Math.max(0, session.ticks - confirmed.ticks);
    }
    if (this.#firstWrongTick <= this.#failingTick || this.#failingTick <= confirmed.ticks) this.#failingTick = Infinity;
    this.#firstWrongTick = Infinity;
    if (isWrong || session.ticks < confirmed.ticks) this.#rollBack(confirmed);
    this.#sharedSpawns = confirmed.state.spawnCounts();
    while (session.ticks < Math.min(lastTick, this.#failingTick - 1) && !session.done) this.#guess(confirmed);
  }

  // An error on a guess is no error of the match. If the tick throws on the real turns too, `confirmed` says so.
  #guess(confirmed: Session): void {
    const tick = this.session.ticks + 1;
    try {
      const result = this.#source.tick(this.session);
      this.#presenter?.predict(result);
    } catch (error) {
      if (!this.session.failure) throw error;
      this.#failingTick = tick;
      this.#rollBack(confirmed);
    }
  }

  #rollBack(confirmed: Session): void {
    this.#spare = confirmed.snapshot(this.#spare);
    this.session.state.noteSharedPast(this.#spare.state, this.#sharedSpawns);
    this.session.restore(this.#spare);
    this.#presenter?.rollBack(confirmed.ticks);
  }
}
