import type { FieldValue } from "../ecs/state/state-reader.ts";
import type { World } from "../ecs/world.ts";
import { checkOptions, RetickError, show } from "../errors.ts";
import type { SimulationShape } from "../sim/definition.ts";
import type { Simulation } from "../sim/simulation.ts";
import {
  readRecording,
  type Recording,
  type RecordingSource,
  type SeekOptions,
  type TickRange,
} from "../replay/format/recording.ts";
import { Replay, REPLAY_OPTIONS, type ReplayOptions } from "../replay/play/replay.ts";
import { untyped } from "../sim/untyped.ts";
import { pathAt, select } from "./select.ts";
import { liveView, viewOfState, type ViewColumn } from "./state-view.ts";
import { compileWhere } from "./where.ts";

export interface InspectOptions extends ReplayOptions, SeekOptions {
  /** The last unless given. */
  readonly tick?: number;
  /** Patterns such as `player[0].Position`, `Health.hp` or `creature`. All fields unless given. */
  readonly fields?: readonly string[];
  /** Keeps only the entities that meet a condition, such as `creature && Health.hp < 10`. */
  readonly where?: string;
}

export interface Inspection<S extends SimulationShape = SimulationShape> {
  readonly tick: number;
  readonly stateHash: string;
  /** 0 if the state follows from the seed, or the tick of a keyframe taken on trust. Null if nothing was replayed. */
  readonly provedFromTick: number | null;
  /** By path, entity by entity. */
  readonly fields: Readonly<Record<string, FieldValue>>;
  /** The same state, whole and typed. Null where a keyframe was read with no simulation. */
  readonly world: World<S> | null;
}

function fieldsOf(view: readonly ViewColumn[], { fields, where }: InspectOptions): Record<string, FieldValue> {
  const meets = where === undefined ? undefined : compileWhere(view, where);
  const chosen = select(view, fields?.length ? fields : ["*"]);
  const values: [string, FieldValue][] = [];
  // A condition is about entities, so it leaves out the rest unless that is asked for.
  for (const kind of new Set([undefined, ...chosen.map(({ column }) => column.reader.info.kind)])) {
    const own = chosen.filter(({ column }) => column.reader.info.kind === kind);
    if (own.length === 0 || (kind === undefined && meets && !fields?.length)) continue;
    for (let slot = 0; slot < own[0].column.slots; slot++) {
      const held = own.filter((field) => (field.slot ?? slot) === slot && field.column.has(slot));
      if (held.length === 0 || (kind !== undefined && meets?.(kind, slot) === false)) continue;
      for (const field of held) values.push([pathAt(field, slot), field.column.value(slot, field.element)]);
    }
  }
  return Object.fromEntries(values);
}

function inspectKeyframe(recording: Recording, tick: number, options: InspectOptions): Inspection<never> {
  const keyframe = recording.keyframeAt(tick);
  if (keyframe) {
    const fields = fieldsOf(viewOfState(keyframe.state), options);
    return { tick, stateHash: keyframe.stateHash, provedFromTick: null, fields, world: null };
  }
  const ticks = recording.keyframeTicks;
  const nearest = [ticks.findLast((at) => at < tick), ticks.find((at) => at > tick)].filter((at) => at !== undefined);
  const remedy = nearest.length > 0 ? `The nearest: tick ${nearest.join(" and ")}.` : "This file has none.";
  throw new RetickError("usage", `With no simulation, only a keyframe can be inspected. ${remedy}`);
}

/**
 * The state as of a tick. With null for the simulation it reads a keyframe, which needs no code.
 *
 * @example
 * ```ts
 * import { inspect } from "retick";
 *
 * const { fields } = inspect(simulation, bytes, { tick: 900, fields: ["player[0].Position"] });
 * console.log(fields["player[0].Position.x"]);
 * ```
 */
export function inspect<S extends SimulationShape = SimulationShape>(
  simulation: Simulation<S> | null,
  source: RecordingSource,
  options: InspectOptions = {},
): Inspection<S> {
  checkOptions(options, ["tick", "fields", "where", "fromSeed", ...REPLAY_OPTIONS]);
  const recording = readRecording(source, options);
  const { tick = recording.metadata.endTick } = options;
  recording.spanAt(tick);
  if (!simulation) return inspectKeyframe(recording, tick, options) as Inspection<S>;
  const replay = new Replay(simulation, recording, options);
  const { session } = replay;
  try {
    replay.seek(tick, options);
    const fields = fieldsOf(viewOfState(session.state.copy()), options);
    return {
      tick,
      stateHash: session.stateHash,
      provedFromTick: recording.originOf(tick, options),
      fields,
      world: session.world,
    };
  } finally {
    session.dispose();
  }
}

/** One field at each tick. Its value is null while there is no such entity or component. */
export function* history<S extends SimulationShape>(
  simulation: Simulation<S>,
  source: RecordingSource,
  path: string,
  options: TickRange & SeekOptions & ReplayOptions = {},
): Generator<{ tick: number; value: FieldValue }> {
  checkOptions(options, ["from", "to", "fromSeed", ...REPLAY_OPTIONS]);
  const replay = new Replay(untyped(simulation), readRecording(source, options), options);
  try {
    const [field, another] = select(liveView(replay.session), [path]);
    if (another || field.slot === undefined) {
      const example = pathAt(field, field.slot ?? 0);
      throw new RetickError("usage", `${show(path)} is more than one field. Give a whole path, such as ${example}.`);
    }
    const ticks = replay.walk(options);
    while (!ticks.next().done)
      yield { tick: replay.session.ticks, value: field.column.value(field.slot, field.element) };
  } finally {
    replay.session.dispose();
  }
}
