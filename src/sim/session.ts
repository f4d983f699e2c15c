import { HEADER } from "../ecs/memory/abi.ts";
import { readHash, writeHash } from "../ecs/state/hash.ts";
import type { Backend } from "../ecs/memory/world-memory.ts";
import type { SettingsOf } from "../ecs/schema/settings.ts";
import type { State } from "../ecs/state/snapshot.ts";
import type { LiveState } from "../ecs/live-state.ts";
import type { World } from "../ecs/world.ts";
import { checkOptions, RetickError, show } from "../errors.ts";
import type { AnyAction, EncodedAction, Verdict } from "./actions.ts";
import type { Action, Definition, SimulationShape } from "./definition.ts";
import { Diagnostics, wantsDiagnostics, type DiagnosticOptions } from "./diagnostics.ts";
import { FrameRun, InputFrame, type Inputs } from "./inputs.ts";
import { Listeners, type Listener, type ListenerStates, type Listening } from "./listeners.ts";
import type { Observer } from "./observer.ts";
import { Pipeline, type Probe } from "./pipeline.ts";
import { RngTrace } from "./rng-marks.ts";
import type { Simulation } from "./simulation.ts";
import { checkSeedValue, type Seed } from "./start-options.ts";
import { StateAccess } from "./state-access.ts";
import { BoundTickResult, type TickResult } from "./tick-result.ts";

export interface TickOptions<S extends SimulationShape = SimulationShape> extends DiagnosticOptions {
  /** Tried after any that were submitted: by player, and for one player in the order given. */
  readonly actions?: readonly Action<S["actions"]>[];
  /** @internal Replays these in place of all others: each must be accepted, and no listener is told. */
  readonly logged?: readonly EncodedAction[];
}

/** A copy of a session between two ticks. It can be restored in any session with the same rules and settings. */
export interface Snapshot {
  readonly tick: number;
  readonly seed: Seed;
  readonly commandHash: string;
  /** @internal */
  readonly state: State;
  /** @internal Actions submitted for the next tick. */
  readonly submitted: readonly EncodedAction[];
  /** @internal */
  readonly listeners: ListenerStates;
}

export type SessionOf<Declared> = Declared extends Definition<infer S> ? Session<S> : never;

const NOTHING: readonly never[] = Object.freeze([]);
const NO_OPTIONS = Object.freeze({});
const TICK_OPTIONS = ["actions", "stateHash", "changes", "rngMarks", "profile"] satisfies (keyof TickOptions)[];
const INTERNAL_OPTIONS = ["logged", "probe"] satisfies (keyof TickOptions)[];
const verdictOf = (reason?: string): Verdict =>
  reason === undefined ? { accepted: true } : { accepted: false, reason };

/** One run of a simulation. Make one with `Simulation.start`. */
export class Session<S extends SimulationShape = SimulationShape> {
  readonly simulation: Simulation<S>;
  /** Between ticks, only read it. Its columns stay valid for the session's life. */
  readonly world: World<S>;
  readonly settings: SettingsOf<S["settings"]>;
  readonly players: number;
  /** @internal */
  readonly state: StateAccess;
  /** @internal */
  readonly pipeline: Pipeline;
  /** @internal */
  readonly rngTrace: RngTrace;
  /** @internal Replace the list to change it, since an observer may leave while it is being told. */
  observers: readonly Observer[] = NOTHING;
  /** @internal Whether `edit` was used since the last reset. */
  isEdited = false;
  readonly #live: LiveState;
  readonly #frame: InputFrame;
  readonly #listeners = new Listeners();
  readonly #noteRng: Probe = (system, phase) => this.rngTrace.note(system, phase);
  #seed: Seed = 0;
  #submitted: readonly EncodedAction[] = NOTHING;
  #failure: Error | undefined;
  #activity: "idle" | "ticking" | "disposed" = "idle";

  /** @internal */
  constructor(simulation: Simulation<S>, live: LiveState, seed: Seed) {
    const { memory, world } = live;
    this.simulation = simulation;
    this.#live = live;
    this.state = new StateAccess(live);
    this.world = world as unknown as World<S>;
    this.settings = this.world.settings;
    this.players = world.players;
    this.pipeline = new Pipeline(simulation as unknown as Simulation, live);
    this.rngTrace = new RngTrace(live, this.pipeline.systems.length);
    this.#frame = new InputFrame(live.input, this.players, memory.buffer, memory.layout.inputs);
    this.reset(seed);
  }

  get seed(): Seed {
    return this.#seed;
  }

  /** The number of ticks done. */
  get ticks(): number {
    return this.#live.memory.tick;
  }

  get done(): boolean {
    const { words, header } = this.#live.memory;
    return words[header + HEADER.done] !== 0;
  }

