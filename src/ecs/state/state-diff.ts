import { isHidden } from "../schema/hidden.ts";
import { keyOf } from "./paths.ts";
import type { State } from "./snapshot.ts";
import { isStampColumn, readColumns, type ColumnReader, type FieldValue } from "./state-reader.ts";

/** The indexes at which two columns' values differ in any bit, in ascending order. */
export function* differingValues(a: ColumnReader, b: ColumnReader): Generator<number> {
  if (a.info.type === "bytes") {
    if (a.bytes.length !== b.bytes.length || a.bytes.some((byte, at) => byte !== b.bytes[at])) yield 0;
    return;
  }
  const [first, second, size] = [a.bytes, b.bytes, a.valueBytes];
  const [firstWords, secondWords] = [first, second].map(
    (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length),
  );
  const [lastWord, end] = [Math.min(first.length, second.length) - 4, Math.max(first.length, second.length)];
  for (let at = 0; at < end; at++) {
    while (at < lastWord && firstWords.getInt32(at, true) === secondWords.getInt32(at, true)) at += 4;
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

/** The columns that a user declared, each as it was and as it is. */
function pairsOf(before: State, after: State): [ColumnReader, ColumnReader][] {
  const later = readColumns(after);
  return readColumns(before).flatMap((old, column) => (isHidden(keyOf(old.info)) ? [] : [[old, later[column]]]));
}

function changedFields(pairs: readonly [ColumnReader, ColumnReader][]): FieldChange[] {
  const fields: FieldChange[] = [];
  let replaced = new Set<number>();
  for (const [old, now] of pairs) {
    const isStamps = isStampColumn(old.info);
    if (isStamps || old.info.kind === undefined) replaced = new Set(isStamps ? differingValues(old, now) : []);
    for (const index of isStamps ? [] : differingValues(old, now)) {
      if (!replaced.has(old.slotOf(index)))
        fields.push({ path: old.path(index), before: old.value(index), after: now.value(index) });
    }
  }
  return fields;
}

/** Compares two states of one world. The fields, which cost the most, are listed only when they are read. */
export function changesBetween(before: State, after: State): StateChanges {
  const pairs = pairsOf(before, after);
  const [spawned, despawned]: string[][] = [[], []];
  for (const [old, now] of pairs.filter(([{ info }]) => isStampColumn(info))) {
    for (const index of differingValues(old, now)) {
      if (old.value(index) !== 0) despawned.push(`${old.info.kind}[${index}]`);
      if (now.value(index) !== 0) spawned.push(`${old.info.kind}[${index}]`);
    }
  }
  let fields: FieldChange[] | undefined;
  return {
    spawned,
    despawned,
    get fields(): FieldChange[] {
      return (fields ??= changedFields(pairs));
    },
  };
}
