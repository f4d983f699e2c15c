import { checkOptions, RetickError, show } from "../../errors.ts";
import type { SimulationShape } from "../../sim/definition.ts";
import type { SeatState } from "../../sim/seat.ts";
import type { Session } from "../../sim/session.ts";
import { checkWhole, PEER_OPTIONS, resolvePeerOptions, type PeerOptions, type PeerSettings } from "../peer-options.ts";
import { MAX_ADDRESS } from "./messages.ts";
import { FOUNDER_TOKEN } from "./roster.ts";

export interface SeatChange {
  readonly tick: number;
  readonly player: number;
  readonly state: Exclude<SeatState, "playing" | "empty">;
}

export interface MatchOptions<S extends SimulationShape = SimulationShape> extends Omit<PeerOptions<S>, "player"> {
  /** The seat that this peer plays in, which is also its address. */
  readonly player?: number;
  /** In place of `player`: a watcher's address, from `players` to 65,535. No two may have the same. */
  readonly spectator?: number;
  /** Tells this match from others with the same seed and settings. */
  readonly id?: string;
  /** The seats that are taken at the start: all, unless given. All who start the match need the same. */
  readonly seated?: readonly number[];
  /** The ticks of silence after which a player loses its seat: 5 seconds' worth unless given. */
  readonly timeout?: number;
  /** Called when a confirmed tick has a player join, leave or time out. */
  onSeat?(change: SeatChange): void;
  /** Called with each new confirmed session: at the start, or once a snapshot is loaded. Begin a recording here. */
  onSync?(confirmed: Session<S>): void;
  /** @internal In place of a random one, so that a simulated network is the same on each run. */
  readonly token?: number;
}

export interface MatchSettings extends PeerSettings, Pick<MatchOptions, "onSeat" | "onSync"> {
  readonly address: number;
  readonly isSpectator: boolean;
  readonly id: string;
  readonly seated: readonly number[];
  readonly timeout: number;
  readonly token: number;
}

const OWN_OPTIONS = ["spectator", "id", "seated", "timeout", "onSeat", "onSync"];
const TIMEOUT_SECONDS = 5;
const SHORTEST_TIMEOUT = 10;

function checkSeated(seated: unknown, players: number): void {
  if (!Array.isArray(seated) || seated.length === 0) {
    throw new RetickError("usage", `A match's "seated" must list one seat or more, such as [0], not ${show(seated)}.`);
  }
  for (const seat of seated) checkWhole("seated", seat, 0, players - 1);
}

export function resolveMatchOptions(options: MatchOptions, tickRate: number): MatchSettings {
  checkOptions(options, [...PEER_OPTIONS, ...OWN_OPTIONS], ["token"]);
  const { player, spectator, id = "", seated, timeout: given, token, onSeat, onSync, ...rest } = options;
  if ((player === undefined) === (spectator === undefined)) {
    throw new RetickError("usage", `A match needs either "player", a seat, or "spectator", an address of its own.`);
  }
  const peer = resolvePeerOptions({ ...rest, player: player ?? 0 });
  const { players } = options;
  const timeout = given ?? Math.max(SHORTEST_TIMEOUT, Math.round(TIMEOUT_SECONDS * tickRate));
  if (spectator !== undefined) checkWhole("spectator", spectator, players, MAX_ADDRESS);
  if (seated !== undefined) checkSeated(seated, players);
  checkWhole("timeout", timeout, SHORTEST_TIMEOUT, Number.MAX_SAFE_INTEGER);
  if (typeof id !== "string") throw new RetickError("usage", `A match's "id" must be text, not ${show(id)}.`);
  return {
    ...peer,
    ...{ id, timeout, onSeat, onSync },
    window: spectator === undefined ? peer.window : 0,
    address: spectator ?? peer.player,
    isSpectator: spectator !== undefined,
    seated: seated ?? Array.from({ length: players }, (_, seat) => seat),
    token: token ?? FOUNDER_TOKEN + 1 + Math.floor(Math.random() * 2 ** 30),
  };
}