  /** What the simulation's `result` makes of the present state. */
  get result(): S["result"] {
    return this.simulation.definition.behaviour.result?.(this.#live.world);
  }

  /** Computed on each read. A NaN in the state is an error that names its field. */
  get stateHash(): string {
    return this.#live.hash();
  }

  get commandHash(): string {
    return readHash(this.#live.memory, HEADER.commandHash);
  }

  /** The error that stopped the session, until it is restored or reset. */
  get failure(): Error | undefined {
    return this.#failure;
  }

  /** @internal Every player's input of the last tick. It is a view. */
  get frame(): Uint8Array {
    return this.#frame.bytes;
  }

  /** @internal Whether nothing would see a tick's result, and no action waits. */
  get isUnwatched(): boolean {
    return this.observers.length + this.#submitted.length === 0 && this.#listeners.isEmpty;
  }

  /** @internal */
  get isDisposed(): boolean {
    return this.#activity === "disposed";
  }

  /** @internal The actions that wait for the next tick. */
  get submitted(): readonly EncodedAction[] {
    return this.#submitted;
  }

  /** It may be changed between any two ticks. */
  get backend(): Backend {
    return this.#live.memory.backend;
  }

  set backend(backend: Backend) {
    this.#live.memory.backend = this.simulation.checkBackend(backend);
  }

  /**
   * Moves the world on by one step. Bad inputs or a malformed action are refused before anything changes. If the
   * simulation's code throws, so does this, with a `SystemError`.
   *
   * @example
   * ```ts
   * // One input for each player. What is left out is neutral.
   * const { tick, events } = session.tick([{ moveX: 1, fire: true }]);
   * console.log(tick, events.death.count);
   * ```
   */
  tick(inputs?: Inputs<S>, options?: TickOptions<S>): TickResult<S>;
  /** @internal Takes all the frames and makes no result, unless something watches each tick: then it takes one. */
  tick(frames: FrameRun): void;
  tick(inputs?: Inputs<S> | FrameRun, options: TickOptions<S> = NO_OPTIONS): TickResult<S> | undefined {
    this.#requireSound("tick");
    if (this.done) throw new RetickError("usage", `Cannot tick: the simulation ended at tick ${this.ticks}.`);
    if (options !== NO_OPTIONS && !options?.logged) checkOptions(options, TICK_OPTIONS, INTERNAL_OPTIONS);
    const actions = this.#actionsFor(options);
    if (inputs instanceof FrameRun && this.isUnwatched) {
      return void this.#advance(NOTHING, false, undefined, inputs);
    }
    this.#frame.fill(inputs);
    this.#submitted = NOTHING;

    const { observers } = this;
    const live = this.#live;
    let trace = options.rngMarks ? this.rngTrace : undefined;
    for (let index = 0; index < observers.length; index++) if (observers[index].needsRngTrace) trace = this.rngTrace;
    trace?.begin();
    const diagnostics = wantsDiagnostics(options) ? new Diagnostics(live, options, trace) : undefined;
    this.#advance(actions, options.logged !== undefined, diagnostics?.probe ?? (trace && this.#noteRng));

    const result = new BoundTickResult(live, actions.length === 0 ? NOTHING : this.#outcomesOf(actions));
    for (let index = 0; index < observers.length; index++) {
      observers[index].afterTick(result, this.#frame.bytes, this.#accepted(actions));
    }
    diagnostics?.report(result);
    if (!this.#listeners.isEmpty && !options.logged) this.#listeners.tell(result);
    return result as TickResult as TickResult<S>;
  }

  #advance(actions: readonly EncodedAction[], replay: boolean, probe: Probe | undefined, frames?: FrameRun): void {
    this.#activity = "ticking";
    try {
      if (frames) this.pipeline.tickThrough(frames, this.#frame);
      else this.pipeline.tick(actions, replay, probe);
    } catch (error) {
      this.#failure = error as Error;
      for (const observer of this.observers)
        observer.afterFailure(this.#failure, this.#frame.bytes, this.#accepted(actions));
      throw error;
    } finally {
      this.#activity = "idle";
    }
  }

  #actionsFor({ actions = NOTHING, logged }: TickOptions<S>): readonly EncodedAction[] {
    if (logged) return logged.length === 0 ? NOTHING : logged.map((action) => this.#encode(action));
    if (actions.length === 0 && this.#submitted.length === 0) return NOTHING;
    return [...this.#submitted, ...actions.map((action) => this.#encode(action))].sort((a, b) => a.player - b.player);
  }

  #encode(action: Action<S["actions"]> | EncodedAction): EncodedAction {
    return this.simulation.actionTypes.encode(action as AnyAction, this.players, this.#live.world);
  }

  #accepted(actions: readonly EncodedAction[]): readonly EncodedAction[] {
    const { rejections } = this.pipeline;
    return actions.length === 0
      ? NOTHING
      : actions.filter((_, index) => index < rejections.length && rejections[index] === undefined);
  }

  #outcomesOf(actions: readonly EncodedAction[]): object[] {
    return actions.map((action, index) => ({
      ...action,
      payload: this.simulation.actionTypes.decode(action),
      ...verdictOf(this.pipeline.rejections[index]),
    }));
  }

  /** Queues an action for the next tick, whose result says whether it was accepted. */
  submit(action: Action<S["actions"]>): void {
    this.#requireIdle("submit an action");
    const encoded = this.#encode(action);
    if (this.#submitted.length === 0) this.#submitted = [encoded];
    else (this.#submitted as EncodedAction[]).push(encoded);
  }

  /** Says whether the next tick would accept the action, were it the first. Nothing changes. */
  dryRun(action: Action<S["actions"]>): Verdict {
    this.#requireSound("try an action");
    return verdictOf(this.done ? "The simulation has ended." : this.pipeline.actions.dryRun(this.#encode(action)));
  }

  listen<State = undefined>(listener: Listener<S, State>): Listening<State> {
    const access = { world: this.#live.world, submit: (action: Action<S["actions"]>) => this.submit(action) };
    return this.#listeners.add(listener as never, access as never) as Listening<State>;
  }

  /**
   * Copies the session, for `restore`.
   * `spare` is a snapshot that is no longer needed, whose memory is reused.
   *
   * @example
   * ```ts
   * let latest = session.snapshot();
   * session.tick();
   * latest = session.snapshot(latest);
   * ```
   */
  snapshot(spare?: Snapshot): Snapshot {
    this.#requireSound("take a snapshot");
    const { ticks: tick, seed, commandHash } = this;
    const state = this.#live.snapshot(spare?.state);
    return { tick, seed, commandHash, state, submitted: [...this.#submitted], listeners: this.#listeners.save() };
  }

  /**
   * Works in place. A snapshot that does not fit this session is refused, and nothing changes.
   *
   * @example
   * ```ts
   * const before = session.snapshot();
   * session.tick([{ fire: true }]);
   * session.restore(before); // The shot was never fired.
   * ```
   */
  restore(snapshot: Snapshot): void {
    if (!snapshot?.state) {
      throw new RetickError("usage", "`restore` takes what `snapshot()` gave. To open a save, use `loadSave`.");
    }
    this.#beforeJump("restore");
    const submitted = snapshot.submitted.map((action) => this.#encode(action));
    const restoreListeners = this.#listeners.prepare(snapshot.listeners);
    this.#live.restore(snapshot.state);
    restoreListeners();
    this.#resume(snapshot.seed, snapshot.commandHash, submitted);
  }

  /** Starts again from tick 0, in the same memory. */
  reset(seed: Seed = this.#seed): void {
    checkSeedValue(seed);
    this.#beforeJump("reset");
    this.#live.reset(seed);
    this.isEdited = false;
    this.#listeners.prepare({})();
    this.#resume(seed, "0".repeat(16), NOTHING);
    this.#change("setup", this.simulation.definition.behaviour.setup);
  }

  /** Changes the world between ticks, for tests and tools. No recording could replay it, so it is refused during one. */
  edit(change: (world: World<S>) => void): void {
    this.#requireSound("edit the world");
    this.#beforeJump("edit");
    this.isEdited = true;
    this.#change("edit", change as never);
  }

  /** Ends the session's threads. Its memory is freed once nothing refers to it. */
  dispose(): void {
    this.#live.memory.pool?.dispose();
    this.#activity = "disposed";
  }

  /** @internal Starts a disposed session again for a new owner. False if it is in use, has failed, had threads or cannot be wiped. */
  revive(seed: Seed): boolean {
    if (this.#activity !== "disposed" || this.#failure || this.#live.memory.pool || !this.#live.wipe()) return false;
    this.#activity = "idle";
    this.observers = NOTHING;
    this.reset(seed);
    return true;
  }

  /** @internal For a session whose whole state is about to be replaced in its memory. */
  forgetFailure(): void {
    this.#failure = undefined;
  }

  #change(name: string, body: Parameters<Pipeline["change"]>[1]): void {
    this.#activity = "ticking";
    try {
      this.pipeline.change(name, body);
    } catch (error) {
      this.#failure = error as Error;
      throw error;
    } finally {
      this.#activity = "idle";
    }
  }

  #resume(seed: Seed, commandHash: string, submitted: readonly EncodedAction[]): void {
    writeHash(this.#live.memory, HEADER.commandHash, commandHash);
    this.#seed = seed;
    this.#submitted = submitted;
    this.#failure = undefined;
  }

  #beforeJump(jump: "restore" | "reset" | "edit"): void {
    this.#requireIdle(jump);
    for (const observer of this.observers) observer.beforeJump(jump);
  }

  #requireIdle(verb: string): void {
    if (this.#activity === "idle") return;
    const why = this.#activity === "ticking" ? "a tick or an edit is under way" : "the session was disposed";
    throw new RetickError("usage", `Cannot ${verb}: ${why}.`);
  }

  #requireSound(verb: string): void {
    this.#requireIdle(verb);
    if (this.#failure === undefined) return;
    const message = `Cannot ${verb}: the session stopped in the middle of tick ${this.ticks}. Restore a snapshot or reset it.`;
    throw new RetickError("usage", message, { cause: this.#failure });
  }
}

export function requireSession(value: unknown): void {
  if (value instanceof Session) return;
  throw new RetickError("usage", `Expected a session, which \`simulation.start()\` gives, not ${show(value)}.`);
}
