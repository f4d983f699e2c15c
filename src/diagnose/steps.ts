// One tick, seen system by system.

import type { State } from "../ecs/state/snapshot.ts";
import { differingValues } from "../ecs/state/state-diff.ts";
import { readColumns } from "../ecs/state/state-reader.ts";
import { RetickError } from "../errors.ts";
import type { Differences } from "../replay/verify/divergence.ts";
import type { DiagnosticOptions } from "../sim/diagnostics.ts";
import type { Session, Snapshot } from "../sim/session.ts";
import { diffShared } from "./shared-columns.ts";

/** Runs one certain tick. It can be called again once the session is back before it. */
export type Tick = (diagnostics?: DiagnosticOptions) => unknown;

export interface Step {
  readonly system: string;
  /** With all that has been emitted so far. */
  readonly state: State;
}

export function observe(session: Session): State {
  return session.state.copyWithEmitted();
}

/** A NaN that only one side made is a difference like any other. */
export function unlessNan<Value>(attempt: () => Value): Value | undefined {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof RetickError && error.code === "nan") return undefined;
    throw error;
  }
}

/** Runs a tick again. The first step is the state before it. */
export function stepsOf(session: Session, before: Snapshot, tick: Tick): Step[] {
  session.restore(before);
  const steps = [{ system: "", state: observe(session) }];
  unlessNan(() => tick({ probe: (system) => steps.push({ system, state: observe(session) }) }));
  return steps;
}

/** A system that only one side has is held against the other side's state at that point. */
export function firstDifference(
  expected: readonly Step[],
  actual: readonly Step[],
): (Differences & { system: string }) | undefined {
  const lacks = (steps: readonly Step[], step?: Step): boolean =>
    step !== undefined && !steps.some(({ system }) => system === step.system);
  for (let [first, second] = [0, 0]; first + 1 < expected.length || second + 1 < actual.length;) {
    const [next, other] = [expected.at(first + 1), actual.at(second + 1)];
    const [isRemoved, isAdded] = [lacks(actual, next), lacks(expected, other)];
    const movesFirst = next !== undefined && (isRemoved || !isAdded);
    if (movesFirst) first++;
    if (other !== undefined && (isAdded || !isRemoved)) second++;
    const differences = diffShared(expected[first].state, actual[second].state);
    const { system } = movesFirst ? expected[first] : actual[second];
    if (differences.fieldCount > 0) return { system, ...differences };
  }
  return undefined;
}

function changes(before: State, after: State, path: string): boolean {
  const later = readColumns(after);
  return readColumns(before).some(
    (column, at) =>
      path.includes(column.info.name) &&
      [...differingValues(column, later[at])].some((index) => `${column.path(index)}[`.startsWith(`${path}[`)),
  );
}

/** The systems that change a field, or any element of an array. */
export function writersOf(steps: readonly Step[], path: string): string[] {
  return steps.slice(1).flatMap(({ system, state }, index) => (changes(steps[index].state, state, path) ? system : []));
}
