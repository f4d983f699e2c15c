import { messageOf, RetickError, show } from "../../errors.ts";
import type { EncodedAction } from "../../sim/actions.ts";
import type { SimulationShape } from "../../sim/definition.ts";
import { SystemError } from "../../sim/errors.ts";
import type { Observer } from "../../sim/observer.ts";
import { requireSession, type Session } from "../../sim/session.ts";
import type { EndCause, Ending } from "../format/ending.ts";
import { MAX_MARKER_LENGTH } from "../format/marker.ts";
import { NO_BYTES } from "../format/tables.ts";
import { FORMAT_VERSION } from "../format/versions.ts";
import { throughJson } from "../format/json.ts";
import { resolveRecordOptions, type RecordOptions } from "./record-options.ts";
import { RecordingWriter } from "./recording-writer.ts";
import type { Metadata } from "../format/recording.ts";
import { MemorySink, type Sink } from "./sink.ts";

export type RecorderState = "recording" | "paused" | "finalizing" | "stopped";

/** Follows a session from `record` until `finish`, a limit, a throw in the simulation, or a failed write. */
export class Recorder<Output = Uint8Array | undefined> {
  readonly #session: Session;
  readonly #writer: RecordingWriter;
  readonly #memory = new MemorySink();
  readonly #hasSink: boolean;
  readonly #startTick: number;
  #state: RecorderState = "recording";
  #frames = 0;
  /** Whether the session has moved since the last tick that was recorded. */
  #hasGap = false;
  #isTraced = false;
  /** The simulation's verdict at the last pause, which is the recording's if it goes no further. */
  #outcome: Pick<Ending, "done" | "result"> = { done: false };
  #endCause: EndCause | undefined;
  #stopped: Promise<void> | undefined;

