// What two recordings show by themselves, with no simulation run.

import { Struct } from "../ecs/schema/struct.ts";
import type { Checkpoint } from "../replay/record/checkpoint.ts";
import type { Span } from "../replay/format/chunk-index.ts";
import type { ReplayDivergence } from "../replay/verify/diverged.ts";
import type { Divergence } from "../replay/verify/divergence.ts";
import { toJson } from "../replay/format/json.ts";
import type { Recording } from "../replay/format/recording.ts";
import type { EncodedAction } from "../sim/actions.ts";
import type { Simulation } from "../sim/simulation.ts";
import { diffShared } from "./shared-columns.ts";
import { actionDifferences, inputDifferences, turnDivergence, type Turns } from "./turn-differences.ts";

export interface StateComparison {
  readonly compared: number;
  readonly divergence: ReplayDivergence | null;
  /** The last tick up to a given one that was seen to agree. */
  agreedBy(tick: number): number | null;
}

export function sharedSpans(a: Recording, b: Recording): Span[] {
  return a.spans.flatMap((first) =>
    b.spans.flatMap(({ from, to }) =>
      from > first.to || to < first.from ? [] : { from: Math.max(first.from, from), to: Math.min(first.to, to) },
    ),
  );
}

function* turnsOf(recording: Recording, { from, to }: Span): Generator<Turns, undefined> {
  const frame = new Uint8Array(recording.header.frameBytes);
  for (let tick = from + 1; tick <= to;) {
    const segment = recording.segmentAt(tick);
    if (!segment) return;
    for (const last = Math.min(to, segment.from + segment.inputs.ticks); tick <= last; tick++) {
      segment.inputs.read(tick - segment.from - 1, frame);
      yield { frame, actions: segment.actions.get(tick) ?? [] };
    }
  }
}

/** The first tick whose inputs or actions differ. */
export function diffTurns(simulation: Simulation, a: Recording, b: Recording): Divergence | null {
  const { definition, actionTypes } = simulation;
  const input = new Struct(definition.schema.input);
  const isReadable = [a, b].every(({ header }) => header.frameBytes === input.bytes * header.players);
  // A file of other rules may hold actions that these rules cannot read.
  const readable = (action: EncodedAction): object => {
    const isKnown = Object.hasOwn(definition.behaviour.actions ?? {}, action.type);
    const fits = isKnown && actionTypes.get(action.type).struct.bytes === action.payload.length;
    return { ...action, payload: fits ? actionTypes.decode(action) : toJson([...action.payload]) };
  };
  for (const span of sharedSpans(a, b)) {
    const others = turnsOf(b, span);
    let tick = span.from;
    for (const first of turnsOf(a, span)) {
      const second = others.next().value ?? first;
      const inputs = isReadable ? inputDifferences(input, first.frame, second.frame) : [];
      const actions = actionDifferences(first.actions.map(readable), second.actions.map(readable));
      const divergence = turnDivergence(++tick, inputs, actions);
      if (divergence) return divergence;
    }
  }
  return null;
}

function fieldsFrom(a: Recording, b: Recording, tick: number): Partial<ReplayDivergence> {
  const fieldsTick = a.keyframeTicks.find((at) => at >= tick && b.index.keyframes.has(at));
  const [first, second] = [a, b].map((side) => (fieldsTick === undefined ? undefined : side.keyframeAt(fieldsTick)));
  return first && second ? { ...diffShared(first.state, second.state), fieldsTick } : {};
}

/** Compares the checkpoints of the ticks at which both files have one. */
export function diffCheckpoints(a: Recording, b: Recording): StateComparison {
  const others = new Map<number, Checkpoint>([...b.checkpoints()].map((checkpoint) => [checkpoint.tick, checkpoint]));
  const agreed: number[] = [];
  const agreedBy = (tick: number): number | null => agreed.findLast((at) => at <= tick) ?? null;
  for (const expected of a.checkpoints()) {
    const { tick, stateHash, commandHash } = expected;
    const actual = others.get(tick);
    if (!actual) continue;
    if (actual.stateHash !== stateHash || actual.commandHash !== commandHash) {
      const channel = actual.commandHash === commandHash ? "state" : "command";
      const found = { tick, lastGoodTick: agreedBy(tick), channel, fields: [], ...fieldsFrom(a, b, tick) } as const;
      return { compared: agreed.length + 1, divergence: { ...found, checkpoints: { expected, actual } }, agreedBy };
    }
    agreed.push(tick);
  }
  return { compared: agreed.length, divergence: null, agreedBy };
}
