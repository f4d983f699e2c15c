import { HEADER } from "../ecs/memory/abi.ts";
import type { WorldMemory } from "../ecs/memory/world-memory.ts";
import type { Shape } from "../ecs/schema/schema.ts";
import type { LiveState } from "../ecs/live-state.ts";
import type { World } from "../ecs/world.ts";
import type { ActionTypes, EncodedAction } from "./actions.ts";
import type { Definition } from "./definition.ts";
import { ActionRejectedError, SystemError } from "./errors.ts";
import { BoundSystem } from "./bound-system.ts";

/** Told of each step as it ends: of the actions as one, then of each system. */
export type Probe = (system: string, phase: string) => void;

export const ACTIONS_STEP = "actions";

/** The one way that a world moves on: actions, then the systems in order, then the question of whether it is over. */
export class Pipeline {
  readonly systems: readonly BoundSystem[];
  /** By action of the last tick: why it was rejected, or undefined. */
  readonly rejections: (string | undefined)[] = [];
  /** The dt that the last tick took. Returning it would allocate a number. */
  readonly lastStep = new Float32Array(1);
  readonly memory: WorldMemory;
  readonly #definition: Definition;
  readonly #actionTypes: ActionTypes;
  readonly #live: LiveState;
  readonly #world: World<Shape>;
  /** What to blame for a throw. */
  #running = "";

  constructor(definition: Definition, actionTypes: ActionTypes, live: LiveState) {
    this.#definition = definition;
    this.#actionTypes = actionTypes;
    this.#live = live;
    this.memory = live.memory;
    this.#world = live.world;
    this.systems = definition.systems.map((system) => new BoundSystem(system, live));
  }

  /** With `replay`, a rejected action is an error. */
  tick(actions: readonly EncodedAction[], replay: boolean, probe: Probe | undefined): void {
    const memory = this.memory;
    const { systems } = this;
    memory.core.beginTick(memory.context);
    memory.scratchEpoch = ++memory.epoch;
    try {
      if (actions.length > 0) this.#applyActions(actions, replay);
      probe?.(ACTIONS_STEP, ACTIONS_STEP);
      for (let index = 0; index < systems.length; index++) {
        const system = systems[index];
        this.#running = system.name;
        system.run();
        probe?.(system.name, system.phase);
      }
    } catch (error) {
      throw this.#blame(error);
    }
    this.lastStep[0] = memory.view.getFloat32((memory.header + HEADER.dt) * 4, true);
    // First, so that `done` sees the time that a snapshot of this tick holds.
    memory.core.endTick(memory.context);
    this.#askIfDone();
  }

  /** Runs setup or an edit, whose queries see its own spawns at once. */
  change(name: string, body: ((world: World<Shape>) => void) | undefined): void {
    const memory = this.memory;
    this.#running = name;
    memory.scratchEpoch = ++memory.epoch;
    this.#live.queries.settlesFirst = memory.gate.open = true;
    try {
      body?.(this.#world);
      memory.close();
    } catch (error) {
      throw this.#blame(error);
    } finally {
      this.#live.queries.settlesFirst = false;
      memory.words[memory.header + HEADER.dt] = memory.words[memory.header + HEADER.baseDt];
    }
    this.#askIfDone();
  }

  /** The kernels that have run so far, the grid's among them. */
  kernelsRun(): string[] {
    const names = this.systems.flatMap(({ ranKernel, system }) => (ranKernel ? (system.kernel ?? []) : []));
    return [...new Set(names), ...(this.memory.ranGridKernel ? ["grid"] : [])];
  }

  /** Why the next tick would reject the action if it came first, or undefined. */
  dryRun(action: EncodedAction): string | undefined {
    const { words, header } = this.memory;
    words[header + HEADER.tick]++;
    try {
      return this.#check(action, this.#actionTypes.decode(action, this.#world));
    } finally {
      words[header + HEADER.tick]--;
    }
  }

  // With the gate shut a check can neither draw nor spawn, so a rejection changes nothing.
  #check({ type, player }: EncodedAction, payload: Record<string, unknown>): string | undefined {
    const reason = this.#actionTypes.get(type).spec.check?.(this.#world, payload, player);
    if (reason === undefined || typeof reason === "string") return reason;
    throw new TypeError("An action's check must give the reason to reject it as text, or undefined to accept it.");
  }

  #applyActions(actions: readonly EncodedAction[], replay: boolean): void {
    this.rejections.length = 0;
    for (const [index, action] of actions.entries()) {
      // One that throws counts as accepted, so that a recording keeps it.
      this.rejections[index] = undefined;
      this.rejections[index] = this.#act(action, replay);
    }
  }

  #act(action: EncodedAction, replay: boolean): string | undefined {
    const memory = this.memory;
    const { type, player } = action;
    const payload = this.#actionTypes.decode(action, this.#world);
    this.#running = `action:${type}`;
    const reason = this.#check(action, payload);
    if (reason !== undefined && replay) throw new ActionRejectedError(memory.tick, type, player, reason);
    if (reason !== undefined) return reason;
    memory.open();
    this.#actionTypes.get(type).spec.apply(this.#world, payload, player);
    memory.close();
    return undefined;
  }

  #askIfDone(): void {
    const { words, header } = this.memory;
    this.#running = "done";
    try {
      words[header + HEADER.done] = this.#definition.behaviour.done?.(this.#world) ? 1 : 0;
    } catch (error) {
      throw this.#blame(error);
    }
  }

  #blame(error: unknown): Error {
    this.memory.gate.open = false;
    return error instanceof ActionRejectedError ? error : new SystemError(this.memory.tick, this.#running, error);
  }
}
