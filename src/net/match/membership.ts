import { messageOf, RetickError } from "../../errors.ts";
import type { Session } from "../../sim/session.ts";
import { ensure } from "../../replay/format/tables.ts";
import { loadSave } from "../../saves/save.ts";
import { matchOf } from "../peer-options.ts";
import { Follower } from "./follower.ts";
import { Claims } from "./ledger.ts";
import type { MatchSettings } from "./match-options.ts";
import { MAX_RUN_TICKS, type Addressed, type Feed, type Message, type Piece } from "./messages.ts";
import { Player } from "./player.ts";
import type { Replica } from "./replica.ts";
import { endOf, FOUNDER_TOKEN, membersOf, stateAt, type Roster } from "./roster.ts";
import type { Timing } from "./timing.ts";
import type { TurnCodec } from "./turn-codec.ts";

/** A peer whose hashes go wrong after so many snapshots in a row has another build, and no snapshot will help. */
const MAX_MISMATCHES = 3;

export interface MembershipParts {
  readonly settings: MatchSettings;
  readonly timing: Timing;
  readonly codec: TurnCodec;
  readonly replica: Replica;
  /** Told when the replica has gone over to a snapshot. */
  onSync(): void;
}

/** Takes a peer from a snapshot to following the players, into a seat, and round again if it loses that. */
export class Membership {
  /** In calls of `advance`. */
  now = 0;
  roster: Roster | undefined;
  /** There while this peer holds its seat. */
  player: Player | undefined;
  /** Whether the replica is a true past of the match. */
  isSynced = false;
  hasLeft = false;
  readonly #parts: MembershipParts;
  #follower: Follower;
  /** The chains that came with the ticks that it was fed. */
  #claims = new Claims();
  #mismatches = 0;
  #syncedTick = 0;
  #token: number;
  #tokensUsed = 0;

  /** With a roster, it is one of those who start the match. */
  constructor(parts: MembershipParts, roster: Roster | undefined) {
    const { settings, replica } = parts;
    this.#parts = parts;
    this.#follower = this.#newFollower();
    this.#token = roster ? FOUNDER_TOKEN : settings.token;
    if (!roster) return;
    this.isSynced = true;
    replica.seats = roster.seats.map((seat) => stateAt(seat, 1));
    this.#adopt(roster);
  }

  get isCutOff(): boolean {
    return this.player?.seating.isCutOff ?? this.#follower.isCutOff(this.now);
  }

  get isDesynced(): boolean {
    return this.player?.disagreement !== undefined || this.#mismatches >= MAX_MISMATCHES;
  }

  /** Whether the simulation has ended, and the players' last hash is this peer's. */
  get isDone(): boolean {
    const { confirmed, ledger } = this.#parts.replica;
    return this.isSynced && confirmed.done && ledger.open.length === 0;
  }

  /** The last tick that may be confirmed now. */
  get knownTick(): number {
    const { confirmed, schedule } = this.#parts.replica;
    return !this.isSynced || this.player?.seating.isVoting ? confirmed.ticks : schedule.knownTick;
  }

