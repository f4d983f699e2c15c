// What a recording says beside its checkpoints, held against the replay.

import { areSameStates } from "../../ecs/state/state-diff.ts";
import { RetickError } from "../../errors.ts";
import { diffStates, type FieldDifference } from "./divergence.ts";
import type { Ending } from "../format/ending.ts";
import { throughJson, toJson } from "../format/json.ts";
import type { Replay } from "../play/replay.ts";

/** Compares the present state with the keyframe of its tick, if there is one. */
export function checkKeyframe(replay: Replay): void {
  const { session, recording } = replay;
  const keyframe = replay.verify && recording.keyframeAt(session.ticks);
  if (!keyframe) return;
  const { tick, state } = keyframe;
  const live = session.state.copy();
  const isCommand = keyframe.commandHash !== session.commandHash;
  if (!isCommand && areSameStates(state, live) && keyframe.stateHash === session.stateHash)
    return void (replay.lastGoodTick = tick);
  const differences = diffStates(state, live);
  const details = { channel: isCommand ? "command" : "state", ...differences, fieldsTick: tick } as const;
  replay.diverge(details, "Its keyframe is not the state that the replay reaches.");
}

/** Gives the leaves at which two pieces of JSON differ. */
export function* jsonDifferences(path: string, expected: unknown, actual: unknown): Generator<FieldDifference> {
  const isList = Array.isArray(actual);
  if (expected instanceof Object && actual instanceof Object && Array.isArray(expected) === isList) {
    const [first, second] = [expected, actual].map((side) => new Map(Object.entries(side)));
    for (const name of new Set([...second.keys(), ...first.keys()])) {
      yield* jsonDifferences(isList ? `${path}[${name}]` : `${path}.${name}`, first.get(name), second.get(name));
    }
  } else if (expected !== actual) {
    const [was, is] = [expected, actual].map((side) => (side instanceof Object ? toJson(side) : (side ?? null)));
    yield { path, expected: was, actual: is, ulps: null } as FieldDifference;
  }
}

const LISTED_FIELDS = 50;

export function checkEnding(replay: Replay, { done, result }: Ending): void {
  const { session } = replay;
  if (replay.verify && replay.lastGoodTick !== session.ticks)
    throw new RetickError("corrupt", "Its last tick has no checkpoint.");
  const fields = [
    ...jsonDifferences("done", done, session.done),
    ...jsonDifferences("result", result, throughJson(session.result)),
  ];
  if (fields.length === 0) return;
  const details = { channel: "result", fields: fields.slice(0, LISTED_FIELDS), fieldCount: fields.length } as const;
  replay.diverge(details, "Its stored result is not the one that the replay gives.");
}

/** Throws what the recorded run threw, or a divergence if it now gets through. */
export function reproduceFailure(replay: Replay, failure: NonNullable<Ending["failure"]>): never {
  const { session } = replay;
  if (failure.tick > session.ticks) replay.run(failure.frame, failure.actions);
  // A NaN throws when the state is hashed, and `result` is the simulation's code too.
  toJson([session.stateHash, session.result]);
  return replay.diverge(
    { channel: "result" },
    `The recorded run failed there, and this one does not: ${failure.message}`,
  );
}
