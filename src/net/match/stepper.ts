import type { Controls } from "../controls.ts";
import type { MatchSettings } from "./match-options.ts";
import type { Membership } from "./membership.ts";
import { Pacer } from "./pacer.ts";
import type { Player } from "./player.ts";
import type { Replica } from "./replica.ts";
import type { Timing } from "./timing.ts";

/** A spectator stays up to so many ticks behind what it has, so that a late message does not show. */
const BUFFER_TICKS = 4;
/** The most ticks that one call runs to catch up. */
const MAX_CATCH_UP = 32;

export interface StepperParts {
  readonly settings: MatchSettings;
  readonly timing: Timing;
  readonly replica: Replica;
  readonly membership: Membership;
  readonly controls: Controls;
}

/** Decides, on each tick of the clock, which turn a peer takes and how far it moves. */
export class Stepper {
  inputDelay: number;
  stalls = 0;
  stalledTicks = 0;
  readonly pacer = new Pacer();
  readonly #parts: StepperParts;
  #isStalled = false;
  /** Once it is leaving: since when, and the turn that the others must have first. */
  #leaving: { readonly since: number; lastTick?: number } | undefined;

  constructor(parts: StepperParts) {
    this.#parts = parts;
    this.inputDelay = parts.settings.inputDelay;
  }

  /** Whether the next input would go into a turn. */
  get isPlaying(): boolean {
    const { membership, replica } = this.#parts;
    const { player } = membership;
    return (
      player !== undefined && replica.schedule.isCurrent && replica.ticks + 1 + this.inputDelay >= player.firstTick
    );
  }

  get missing(): number[] {
    const { membership, timing } = this.#parts;
    const links = membership.hasLeft ? [] : [...(membership.player?.links ?? [])];
    return links.flatMap(([seat, { heardAt }]) => (membership.now - heardAt > timing.patience ? seat : []));
  }

  leave(): void {
    this.#leaving ??= { since: this.#parts.membership.now };
    this.#leaveIfFree();
  }

  advance(input: object | undefined): boolean {
    const { membership, replica } = this.#parts;
    if (membership.hasLeft) return false;
    const { player, isSynced, isDesynced } = membership;
    const before = replica.ticks;
    if (isSynced && !isDesynced && !replica.confirmed.done) {
      if (player && replica.schedule.isCurrent) this.#play(player, input);
      else this.#catchUp();
    }
    const hasMoved = replica.ticks > before;
    membership.now++;
    if (isSynced) replica.settle(membership.knownTick);
    membership.review();
    this.#pace();
    this.#leaveIfFree();
    return hasMoved;
  }

  #play(player: Player, input: object | undefined): void {
    const { membership, replica, settings } = this.#parts;
    // A joiner runs up to the others before its first turn, so that they need not wait for it.
    const idle = Math.min(membership.knownTick, player.firstTick - 1) - this.inputDelay - 1;
    replica.ticks = Math.max(replica.ticks, Math.min(idle, replica.ticks + MAX_CATCH_UP));
    if (this.isPlaying) this.#takeTurn(player, input);
    const canMove = replica.ticks + 1 - membership.knownTick <= settings.window;
    if (canMove) replica.ticks++;
    else this.stalledTicks++;
    if (!canMove && !this.#isStalled) this.stalls++;
    this.#isStalled = !canMove;
  }

  #takeTurn({ turns }: Player, input: object | undefined): void {
    const { controls, replica } = this.#parts;
    const due = replica.ticks + 1 + this.inputDelay;
    if (turns.lastTick >= due) return controls.hold(input);
    const turn = controls.take(input);
    // At the start, and when the delay grows, the ticks between repeat the last input.
    while (turns.lastTick < due - 1) turns.push(turns.at(Infinity));
    turns.push(turn);
    if (this.#leaving) this.#leaving.lastTick ??= due;
  }

  #catchUp(): void {
    const { replica, settings } = this.#parts;
    const behind = replica.schedule.wholeTick - replica.ticks;
    const wanted = settings.isSpectator ? Math.max(1, Math.ceil((behind - BUFFER_TICKS) / BUFFER_TICKS)) : behind;
    replica.ticks += Math.max(0, Math.min(behind, wanted, MAX_CATCH_UP));
  }

  #pace(): void {
    const { membership, replica, timing } = this.#parts;
    const { player, roster, now } = membership;
    const live = [...(this.isPlaying ? (player?.links ?? []) : [])].flatMap(([seat, link]) => {
      const hasBegun = link.queue.lastTick >= (roster?.seats[seat].from ?? 0);
      return hasBegun && now - link.heardAt <= timing.retry ? link : [];
    });
    this.pacer.measure(live, replica.ticks);
  }

  #leaveIfFree(): void {
    const { membership, timing } = this.#parts;
    if (!this.#leaving || membership.isDone) return;
    const { since, lastTick = Infinity } = this.#leaving;
    const isDelivered = !this.isPlaying || (membership.player as Player).stableTick >= lastTick;
    if (isDelivered || membership.now - since > timing.timeout) membership.hasLeft = true;
  }
}
