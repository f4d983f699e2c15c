import { checkOptions, RetickError, show } from "../errors.ts";
import type { SimulationShape } from "../sim/definition.ts";
import { sha256Hex } from "../sim/fingerprint/declaration.ts";
import type { Session } from "../sim/session.ts";
import { START_OPTIONS, type StartOptions } from "../sim/start-options.ts";
import { identityOf } from "../replay/format/identity.ts";
import { toJson } from "../replay/format/json.ts";
import type { PlayedCommand } from "./presenter.ts";

export interface PeerOptions<S extends SimulationShape = SimulationShape> extends StartOptions<S> {
  readonly players: number;
  /** The one who plays at this peer. */
  readonly player: number;
  /** The ticks between giving an input and its effect: 2 unless given. */
  readonly inputDelay?: number;
  /** How many ticks may be predicted, and so rolled back: 8 unless given. 0 is lockstep. */
  readonly window?: number;
  /** Ticks between hashes: 1 unless given. All peers need the same. */
  readonly hashInterval?: number;
  /** Called once for each command. */
  onCommand?(command: PlayedCommand<S>): void;
  /** Called for a predicted command that turned out not to happen, with the object that `onCommand` got. */
  onCancel?(command: PlayedCommand<S>): void;
  /** Whether commands play when their tick is first predicted, as they do unless told, or only once it is confirmed. */
  readonly present?: "predicted" | "confirmed";
}

export const MAX_TICKS = 600;

export function checkWhole(name: string, value: number, min: number, max: number): void {
  if (Number.isInteger(value) && value >= min && value <= max) return;
  throw new RetickError(
    "usage",
    `A peer's "${name}" must be a whole number from ${min} to ${max}, not ${show(value)}.`,
  );
}

type Own = "player" | "inputDelay" | "window" | "hashInterval" | "present";
export type PeerSettings = Required<Pick<PeerOptions, Own>> &
  Pick<PeerOptions, "onCommand" | "onCancel"> & { start: StartOptions };

// prettier-ignore
export const PEER_OPTIONS = [
  "player", "inputDelay", "window", "hashInterval", "onCommand", "onCancel", "present", ...START_OPTIONS,
];

export function resolvePeerOptions(options: PeerOptions): PeerSettings {
  checkOptions(options, PEER_OPTIONS);
  const { player, inputDelay = 2, window = 8, hashInterval = 1, present = "predicted", ...rest } = options;
  const { onCommand, onCancel, ...start } = rest;
  checkWhole("players", start.players, 1, 64);
  checkWhole("player", player, 0, start.players - 1);
  checkWhole("inputDelay", inputDelay, 0, MAX_TICKS);
  checkWhole("window", window, 0, MAX_TICKS);
  checkWhole("hashInterval", hashInterval, 1, MAX_TICKS);
  if (present !== "predicted" && present !== "confirmed") {
    throw new RetickError("usage", `A peer's "present" must be "predicted" or "confirmed", not ${show(present)}.`);
  }
  return { player, inputDelay, window, hashInterval, present, onCommand, onCancel, start };
}

/** A digest of what all peers must have in common. */
export function matchOf(session: Session, ...more: unknown[]): string {
  const { engineVersion, ...identity } = identityOf(session);
  return sha256Hex(new TextEncoder().encode(toJson([identity, ...more]))).slice(0, 16);
}
