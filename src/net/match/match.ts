import { RetickError, show } from "../../errors.ts";
import type { Action, Input, SimulationShape } from "../../sim/definition.ts";
import type { Listener, Listening } from "../../sim/listeners.ts";
import type { SeatState } from "../../sim/seat.ts";
import type { Session } from "../../sim/session.ts";
import { requireSimulation, type Simulation } from "../../sim/simulation.ts";
import { untyped } from "../../sim/untyped.ts";
import { ensure } from "../../replay/format/tables.ts";
import { Controls } from "../controls.ts";
import type { Desync } from "../desync-report.ts";
import { reading } from "../message.ts";
import { checkWhole, matchOf, MAX_TICKS } from "../peer-options.ts";
import { resolveMatchOptions, type MatchOptions, type MatchSettings } from "./match-options.ts";
import { Membership } from "./membership.ts";
import { Replica } from "./replica.ts";
import { firstRoster, type Roster } from "./roster.ts";
import { Stepper } from "./stepper.ts";
import { timingOf } from "./timing.ts";
import { TurnCodec } from "./turn-codec.ts";
import { Wire, WIRE_VERSION } from "./wire.ts";

/** `done`, `left` and `desynced` are final. A peer that is `cutOff` goes on if the others come back in reach. */
export type MatchStatus = "joining" | "playing" | "watching" | "cutOff" | "left" | "done" | "desynced";

export interface MatchStats {
  /** By seat, smoothed. Null for this peer's own, an empty one, and one that has not answered yet. */
  readonly roundTripMs: readonly (number | null)[];
  readonly rollbacks: number;
  /** The ticks that the last rollback ran again. */
  readonly rollbackDepth: number;
  /** How often a player had to wait, and for how many calls of `advance` in all. */
  readonly stalls: number;
  readonly stalledTicks: number;
}

/** One player's or spectator's end of a match whose seats can change hands. Make one with `startMatch` or `joinMatch`. */
export class Match<S extends SimulationShape = SimulationShape> {
  /** Where messages for this peer are sent: its seat, or its number as a spectator. */
  readonly address: number;
  readonly #settings: MatchSettings;
  readonly #wire: Wire;
  readonly #replica: Replica;
  readonly #membership: Membership;
  readonly #controls: Controls;
  readonly #stepper: Stepper;
  /** Each attaches a listener to the present confirmed session. */
  readonly #attachments = new Set<() => void>();

