import type { Session } from "retick";
import { messageOf } from "../../src/errors.ts";
import type { Counterpart } from "./counterpart.ts";
import type { Side, Source } from "./side.ts";

/**
 * What the first side is held against: its own `keyframes`, a second file on the same build (`files`), a second file
 * on another build (`builds`), or its own inputs on another build (`inputs`).
 */
export type Against = "keyframes" | "files" | "builds" | "inputs";

/** Keeps the second side at the viewer's tick, wherever comparing the two would tell the truth. */
export class Comparison {
  readonly against: Against;
  readonly sides: readonly [Side, Side];
  /** What the second side threw on its way, or why it cannot be played at all. */
  failure: string | undefined;
  /** Keyframes are compared only once the replay is known to part from them. */
  hasParted = false;
  readonly #counterpart: Counterpart | undefined;

  /** A text says why there is no counterpart. */
  constructor(against: Against, sides: readonly [Side, Side], counterpart: Counterpart | string) {
    this.against = against;
    this.sides = sides;
    if (typeof counterpart === "string") this.failure = counterpart;
    else this.#counterpart = counterpart;
  }

  /** The second side's, while the first side has the given one. */
  sourceFor(source: Source): Source {
    return this.against === "keyframes" ? "stored" : this.against === "inputs" ? "replayed" : source;
  }

  setSource(source: Source): void {
    this.#counterpart?.setSource(this.sourceFor(source));
    this.tryAgain();
  }

  tryAgain(): void {
    if (this.#counterpart) this.failure = undefined;
  }

  /** The first side whose state at this tick may not be the one in its file, where the files are the subject. */
  doubtedAt(tick: number, source: Source): Side | undefined {
    if (this.against !== "files") return undefined;
    return this.sides.find((side) => side.holds(tick) && !side.isRecordedAt(tick, source));
  }

  coversTick(tick: number, source: Source): boolean {
    const [, other] = this.sides;
    if (this.failure !== undefined || !other.holds(tick)) return false;
    if (this.against !== "keyframes") return !this.doubtedAt(tick, source);
    return this.hasParted && source === "replayed" && other.isStoredAt(tick, "stored");
  }

  /** Undefined until `approach` has got there. */
  sessionAt(tick: number): Session | undefined {
    return this.#counterpart?.isAt(tick) ? this.#counterpart.session : undefined;
  }

  approach(tick: number): void {
    try {
      this.#counterpart?.approach(tick, this.sides[1].checkedTo);
    } catch (error) {
      this.failure = messageOf(error);
    }
  }
}
