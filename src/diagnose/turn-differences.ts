// Differences in what the players did, which come before any in the state.

import type { Struct } from "../ecs/schema/struct.ts";
import { jsonDifferences } from "../replay/verify/claims.ts";
import type { Divergence, FieldDifference } from "../replay/verify/divergence.ts";
import { throughJson } from "../replay/format/json.ts";
import type { EncodedAction } from "../sim/actions.ts";
import type { Session } from "../sim/session.ts";

/** All players' inputs and actions in one tick. */
export interface Turns {
  readonly frame: Uint8Array;
  readonly actions: readonly EncodedAction[];
}

export const frameOf = (session: Session): Uint8Array => session.frame.slice();

/** Compares the players that both frames have. */
export function inputDifferences(input: Struct, expected: Uint8Array, actual: Uint8Array): FieldDifference[] {
  const length = Math.min(expected.length, actual.length);
  if (expected.every((byte, at) => at >= length || byte === actual[at])) return [];
  const [first, second] = [expected, actual].map(({ buffer, byteOffset }) =>
    Array.from({ length: length / input.bytes }, (_, player) =>
      input.read(new DataView(buffer, byteOffset), player * input.bytes),
    ),
  );
  return [...jsonDifferences("inputs", throughJson(first), throughJson(second))];
}

/** Takes lists of plain data, with their payloads decoded. */
export function actionDifferences(expected: readonly object[], actual: readonly object[]): FieldDifference[] {
  if (expected.length + actual.length === 0) return [];
  return [...jsonDifferences("actions", throughJson(expected), throughJson(actual))];
}

export function turnDivergence(
  tick: number,
  inputs: readonly FieldDifference[],
  actions: readonly FieldDifference[],
): Divergence | null {
  const fields = [...inputs, ...actions];
  if (fields.length === 0) return null;
  return { tick, lastGoodTick: null, channel: inputs.length > 0 ? "input" : "action", fields };
}
