import { MIN_ROWS_PER_THREAD } from "../ecs/memory/layout.ts";
import type { Backend } from "../ecs/memory/world-memory.ts";
import { mapValues } from "../ecs/schema/schema.ts";
import { resolveSettings } from "../ecs/schema/settings.ts";
import { Struct } from "../ecs/schema/struct.ts";
import { LiveState } from "../ecs/live-state.ts";
import { checkOptions, RetickError, show, unknownName } from "../errors.ts";
import type { LoadedModule } from "../wasm/module.ts";
import { canShareMemory } from "../wasm/thread-pool.ts";
import { ActionTypes } from "./actions.ts";
import type { CodeSupply } from "./compiled/compiled-steps.ts";
import { bytesWithSpare, HEAP_BYTES } from "./compiled/spare.ts";
import type { Definition, SimulationShape } from "./definition.ts";
import { sha256Hex } from "./fingerprint/declaration.ts";
import { digestOfParts, fingerprintOf } from "./fingerprint/fingerprint.ts";
import { Session } from "./session.ts";
import { checkWholeOption, MAX_THREADS, START_OPTIONS, type StartOptions } from "./start-options.ts";

export const BACKENDS: readonly Backend[] = ["ts", "wasm"];

/** A definition with its assets and compiled module. It starts any number of sessions, which share nothing. */
export class Simulation<S extends SimulationShape = SimulationShape> {
  readonly definition: Definition<S>;
  /** @internal */
  readonly module: LoadedModule;
  /** @internal */
  readonly assets: Readonly<Record<string, Uint8Array>>;
  /** @internal */
  readonly actionTypes: ActionTypes;
  /** @internal One player's input, as frames hold it. */
  readonly input: Struct;
  /** @internal The earlier rules that the definition keeps. */
  readonly older: readonly Simulation[];
  /** @internal */
  readonly supply: CodeSupply | undefined;
  readonly #hasAllKernels: boolean;
  #assetDigests: Readonly<Record<string, string>> | undefined;
  #build: string | undefined;

  /** @internal */
  constructor(
    definition: Definition<S>,
    module: LoadedModule,
    assets: Readonly<Record<string, Uint8Array>>,
    older: readonly Simulation[] = [],
    supply?: CodeSupply,
  ) {
    this.definition = definition;
    this.older = older;
    this.supply = supply;
    this.module = module;
    this.assets = assets;
    this.input = new Struct(definition.schema.input);
    this.actionTypes = new ActionTypes(definition);
    this.#hasAllKernels = definition.systems.every(({ kernel }) => !kernel || module.kernels.includes(kernel));
  }

  /** Each asset's SHA-256, in hex. */
  get assetDigests(): Readonly<Record<string, string>> {
    return (this.#assetDigests ??= mapValues(this.assets, sha256Hex));
  }

  /** @internal Tells builds apart, for diagnosis only. */
  get build(): string {
    return (this.#build ??= digestOfParts(
      fingerprintOf(this.definition, this.module, this.supply?.take()?.manifest.source),
    ));
  }

  /**
   * Refuses wrong options, and a world too large for memory, before it allocates anything.
   *
   * @example
   * ```ts
   * const session = simulation.start({ seed: 7, players: 2, settings: { mode: "rush" } });
   * console.log(session.ticks, session.stateHash);
   * ```
   */
  start(options: StartOptions<S> = {}): Session<S> {
    const { schema, systems, tickRate, players: limits } = this.definition;
    checkOptions(options, START_OPTIONS, ["isOneOfMany", "shelfBytes", "recycle", "isReused"]);
    const { seed = 0, players = limits.min, threads = 1, backend, settings } = options;
    checkWholeOption("players", players, limits.min, limits.max);
    checkWholeOption("threads", threads, 1, MAX_THREADS);
    const hasGrid = Object.keys(schema.grids).length > 0;
    const fewestSharedRows = threads > 1 && backend !== "ts" ? this.#fewestSharedRows : undefined;
    const hasSharedWork =
      hasGrid || fewestSharedRows !== undefined || systems.some(({ parallel, kernel }) => parallel && kernel);
    const live = new LiveState(schema, {
      settings: resolveSettings(schema.settings, settings),
      players,
      threads: hasSharedWork && canShareMemory() ? threads : 1,
      fewestSharedRows,
      dt: 1 / tickRate,
      assets: this.assets,
      module: this.module,
      shelfBytes: options.shelfBytes,
      recycle: options.recycle,
      isReused: options.isReused,
      memoryBytes: (bytes) =>
        this.supply ? bytesWithSpare(bytes, HEAP_BYTES[options.isOneOfMany ? "lean" : "ample"], threads) : bytes,
      backend: this.checkBackend(backend ?? (this.#hasAllKernels ? "wasm" : "ts")),
    });
    try {
      return new Session(this, live, seed);
    } catch (error) {
      live.memory.pool?.dispose();
      throw error;
    }
  }

  /** Code that is still being built is taken to share loops of an ordinary cost. */
  get #fewestSharedRows(): number | undefined {
    const compiled = this.supply?.take();
    return compiled ? compiled.manifest.fewestSharedRows : this.supply && MIN_ROWS_PER_THREAD;
  }

  /** @internal */
  checkBackend(backend: Backend): Backend {
    if (!BACKENDS.includes(backend)) throw new RetickError("usage", unknownName("backend", backend, BACKENDS));
    if (backend === "ts" || this.#hasAllKernels) return backend;
    throw new RetickError("usage", "The wasm backend needs the kernels, and `load` was told to leave them out.");
  }
}

export function requireSimulation(value: unknown): void {
  if (value instanceof Simulation) return;
  throw new RetickError("usage", `Expected a simulation, which \`await load(definition)\` gives, not ${show(value)}.`);
}
