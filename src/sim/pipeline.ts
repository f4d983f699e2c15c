import type { LiveState } from "../ecs/live-state.ts";
import { HEADER } from "../ecs/memory/abi.ts";
import type { WorldMemory } from "../ecs/memory/world-memory.ts";
import type { Shape } from "../ecs/schema/schema.ts";
import type { World } from "../ecs/world.ts";
import { ActionRunner } from "./action-runner.ts";
import type { ActionTypes, EncodedAction } from "./actions.ts";
import { BoundSystem } from "./bound-system.ts";
import { Execution } from "./compiled/execution.ts";
import type { Definition } from "./definition.ts";
import { ActionRejectedError, SystemError } from "./errors.ts";
import type { FrameRun, InputFrame } from "./inputs.ts";
import type { Simulation } from "./simulation.ts";

/** Told of each step as it ends: of the actions as one, then of each system. */
export type Probe = (system: string, phase: string) => void;

export const ACTIONS_STEP = "actions";
const NO_ACTIONS: readonly EncodedAction[] = [];

/** The one way that a world moves on: actions, then its steps. Those are the systems, the end of the tick, and `done`. */
export class Pipeline {
  readonly systems: readonly BoundSystem[];
  readonly actions: ActionRunner;
  readonly execution: Execution;
  /** By action of the last tick: why it was rejected, or undefined. */
  readonly rejections: (string | undefined)[] = [];
  readonly memory: WorldMemory;
  readonly #definition: Definition;
  readonly #actionTypes: ActionTypes;
  readonly #live: LiveState;

  constructor(simulation: Simulation, live: LiveState) {
    this.#definition = simulation.definition;
    this.#actionTypes = simulation.actionTypes;
    this.#live = live;
    this.memory = live.memory;
    this.systems = simulation.definition.systems.map((system) => new BoundSystem(system, live));
    this.actions = new ActionRunner(simulation.actionTypes, live);
    this.execution = new Execution(simulation, live, this.systems);
  }

  /** With `replay`, a rejected action is an error. Each of `actions` is replaced by the form in which it is logged. */
  tick(actions: readonly EncodedAction[], replay: boolean, probe: Probe | undefined): void {
    const { memory } = this;
    memory.core.beginTick(memory.context);
    memory.epoch++;
    if (actions.length > 0) this.#applyActions(actions, replay);
    probe?.(ACTIONS_STEP, ACTIONS_STEP);
    this.#runSteps(0, false, probe);
  }

  /** Ticks with no actions until the frames or the simulation end. Compiled steps do that without leaving WebAssembly. */
  tickThrough(frames: FrameRun, frame: InputFrame): void {
    const { words, header } = this.memory;
    while (frames.next < frames.end && words[header + HEADER.done] === 0) {
      const compiled = this.execution.compiled();
      if (!compiled) {
        frame.fill(frames);
        this.tick(NO_ACTIONS, false, undefined);
        continue;
      }
      let stop: number;
      try {
        stop = compiled.runTicks(frames, frame.bytes.length);
      } catch (error) {
        throw this.#blameStep(compiled.progress, error);
      }
      if (stop >= 0) this.#runSteps(stop >> 1, (stop & 1) === 1, undefined);
    }
  }

  #runSteps(from: number, startsInHost: boolean, probe: Probe | undefined): void {
    const { systems } = this;
    const compiled = this.execution.compiled();
    const count = systems.length + 2;
    for (let step = from, isHosts = startsInHost; step < count;) {
      const to = probe || isHosts || !compiled ? step + 1 : count;
      const isCompiled = compiled !== undefined && !isHosts;
      try {
        step = isCompiled ? compiled.run(step, to) : this.#interpret(step);
        isHosts = step < to;
        if (probe && !isHosts && step <= systems.length) probe(systems[step - 1].name, systems[step - 1].phase);
      } catch (error) {
        throw this.#blameStep(isCompiled ? compiled.progress : Math.min(step, to - 1), error);
      }
    }
  }

  /** Gives the next step. */
  #interpret(step: number): number {
    const { systems, memory } = this;
    if (step !== systems.length) memory.touchAll();
    if (step < systems.length) systems[step].run();
    // Before `done`, so that it sees the time that a snapshot of this tick holds.
    else if (step === systems.length) memory.core.endTick(memory.context);
    else memory.words[memory.header + HEADER.done] = this.#definition.behaviour.done?.(this.#live.world) ? 1 : 0;
    return step + 1;
  }

  /** Runs setup or an edit, whose queries see its own spawns at once. */
  change(name: string, body: ((world: World<Shape>) => void) | undefined): void {
    const { memory } = this;
    const { queries, world } = this.#live;
    let running = name;
    memory.voidScratch();
    memory.touchAll();
    queries.settlesFirst = memory.gate.open = true;
    try {
      try {
        body?.(world);
        memory.close();
      } finally {
        queries.settlesFirst = false;
        memory.words[memory.header + HEADER.dt] = memory.words[memory.header + HEADER.baseDt];
      }
      running = "done";
      this.#interpret(this.systems.length + 1);
    } catch (error) {
      throw this.#blame(running, error);
    }
  }

  #applyActions(actions: readonly EncodedAction[], replay: boolean): void {
    this.rejections.length = 0;
    for (const [index, waiting] of actions.entries()) {
      const action = ((actions as EncodedAction[])[index] = this.#actionTypes.resolve(waiting, this.#live.world));
      // One that throws counts as accepted, so that a recording keeps it.
      this.rejections[index] = undefined;
      try {
        if (!this.execution.act(action)) this.rejections[index] = this.actions.act(action, replay);
      } catch (error) {
        throw this.#blame(`action:${action.type}`, error);
      }
    }
  }

  #blameStep(step: number, error: unknown): unknown {
    return step === this.systems.length ? error : this.#blame(this.systems[step]?.name ?? "done", error);
  }

  #blame(name: string, error: unknown): Error {
    this.memory.gate.open = false;
    return error instanceof ActionRejectedError ? error : new SystemError(this.memory.tick, name, error);
  }
}
