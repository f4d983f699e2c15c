import type { ReadonlyTable } from "../ecs/events/table.ts";
import { checkOptions, RetickError, show } from "../errors.ts";
import type { Action, Input, SimulationShape } from "../sim/definition.ts";
import type { Observer } from "../sim/observer.ts";
import { requireSession, type Session } from "../sim/session.ts";
import type { TickResult } from "../sim/tick-result.ts";
import { emptySegment, timedActions, type Segment } from "../replay/format/segment.ts";
import { InputTrack } from "../replay/format/input-track.ts";
import { throughJson, type JsonObject } from "../replay/format/json.ts";
import { frameBytesOf } from "../replay/record/record-options.ts";
import { untyped } from "../sim/untyped.ts";

export interface LoggedEvent {
  readonly tick: number;
  readonly type: string;
  /** As JSON gives them back. */
  readonly values: JsonObject;
}

export interface LogData {
  readonly segment: Segment;
  readonly events: LoggedEvent[] | undefined;
}

const logs = new WeakMap<object, unknown>();

/** What a session was given, and on request what it emitted. A save keeps it, and a loaded session carries it on. */
export class SessionLog<S extends SimulationShape = SimulationShape> {
  /** @internal */
  readonly data: LogData;
  readonly #session: Session<S>;

  readonly #observer: Observer = {
    needsRngTrace: false,
    afterTick: (result, frame, actions) => {
      const { inputs, actions: byTick } = this.data.segment;
      inputs.append(frame);
      if (actions.length > 0) byTick.set(result.tick, [...actions]);
      if (this.data.events) noteEvents(result, this.data.events);
    },
    afterFailure: () => undefined,
    beforeJump: (jump) => {
      throw new RetickError("usage", `Cannot ${jump} while a log is kept: it would no longer replay. Stop it first.`);
    },
  };

  /** @internal */
  constructor(session: Session<S>, data: LogData) {
    this.data = data;
    this.#session = session;
    session.observers = [...session.observers, this.#observer];
    logs.set(session, this);
  }

  /** It holds the ticks after this one. */
  get fromTick(): number {
    return this.data.segment.from;
  }

  /** Those that were accepted, in order. */
  get actions(): (Required<Action<S["actions"]>> & { tick: number })[] {
    const { actionTypes } = this.#session.simulation;
    return timedActions(this.data.segment).map(
      (action) => ({ ...action, payload: actionTypes.decode(action) }) as never,
    );
  }

  /** Undefined unless events are kept. */
  get events(): readonly LoggedEvent[] | undefined {
    return this.data.events;
  }

  /** Each player's quantised input for a tick. */
  inputsAt(tick: number): Required<Input<S>>[] {
    const { from, inputs } = this.data.segment;
    if (!(Number.isInteger(tick) && tick > from && tick <= from + inputs.ticks)) {
      throw new RetickError("usage", `The log has ticks ${from + 1} to ${from + inputs.ticks}, not ${show(tick)}.`);
    }
    const {
      players,
      simulation: { input },
    } = this.#session;
    const frame = new Uint8Array(inputs.frameBytes);
    inputs.read(tick - from - 1, frame);
    const view = new DataView(frame.buffer);
    return Array.from({ length: players }, (_, player) => input.read(view, player * input.bytes) as never);
  }

  /** Gives a new session that has run the log from the seed. */
  replay(): Session<S> {
    const { from, inputs, actions } = this.data.segment;
    if (from > 0) throw new RetickError("usage", `The log begins at tick ${from}, so the seed does not lead to it.`);
    const { simulation, seed, players, settings, backend } = this.#session;
    const session = simulation.start({ seed, players, settings: settings as never, backend });
    const frame = new Uint8Array(inputs.frameBytes);
    for (let tick = 1; tick <= inputs.ticks; tick++) {
      inputs.read(tick - 1, frame);
      session.tick(frame, { logged: actions.get(tick) ?? [] });
    }
    return session;
  }

  /** Saves no longer hold it. */
  stop(): void {
    this.#session.observers = this.#session.observers.filter((observer) => observer !== this.#observer);
    if (logs.get(this.#session) === this) logs.delete(this.#session);
  }
}

function noteEvents({ tick, events }: TickResult, log: LoggedEvent[]): void {
  for (const [type, table] of Object.entries(events as Record<string, ReadonlyTable>)) {
    for (const values of table) log.push({ tick, type, values: throughJson(values) as JsonObject });
  }
}

export function logOf<S extends SimulationShape>(session: Session<S>): SessionLog<S> | undefined {
  return logs.get(session) as SessionLog<S> | undefined;
}

export const emptyTicks = (session: Session): Segment =>
  emptySegment(session.ticks, new InputTrack(frameBytesOf(session)));

/** Logs inputs and actions from the present tick on, and with `events` those too. It grows with the run. */
export function keepLog<S extends SimulationShape>(
  session: Session<S>,
  options: { readonly events?: boolean } = {},
): SessionLog<S> {
  requireSession(session);
  checkOptions(options, ["events"]);
  if (logs.has(session)) throw new RetickError("usage", "The session keeps a log already. `logOf` gives it.");
  return new SessionLog(session, { segment: emptyTicks(untyped(session)), events: options.events ? [] : undefined });
}
