import { describeColumn } from "../../ecs/state/snapshot.ts";
import { messageOf, RetickError } from "../../errors.ts";
import type { EncodedAction } from "../../sim/actions.ts";
import type { SimulationShape } from "../../sim/definition.ts";
import type { DiagnosticOptions } from "../../sim/diagnostics.ts";
import { ActionRejectedError } from "../../sim/errors.ts";
import { FrameRun } from "../../sim/inputs.ts";
import type { Session, Snapshot } from "../../sim/session.ts";
import type { Simulation } from "../../sim/simulation.ts";
import type { TickResult } from "../../sim/tick-result.ts";
import { checkpointOf, type Checkpoint } from "../record/checkpoint.ts";
import { DivergenceError, type ReplayDivergence } from "../verify/diverged.ts";
import type { Keyframe } from "../format/keyframe.ts";
import { emptySegment, type Segment } from "../format/segment.ts";
import { incompatible, rulesFor, startAs, type EngineOptions } from "../format/identity.ts";
import { InputTrack } from "../format/input-track.ts";
import { frameBytesOf, inputSignature } from "../record/record-options.ts";
import { asBytes, type ReadOptions, type Recording, type SeekOptions, type TickRange } from "../format/recording.ts";
import { restoreFromFile } from "./restore.ts";
import { readSidecar } from "../format/sidecar.ts";
import { untyped } from "../../sim/untyped.ts";

export interface ReplayOptions extends EngineOptions, ReadOptions {
  /** The bytes of the recording's sidecar, whose checkpoints are then checked too. */
  readonly sidecar?: Uint8Array;
}

type Details = Pick<ReplayDivergence, "channel"> & Partial<ReplayDivergence>;

export const REPLAY_OPTIONS = ["backend", "threads", "limits", "sidecar"] satisfies (keyof ReplayOptions)[];

const NO_ACTIONS: readonly EncodedAction[] = [];
const ORDINARY_TICK = { logged: NO_ACTIONS };
const LONGEST_RUN = 1024;
const ignore = (): void => undefined;
/** By a session's columns: those of the last file that had the same. */
const matchedColumns = new WeakMap<object, object>();

function checkDeclarations(session: Session, { header, columns }: Recording): void {
  const remedy = "The simulation has changed without a new rules version. Use the build that made the file.";
  const input = inputSignature(session);
  if (header.input !== input || header.frameBytes !== frameBytesOf(session)) {
    incompatible(`The file's input is {${header.input.slice(0, 200)}}, and the simulation's is {${input}}. ${remedy}`);
  }
  const own = session.state.columns;
  if (!columns || matchedColumns.get(own) === columns) return;
  for (let index = 0; index < Math.max(own.length, columns.length); index++) {
    const [found, expected] = [columns[index], own[index]].map((info) => (info ? describeColumn(info) : "nothing"));
    if (found !== expected) incompatible(`The file has ${found} where the simulation has ${expected}. ${remedy}`);
  }
  matchedColumns.set(own, columns);
}

/** Drives a session from a recording. A checkpoint that does not hold is thrown as a `DivergenceError`. */
export class Replay<S extends SimulationShape = SimulationShape> {
  readonly recording: Recording;
  readonly session: Session<S>;
  /** Whether checkpoints are compared. */
  verify = true;
  /** Told of a checkpoint that does not hold. The replay can go on if this returns. */
  onMismatch = (error: DivergenceError): void => {
    throw error;
  };
  /** The last tick that was seen to agree, since the last jump. */
  lastGoodTick: number | null = null;
  /** The inputs and actions of the last step. */
  readonly frame: Uint8Array;
  actions = NO_ACTIONS;
  readonly #untyped: Session;
  readonly #frames: FrameRun;
  readonly #sidecar: ReadonlyMap<number, Checkpoint> | undefined;
  /** Has the session trace the ticks that have a checkpoint, in case one differs. */
  readonly #tracer = { needsRngTrace: false, afterTick: ignore, afterFailure: ignore, beforeJump: ignore };
  #segment: Segment = emptySegment(0, new InputTrack(0));