  /** @internal */
  constructor(simulation: Simulation<S>, settings: MatchSettings, roster: Roster | undefined) {
    const confirmed = untyped(simulation.start(settings.start as never));
    const codec = new TurnCodec(confirmed);
    const timing = timingOf(simulation.definition.tickRate, settings.timeout, settings.window);
    const replica = new Replica(confirmed, codec, settings);
    const onSync = (): void => {
      for (const attach of this.#attachments) attach();
      settings.onSync?.(replica.confirmed);
    };
    this.address = settings.address;
    this.#settings = settings;
    this.#wire = new Wire(codec, matchOf(confirmed, settings.hashInterval, settings.id, WIRE_VERSION, codec.outline));
    this.#replica = replica;
    this.#membership = new Membership({ settings, timing, codec, replica, onSync }, roster);
    this.#controls = new Controls(confirmed, settings.address);
    this.#stepper = new Stepper({ settings, timing, replica, membership: this.#membership, controls: this.#controls });
    if (roster) onSync();
  }

  /** What to record, and to take the result from. Only read it. Each snapshot that is loaded makes a new one. */
  get confirmed(): Session<S> {
    return this.#replica.confirmed as unknown as Session<S>;
  }

  /** What to draw. Only read it. In lockstep and for a spectator it is `confirmed`. */
  get session(): Session<S> {
    return (this.#replica.prediction?.session as Session<S> | undefined) ?? this.confirmed;
  }

  get status(): MatchStatus {
    const membership = this.#membership;
    if (membership.isDesynced) return "desynced";
    if (membership.isDone) return "done";
    if (membership.hasLeft) return "left";
    if (membership.isCutOff) return "cutOff";
    if (this.#settings.isSpectator && membership.isSynced) return "watching";
    return this.#stepper.isPlaying ? "playing" : "joining";
  }

  /** By player, as of the last confirmed tick. */
  get seats(): readonly SeatState[] {
    return this.#replica.seats;
  }

  /** The players who have been silent for a while. */
  get missing(): number[] {
    return this.#stepper.missing;
  }

  /** The last tick whose hash every player has matched. */
  get agreedTick(): number | null {
    return this.#replica.ledger.lastAgreed?.snapshot.tick ?? null;
  }

  /** Only a player has one. */
  get desync(): Desync | undefined {
    const disagreement = this.#membership.player?.disagreement;
    return disagreement && this.#replica.ledger.history.desync(this.#replica.confirmed, this.address, disagreement);
  }

  /** From 0.8 to 1, and below 1 while this peer is ahead. Multiply the time that you give your clock by it. */
  get pace(): number {
    return this.#stepper.pacer.pace;
  }

  /** The ticks between giving an input and its effect. It may be changed at any time. */
  get inputDelay(): number {
    return this.#stepper.inputDelay;
  }

  set inputDelay(ticks: number) {
    checkWhole("inputDelay", ticks, 0, MAX_TICKS);
    this.#stepper.inputDelay = ticks;
  }

  get stats(): MatchStats {
    const { prediction, seats, confirmed } = this.#replica;
    const { stalls, stalledTicks } = this.#stepper;
    const roundTripMs = seats.map((_, seat) => {
      const ticks = this.#membership.player?.links.get(seat)?.roundTrip;
      return ticks === undefined ? null : (ticks * 1000) / confirmed.simulation.definition.tickRate;
    });
    const { rollbacks = 0, depth: rollbackDepth = 0 } = prediction ?? {};
    return { roundTripMs, rollbacks, rollbackDepth, stalls, stalledTicks };
  }

  /**
   * Call it on every tick of your clock, whatever the status: a match counts time in these calls. It takes this
   * player's input, and gives whether it moved on. A press that is made while it waits is kept for a later tick.
   */
  advance(input?: Input<S>): boolean {
    return this.#stepper.advance(input);
  }

  /** What to send now. Ask after every `advance`. */
  outgoing(): { to: number; bytes: Uint8Array<ArrayBuffer> }[] {
    const [from, epoch] = [this.address, this.#membership.roster?.epoch ?? -1];
    return this.#membership.messages().map((parts) => ({ to: parts.to, bytes: this.#wire.encode(from, epoch, parts) }));
  }

  /**
   * A message that is malformed, of another match or for another peer is an error, and changes nothing. So is one that
   * is not from `sender`, if your transport knows who sent it.
   */
  receive(bytes: Uint8Array | ArrayBuffer, sender?: number): void {
    const isBytes = bytes instanceof Uint8Array || bytes instanceof ArrayBuffer;
    reading(() => ensure(isBytes, `it must be a Uint8Array or an ArrayBuffer, not ${show(bytes)}`));
    const message = this.#wire.decode(bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes);
    const { from, to } = message;
    reading(() => {
      ensure(to === this.address, `it is for peer ${to}, and this is peer ${this.address}`);
      ensure(from !== to, `it is from this peer's own address, ${from}`);
      ensure(from === (sender ?? from), `it says that it is from peer ${from}, and came from ${show(sender)}`);
    });
    this.#membership.receive(message);
  }

  /** Adds an action of this player's to its next turn. Every peer tries it in the same tick. */
  submit(action: Action<S["actions"]>): void {
    this.#controls.submit(action, this.session as never);
  }

  /** The listener sees each confirmed tick once, and starts afresh with each snapshot. It submits as this player. */
  listen<State = undefined>(listener: Listener<S, State>): Listening<State> {
    let listening = this.#controls.listen(this.confirmed, listener);
    const attach = (): void => void (listening = this.#controls.listen(this.confirmed, listener));
    this.#attachments.add(attach);
    return {
      get state() {
        return listening.state;
      },
      stop: () => void (this.#attachments.delete(attach) && listening.stop()),
    };
  }

  /** Gives up the seat, once the others have this player's last turn. Go on until `status` is `left`, and send once more. */
  leave(): void {
    this.#stepper.leave();
  }

  /**
   * Says that a player is gone for certain, as when a server saw it close, so that nobody waits for its time-out or its
   * vote. If it is in truth playing on elsewhere, there may be two matches from then on.
   */
  drop(player: number): void {
    checkWhole("player", player, 0, this.confirmed.players - 1);
    const link = this.#membership.player?.links.get(player);
    if (link) link.departure ??= "left";
  }

  dispose(): void {
    this.#replica.dispose();
  }
}

function settingsFor<S extends SimulationShape>(simulation: Simulation<S>, options: MatchOptions<S>): MatchSettings {
  requireSimulation(simulation);
  return resolveMatchOptions(options as MatchOptions, simulation.definition.tickRate);
}

/**
 * Starts a match at tick 0, as one of its first players. It does no networking: carry its messages as you like.
 *
 * @example
 * ```ts
 * import { startMatch } from "retick";
 *
 * const match = startMatch(simulation, { seed: 7, players: 2, player: 0 });
 * channel.onmessage = ({ data }) => match.receive(data);
 * // On each tick of the clock:
 * match.advance({ moveX: 1 });
 * for (const { bytes } of match.outgoing()) channel.send(bytes);
 * ```
 */
export function startMatch<S extends SimulationShape>(
  simulation: Simulation<S>,
  options: MatchOptions<NoInfer<S>>,
): Match<S> {
  const settings = settingsFor(simulation, options);
  const { address, seated } = settings;
  if (seated.includes(address)) return new Match(simulation, settings, firstRoster(options.players, seated));
  const message = `Only the seated players (${seated.join(", ")}) start this match. Peer ${address} needs \`joinMatch\`.`;
  throw new RetickError("usage", message);
}

/**
 * Joins a match that others have started, to play or to watch. It fetches a snapshot, checks its hash and catches up.
 * A player then gets its seat, as soon as that is empty or its holder silent.
 *
 * @example
 * ```ts
 * import { joinMatch } from "retick";
 *
 * const watcher = joinMatch(simulation, { seed: 7, players: 2, spectator: 2 });
 * console.log(watcher.status); // "joining", and then "watching"
 * ```
 */
export function joinMatch<S extends SimulationShape>(
  simulation: Simulation<S>,
  options: MatchOptions<NoInfer<S>>,
): Match<S> {
  return new Match(simulation, settingsFor(simulation, options), undefined);
}
