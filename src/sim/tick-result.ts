import { HEADER } from "../ecs/memory/abi.ts";
import { hashToHex } from "../ecs/state/hash.ts";
import type { StateChanges } from "../ecs/state/state-diff.ts";
import type { LiveState } from "../ecs/live-state.ts";
import type { ReadonlyTable } from "../ecs/events/table.ts";
import type { FieldsOf } from "../ecs/world.ts";
import { RetickError } from "../errors.ts";
import type { ActionOutcome } from "./actions.ts";
import type { SimulationShape } from "./definition.ts";
import type { RngMark } from "./rng-marks.ts";

type Tables<Specs> = { readonly [Name in keyof Specs]: ReadonlyTable<FieldsOf<Specs[Name]>> };

export interface TickResult<S extends SimulationShape = SimulationShape> {
  readonly tick: number;
  /** The step that the tick took, in seconds, after any system changed it. */
  readonly dt: number;
  /** `dt` over the simulation's usual step. */
  readonly timeScale: number;
  /** The sum of all steps so far. */
  readonly time: number;
  readonly done: boolean;
  /** In the order they were tried. */
  readonly actions: readonly ActionOutcome<S["actions"]>[];
  /** Views of the world's memory: read them before the next tick. */
  readonly events: Tables<S["events"]>;
  readonly commands: Tables<S["commands"]>;
  /** A chain over the commands of this tick and all before it. */
  readonly commandHash: string;
  /** The rest is there when the tick's options ask for it. */
  readonly stateHash?: string;
  readonly changes?: StateChanges;
  readonly rngMarks?: readonly RngMark[];
  /** Milliseconds by system. */
  readonly profile?: Readonly<Record<string, number>>;
}

export class BoundTickResult implements TickResult {
  readonly tick: number;
  readonly dt: number;
  readonly timeScale: number;
  readonly time: number;
  readonly done: boolean;
  readonly actions: readonly never[];
  declare stateHash?: string;
  declare changes?: StateChanges;
  declare rngMarks?: readonly RngMark[];
  declare profile?: Readonly<Record<string, number>>;
  readonly #live: LiveState;
  readonly #epoch: number;
  readonly #hashLow: number;
  readonly #hashHigh: number;

  constructor(live: LiveState, actions: readonly object[]) {
    const { memory, world } = live;
    const { words, header } = memory;
    const dt = memory.view.getFloat32((header + HEADER.lastDt) * 4, true);
    this.tick = memory.tick;
    this.dt = dt;
    this.timeScale = dt / world.dt;
    this.time = world.time;
    this.done = words[header + HEADER.done] !== 0;
    this.actions = actions as never[];
    this.#live = live;
    this.#epoch = memory.scratchEpoch;
    this.#hashLow = words[header + HEADER.commandHash];
    this.#hashHigh = words[header + HEADER.commandHashHigh];
  }

  get events(): object {
    return this.#current().events;
  }

  get commands(): object {
    return this.#current().commands;
  }

  get commandHash(): string {
    return hashToHex(this.#hashLow, this.#hashHigh);
  }

  #current(): LiveState["world"] {
    if (this.#live.memory.scratchEpoch === this.#epoch) return this.#live.world;
    const remedy = "Read or copy them before the session moves on.";
    throw new RetickError("usage", `The events and commands of tick ${this.tick} are gone. ${remedy}`);
  }
}
