// What peers tell each other. Each message repeats all that is not yet acknowledged, so any may be lost or late.

import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import { messageOf, RetickError } from "../errors.ts";
import type { EncodedAction } from "../sim/actions.ts";
import type { Session } from "../sim/session.ts";
import { ensure } from "../replay/format/tables.ts";
import { isObject } from "../replay/format/json.ts";
import { MAX_TURN_ACTIONS, type Turn } from "./turn-queue.ts";

/** Plain JSON data. Its members may change between versions of retick. */
export interface PeerMessage {
  readonly from: number;
  readonly to: number;
  /** @internal A digest of what peers must have in common. */
  readonly match: string;
  /** @internal How many of the receiver's turns and hashes the sender has. */
  readonly has: readonly [turns: number, hashes: number];
  /** @internal How many of its own come before those below. */
  readonly skips: readonly [turns: number, hashes: number];
  /** @internal The input, then each action's type and payload. */
  readonly turns: readonly (readonly string[])[];
  /** @internal */
  readonly hashes: readonly string[];
}

/** How far one peer may be ahead of another, in ticks or hashes. */
export const MAX_LEAD = 2048;

export function writeTurn({ input, actions }: Turn): string[] {
  return [bytesToHex(input), ...actions.flatMap(({ type, payload }) => [type, bytesToHex(payload)])];
}

function readTurn(words: unknown, player: number, { simulation, players }: Session): Turn {
  ensure(Array.isArray(words) && words.length % 2 === 1, "a turn is malformed");
  ensure(words.length <= 1 + 2 * MAX_TURN_ACTIONS, `a turn has more than ${MAX_TURN_ACTIONS} actions`);
  const input = hexToBytes(words[0]);
  simulation.input.check(input, "input");
  const actions: EncodedAction[] = [];
  for (let at = 1; at < words.length; at += 2) {
    actions.push(
      simulation.actionTypes.encode({ type: words[at], player, payload: hexToBytes(words[at + 1]) }, players),
    );
  }
  return { input, actions };
}

const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;
const isPair = (pair: unknown): boolean => Array.isArray(pair) && pair.length === 2 && pair.every(isCount);
const isShortList = (list: unknown): list is unknown[] => Array.isArray(list) && list.length <= MAX_LEAD;

function checkForm(message: unknown): void {
  ensure(isObject(message), "it is no object. Parse it before you pass it on");
  const { from, to, match, has, skips, turns, hashes } = message;
  ensure(isCount(from) && isCount(to) && typeof match === "string", "it does not say whose it is");
  ensure(isPair(has) && isPair(skips), "its counts are malformed");
  ensure(isShortList(turns) && isShortList(hashes), `it must list at most ${MAX_LEAD} turns and hashes`);
  ensure(
    hashes.every((hash) => typeof hash === "string" && /^[\da-f]{32}$/.test(hash)),
    "a hash is malformed",
  );
}

/** Turns what is wrong with a message into one kind of error. */
export function reading<Value>(work: () => Value): Value {
  try {
    return work();
  } catch (cause) {
    const why = messageOf(cause).replace(/\.$/, "");
    throw new RetickError("input", `A peer's message was refused: ${why}.`, { cause });
  }
}

export function checkMessage(message: PeerMessage, match: string, player: number, players: number): void {
  reading(() => checkForm(message));
  const { from, to } = message;
  if (message.match !== match) {
    const shared = "simulation, rules version, seed, players, settings, assets and hashInterval";
    throw new RetickError("incompatible", `Player ${from} is in another match. All peers need the same ${shared}.`);
  }
  reading(() => {
    ensure(to === player, `it is for player ${to}, and this is player ${player}`);
    ensure(from < players && from !== player, `it is from player ${from}, who is no other peer`);
  });
}

/** The turns of a checked message that follow the `known` ones. */
export function newTurns(message: PeerMessage, known: number, session: Session): Turn[] {
  const { from, skips, turns } = message;
  return turns.slice(known - skips[0]).map((words) => readTurn(words, from, session));
}