  /** It stands at the seed's tick 0, which the recording may not hold: call `begin` or `seek`. */
  constructor(simulation: Simulation<S>, recording: Recording, options: ReplayOptions) {
    this.recording = recording;
    this.session = startAs(rulesFor(simulation, recording.header), recording.header, recording.limits, options);
    this.#untyped = untyped(this.session);
    try {
      checkDeclarations(this.#untyped, recording);
      this.#sidecar = options.sidecar && readSidecar(asBytes(options.sidecar, "A sidecar"), recording);
    } catch (error) {
      this.session.dispose();
      throw error;
    }
    this.session.observers = [this.#tracer];
    this.frame = new Uint8Array(recording.header.frameBytes);
    this.#frames = new FrameRun(new Uint8Array(LONGEST_RUN * this.frame.length));
  }

  /** Goes to a tick with a keyframe, or to tick 0, which always comes from the seed. */
  begin(tick: number): void {
    const keyframe = tick > 0 ? this.recording.keyframeAt(tick) : undefined;
    this.lastGoodTick = null;
    if (keyframe) this.#load(keyframe);
    else if (this.session.ticks > 0 || this.session.failure) this.session.reset();
    if (!this.verify) return;
    const stored = this.#segmentAt(tick)?.checkpoints.get(tick) ?? this.recording.loneCheckpointAt(tick);
    this.#compare(stored, false);
    this.#compare(this.#sidecar?.get(tick), false);
  }

  /** Takes the state that the file stores for the present tick, if it stores one and that is another. */
  adoptKeyframe(): void {
    const { session } = this;
    const keyframe = session.ticks > 0 ? this.recording.keyframeAt(session.ticks) : undefined;
    if (!keyframe || (keyframe.stateHash === session.stateHash && keyframe.commandHash === session.commandHash)) return;
    this.#load(keyframe);
    this.lastGoodTick = null;
  }

  restore(snapshot: Snapshot): void {
    this.session.restore(snapshot);
    this.lastGoodTick = null;
  }

  /** Goes to any tick that the recording holds. */
  seek(tick: number, options?: SeekOptions): void {
    this.begin(this.recording.originOf(tick, options));
    while (this.session.ticks < tick) this.stepToward(tick);
  }

  /** Runs at least one tick. It stops at `last`, and at any tick that the file says something of. */
  stepToward(last: number): TickResult<S> {
    const { session } = this;
    const first = session.ticks + 1;
    const segment = this.#segmentAt(first);
    const end = segment ? Math.min(last, segment.from + segment.inputs.ticks, first + LONGEST_RUN) : first;
    let tick = first;
    while (segment && tick < end && this.#isPlain(segment, tick)) tick++;
    const { observers } = session;
    if (segment && tick > first && observers.length === 1 && !session.done && this.#gather(segment, first, tick)) {
      session.observers = [];
      try {
        if (session.isUnwatched) session.tick(this.#frames);
      } finally {
        session.observers = observers;
        this.frame.set(session.frame);
        this.actions = NO_ACTIONS;
      }
    }
    return this.step();
  }

  #isPlain({ actions, checkpoints }: Segment, tick: number): boolean {
    return (
      !actions.has(tick) &&
      !this.recording.index.keyframes.has(tick) &&
      !(this.verify && (checkpoints.has(tick) || this.#sidecar?.has(tick)))
    );
  }

  /** Gives false if a frame is malformed, which its own step then reports. */
  #gather({ inputs, from }: Segment, first: number, end: number): boolean {
    const { bytes } = this.#frames;
    for (let tick = first; tick < end; tick++) inputs.read(tick - from - 1, bytes, (tick - first) * this.frame.length);
    this.#frames.next = 0;
    this.#frames.end = end - first;
    return this.session.simulation.input.areSound(bytes, (end - first) * this.session.players);
  }

  /** Gives each tick in a range as the session reaches it: with its result, or with none where a span begins. */
  *walk({ from, to, fromSeed }: TickRange & SeekOptions = {}): Generator<TickResult<S> | undefined> {
    for (const span of this.recording.spansWithin({ from, to })) {
      this.seek(span.from, { fromSeed });
      yield undefined;
      while (this.session.ticks < span.to) yield this.step();
    }
  }

  /** Reads what leads to a tick into `frame` and `actions`, and runs nothing. */
  cue(tick: number): Segment {
    const segment = this.#segmentAt(tick);
    if (!segment) throw new RetickError("usage", `The recording has no inputs for tick ${tick}.`);
    segment.inputs.read(tick - segment.from - 1, this.frame);
    this.actions = segment.actions.get(tick) ?? NO_ACTIONS;
    return segment;
  }

  /** Runs the next tick, which must be in the present span. */
  step(diagnostics?: DiagnosticOptions): TickResult<S> {
    const { session, frame } = this;
    const tick = session.ticks + 1;
    const segment = this.cue(tick);
    if (!this.verify) return this.run(frame, this.actions, diagnostics);
    const isLast = tick === segment.from + segment.inputs.ticks;
    const stored = segment.checkpoints.get(tick);
    const lone = isLast ? this.recording.loneCheckpointAt(tick) : undefined;
    const beside = this.#sidecar?.get(tick);
    this.#tracer.needsRngTrace = Boolean(stored ?? lone ?? beside);
    const result = this.run(frame, this.actions, diagnostics);
    this.#tracer.needsRngTrace = false;
    this.#compare(stored, true);
    this.#compare(lone, true);
    this.#compare(beside, true);
    return result;
  }

  /** Runs one tick on what a file gives. */
  run(frame: Uint8Array, logged: readonly EncodedAction[], diagnostics?: DiagnosticOptions): TickResult<S> {
    const { session } = this;
    if (session.done) this.diverge({ channel: "state" }, "The simulation ends there, and the recording goes on.");
    try {
      return session.tick(frame, logged.length === 0 && !diagnostics ? ORDINARY_TICK : { ...diagnostics, logged });
    } catch (error) {
      if (error instanceof ActionRejectedError) this.diverge({ channel: "action" }, error.message);
      if (!(error instanceof RetickError && error.code === "input")) throw error;
      const message = `What the file gives for tick ${session.ticks + 1} is malformed. ${error.message}`;
      throw new RetickError("corrupt", message, { cause: error });
    }
  }

  diverge(details: Details, what: string): never {
    throw this.#divergence(details, what);
  }

  #divergence(details: Details, what: string): DivergenceError {
    return new DivergenceError(
      { tick: this.session.ticks, lastGoodTick: this.lastGoodTick, fields: [], ...details },
      what,
    );
  }

  #segmentAt(tick: number): Segment | undefined {
    const { from, inputs } = this.#segment;
    if (tick > from && tick <= from + inputs.ticks) return this.#segment;
    const segment = this.recording.segmentAt(tick);
    return segment && (this.#segment = segment);
  }

  #compare(expected: Checkpoint | undefined, isTraced: boolean): void {
    if (!expected) return;
    const { session } = this;
    const isCommand = session.commandHash !== expected.commandHash;
    if (!isCommand && session.stateHash === expected.stateHash) return void (this.lastGoodTick = expected.tick);
    const actual = checkpointOf(this.#untyped, isTraced);
    const [channel, hash] = isCommand ? (["command", "commandHash"] as const) : (["state", "stateHash"] as const);
    const what = `The ${channel} hash is ${actual[hash]}, and was recorded as ${expected[hash]}.`;
    this.onMismatch(this.#divergence({ channel, checkpoints: { expected, actual } }, what));
  }

  #load({ tick, stateHash, commandHash, state }: Keyframe): void {
    try {
      restoreFromFile(this.#untyped, { tick, commandHash, state, submitted: [], listeners: {} }, stateHash);
    } catch (cause) {
      throw new RetickError("corrupt", `The keyframe of tick ${tick} is damaged. ${messageOf(cause)}`, { cause });
    }
  }
}
