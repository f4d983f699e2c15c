import type { LiveState } from "../../ecs/live-state.ts";
import { GRID } from "../../ecs/memory/abi.ts";
import { resolveCount } from "../../ecs/schema/settings.ts";
import type { Fallback, RetreatInfo, StepInfo } from "../../wasm/compiled-format.ts";
import type { EncodedAction } from "../actions.ts";
import type { BoundSystem, Split } from "../bound-system.ts";
import type { Simulation } from "../simulation.ts";
import { CompiledSteps } from "./compiled-steps.ts";

/** How one system runs in a session, at present. */
export interface SystemState {
  readonly name: string;
  readonly as: StepInfo["as"];
  /** Whether its kernel or its compiled form has run. */
  readonly hasRunInWasm: boolean;
  readonly fallback?: Fallback;
  readonly lanes: number;
  readonly threads: boolean;
  readonly advice?: Fallback;
  /** What made the session give up a compiled form of it. */
  readonly retreat?: RetreatInfo;
}

/** Decides, for one session, what runs each step. It takes up compiled code whenever that arrives. */
export class Execution {
  readonly #simulation: Simulation;
  readonly #live: LiveState;
  readonly #systems: readonly BoundSystem[];
  #steps: CompiledSteps | undefined;
  #isWaiting: boolean;

  constructor(simulation: Simulation, live: LiveState, systems: readonly BoundSystem[]) {
    this.#simulation = simulation;
    this.#live = live;
    this.#systems = systems;
    this.#isWaiting = simulation.supply !== undefined;
  }

  /** Undefined while everything is interpreted or a kernel. */
  compiled(): CompiledSteps | undefined {
    if (this.#live.memory.backend === "ts") return undefined;
    if (this.#isWaiting) this.#takeUp();
    return this.#steps;
  }

  #takeUp(): void {
    const { supply, actionTypes, definition } = this.#simulation;
    const module = supply?.take();
    if (!supply || !module) return;
    this.#isWaiting = false;
    const observationSize = resolveCount(
      definition.behaviour.observationSize ?? 0,
      this.#live.world,
      "observationSize",
    );
    const needs = { payloadBytes: actionTypes.largestPayload, observationSize };
    this.#steps = CompiledSteps.for(module, this.#live, needs, supply.isPrivate);
    this.#leaveSplitsToHost();
  }

  /** Only the host hands a range out to threads. */
  #leaveSplitsToHost(): void {
    for (const [step, { system, split }] of this.#systems.entries()) {
      if (system.parallel && (split || (system.kernel && this.#live.memory.pool))) this.#steps?.leaveToHost(step);
    }
  }

  /** Runs each parallel system piece by piece, to show that the pieces do not matter. */
  splitRanges(split: Split): void {
    for (const system of this.#systems) system.split = split;
    this.#leaveSplitsToHost();
  }

  /** Gives false if the action is left to its TypeScript body. */
  act(action: EncodedAction): boolean {
    const steps = this.compiled();
    const step = steps?.steps.findIndex(({ name }) => name === `action:${action.type}`) ?? -1;
    return steps !== undefined && steps.act(step, action);
  }

  describe(): SystemState[] {
    const steps = this.compiled();
    const isWasm = this.#live.memory.backend === "wasm";
    return this.#systems.map(({ name, system, ranKernel }, step) => {
      const as = system.kernel && isWasm ? "kernel" : steps?.isCompiled(step) ? "compiled" : "typescript";
      const { fallback, exposure } = steps?.steps[step] ?? {};
      const { lanes = 1, threads = false, advice } = (as === "compiled" && steps?.steps[step]) || {};
      const why = as === "typescript" ? (fallback ?? (steps?.givenUpFor[step] ? undefined : exposure)) : undefined;
      return {
        name,
        as,
        hasRunInWasm: ranKernel || (steps?.hasRun(step) ?? false),
        fallback: why,
        ...{ lanes, threads, advice },
        retreat: steps?.givenUpFor[step],
      };
    });
  }

  compiledRun(): string[] {
    return this.describe().flatMap(({ name, as, hasRunInWasm }) => (hasRunInWasm && as !== "kernel" ? name : []));
  }

  /** The kernels that have run so far, the grid's among them. */
  kernelsRun(): string[] {
    const { words, layout } = this.#live.memory;
    const names = this.describe().flatMap(({ hasRunInWasm }, step) =>
      hasRunInWasm ? (this.#systems[step].system.kernel ?? []) : [],
    );
    const hasBuiltGrid = Object.values(layout.grids).some(({ address }) => words[address / 4 + GRID.builtIn] !== 0);
    return [...new Set(names), ...(hasBuiltGrid ? ["grid"] : [])];
  }
}