  receive(message: Message): void {
    if (this.hasLeft) return;
    if (this.#hasForgotten(message)) return this.#startOver();
    this.player?.check(message);
    const { from, roster, feed, piece, request, goodbye } = message;
    if (roster && roster.epoch > (this.roster?.epoch ?? -1)) return this.#adopt(roster);
    if (!request && !goodbye) this.#follower.hear(from, this.now);
    if (feed && this.isSynced) this.#takeFeed(feed);
    if (piece && from === this.#follower.sponsor && !this.player) this.#takePiece(piece);
    const surprise = this.player?.receive(message, this.now) ?? Infinity;
    this.#parts.replica.prediction?.doubt(surprise);
  }

  /** After the replica has moved: compares hashes, and takes the vote a step on. */
  review(): void {
    const { ledger } = this.#parts.replica;
    if (this.player) {
      this.player.review();
      const next = this.player.vote(this.now, this.isDone || this.isDesynced);
      if (next) this.#adopt(next);
    } else if (this.isSynced) {
      this.#claims.check(ledger);
      ledger.agree(this.#claims.matchedTick);
      ledger.forget(this.#parts.timing.backlog);
      if (ledger.oldestTick > this.#syncedTick) this.#mismatches = 0;
      if (!this.#claims.differs) return;
      this.#mismatches++;
      this.#startOver();
    }
  }

  messages(): Addressed[] {
    const { settings, replica } = this.#parts;
    const { player, roster, now } = this;
    if (this.hasLeft) {
      const others = player && roster ? membersOf(roster).filter((seat) => seat !== settings.address) : [];
      return others.map((to) => ({ to, goodbye: true }));
    }
    const messages = player?.messages(replica.ticks, now) ?? [];
    // One that is cut off calls every seat, since those that it knew may all have changed hands.
    const isAsking = player ? !replica.schedule.isCurrent || this.isCutOff : !this.isDone && !this.isDesynced;
    if (!isAsking) return messages;
    const { wholeTick, hasGap } = replica.schedule;
    const token = player || settings.isSpectator || !this.isSynced || replica.confirmed.done ? 0 : this.#token;
    return [...messages, ...this.#follower.requests({ token, has: this.isSynced ? wholeTick : -1, hasGap }, now)];
  }

  /** Whether the others count on a past that this peer lacks, as after a reload that starts the match again. */
  #hasForgotten({ play, epoch, roster }: Message): boolean {
    const { player } = this;
    if (!play || !player || this.#token !== FOUNDER_TOKEN || this.#parts.replica.confirmed.ticks > 0) return false;
    return play.has > player.turns.lastTick || (!roster && epoch > (this.roster?.epoch ?? 0));
  }

  #adopt(roster: Roster): void {
    const { settings, replica, codec, timing } = this.#parts;
    const { address: seat } = settings;
    const isSeated = roster.seats[seat]?.token === this.#token;
    // Its result or its report stands, whatever becomes of its seat.
    if (!isSeated && this.player && (this.isDone || this.isDesynced)) return;
    this.roster = roster;
    // A player that was dropped may have confirmed turns of its own that the others never got.
    const fits = this.isSynced && replica.confirmed.ticks <= endOf(roster.tail);
    if (!isSeated || !fits) return isSeated || this.player ? this.#startOver() : undefined;
    replica.prediction?.doubt(replica.confirmed.ticks + 1);
    if (this.player) return this.player.follow(roster, this.now);
    this.player = new Player(
      { seat, codec, timing, ledger: replica.ledger, schedule: replica.schedule },
      roster,
      this.now,
    );
  }

  /** Gives up its seat and its state, and asks again as another peer. */
  #startOver(): void {
    const { settings, replica } = this.#parts;
    this.player = undefined;
    this.isSynced = false;
    this.#token = settings.token + ++this.#tokensUsed;
    this.#follower = this.#newFollower();
    replica.ticks = replica.confirmed.ticks;
  }

  #newFollower(): Follower {
    const { settings, codec, timing } = this.#parts;
    return new Follower(settings.address, codec.players, timing, this.now);
  }

  #takeFeed(feed: Feed): void {
    const { schedule } = this.#parts.replica;
    const before = schedule.wholeTick;
    schedule.add(feed);
    if (endOf(feed) <= schedule.wholeTick + MAX_RUN_TICKS) this.#claims.add(endOf(feed), feed.chain);
    if (schedule.wholeTick > before) this.#follower.noteServed(this.now);
  }

  #takePiece(piece: Piece): void {
    const { replica, onSync } = this.#parts;
    // A snapshot that comes unasked says that the ticks which this peer needs are no longer kept.
    if (this.isSynced && piece.tick > replica.schedule.wholeTick) this.isSynced = false;
    const bytes = !this.isSynced && this.roster && this.#follower.addPiece(piece, this.now);
    if (!bytes || !this.roster) return;
    const seats = this.roster.seats.map((seat) => stateAt(seat, piece.tick));
    replica.restart(this.#load(bytes, piece.tick), piece.chain, seats);
    this.#claims = new Claims();
    this.#syncedTick = piece.tick;
    this.isSynced = true;
    onSync();
  }

  /** Loading a save checks its hash. */
  #load(bytes: Uint8Array, tick: number): Session {
    const { confirmed } = this.#parts.replica;
    const { backend, threads } = this.#parts.settings.start;
    let session: Session | undefined;
    try {
      session = loadSave(confirmed.simulation, bytes, { backend, threads });
      ensure(session.ticks === tick && matchOf(session) === matchOf(confirmed), "It is of another match.");
      return session;
    } catch (cause) {
      session?.dispose();
      const message = `The snapshot from player ${this.#follower.sponsor} was refused. ${messageOf(cause)}`;
      throw new RetickError("corrupt", message, { cause });
    }
  }
}
