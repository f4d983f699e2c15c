// Two builds of a simulation need not declare the same fields.

import { describeColumn, type State } from "../ecs/state/snapshot.ts";
import { isStampColumn, readColumns, type ColumnReader } from "../ecs/state/state-reader.ts";
import { diffStates, type Differences } from "../replay/verify/divergence.ts";
import type { StateAccess } from "../sim/state-access.ts";

type Column = Pick<ColumnReader, "info" | "bytes">;

function stateOf(columns: readonly Column[]): State {
  const sizes = columns.map(({ bytes }) => bytes.length);
  const bytes = new Uint8Array(sizes.reduce((sum, size) => sum + size, 0));
  columns.reduce((at, column) => (bytes.set(column.bytes, at), at + column.bytes.length), 0);
  return { columns: columns.map(({ info }) => info), sizes, bytes };
}

const byDescription = (state: State): Map<string, Column> =>
  new Map(
    readColumns(state).map(({ bytes }, at) => [describeColumn(state.columns[at]), { info: state.columns[at], bytes }]),
  );

function only(state: State, names: readonly string[]): State {
  const columns = byDescription(state);
  return stateOf(names.flatMap((name) => columns.get(name) ?? []));
}

/** Compares the columns that both states have. */
export function diffShared(expected: State, actual: State): Differences {
  const others = new Set(actual.columns.map(describeColumn));
  const shared = expected.columns.map(describeColumn).filter((name) => others.has(name));
  return diffStates(only(expected, shared), only(actual, shared));
}

function startsOf({ sizes }: State): number[] {
  let at = 0;
  return sizes.map((size) => (at += size) - size);
}

/** For use on every tick: whether later states with these columns have the same bytes in those that they share. */
export function sharedBytesTest(first: State, second: State): (a: State, b: State) => boolean {
  const places = new Map(second.columns.map((info, index) => [describeColumn(info), index]));
  const twins = first.columns.map((info) => places.get(describeColumn(info)));
  return (a, b) => {
    const [starts, otherStarts] = [startsOf(a), startsOf(b)];
    return twins.every((twin, column) => {
      if (twin === undefined) return true;
      const [size, start, otherStart] = [a.sizes[column], starts[column], otherStarts[twin]];
      let same = 0;
      while (same < size && a.bytes[start + same] === b.bytes[otherStart + same]) same++;
      return same === size && size === b.sizes[twin];
    });
  };
}

/** The columns that only one state has. */
export function unsharedColumns(first: State, second: State): string[] {
  const [a, b] = [first, second].map(({ columns }) => new Set(columns.map(describeColumn)));
  return [...a, ...b].filter((name) => a.has(name) !== b.has(name));
}

/** A state in another build's columns. Of those that it lacks, an entity's are zero and the rest stay as they are there. */
export function carryOver(state: State, to: StateAccess): State {
  const [given, views] = [byDescription(state), to.views()];
  const slotsOf = (kind: string): number =>
    ([...given.values()].find(({ info }) => info.kind === kind && isStampColumn(info))?.bytes.length ?? 0) / 4;
  const fitted = readColumns(to.copy()).map((own, index): Column => {
    const info = to.columns[index];
    const kind = to.kinds.find(({ name }) => name === info.kind);
    const added = (): Uint8Array =>
      kind ? new Uint8Array((views[index].length / kind.capacity) * slotsOf(kind.name) || 0) : own.bytes;
    return { info, bytes: given.get(describeColumn(info))?.bytes ?? added() };
  });
  return stateOf(fitted);
}
