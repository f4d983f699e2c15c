import type { State } from "../ecs/state/snapshot.ts";
import { changesBetween } from "../ecs/state/state-diff.ts";
import type { LiveState } from "../ecs/live-state.ts";
import type { Probe } from "./pipeline.ts";
import type { RngTrace } from "./rng-marks.ts";
import type { BoundTickResult } from "./tick-result.ts";

/** What a tick reports only on request. */
export interface DiagnosticOptions {
  readonly stateHash?: boolean;
  /** Who was spawned and despawned, and each field that changed. It copies the state twice. */
  readonly changes?: boolean;
  /** Each stream's position and draws after each system. */
  readonly rngMarks?: boolean;
  /** The time that each system took. */
  readonly profile?: boolean;
  /** @internal Called between systems, where the state can be hashed or copied. */
  readonly probe?: Probe;
}

export function wantsDiagnostics(options: DiagnosticOptions): boolean {
  const { stateHash, changes, rngMarks, profile, probe } = options;
  return Boolean(stateHash || changes || rngMarks || profile || probe);
}

/** Watches one tick. */
export class Diagnostics {
  readonly #live: LiveState;
  readonly #options: DiagnosticOptions;
  readonly #trace: RngTrace | undefined;
  readonly #before: State | undefined;
  readonly #profile: Record<string, number> = {};
  #stepStarted: number;

  constructor(live: LiveState, options: DiagnosticOptions, trace: RngTrace | undefined) {
    this.#live = live;
    this.#options = options;
    this.#trace = trace;
    this.#before = options.changes ? live.copy() : undefined;
    this.#stepStarted = options.profile ? performance.now() : 0;
  }

  readonly probe: Probe = (system, phase) => {
    const { profile, probe } = this.#options;
    if (profile) this.#profile[system] = performance.now() - this.#stepStarted;
    this.#trace?.note(system, phase);
    probe?.(system, phase);
    if (profile) this.#stepStarted = performance.now();
  };

  report(result: BoundTickResult): void {
    const { stateHash, rngMarks, profile } = this.#options;
    if (profile) result.profile = this.#profile;
    if (rngMarks) result.rngMarks = this.#trace?.marks();
    if (this.#before) result.changes = changesBetween(this.#before, this.#live.copy());
    if (stateHash) result.stateHash = this.#live.hash();
  }
}