  readonly #observer: Observer = {
    // Any tick may turn out to be the last, and so to need a checkpoint.
    needsRngTrace: true,
    afterTick: (_result, frame, actions) => this.#afterTick(frame, actions),
    afterFailure: (error, frame, actions) => {
      if (this.#state === "recording") this.#fail(error, frame, actions);
      else this.#hasGap = true;
    },
    beforeJump: (jump) => {
      if (this.#state === "paused") return void (this.#hasGap = true);
      throw new RetickError("usage", `Cannot ${jump} while recording: no replay could follow. Pause or finish first.`);
    },
  };

  /** @internal */
  constructor(session: Session, options: RecordOptions) {
    if (session.failure) throw new RetickError("usage", "Cannot record a session that has failed. Restore it first.");
    if (session.ticks === 0 && session.isEdited) {
      const remedy = "Do it in the simulation's setup, or tick once before recording.";
      throw new RetickError("usage", `Cannot record from an edited tick 0: the seed would not give it. ${remedy}`);
    }
    this.#session = session;
    this.#startTick = session.ticks;
    this.#hasSink = options.sink !== undefined;
    this.#writer = new RecordingWriter(session, options.sink ?? this.#memory, resolveRecordOptions(options));
    try {
      this.#writer.begin();
      if (this.error) throw this.error;
    } catch (error) {
      this.#writer.close();
      throw error;
    }
    session.observers = [...session.observers, this.#observer];
  }

  get state(): RecorderState {
    return this.#state;
  }

  /** Why it ended. Undefined until then, and after a failed write. */
  get endCause(): EndCause | undefined {
    return this.error ? undefined : this.#endCause;
  }

  /** The failed write that stopped it. The session goes on. */
  get error(): RetickError | undefined {
    return this.#writer.error;
  }

  get metadata(): Metadata {
    const { header, tick: endTick, bytes } = this.#writer;
    const extent = { startTick: this.#startTick, endTick, frames: this.#frames, bytes };
    return { ...header, formatVersion: FORMAT_VERSION, ...extent };
  }

  /** Until `resume`, the session may tick, be edited or be restored, and none of it is recorded. */
  pause(): void {
    this.#require("recording", "pause");
    this.#guard(() => this.#closeSpan());
    this.#state = "paused";
  }

  /** If the session has moved, the recording goes on from a keyframe. */
  resume(): void {
    this.#require("paused", "resume");
    const { ticks, seed, failure } = this.#session;
    const { tick, header } = this.#writer;
    if (this.#hasGap && (ticks <= tick || BigInt(seed) !== BigInt(header.seed) || failure)) {
      const message = `Cannot resume: the session must be sound, have the same seed and be past tick ${tick}.`;
      throw new RetickError("usage", `${message} Start a new recording.`);
    }
    if (this.#hasGap && !this.#writer.keyframe()) return this.end("limit");
    this.#isTraced &&= !this.#hasGap;
    this.#hasGap = false;
    this.#state = "recording";
  }

  /** Names the present tick. Once the recorder has stopped by itself, it does nothing. */
  mark(name: string): void {
    if (typeof name !== "string" || name.length === 0 || name.length > MAX_MARKER_LENGTH) {
      throw new RetickError("usage", `A marker needs 1 to ${MAX_MARKER_LENGTH} characters, not ${show(name)}.`);
    }
    if (this.#stopped && this.#endCause !== "finished") return;
    this.#require("recording", "add a marker");
    if (!this.#writer.marker(name)) this.end("limit");
  }

  /** Writes what is held back, and waits until the sink has it. */
  async flush(): Promise<void> {
    if (!this.#stopped) this.#writer.flush();
    await this.#writer.settled();
    if (this.error) throw this.error;
  }

  /** Ends the recording, if it has not ended. It rejects if a write failed, now or earlier. */
  async finish(): Promise<Output> {
    try {
      if (!this.#stopped) this.end("finished");
    } finally {
      await this.#stopped;
    }
    if (this.error) throw this.error;
    return (this.#hasSink ? undefined : this.#memory.bytes) as Output;
  }

  #afterTick(frame: Uint8Array, actions: readonly EncodedAction[]): void {
    if (this.#state === "paused") return void (this.#hasGap = true);
    this.#frames++;
    this.#isTraced = true;
    let hasRoom: boolean;
    try {
      hasRoom = this.#writer.append(frame, actions);
    } catch (error) {
      this.#fail(error);
      throw error;
    }
    if (this.#writer.error) this.#stop();
    else if (!hasRoom) this.end("limit");
  }

  #closeSpan(): void {
    this.#writer.closeSpan(this.#isTraced);
    this.#outcome = { done: this.#session.done, result: throughJson(this.#session.result) };
  }

  /** Hashing throws on a NaN, and the recording is then the way to reproduce it. */
  #guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#fail(error);
      throw error;
    }
  }

  /** @internal */
  end(cause: EndCause): void {
    if (this.#state === "recording") this.#guard(() => this.#closeSpan());
    this.#stop({ cause, ...this.#outcome });
  }

  #fail(error: unknown, frame = NO_BYTES, actions: readonly EncodedAction[] = []): void {
    const system = error instanceof SystemError ? error.system : null;
    const failure = { tick: this.#session.ticks, system, message: messageOf(error), frame, actions };
    this.#stop({ cause: "failure", done: false, failure });
  }

  #stop(ending?: Ending): void {
    this.#session.observers = this.#session.observers.filter((observer) => observer !== this.#observer);
    this.#state = "finalizing";
    this.#endCause = ending?.cause;
    if (ending) this.#writer.end(ending);
    this.#writer.close();
    this.#stopped = this.#writer.settled().then(() => void (this.#state = "stopped"));
  }

  #require(state: RecorderState, verb: string): void {
    if (this.#state !== state) throw new RetickError("usage", `Cannot ${verb}: the recorder is ${this.#state}.`);
  }
}

/**
 * Starts recording a session at its present tick.
 *
 * @example
 * ```ts
 * import { botInputs, record } from "retick";
 *
 * const recorder = record(session);
 * while (!session.done) session.tick(botInputs(session));
 * const bytes = await recorder.finish();
 * ```
 */
export function record<S extends SimulationShape>(
  session: Session<S>,
  options: RecordOptions & { sink: Sink },
): Recorder<undefined>;
export function record<S extends SimulationShape>(session: Session<S>, options?: RecordOptions): Recorder<Uint8Array>;
export function record(session: Session, options: RecordOptions = {}): Recorder {
  requireSession(session);
  return new Recorder(session, options);
}
