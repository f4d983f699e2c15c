// Runs a session's compiled steps. A step may retreat: it is then undone, and made again by its exact form or by its
// TypeScript body. So an error comes from the real code, and no limit of compiled code changes a result.

import type { LiveState } from "../../ecs/live-state.ts";
import { settingAt } from "../../ecs/schema/settings.ts";
import { LINE_SHIFT, MODE, REJECTED, SMALL_SETTING } from "../../wasm/compiled-format.ts";
import type { CompiledModule, RetreatInfo, StepInfo } from "../../wasm/compiled-format.ts";
import type { EncodedAction } from "../actions.ts";
import type { FrameRun } from "../inputs.ts";
import { link, type Linked } from "./link.ts";
import type { HostNeeds } from "./spare.ts";

/** Where a simulation's compiled code comes from. It may arrive while sessions run. */
export interface CodeSupply {
  /** Asked before each tick until it gives a module. */
  take(): CompiledModule | undefined;
  /** Whether no program can reach the simulation's module, and so change its exports. */
  readonly isPrivate: boolean;
}

interface Driver {
  runSteps(from: number, to: number): number;
  runTicks(count: number): number;
  runWorlds?(shelf: number, outputs: number, from: number, to: number): number;
  readonly world: WebAssembly.Global;
  readonly progress: WebAssembly.Global;
  readonly retreat: WebAssembly.Global;
  readonly keptBytes?: WebAssembly.Global;
}

/** A form that retreats this often, and in more than one tick of this many, is given up. */
const PATIENCE = { retreats: 3, ticks: 64 };
const TOO_DEEP: RetreatInfo = { why: "it recursed too deep", isGuess: false, file: "", line: 0 };

export class CompiledSteps {
  readonly steps: readonly StepInfo[];
  /** By step: the retreat for which a form of it was given up. */
  readonly givenUpFor: (RetreatInfo | undefined)[] = [];
  readonly #compiled: CompiledModule;
  readonly #live: LiveState;
  readonly #spare: Linked["spare"];
  readonly #driver: Driver;
  readonly #modes: Uint8Array;
  readonly #retreats: { count: number; since: number }[] = [];

  constructor(compiled: CompiledModule, live: LiveState, { spare, exports }: Linked, isPrivate: boolean) {
    const { steps } = compiled.manifest;
    this.steps = steps;
    this.#compiled = compiled;
    this.#live = live;
    this.#spare = spare;
    this.#driver = exports as unknown as Driver;
    this.#modes = live.memory.bytes.subarray(spare.modes, spare.modes + steps.length);
    const isSmall = (path: string): boolean =>
      Math.abs(settingAt(live.world.settings, path) as number) <= SMALL_SETTING;
    for (const [step, { undoes, smallSettings, exposure }] of steps.entries()) {
      const mode = smallSettings.every(isSmall) ? MODE.quick : MODE.exact;
      this.#modes[step] = mode <= undoes.length && (isPrivate || !exposure) ? mode : MODE.host;
    }
  }

  static for(
    compiled: CompiledModule,
    live: LiveState,
    needs: HostNeeds,
    isPrivate: boolean,
  ): CompiledSteps | undefined {
    const linked = link(compiled, live, needs);
    return linked && new CompiledSteps(compiled, live, linked, isPrivate);
  }

  /** The step that ran last. */
  get progress(): number {
    return this.#driver.progress.value;
  }

  isCompiled(step: number): boolean {
    return this.#modes[step] !== MODE.host;
  }

  hasRun(step: number): boolean {
    return this.#live.memory.bytes[this.#spare.ran + step] !== 0;
  }

  leaveToHost(step: number): void {
    this.#modes[step] = MODE.host;
  }

