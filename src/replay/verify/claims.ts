// What a recording says beside its checkpoints, held against the replay.

import { areSameStates } from "../../ecs/state/state-diff.ts";
import { RetickError, show } from "../../errors.ts";
import type { Definition } from "../../sim/definition.ts";
import { sha256Hex } from "../../sim/fingerprint/declaration.ts";
import { diffStates, LISTED_FIELDS, type FieldDifference } from "./divergence.ts";
import type { Ending } from "../format/ending.ts";
import { throughJson, toJson } from "../format/json.ts";
import { incompatible } from "../format/identity.ts";
import type { Recording } from "../format/recording.ts";
import { asName, cutShort, MAX_NAME_LENGTH } from "../format/text.ts";
import type { Replay } from "../play/replay.ts";

/** What the header says that a replay would not use, and so would not notice. */
export function checkHeader({ tickRate }: Pick<Definition, "tickRate">, { header, assets }: Recording): void {
  if (header.tickRate !== tickRate) {
    incompatible(`The file has ${header.tickRate} ticks a second, and the simulation has ${tickRate}.`);
  }
  for (const [name, bytes] of Object.entries(assets)) {
    if (sha256Hex(bytes) === header.assets[name]) continue;
    throw new RetickError("corrupt", `Its embedded asset ${show(name)} does not have the SHA-256 that it gives.`);
  }
}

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

const brief = (value: unknown): unknown => (typeof value === "string" ? cutShort(value, 5 * MAX_NAME_LENGTH) : value);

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
    yield { path: asName(path), expected: brief(was), actual: brief(is), ulps: null } as FieldDifference;
  }
}

export function checkEnding(replay: Replay, { done, result }: Ending): void {
  const { session } = replay;
  if (replay.verify && replay.lastGoodTick !== session.ticks)
    throw new RetickError("corrupt", "Its last tick has no checkpoint.");
  const fields: FieldDifference[] = [];
  let fieldCount = 0;
  for (const found of [
    jsonDifferences("done", done, session.done),
    jsonDifferences("result", result, throughJson(session.result)),
  ]) {
    for (const field of found) if (fieldCount++ < LISTED_FIELDS) fields.push(field);
  }
  if (fieldCount === 0) return;
  const details = { channel: "result", fields, fieldCount } as const;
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
