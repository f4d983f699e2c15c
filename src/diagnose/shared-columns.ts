// Two builds of a simulation need not declare the same fields.

import { describeColumn, type State } from "../ecs/state/snapshot.ts";
import { readColumns } from "../ecs/state/state-reader.ts";
import { diffStates, type Differences } from "../replay/verify/divergence.ts";

function only(state: State, names: readonly string[]): State {
  const byName = new Map(readColumns(state).map((column) => [describeColumn(column.info), column]));
  const kept = names.flatMap((name) => byName.get(name) ?? []);
  const sizes = kept.map(({ bytes }) => bytes.length);
  const bytes = new Uint8Array(sizes.reduce((sum, size) => sum + size, 0));
  kept.reduce((at, column) => (bytes.set(column.bytes, at), at + column.bytes.length), 0);
  return { columns: kept.map(({ info }) => info), sizes, bytes };
}

/** Compares the columns that both states have. */
export function diffShared(expected: State, actual: State): Differences {
  const others = new Set(actual.columns.map(describeColumn));
  const shared = expected.columns.map(describeColumn).filter((name) => others.has(name));
  return diffStates(only(expected, shared), only(actual, shared));
}

/** The columns that only one state has. */
export function unsharedColumns(first: State, second: State): string[] {
  const [a, b] = [first, second].map(({ columns }) => new Set(columns.map(describeColumn)));
  return [...a, ...b].filter((name) => a.has(name) !== b.has(name));
}
