import { bitecsViews } from "../ecs/compat/bitecs-view.ts";
import { digestOfEmitted, emittedTheSame, withEmitted } from "../ecs/events/emitted.ts";
import type { LiveState } from "../ecs/live-state.ts";
import type { KindPlan } from "../ecs/memory/layout.ts";
import type { HashChoice } from "../ecs/schema/schema.ts";
import { HASH_SCHEMES } from "../ecs/state/hash.ts";
import type { State } from "../ecs/state/snapshot.ts";
import type { ColumnInfo } from "../ecs/state/state-plan.ts";
import { PAGE_BYTES } from "../wasm/core.ts";

/** All that recorders, savers and diagnostics may do with a session's state. They never see its memory. */
export class StateAccess {
  readonly #live: LiveState;

  constructor(live: LiveState) {
    this.#live = live;
  }

  /** In the order that they are hashed and saved. */
  get columns(): readonly ColumnInfo[] {
    return this.#live.memory.layout.state.columns;
  }

  get hashScheme(): string {
    return HASH_SCHEMES[this.#live.hashChoice];
  }

  /** Only a paged simulation can be hashed either way. */
  hashBy(choice: HashChoice): void {
    this.#live.hashChoice = choice;
  }

  get kinds(): readonly Pick<KindPlan, "name" | "index" | "capacity">[] {
    return this.#live.memory.layout.kinds;
  }

  /** The size of the world's memory, and the threads that share it. */
  get footprint(): { readonly bytes: number; readonly threads: number } {
    const { layout, pool } = this.#live.memory;
    return { bytes: Math.ceil(layout.bytes / PAGE_BYTES) * PAGE_BYTES, threads: pool?.threads ?? 1 };
  }

  /** Unlike a snapshot, this may be taken in the middle of a tick. */
  copy(): State {
    return this.#live.copy();
  }

  /** Between ticks. Under the paged hash it shares its pages with earlier ones. */
  keep(): State {
    return this.#live.hashChoice === "paged" ? this.#live.snapshot() : this.copy();
  }

  /** Puts back the state alone: no observer is told, and the command hash stays. */
  overwrite(state: State): void {
    this.#live.restore(state);
  }

  spawnCounts(): number[] {
    return this.#live.entities.spawnCounts();
  }

  /** Says that another session's state has these spawns in common with this one, so that a view keeps their entities. */
  noteSharedPast(state: State, spawnCounts: readonly number[]): void {
    bitecsViews.get(this.#live.memory)?.noteCopy(state, spawnCounts);
  }

  /** Each column but custom state, up to its kind's capacity. The bytes follow the session from tick to tick. */
  views(): Uint8Array[] {
    const { layout, bytes } = this.#live.memory;
    return layout.state.extents.map(({ address, rowBytes, kind }) =>
      bytes.subarray(address, address + rowBytes * (kind?.capacity ?? 1)),
    );
  }

  /** A copy followed by this tick's events and commands, for reading and comparing. */
  copyWithEmitted(): State {
    return withEmitted(this.copy(), this.#live.memory);
  }

  /** Both sessions must have one layout. */
  emittedTheSameAs(other: StateAccess): boolean {
    return emittedTheSame(this.#live.memory, other.#live.memory);
  }

  /** Mixes this tick's events and commands into 32 bits. */
  digestOfEmitted(seed: number): number {
    return digestOfEmitted(this.#live.memory, seed);
  }
}
