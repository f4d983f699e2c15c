import crc32 from "crc-32";
import type { Session, Snapshot } from "../../sim/session.ts";
import type { TickResult } from "../../sim/tick-result.ts";
import { MatchHistory } from "../desync-report.ts";
import type { Witness } from "../hash-exchange.ts";
import type { FullHash } from "./messages.ts";
import type { SeatTurn } from "./roster.ts";

interface Entry {
  readonly turns: readonly SeatTurn[];
  readonly chain: number;
}

const hashOf = ({ stateHash, snapshot }: Witness): string => stateHash + snapshot.commandHash;

/** The confirmed ticks: their turns, for peers that lack them, and their hashes, until every player has matched them. */
export class Ledger {
  readonly session: Session;
  readonly history = new MatchHistory();
  /** The hashed ticks that are not yet agreed, in order. */
  readonly open: Witness[] = [];
  lastAgreed: Witness | undefined;
  readonly #hashInterval: number;
  readonly #entries = new Map<number, Entry>();
  readonly #spares: Snapshot[] = [];
  #oldestTick: number;
  #chain = 0;

  /** `chain` comes with the snapshot that a session was loaded from. */
  constructor(session: Session, hashInterval: number, chain?: number) {
    this.session = session;
    this.#hashInterval = hashInterval;
    this.#oldestTick = session.ticks;
    this.#witness();
    this.#chain = chain ?? this.#chain;
    this.#entries.set(session.ticks, { turns: [], chain: this.#chain });
    if (chain !== undefined) this.agree(session.ticks);
  }

  /** It has the turns of each tick after this one. */
  get oldestTick(): number {
    return this.#oldestTick;
  }

  /** A checksum of every hash so far, so that one number that matches vouches for all the ticks before it. */
  get chain(): number {
    return this.#chain;
  }

  chainAt(tick: number): number | undefined {
    return this.#entries.get(tick)?.chain;
  }

  openHashes(most: number): FullHash[] {
    return this.open.slice(0, most).map((witness) => ({ tick: witness.snapshot.tick, hash: hashOf(witness) }));
  }

  *ticks(first: number, last: number): Generator<readonly SeatTurn[]> {
    for (let tick = first; tick <= last; tick++) yield (this.#entries.get(tick) as Entry).turns;
  }

  add(result: TickResult, turns: readonly SeatTurn[], frame: Uint8Array): void {
    this.history.add(result, frame);
    if (result.done || result.tick % this.#hashInterval === 0) this.#witness();
    this.#entries.set(result.tick, { turns, chain: this.#chain });
  }

  agree(lastTick: number): void {
    while (this.open.length > 0 && this.open[0].snapshot.tick <= lastTick) {
      if (this.lastAgreed) this.#spares.push(this.lastAgreed.snapshot);
      this.lastAgreed = this.open.shift();
      this.history.forgetFrames(this.lastAgreed?.snapshot.tick ?? 0);
    }
  }

  /** Keeps so many ticks before the last that is agreed. */
  forget(keptTicks: number): void {
    const before = (this.lastAgreed?.snapshot.tick ?? 0) - keptTicks;
    while (this.#oldestTick < before) this.#entries.delete(this.#oldestTick++);
  }

  #witness(): void {
    const { stateHash } = this.session;
    const witness = { snapshot: this.session.snapshot(this.#spares.pop()), stateHash };
    this.open.push(witness);
    this.#chain = crc32.bstr(hashOf(witness), this.#chain);
  }
}

/** What another peer says its chain is, held until this one has confirmed those ticks too. */
export class Claims {
  /** The last tick at which the chains were the same. */
  matchedTick = -1;
  differs = false;
  readonly #waiting: { tick: number; chain: number }[] = [];

  add(tick: number, chain: number): void {
    if (tick > (this.#waiting.at(-1)?.tick ?? this.matchedTick) && !this.differs) this.#waiting.push({ tick, chain });
  }

  check(ledger: Ledger): void {
    while (this.#waiting.length > 0 && this.#waiting[0].tick <= ledger.session.ticks && !this.differs) {
      const [{ tick, chain }] = this.#waiting.splice(0, 1);
      const own = ledger.chainAt(tick);
      if (own === chain) this.matchedTick = tick;
      else if (own !== undefined) this.differs = true;
    }
  }
}
