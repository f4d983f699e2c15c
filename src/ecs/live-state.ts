import { RetickError } from "../errors.ts";
import { checkSeed, seedStream, STREAM_WORDS } from "../math/rng/index.ts";
import type { LoadedModule } from "../wasm/module.ts";
import { COMPONENT, HEADER, KIND } from "./memory/abi.ts";
import { bindWorld } from "./bind-world.ts";
import { bitecsViews } from "./compat/bitecs-view.ts";
import { kernelSettings } from "./schema/check-schema.ts";
import { Entities } from "./entities/entities.ts";
import { hashState } from "./state/hash.ts";
import { planLayout, type LayoutOptions } from "./memory/layout.ts";
import { WorldMemory, type Backend } from "./memory/world-memory.ts";
import { initialWords } from "./memory/planner.ts";
import { Queries } from "./query/queries.ts";
import { mapValues, type HashChoice, type Schema, type Shape } from "./schema/schema.ts";
import { settingAt } from "./schema/settings.ts";
import { Pager, type PagedState } from "./state/pager.ts";
import { checkState, copyState, customBytesOf, writeState, type State } from "./state/snapshot.ts";
import { Struct } from "./schema/struct.ts";
import type { World } from "./world.ts";

export interface LiveStateOptions extends Omit<LayoutOptions, "base"> {
  readonly module: LoadedModule;
  readonly backend: Backend;
  readonly shelfBytes?: number;
  recycle?(bytes: number): WebAssembly.Memory | undefined;
  readonly isReused?: boolean;
  /** The size of the memory for a world of so many bytes. */
  memoryBytes(worldBytes: number): number;
}

/** One world with all that it is made of, and the operations on its whole state. */
export class LiveState {
  readonly schema: Schema;
  readonly memory: WorldMemory;
  readonly entities: Entities;
  readonly queries: Queries;
  readonly input: Struct;
  readonly world: World<Shape>;
  /** A paged world can also be hashed by columns, for a file that was made so. */
  hashChoice: HashChoice;
  readonly #pager: Pager | undefined;
  readonly #custom: Record<string, unknown>;
  /** The state before anything is seeded or spawned. */
  readonly #blank: State;
  readonly #pristine: Uint8Array | undefined;

  constructor(schema: Schema, options: LiveStateOptions) {
    const layout = planLayout(schema, { ...options, base: options.module.heapBase });
    const { module, backend, shelfBytes, recycle } = options;
    const memory = new WorldMemory(layout, module, backend, options.memoryBytes(layout.bytes), shelfBytes, recycle);
    this.schema = schema;
    this.memory = memory;
    this.hashChoice = schema.hash;
    this.#pager = layout.upkeep?.pages && new Pager(memory, layout.upkeep.pages);
    this.entities = new Entities(memory);
    this.queries = new Queries(memory, this.entities);
    this.input = new Struct(schema.input);
    this.#custom = Object.seal(mapValues(schema.state, (slot) => slot.create()));
    this.world = bindWorld({ ...options, ...this, custom: this.#custom });

    const settings = kernelSettings(schema);
    const values = mapValues(settings, (_, path) => settingAt(options.settings, path));
    new Struct(settings).write(memory.view, layout.settings, values, "settings");
    for (const [name, bytes] of Object.entries(options.assets)) memory.bytes.set(bytes, layout.assets[name]);
    for (const { field, address, rowBytes } of Object.values(layout.resources).flat()) {
      if (field.initial !== undefined)
        memory.bytes.set(new Uint8Array(initialWords(field).buffer, 0, rowBytes), address);
    }
    this.#blank = this.copy();
    this.#pristine = options.isReused ? memory.bytes.slice(0, layout.bytes) : undefined;
  }

  /** Takes back every write, even one outside the state. Gives false if it was not made to be reused. */
  wipe(): boolean {
    const { bytes, words, layout, header } = this.memory;
    if (!this.#pristine) return false;
    // Caches are keyed on these, so they must only grow.
    const counters = [
      header + HEADER.scratchEpoch,
      ...layout.kinds.map(({ address }) => address / 4 + KIND.changes),
      ...Object.values(layout.components).map(({ address }) => address / 4 + COMPONENT.changes),
    ].map((word) => [word, words[word]]);
    bytes.set(this.#pristine);
    for (const [word, value] of counters) words[word] = value;
    this.#pager?.forget();
    this.hashChoice = this.schema.hash;
    return true;
  }

  /** Empties the world and seeds its streams. */
  reset(seed: number | bigint): void {
    const { memory, schema } = this;
    const streams = Object.entries(schema.streams);
    for (const [, algorithm] of streams) checkSeed(algorithm, seed);
    this.restore(this.#blank);
    for (const [name, slot] of Object.entries(schema.state)) this.#custom[name] = slot.create();
    for (const [name, algorithm] of streams) {
      // A port of a C program needs its one stream to start as after srand(seed).
      const isSole = (algorithm === "crt" || algorithm === "xorshift32") && streams.length === 1;
      const words = new Uint32Array(memory.buffer, memory.layout.streams[name], STREAM_WORDS);
      seedStream(words, algorithm, seed, isSole ? "" : name);
    }
  }

  #saveCustom(): Uint8Array[] {
    return Object.entries(this.schema.state).map(([name, slot]) => {
      const bytes = slot.save(this.#custom[name]);
      if (bytes instanceof Uint8Array) return bytes;
      throw new RetickError("definition", `The save function of the custom state "${name}" must return a Uint8Array.`);
    });
  }

  hash(): string {
    const pages = this.hashChoice === "paged" ? this.memory.layout.upkeep?.pages : undefined;
    return hashState(this.memory, this.#saveCustom(), pages?.address);
  }

  /** Between ticks. */
  snapshot(spare?: State): State {
    if (!this.#pager) return this.copy(spare);
    const state = this.#pager.copy(this.#saveCustom());
    bitecsViews.get(this.memory)?.noteCopy(state);
    return state;
  }

  copy(spare?: State): State {
    const state = copyState(this.memory, this.#saveCustom(), spare);
    bitecsViews.get(this.memory)?.noteCopy(state);
    return state;
  }

  /** Changes nothing if the state is refused. */
  restore(state: State): void {
    const { memory } = this;
    const { words, header, layout } = memory;
    const isPaged = this.#pager?.fits(state) ?? false;
    const slots = isPaged ? [] : checkState(memory, state);
    const customBytes = isPaged ? (state as PagedState).custom.map((bytes) => bytes.slice()) : customBytesOf(state);
    const custom = mapValues(this.schema.state, (slot, _, index) => slot.load(customBytes[index]));
    if (isPaged) this.#pager?.restore(state as PagedState);
    else writeState(memory, state, slots);
    Object.assign(this.#custom, custom);
    words[header + HEADER.dt] = words[header + HEADER.baseDt];
    words[header + HEADER.unsettled] = 0;
    for (let player = 0; player < this.world.players; player++) {
      memory.bytes.set(this.input.neutral, layout.inputs + player * this.input.bytes);
    }
    memory.core.clearTables(memory.context);
    memory.voidScratch();
    bitecsViews.get(memory)?.noteRestore(state);
  }
}
