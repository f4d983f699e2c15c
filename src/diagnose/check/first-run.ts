// The run that the others are held against. It also finds what one run is enough to show.

import { RetickError } from "../../errors.ts";
import type { KeyedRng, Rng } from "../../math/rng/index.ts";
import { diffStates } from "../../replay/verify/divergence.ts";
import type { Driver } from "../../sim/driver.ts";
import { SystemError } from "../../sim/errors.ts";
import type { Session } from "../../sim/session.ts";
import type { TickResult } from "../../sim/tick-result.ts";
import { observe, unlessNan } from "../steps.ts";
import { frameOf } from "../turn-differences.ts";
import { finding, type Finding } from "./finding.ts";
import { hazardFinding, withTraps, type Hazard } from "./hazards.ts";
import type { Outside } from "./outside-state.ts";
import { digestNow, digestsOf, HAS_NAN, stepName, type TracedTick } from "./trace.ts";

export interface Script {
  readonly ticks: number;
  readonly driver: Driver;
  readonly outside?: Outside;
  readonly render?: (session: Session, result: TickResult) => void;
}

/** For the states that name fields. Past it, a finding has only its tick and system. */
const KEPT_BYTES = 128 * 2 ** 20;
/** What a kept state takes beside its bytes, by column. */
const COLUMN_BYTES = 16;

export class FirstRun {
  readonly trace: TracedTick[] = [];
  readonly findings: Finding[] = [];
  readonly #seen = new Set<string>();
  /** Since the last step ended. */
  readonly #calls = new Set<Hazard>();
  #keptBytes = 0;

  constructor(start: () => Session, script: Script) {
    try {
      withTraps(
        (hazard) => this.#calls.add(hazard),
        () => this.#run(start(), script),
      );
    } catch (error) {
      if (!(error instanceof SystemError)) throw error;
      const message = `It throws${error.place ? ` at ${error.place}` : ""}. ${error.message.slice(error.message.indexOf(": ") + 2)}`;
      this.findings.push(finding("throw", error.system, message, { tick: error.tick }));
    }
  }

  #run(session: Session, { ticks, driver, render, outside }: Script): void {
    try {
      this.#blame("setup", 0);
      let isSound = this.#keep(session, [], [digestNow(session)]);
      while (isSound && session.ticks < ticks && !session.done) {
        const inputs = this.#onlyReading(session, "bot", () => driver(session));
        const { submitted } = session;
        const [result, digests] = this.#tick(session, inputs);
        if (session.ticks === 1) outside?.noteFirstTick();
        const tried = [...submitted].sort((a, b) => a.player - b.player);
        const outcomes = result.actions as readonly { accepted: boolean }[];
        isSound = this.#keep(
          session,
          tried.filter((_, index) => outcomes[index].accepted),
          digests,
        );
        if (isSound && render) this.#onlyReading(session, "render", () => render(session, result));
      }
      if (!isSound) return;
      this.#onlyReading(session, "result", () => session.result);
      this.#blame("result", session.ticks);
      this.#checkStreams(session);
    } finally {
      session.dispose();
    }
  }

  #tick(session: Session, inputs: ReturnType<Driver>): [TickResult, number[]] {
    let result: TickResult | undefined;
    this.#calls.clear();
    const digests = digestsOf(session, (digest) => {
      result = session.tick(inputs, {
        probe: (system, phase) => (this.#blame(system, session.ticks), digest(system, phase)),
      });
      this.#blame("done", session.ticks);
    });
    return [result as TickResult, digests];
  }

  /** Gives false if the state holds a NaN, which no run can go on from. */
  #keep(session: Session, actions: TracedTick["actions"], digests: number[]): boolean {
    if (digests[digests.length - 1] === HAS_NAN) {
      const system = stepName(session, digests.findLastIndex((digest) => digest !== HAS_NAN) + 1);
      this.findings.push(finding("nan", system, nanMessage(session), { tick: session.ticks }));
      return false;
    }
    const state = this.#keptBytes < KEPT_BYTES ? observe(session) : undefined;
    const columns = this.trace[0]?.state?.columns;
    if (state) this.#keptBytes += state.bytes.length + state.sizes.length * COLUMN_BYTES;
    this.trace.push({
      frame: frameOf(session),
      actions,
      digests,
      state: state && { ...state, columns: columns ?? state.columns },
    });
    return true;
  }

  /** What it writes is noted and undone, so that it is not found again in every other run. */
  #onlyReading<Value>(session: Session, name: string, work: () => Value): Value {
    const [before, hash] = [session.state.copy(), session.stateHash];
    this.#calls.clear();
    const value = work();
    if (unlessNan(() => session.stateHash) === hash) return value;
    const { fields } = diffStates(before, session.state.copy());
    this.#once(
      name,
      finding("outside-write", name, "It changes the state outside a tick, which no replay will do.", {
        tick: session.ticks,
        fields,
      }),
    );
    session.state.overwrite(before);
    return value;
  }

  #blame(system: string, tick: number): void {
    for (const hazard of this.#calls) this.#once(`${system} ${hazard.name}`, hazardFinding(hazard, system, "", tick));
    this.#calls.clear();
  }

  #once(key: string, found: Finding): void {
    if (!this.#seen.has(key)) this.findings.push(found);
    this.#seen.add(key);
  }

  #checkStreams({ world, ticks }: Session): void {
    for (const [name, { draws, algorithm }] of Object.entries(world.rng as Record<string, Rng | KeyedRng>)) {
      if (draws === 0 && algorithm !== "keyed")
        this.findings.push(finding("unused-stream", null, `Nothing drew from the stream "${name}" in ${ticks} ticks.`));
    }
  }
}

function nanMessage(session: Session): string {
  try {
    return session.stateHash;
  } catch (error) {
    return (error as RetickError).message;
  }
}
