import type { State } from "./snapshot.ts";
import { isStampColumn, readColumns, type ColumnReader, type FieldValue } from "./state-reader.ts";

/** The indexes at which two columns' values differ in any bit, in ascending order. */
export function* differingValues(a: ColumnReader, b: ColumnReader): Generator<number> {
  if (a.info.type === "bytes") {
    if (a.bytes.length !== b.bytes.length || a.bytes.some((byte, at) => byte !== b.bytes[at])) yield 0;
    return;
  }
  const [first, second, size] = [a.bytes, b.bytes, a.valueBytes];
  for (let at = 0, end = Math.max(first.length, second.length); at < end; at++) {
    if ((first[at] ?? 0) === (second[at] ?? 0)) continue;
    const index = Math.floor(at / size);
    yield index;
    at = (index + 1) * size - 1;
  }
}

export function areSameLists(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** For two states with the same columns. */
export const areSameStates = (a: State, b: State): boolean =>
  a.sizes.every((size, index) => size === b.sizes[index]) && areSameLists(a.bytes, b.bytes);

export interface FieldChange {
  readonly path: string;
  readonly before: FieldValue;
  readonly after: FieldValue;
}

/** Entities are named `kind[slot]`. A slot that was reused is among both the despawned and the spawned. */
export interface StateChanges {
  readonly spawned: readonly string[];
  readonly despawned: readonly string[];
  /** Those of resources, streams and the entities that were alive throughout. */
  readonly fields: readonly FieldChange[];
}

/** Compares two states of one world. */
export function changesBetween(before: State, after: State): StateChanges {
  const changes = { spawned: [] as string[], despawned: [] as string[], fields: [] as FieldChange[] };
  const later = readColumns(after);
  const replaced = new Set<number>();
  readColumns(before).forEach((old, column) => {
    const now = later[column];
    const isStamps = isStampColumn(old.info);
    if (isStamps || old.info.kind === undefined) replaced.clear();
    for (const index of differingValues(old, now)) {
      if (isStamps) {
        replaced.add(index);
        if (old.value(index) !== 0) changes.despawned.push(`${old.info.kind}[${index}]`);
        if (now.value(index) !== 0) changes.spawned.push(`${old.info.kind}[${index}]`);
      } else if (!replaced.has(old.slotOf(index))) {
        changes.fields.push({ path: old.path(index), before: old.value(index), after: now.value(index) });
      }
    }
  });
  return changes;
}
