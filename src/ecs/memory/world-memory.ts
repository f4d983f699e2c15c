import { RetickError } from "../../errors.ts";
import { KERNEL_PREFIX, type Core, type Fail, type Kernel } from "../../wasm/core.ts";
import { createMemory, instantiate, type Exports } from "../../wasm/instance.ts";
import type { LoadedModule } from "../../wasm/module.ts";
import { sharedModule } from "../../wasm/shared-module.ts";
import { ThreadPool } from "../../wasm/thread-pool.ts";
import { HEADER, PAGER } from "./abi.ts";
import { describeFailure } from "./failures.ts";
import { MAX_WORLD_BYTES, MIN_ROWS_PER_THREAD, type Layout } from "./layout.ts";

export type Backend = "ts" | "wasm";

/** Lets draws and structural changes through only while setup, a tick or an edit runs. */
export interface Gate {
  open: boolean;
  refuse(): never;
}

/** Threads split a range on whole cache lines of every column. */
const SPLIT_ALIGNMENT = 64;

/** One world's memory, and the code that runs on it. */
export class WorldMemory {
  readonly layout: Layout;
  readonly buffer: ArrayBufferLike;
  readonly bytes: Uint8Array;
  readonly words: Int32Array;
  readonly view: DataView;
  readonly core: Core;
  /** The calling thread's context. */
  readonly context: number;
  /** The header's word index. */
  readonly header: number;
  /** Where other worlds lie packed, if many take turns in this memory. Otherwise 0. */
  readonly shelf: number;
  readonly pool: ThreadPool | undefined;
  readonly gate: Gate = {
    open: false,
    refuse: () => refuseOutsideTick("draw a random number", " To look ahead, use preview()."),
  };
  backend: Backend;
  /** Grows whenever a system, a tick or a restore begins. What is handed out in one epoch stays valid for it. */
  epoch = 0;
  /** Grows whenever a system ends, and when a query in setup or an edit settles it half way. */
  settlings = 0;
  readonly wasmMemory: WebAssembly.Memory;
  readonly #exports: Exports;
  /** That word of the pager, or 0. */
  readonly #isAllWritten: number;

  constructor(
    layout: Layout,
    loaded: LoadedModule,
    backend: Backend,
    bytes: number,
    shelfBytes = 0,
    recycle?: (bytes: number) => WebAssembly.Memory | undefined,
  ) {
    const threads = layout.contexts.length;
    this.shelf = shelfBytes > 0 && bytes + shelfBytes < MAX_WORLD_BYTES ? Math.ceil(bytes / 64) * 64 : 0;
    const wasmMemory = recycle?.(bytes) ?? createMemory(this.shelf ? this.shelf + shelfBytes : bytes, threads > 1);
    const module = threads > 1 ? sharedModule(loaded) : loaded.module;
    const fail: Fail = (failure, subject, detail) => {
      throw describeFailure(this, failure, subject, detail);
    };
    this.wasmMemory = wasmMemory;
    this.layout = layout;
    this.backend = backend;
    this.buffer = wasmMemory.buffer;
    this.bytes = new Uint8Array(this.buffer);
    this.words = new Int32Array(this.buffer);
    this.view = new DataView(this.buffer);
    this.core = this.#exports = instantiate(module, wasmMemory, fail);
    this.context = layout.contexts[0];
    this.header = layout.header / 4;
    this.#isAllWritten = layout.upkeep?.pages ? layout.upkeep.pages.address / 4 + PAGER.isAllWritten : 0;
    for (const [address, words] of layout.image) this.words.set(words, address / 4);
    this.pool = threads > 1 ? new ThreadPool(module, wasmMemory, this.#exports, threads, fail) : undefined;
  }

  get tick(): number {
    return this.words[this.header + HEADER.tick] >>> 0;
  }

  /** What is built or emitted in one such epoch is void in the next. */
  get scratchEpoch(): number {
    return this.words[this.header + HEADER.scratchEpoch];
  }

  voidScratch(): void {
    this.epoch++;
    this.words[this.header + HEADER.scratchEpoch] = (this.scratchEpoch + 1) | 0 || 1;
  }

  /** Another module on this memory, which may call the core, the kernels and the host's functions. */
  instantiate(module: WebAssembly.Module, host: WebAssembly.ModuleImports): WebAssembly.Instance {
    return new WebAssembly.Instance(module, {
      env: { ...(this.#exports as object), ...host, memory: this.wasmMemory },
    });
  }

  kernel(name: string): Kernel {
    return this.#exports[KERNEL_PREFIX + name] as Kernel;
  }

  /** Runs a parallel kernel on all threads, and merges their events in the order of the range. */
  runSplit(name: string, begin: number, end: number): void {
    const { pool, core } = this;
    const { contexts } = this.layout;
    if (!pool || end - begin < MIN_ROWS_PER_THREAD * pool.threads) return this.kernel(name)(this.context, begin, end);
    const split = (share: number): number => {
      if (share === 0 || share === pool.threads) return share === 0 ? begin : end;
      return (begin + Math.floor(((end - begin) * share) / pool.threads)) & -SPLIT_ALIGNMENT;
    };
    contexts.forEach((context, share) => pool.setArguments(share, context, split(share), split(share + 1)));
    // Each thread has tables of its own, and a kernel may read what earlier systems emitted.
    for (let share = 1; share < pool.threads; share++) core.lendTables(this.context, contexts[share]);
    pool.run(KERNEL_PREFIX + name);
    for (let share = 1; share < pool.threads; share++) core.mergeTables(this.context, contexts[share]);
  }

  /** Runs a core function that takes a record and works out its own share of it. */
  runShares(name: string, record: number, rows: number): void {
    const { pool } = this;
    if (!pool || rows < MIN_ROWS_PER_THREAD * pool.threads) return this.#exports[name]?.(this.context, record, 0, 1);
    this.layout.contexts.forEach((context, share) => pool.setArguments(share, context, record, share, pool.threads));
    pool.run(name);
  }

  /** Begins a system. */
  open(): void {
    this.epoch++;
    this.gate.open = true;
    this.touchAll();
  }

  /** Tells the paged hash that code with no write barrier runs. */
  touchAll(): void {
    if (this.#isAllWritten !== 0) this.words[this.#isAllWritten] = 1;
  }

  close(): void {
    this.gate.open = false;
    this.settlings++;
    this.settle();
  }

  /** Whether something was spawned or despawned since the last system ended. */
  get isUnsettled(): boolean {
    return this.words[this.header + HEADER.unsettled] !== 0;
  }

  /** Frees what was despawned, and shows queries what was spawned. */
  settle(): void {
    if (!this.isUnsettled) return;
    this.settlings++;
    const { upkeep, header } = this.layout;
    if (upkeep) this.core.settleAll(upkeep.address);
    else this.core.settle(header);
  }

  requireOpen(change: string): void {
    if (!this.gate.open) refuseOutsideTick(change);
  }
}

function refuseOutsideTick(change: string, hint = ""): never {
  const remedy = "Do it in setup, a system or an action's apply, so that a replay does it too.";
  throw new RetickError("usage", `Cannot ${change} outside setup or a tick. ${remedy}${hint}`);
}