  /** Runs steps up to `to`. Gives the first that the host must run, or `to`. */
  run(from: number, to: number): number {
    for (let step = from; step < to; step = this.progress + 1) {
      try {
        return this.#driver.runSteps(step, to);
      } catch (error) {
        if (!this.#recover(error)) return this.progress;
      }
    }
    return to;
  }

  /**
   * Runs some of a run's ticks. Gives -1 if the last is whole. Otherwise gives twice the step to go on from, plus one if
   * the host must run that step. A pair would be an allocation in every tick.
   */
  runTicks(frames: FrameRun, frameBytes: number): number {
    const { memory } = this.#live;
    const { frames: start, framesEnd } = this.#spare;
    const count = Math.min(frames.end - frames.next, Math.floor((framesEnd - start) / Math.max(frameBytes, 1)));
    for (let at = 0, from = frames.next * frameBytes; at < count * frameBytes; at++)
      memory.bytes[start + at] = frames.bytes[from + at];
    const before = memory.tick;
    try {
      const step = this.#driver.runTicks(count);
      return step < 0 ? step : 2 * step + 1;
    } catch (error) {
      return this.#recover(error) ? 2 * (this.progress + 1) : 2 * this.progress + 1;
    } finally {
      frames.next += memory.tick - before;
    }
  }

  /** Ticks and observes packed worlds. Gives the first that it left as it was, for the host to take. */
  runWorlds(shelf: number, outputs: number, from: number, to: number): number {
    if (!this.#driver.runWorlds || !this.#canRunWorlds()) return from;
    try {
      return this.#driver.runWorlds(shelf, outputs, from, to);
    } catch (error) {
      // The host's tick meets the same error, and tells of it.
      this.#takeBack(error);
      return this.#driver.world.value;
    }
  }

  /** Only the names of actions and measures have a colon, and a turn can do without those. */
  #canRunWorlds(): boolean {
    const { steps } = this;
    for (let step = 0; step < steps.length; step++)
      if (this.#modes[step] === MODE.host && !steps[step].name.includes(":")) return false;
    return true;
  }

  /** Gives false if the action is left to the host. */
  act(step: number, { player, payload }: EncodedAction): boolean {
    const { bytes, words } = this.#live.memory;
    words[this.#spare.player >> 2] = player;
    bytes.set(payload, this.#spare.payload);
    return this.run(step, step + 1) > step;
  }

  /** Undefined if the measure is left to the host. */
  measure(step: number): number | undefined {
    return this.run(step, step + 1) > step ? this.#live.memory.view.getFloat64(this.#spare.measure, true) : undefined;
  }

  #undo(): void {
    const { bytes, words } = this.#live.memory;
    const { kept, shadow } = this.#spare;
    for (let word = kept >>> 2, end = word + (this.#driver.keptBytes?.value >>> 2); word < end; word++) {
      const at = words[word] << LINE_SHIFT;
      bytes.copyWithin(at, shadow + at, shadow + at + (1 << LINE_SHIFT));
    }
  }

  /** Whether the step's present form retreats too often to be worth trying. */
  #isHopeless(step: number): boolean {
    const { tick } = this.#live.memory;
    const retreats = (this.#retreats[step] ??= { count: 0, since: tick });
    if (Math.abs(tick - retreats.since) > PATIENCE.retreats * PATIENCE.ticks)
      Object.assign(retreats, { count: 0, since: tick });
    if (++retreats.count < PATIENCE.retreats) return false;
    retreats.count = 0;
    return true;
  }

  /** Undoes the step that retreated. Gives undefined if the error is no retreat. */
  #takeBack(error: unknown): RetreatInfo | undefined {
    const { retreat: number } = this.#driver;
    const step = this.progress;
    const isTooDeep = error instanceof RangeError && this.steps[step].as === "compiled";
    const retreat = isTooDeep ? TOO_DEEP : this.#compiled.manifest.retreats[number.value - 1];
    if (!retreat) return undefined;
    number.value = 0;
    if (this.steps[step].undoes[this.#modes[step] - 1]) this.#undo();
    // A list may have been filled from members that the undo took back.
    this.#live.memory.bytes.fill(0, this.#spare.listHeads, this.#spare.listHeadsEnd);
    return retreat;
  }

  /** After a retreat, tries the step's exact form if that may do. Gives whether the step is then done. */
  #recover(error: unknown): boolean {
    const retreat = this.#takeBack(error);
    if (!retreat) throw error;
    const step = this.progress;
    const mode = this.#modes[step];
    const { undoes } = this.steps[step];
    const next = retreat.isGuess && mode === MODE.quick && undoes.length > 1 ? MODE.exact : MODE.host;
    const isGivenUp = retreat.why !== REJECTED && this.#isHopeless(step);
    if (isGivenUp) this.givenUpFor[step] = retreat;
    this.#modes[step] = next;
    try {
      return this.run(step, step + 1) > step;
    } finally {
      if (!isGivenUp && this.#modes[step] === next) this.#modes[step] = mode;
    }
  }
}
