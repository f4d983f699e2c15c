import type { Grid } from "../ecs/spatial/grid.ts";
import type { WorldMemory } from "../ecs/memory/world-memory.ts";
import type { WatchPlan } from "../ecs/memory/upkeep-plan.ts";
import { NO_WATCHES, type Queries } from "../ecs/query/queries.ts";
import type { Shape } from "../ecs/schema/schema.ts";
import type { LiveState } from "../ecs/live-state.ts";
import type { KindRange, World } from "../ecs/world.ts";
import { DRAWS } from "../math/rng/words.ts";
import type { Kernel } from "../wasm/core.ts";
import { refuseParallel } from "./compiled/link.ts";
import type { CheckedSystem } from "./definition.ts";

/** The points inside a range at which to cut it, in ascending order. */
export type Split = (begin: number, end: number) => readonly number[];

/** A system, bound to one world. */
export class BoundSystem {
  readonly name: string;
  readonly phase: string;
  /** Whether its kernel has run, for the list that `parity` gives. */
  ranKernel = false;
  split: Split | undefined;
  readonly system: CheckedSystem;
  readonly #memory: WorldMemory;
  readonly #world: World<Shape>;
  readonly #queries: Queries;
  readonly #watches: readonly WatchPlan[];
  readonly #kernel: Kernel | undefined;
  readonly #kind: KindRange | undefined;
  readonly #grid: Grid | undefined;
  /** The word in which each stream counts its draws. */
  readonly #drawCounters: readonly number[];

  constructor(system: CheckedSystem, { memory, world, queries }: LiveState) {
    const { name, phase, kernel, over = "" } = system;
    this.name = name;
    this.phase = phase;
    this.system = system;
    this.#memory = memory;
    this.#world = world;
    this.#queries = queries;
    this.#watches = memory.layout.upkeep?.watches.filter((watch) => watch.system === name) ?? [];
    this.#kernel = kernel === undefined ? undefined : memory.kernel(kernel);
    this.#kind = world.kinds[over];
    this.#grid = world.grids[over];
    this.#drawCounters = Object.values(memory.layout.streams).map((address) => address / 4 + DRAWS);
  }

  run(): void {
    const { when } = this.system;
    if (when !== undefined && !when(this.#world)) return;
    if (this.#watches.length === 0) this.#runBody();
    else this.#runWatching();
  }

  #runWatching(): void {
    const memory = this.#memory;
    for (const { address } of this.#watches) memory.core.findChanges(address);
    this.#queries.useWatches(this.#watches);
    try {
      this.#runBody();
    } finally {
      this.#queries.useWatches(NO_WATCHES);
    }
    for (const { address } of this.#watches) memory.core.remember(address);
    memory.settle();
  }

  #runBody(): void {
    const { parallel } = this.system;
    const kind = this.#kind;
    const begin = kind === undefined ? 0 : kind.begin;
    const end = kind === undefined ? (this.#grid?.count ?? 0) : kind.end;
    this.#memory.open();
    if (parallel) this.#runParallel(begin, end);
    else this.#runRange(begin, end);
    this.#memory.close();
  }

  /** What would be a race on threads is refused on one thread too, so that it shows at once. */
  #runParallel(begin: number, end: number): void {
    const draws = this.#draws();
    if (this.split) for (const cut of this.split(begin, end)) this.#runRange(begin, (begin = cut));
    this.#runRange(begin, end);
    if (this.#memory.isUnsettled || this.#draws() !== draws) refuseParallel();
  }

  #draws(): number {
    const counters = this.#drawCounters;
    let draws = 0;
    for (let index = 0; index < counters.length; index++) draws = (draws + this.#memory.words[counters[index]]) | 0;
    return draws;
  }

  #runRange(begin: number, end: number): void {
    const memory = this.#memory;
    const { system } = this;
    if (this.#kernel === undefined || memory.backend === "ts") return system.run(this.#world, begin, end);
    this.ranKernel = true;
    if (system.parallel && memory.pool) memory.runSplit(system.kernel as string, begin, end);
    else this.#kernel(memory.context, begin, end);
  }
}
