// A fault on one machine is gone when the inputs are replayed elsewhere, so a report holds what that machine had.

import { bytesToHex } from "@noble/hashes/utils.js";
import type { EncodedAction } from "../sim/actions.ts";
import type { Session } from "../sim/session.ts";
import type { TickResult } from "../sim/tick-result.ts";
import { identityOf } from "../replay/format/identity.ts";
import { toJson } from "../replay/format/json.ts";
import { headerOf, resolveRecordOptions } from "../replay/record/record-options.ts";
import { encodeDocument } from "../saves/document.ts";
import type { Disagreement, Witness } from "./hash-exchange.ts";

export const REPORT_KIND = "retick.desync";
export const REPORT_VERSION = 1;

export interface TriedAction {
  readonly tick: number;
  readonly type: string;
  readonly player: number;
  readonly payload: object;
  readonly accepted: boolean;
  readonly reason?: string;
}

export interface DesyncReport {
  readonly kind: typeof REPORT_KIND;
  readonly version: number;
  /** Whose machine it comes from. */
  readonly player: number;
  readonly tick: number;
  readonly lastAgreedTick: number | null;
  /** By player. Those of an empty seat are empty. */
  readonly hashes: readonly { readonly stateHash: string; readonly commandHash: string }[];
  readonly build: string;
  readonly backend: string;
  readonly runtime: string;
  /** JSON saves. */
  readonly lastAgreed: object | null;
  readonly firstDisagreeing: object;
  /** In hex: the inputs of each tick between the two. */
  readonly frames: readonly string[];
  /** From where this peer began, up to `tick`. */
  readonly actions: readonly TriedAction[];
}

export interface Desync {
  /** The first hashed tick at which the peers differ. */
  readonly tick: number;
  readonly lastAgreedTick: number | null;
  /** Those whose hash is not this peer's. */
  readonly players: readonly number[];
  /** A JSON document for `retick diff`. */
  report(): string;
}

/** What a report needs of the confirmed ticks. */
export class MatchHistory {
  readonly #actions: TriedAction[] = [];
  readonly #frames = new Map<number, Uint8Array>();

  add({ tick, actions }: TickResult, frame: Uint8Array): void {
    this.#frames.set(tick, frame.slice());
    for (const action of actions as readonly Omit<TriedAction, "tick">[]) this.#actions.push({ tick, ...action });
  }

  forgetFrames(upTo: number): void {
    for (let tick = upTo; this.#frames.delete(tick);) tick--;
  }

  desync(session: Session, player: number, disagreement: Disagreement): Desync {
    const { lastAgreed, first, hashes } = disagreement;
    return {
      tick: first.snapshot.tick,
      lastAgreedTick: lastAgreed?.snapshot.tick ?? null,
      players: hashes.flatMap((hash, other) => (hash === hashes[player] || hash === "" ? [] : other)),
      report: () => this.#report(session, player, disagreement),
    };
  }

  #report(session: Session, player: number, { lastAgreed, first, hashes }: Disagreement): string {
    const { build, backend, runtime } = headerOf(session, resolveRecordOptions({ id: "report" }));
    const { tick } = first.snapshot;
    const lastAgreedTick = lastAgreed?.snapshot.tick ?? null;
    const isBetween = (at: number): boolean => at > (lastAgreedTick ?? 0) && at <= tick;
    const report: DesyncReport = {
      kind: REPORT_KIND,
      version: REPORT_VERSION,
      player,
      tick,
      lastAgreedTick,
      hashes: hashes.map((both) => ({ stateHash: both.slice(0, 16), commandHash: both.slice(16) })),
      ...{ build, backend, runtime },
      lastAgreed: lastAgreed ? saveOf(session, lastAgreed) : null,
      firstDisagreeing: saveOf(session, first),
      frames: [...this.#frames].flatMap(([at, frame]) => (isBetween(at) ? bytesToHex(frame) : [])),
      actions: this.#actions.filter((action) => action.tick <= tick),
    };
    return `${toJson(report)}\n`;
  }
}

function saveOf(session: Session, { snapshot: { seed, ...snapshot }, stateHash }: Witness): object {
  // The report lists every action apart.
  const submitted: EncodedAction[] = [];
  return JSON.parse(
    encodeDocument({ ...snapshot, identity: identityOf(session), stateHash, submitted, log: undefined }),
  );
}
