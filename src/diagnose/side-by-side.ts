import type { RetickError } from "../errors.ts";
import type { Divergence } from "../replay/verify/divergence.ts";
import type { Session, Snapshot } from "../sim/session.ts";
import { diffShared, sharedBytesTest, unsharedColumns } from "./shared-columns.ts";
import { firstDifference, observe, stepsOf, unlessNan, type Tick } from "./steps.ts";

/** Two sessions that should stay equal, moved on together. */
export class SideBySide {
  /** The columns that only one side declares, which cannot be compared. */
  readonly unshared: readonly string[];
  readonly #sessions: readonly [Session, Session];
  readonly #hasOneLayout: boolean;
  readonly #shareBytes: ReturnType<typeof sharedBytesTest>;
  #before: Snapshot[] = [];

  constructor(expected: Session, actual: Session) {
    const [first, second] = [observe(expected), observe(actual)];
    this.#sessions = [expected, actual];
    this.#hasOneLayout = JSON.stringify(first.columns) === JSON.stringify(second.columns);
    this.#shareBytes = sharedBytesTest(first, second);
    this.unshared = unsharedColumns(first, second);
  }

  /** The first session as it was before the last step. */
  get before(): Snapshot | undefined {
    return this.#before[0];
  }

  /** Compares them as they stand, with no tick to look into. */
  compare(): Divergence | null {
    if (this.#agree()) return null;
    const found = this.#describe(null);
    return found.tick === 0 ? { ...found, system: "setup" } : found;
  }

  /** Runs a tick on each. If they then differ, runs it again to find the first system whose output differs. */
  step(...ticks: readonly [Tick, Tick]): Divergence | null {
    const sessions = this.#sessions;
    const before = (this.#before = sessions.map((session, side) => session.snapshot(this.#before[side])));
    for (const tick of ticks) unlessNan(tick);
    // One that has failed has no state to compare. Whoever caught its error tells of it. A NaN is a difference.
    const hasFailed = ({ failure }: Session): boolean =>
      failure !== undefined && (failure as RetickError).code !== "nan";
    if (sessions.some(hasFailed) || this.#agree()) return null;
    const { tick, lastGoodTick, channel, ...atEnd } = this.#describe(before[0].tick);
    const [expected, actual] = sessions.map((session, side) => stepsOf(session, before[side], ticks[side]));
    return { tick, lastGoodTick, channel, ...(firstDifference(expected, actual) ?? atEnd) };
  }

  #agree(): boolean {
    const [expected, actual] = this.#sessions;
    // A NaN on both sides is the simulation's error, and no difference.
    const hashes = [unlessNan(() => expected.stateHash), unlessNan(() => actual.stateHash)];
    const stateHash = hashes[0] ?? hashes[1] ?? expected.stateHash;
    if (!this.#hasOneLayout) {
      const [first, second] = [observe(expected), observe(actual)];
      return this.#shareBytes(first, second) || diffShared(first, second).fieldCount === 0;
    }
    return (
      hashes.every((hash) => hash === stateHash) &&
      expected.commandHash === actual.commandHash &&
      expected.state.emittedTheSameAs(actual.state)
    );
  }

  #describe(lastGoodTick: number | null): Divergence {
    const [expected, actual] = this.#sessions;
    const channel = diffShared(expected.state.copy(), actual.state.copy()).fieldCount > 0 ? "state" : "command";
    return { tick: expected.ticks, lastGoodTick, channel, ...diffShared(observe(expected), observe(actual)) };
  }
}
