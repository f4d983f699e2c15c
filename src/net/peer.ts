import type { Action, Input, SimulationShape } from "../sim/definition.ts";
import type { Listener, Listening } from "../sim/listeners.ts";
import type { Session } from "../sim/session.ts";
import { requireSimulation, type Simulation } from "../sim/simulation.ts";
import { untyped } from "../sim/untyped.ts";
import { Controls } from "./controls.ts";
import { MatchHistory, type Desync } from "./desync-report.ts";
import { HashExchange } from "./hash-exchange.ts";
import { Link } from "./link.ts";
import { MAX_LEAD, type PeerMessage } from "./message.ts";
import { resolvePeerOptions, type PeerOptions, type PeerSettings } from "./peer-options.ts";
import { Prediction } from "./prediction.ts";
import { Presenter } from "./presenter.ts";
import { Timeline } from "./timeline.ts";

/**
 * One player's end of a match. It keeps two sessions: one runs only ticks whose turns are all known and never goes
 * back, and the other runs ahead of it on predictions. Make one with `startPeer`.
 */
export class Peer<S extends SimulationShape = SimulationShape> {
  readonly player: number;
  /** What to draw. Only read it. */
  readonly session: Session<S>;
  /** What to record, and to take the result from. Only read it. In lockstep it is `session`. */
  readonly confirmed: Session<S>;
  readonly #settings: PeerSettings;
  readonly #timeline: Timeline;
  readonly #exchange: HashExchange;
  readonly #link: Link;
  readonly #history = new MatchHistory();
  readonly #presenter: Presenter;
  readonly #controls: Controls;
  readonly #prediction: Prediction | undefined;
  #ticks = 0;

  /** @internal */
  constructor(simulation: Simulation<S>, settings: PeerSettings) {
    const { player, start, window, inputDelay } = settings;
    this.player = player;
    this.confirmed = simulation.start(start as never);
    this.session = window === 0 ? this.confirmed : simulation.start(start as never);
    const confirmed = untyped(this.confirmed);
    this.#settings = settings;
    this.#timeline = new Timeline(confirmed);
    this.#exchange = new HashExchange(player, confirmed.players);
    this.#link = new Link(confirmed, settings, this.#timeline, this.#exchange);
    this.#presenter = new Presenter(settings);
    this.#controls = new Controls(confirmed, player);
    if (window > 0) this.#prediction = new Prediction(untyped(this.session), this.#timeline, this.#presenter);
    for (let tick = 0; tick < inputDelay; tick++) this.#timeline.queues[player].push(this.#controls.take(undefined));
    this.#exchange.witness(confirmed);
  }

  /** `done` once the simulation has ended and every peer's last hash agrees. Go on sending in any case. */
  get status(): "running" | "done" | "desynced" {
    if (this.#exchange.disagreement) return "desynced";
    return this.confirmed.done && this.#exchange.open === 0 ? "done" : "running";
  }

  /** The last tick whose hash every peer has matched. */
  get agreedTick(): number | null {
    return this.#exchange.agreedTick;
  }

  get rollbacks(): number {
    return this.#prediction?.rollbacks ?? 0;
  }

  get desync(): Desync | undefined {
    const { disagreement } = this.#exchange;
    return disagreement && this.#history.desync(untyped(this.confirmed), this.player, disagreement);
  }

  /**
   * Takes this player's input, and moves on one tick. Gives false if it has to wait for others, or the match is over.
   * A press that is made while it waits is kept for a later tick.
   */
  advance(input?: Input<S>): boolean {
    const { inputDelay, window } = this.#settings;
    const next = this.#ticks + 1;
    const isOver = this.confirmed.done || this.#exchange.disagreement !== undefined;
    const own = this.#timeline.queues[this.player];
    if (!isOver && own.lastTick < next + inputDelay) own.push(this.#controls.take(input));
    else if (!isOver) this.#controls.hold(input);
    const canMove = !isOver && next - this.#timeline.knownTick <= window && this.#exchange.open < MAX_LEAD;
    if (canMove) this.#ticks = next;
    this.settle();
    return canMove;
  }

  /** Confirms and corrects by what has been received, without moving on. */
  settle(): void {
    if (this.#exchange.disagreement) return;
    this.#confirm();
    this.#prediction?.update(untyped(this.confirmed), this.#ticks);
    this.#presenter.flush();
    this.#link.forget();
    this.#history.forgetFrames(this.agreedTick ?? 0);
  }

  /** Adds an action of this player's to the next input. Every peer tries it in the same tick. */
  submit(action: Action<S["actions"]>): void {
    this.#controls.submit(action, this.session as never);
  }

  /** The listener sees each confirmed tick once. What it submits goes to all peers, as this player's. */
  listen<State = undefined>(listener: Listener<S, State>): Listening<State> {
    return this.#controls.listen(this.confirmed, listener);
  }

  /** What to send to another peer now. Send one to each after every `advance`. */
  messageFor(player: number): PeerMessage {
    return this.#link.messageFor(player);
  }

  /** Takes effect in the next `advance` or `settle`. A malformed or foreign message is an error, and changes nothing. */
  receive(message: PeerMessage): void {
    const surprise = this.#link.receive(message);
    this.#prediction?.doubt(surprise);
  }

  dispose(): void {
    this.session.dispose();
    this.confirmed.dispose();
  }

  #confirm(): void {
    const confirmed = untyped(this.confirmed);
    const last = Math.min(this.#timeline.knownTick, this.#ticks);
    while (confirmed.ticks < last && !confirmed.done) {
      const result = this.#timeline.tick(confirmed);
      this.#history.add(result, this.#timeline.frame);
      if (result.done || result.tick % this.#settings.hashInterval === 0) this.#exchange.witness(confirmed);
      this.#presenter.confirm(result);
    }
  }
}

/**
 * Starts a lockstep or rollback session at tick 0. It does no networking: carry its messages as you like.
 *
 * @example
 * ```ts
 * import { startPeer } from "retick";
 *
 * const peer = startPeer(simulation, { seed: 7, players: 2, player: 0 });
 * channel.onmessage = ({ data }) => peer.receive(JSON.parse(data));
 * // On each tick of the clock:
 * peer.advance({ moveX: 1 });
 * channel.send(JSON.stringify(peer.messageFor(1)));
 * ```
 */
export function startPeer<S extends SimulationShape>(
  simulation: Simulation<S>,
  options: PeerOptions<NoInfer<S>>,
): Peer<S> {
  requireSimulation(simulation);
  return new Peer(simulation, resolvePeerOptions(options as PeerOptions));
}
