import { RetickError, show } from "../errors.ts";
import type { AnyAction, EncodedAction } from "../sim/actions.ts";
import type { Action, Input, SimulationShape } from "../sim/definition.ts";
import type { Listener, Listening } from "../sim/listeners.ts";
import type { Session } from "../sim/session.ts";
import { requireSimulation, type Simulation } from "../sim/simulation.ts";
import { isObject } from "../replay/format/json.ts";
import { untyped } from "../sim/untyped.ts";
import { MatchHistory } from "./desync-report.ts";
import { HashExchange } from "./hash-exchange.ts";
import { Link } from "./link.ts";
import { MAX_LEAD, MAX_TURN_ACTIONS, type PeerMessage } from "./message.ts";
import { resolvePeerOptions, type PeerOptions, type PeerSettings } from "./peer-options.ts";
import { Presenter, type Play } from "./presenter.ts";
import { Timeline } from "./timeline.ts";

export interface Desync {
  /** The first hashed tick at which the peers differ. */
  readonly tick: number;
  readonly lastAgreedTick: number | null;
  /** Those whose hash is not this peer's. */
  readonly players: readonly number[];
  /** A JSON document for `retick diff`. */
  report(): string;
}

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
  readonly #presenter: Presenter | undefined;
  #submitted: EncodedAction[] = [];
  #ticks = 0;
  #isMispredicted = false;
  #rollbacks = 0;

  /** @internal */
  constructor(simulation: Simulation<S>, settings: PeerSettings) {
    const { player, start, window, inputDelay, onCommand } = settings;
    this.player = player;
    this.confirmed = simulation.start(start as never);
    this.session = window === 0 ? this.confirmed : simulation.start(start as never);
    const confirmed = untyped(this.confirmed);
    this.#settings = settings;
    this.#timeline = new Timeline(confirmed);
    this.#exchange = new HashExchange(player, confirmed.players);
    this.#link = new Link(confirmed, settings, this.#timeline, this.#exchange);
    this.#presenter = onCommand && new Presenter(onCommand as Play);
    for (let tick = 0; tick < inputDelay; tick++) this.#takeTurn(undefined);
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
    return this.#rollbacks;
  }

  get desync(): Desync | undefined {
    const { disagreement } = this.#exchange;
    if (!disagreement) return undefined;
    const { first, hashes } = disagreement;
    return {
      tick: first.snapshot.tick,
      lastAgreedTick: this.agreedTick,
      players: hashes.flatMap((hash, player) => (hash === hashes[this.player] ? [] : player)),
      report: () => this.#history.report(untyped(this.confirmed), this.player, disagreement),
    };
  }

  /**
   * Takes this player's input, and moves on one tick. Gives false if it has to wait for others, or the match is over.
   * A tick takes the first input that it is offered.
   */
  advance(input?: Input<S>): boolean {
    const { inputDelay, window } = this.#settings;
    const next = this.#ticks + 1;
    const isOver = this.confirmed.done || this.#exchange.disagreement !== undefined;
    if (!isOver && this.#timeline.queues[this.player].lastTick < next + inputDelay) this.#takeTurn(input);
    const canMove = !isOver && next - this.#timeline.knownTick <= window && this.#exchange.open < MAX_LEAD;
    if (canMove) this.#ticks = next;
    this.settle();
    return canMove;
  }

  /** Confirms and corrects by what has been received, without moving on. */
  settle(): void {
    if (this.#exchange.disagreement) return;
    this.#confirm();
    if (this.session !== this.confirmed) this.#predict();
    this.#link.forget();
    this.#history.forgetFrames(this.agreedTick ?? 0);
  }

  /** Adds an action of this player's to the next input. Every peer tries it in the same tick. */
  submit(action: Action<S["actions"]>): void {
    const { simulation, players } = this.confirmed;
    const own = isObject(action) ? { ...action, player: action.player ?? this.player } : action;
    const encoded = simulation.actionTypes.encode(own as AnyAction, players);
    if (encoded.player !== this.player) {
      throw new RetickError("input", `This peer acts for player ${this.player}, not for player ${encoded.player}.`);
    }
    if (this.#submitted.length === MAX_TURN_ACTIONS) {
      throw new RetickError(
        "limit",
        `A turn holds at most ${MAX_TURN_ACTIONS} actions. Advance before you submit more.`,
      );
    }
    this.#submitted.push(encoded);
  }

  /** The listener sees each confirmed tick once. What it submits goes to all peers, as this player's. */
  listen<State = undefined>(listener: Listener<S, State>): Listening<State> {
    const submit = this.submit.bind(this);
    return this.confirmed.listen<State>({
      name: listener.name,
      state: listener.state,
      afterTick: (result, turn) => listener.afterTick(result, Object.assign(turn, { submit })),
    });
  }

  /** What to send to another peer now. Send one to each after every `advance`. */
  messageFor(player: number): PeerMessage {
    return this.#link.messageFor(player);
  }

  /** Takes effect in the next `advance` or `settle`. A malformed or foreign message is an error, and changes nothing. */
  receive(message: PeerMessage): void {
    const surprise = this.#link.receive(message);
    if (surprise <= this.session.ticks) this.#isMispredicted = true;
  }

  dispose(): void {
    this.session.dispose();
    this.confirmed.dispose();
  }

  #takeTurn(given: object | undefined): void {
    if (given !== undefined && !isObject(given)) {
      throw new RetickError("input", `A peer takes its own player's input as one object, not ${show(given)}.`);
    }
    const struct = this.confirmed.simulation.input;
    const input = struct.neutral.slice();
    struct.write(new DataView(input.buffer), 0, given ?? {}, "input");
    this.#timeline.queues[this.player].push({ input, actions: this.#submitted });
    this.#submitted = [];
  }

  #confirm(): void {
    const confirmed = untyped(this.confirmed);
    const last = Math.min(this.#timeline.knownTick, this.#ticks);
    while (confirmed.ticks < last && !confirmed.done) {
      const result = this.#timeline.tick(confirmed);
      this.#history.add(result, this.#timeline.frame);
      if (result.done || result.tick % this.#settings.hashInterval === 0) this.#exchange.witness(confirmed);
      this.#presenter?.present(result);
      this.#presenter?.forget(result.tick);
    }
  }

  #predict(): void {
    const [predicted, confirmed] = [untyped(this.session), untyped(this.confirmed)];
    if (this.#isMispredicted) this.#rollbacks++;
    if (this.#isMispredicted || predicted.ticks < confirmed.ticks) this.#timeline.rollBack(predicted, confirmed);
    this.#isMispredicted = false;
    while (predicted.ticks < this.#ticks && !predicted.done) {
      const result = this.#timeline.tick(predicted);
      if (this.#settings.present === "predicted") this.#presenter?.present(result);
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
