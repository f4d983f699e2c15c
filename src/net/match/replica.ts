import type { SeatState } from "../../sim/seat.ts";
import type { Session } from "../../sim/session.ts";
import type { TickResult } from "../../sim/tick-result.ts";
import { Prediction } from "../prediction.ts";
import { Presenter } from "../presenter.ts";
import { Ledger } from "./ledger.ts";
import type { MatchSettings } from "./match-options.ts";
import { Schedule } from "./schedule.ts";
import type { TurnCodec } from "./turn-codec.ts";

/** A peer's copy of the match: the confirmed session, the one that runs ahead of it, and the turns that move them. */
export class Replica {
  ledger: Ledger;
  schedule: Schedule;
  readonly prediction: Prediction | undefined;
  /** The tick that this peer has reached, on guesses if need be. */
  ticks = 0;
  /** As of the last confirmed tick. */
  seats: readonly SeatState[];
  readonly #settings: MatchSettings;
  readonly #codec: TurnCodec;
  readonly #presenter: Presenter;
  /** Earlier confirmed sessions, which a recorder may have yet to finish with. */
  readonly #retired: Session[] = [];

  constructor(confirmed: Session, codec: TurnCodec, settings: MatchSettings) {
    this.#settings = settings;
    this.#codec = codec;
    this.#presenter = new Presenter(settings);
    this.ledger = new Ledger(confirmed, settings.hashInterval);
    this.schedule = new Schedule(codec, confirmed);
    this.seats = Array<SeatState>(confirmed.players).fill("empty");
    if (settings.window === 0) return;
    const source = { tick: (session: Session): TickResult => this.schedule.tick(session) };
    this.prediction = new Prediction(confirmed.simulation.start(settings.start), source, this.#presenter);
  }

  get confirmed(): Session {
    return this.ledger.session;
  }

  /** Goes on from a snapshot. A recording cannot jump, so the session is a new one. */
  restart(confirmed: Session, chain: number, seats: readonly SeatState[]): void {
    if (this.confirmed.observers.length > 0) this.#retired.push(this.confirmed);
    else this.confirmed.dispose();
    this.ledger = new Ledger(confirmed, this.#settings.hashInterval, chain);
    this.schedule = new Schedule(this.#codec, confirmed);
    this.ticks = confirmed.ticks;
    this.seats = seats;
    this.#presenter.restart(confirmed.ticks);
    this.prediction?.restart(confirmed);
  }

  /** Confirms the ticks up to `knownTick` that it has reached, and runs the rest on guesses. */
  settle(knownTick: number): void {
    const { confirmed } = this;
    while (confirmed.ticks < Math.min(knownTick, this.ticks) && !confirmed.done) this.#confirm();
    this.prediction?.update(confirmed, this.ticks);
    this.#presenter.flush();
  }

  dispose(): void {
    for (const session of [this.confirmed, this.prediction?.session, ...this.#retired]) session?.dispose();
  }

  #confirm(): void {
    const { confirmed, schedule } = this;
    const tick = confirmed.ticks + 1;
    const turns = schedule.turnsAt(tick);
    const result = schedule.tick(confirmed, turns);
    schedule.pass(tick, turns);
    this.ledger.add(result, turns, schedule.frame);
    this.#presenter.confirm(result);
    this.seats = turns.map(({ state }) => state);
    this.seats.forEach((state, player) => {
      if (state !== "playing" && state !== "empty") this.#settings.onSeat?.({ tick, player, state });
    });
  }
}
