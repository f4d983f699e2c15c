// What a state from a file must hold beyond its sizes, for lists and relations to work on it.

import { isUtf8 } from "../lists/text.ts";
import { COUNT_SUFFIX } from "../schema/fields.ts";
import { targetComponentOf } from "../schema/hidden.ts";
import type { CheckedRelation, Schema } from "../schema/schema.ts";
import { keyOf } from "./paths.ts";
import type { State } from "./snapshot.ts";
import { isCount, readColumns, type ColumnReader } from "./state-reader.ts";

type Columns = ReadonlyMap<string, ColumnReader>;

const columnIn = (columns: Columns, kind: string | undefined, name: string): ColumnReader =>
  columns.get(keyOf({ kind, name })) as ColumnReader;

function checkCounted(columns: Columns, counts: ColumnReader): void {
  const { kind, name } = counts.info;
  const { info, bytes, valueBytes } = columnIn(columns, kind, name.slice(0, name.lastIndexOf(".")));
  const isText = name.endsWith(COUNT_SUFFIX.text);
  const [elementBytes, rowBytes] = [isText ? 1 : valueBytes, valueBytes * (info.length ?? 1)];
  for (let row = 0; row < counts.count; row++) {
    const [own, used] = [
      bytes.subarray(row * rowBytes, (row + 1) * rowBytes),
      (counts.value(row) as number) * elementBytes,
    ];
    if (used > rowBytes || own.subarray(used).some(Boolean) || (isText && used > 0 && !isUtf8(own.subarray(0, used))))
      throw new Error(`Its ${counts.path(row)} does not fit what that holds.`);
  }
}

const viewOf = ({ bytes }: ColumnReader): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** The rings follow from the links and their ages, so a file's own are never believed. */
function rebuildRings(columns: Columns, name: string, { from, to, exclusive }: CheckedRelation): void {
  const [stamps, spawned] = [
    columnIn(columns, name, "stamp"),
    columnIn(columns, undefined, `spawned.${name}`).value(0) as number,
  ];
  const ageOf = (slot: number): number => (spawned - (stamps.value(slot) as number)) >>> 0;
  const links = Array.from({ length: stamps.count }, (_, slot) => slot).filter((slot) => stamps.value(slot) !== 0);
  links.sort((a, b) => ageOf(b) - ageOf(a));
  const endsOf = (end: string): string[] =>
    links.map((slot) => String(columnIn(columns, name, `Link.${end}`).value(slot)));
  const [sources, targets] = [endsOf("source"), endsOf("target")];
  if (new Set(sources.map((source, at) => (exclusive ? source : source + targets[at]))).size < links.length)
    throw new Error(`Its relation ${name} has ${exclusive ? "a source with two targets" : "a link twice"}.`);

  const rebuild = (ends: readonly string[], kinds: readonly string[], way: string, holder: string): void => {
    const [next, previous] = ["next", "previous"].map((field) => columnIn(columns, name, `Link.$${field}${way}`));
    const ofKinds = kinds.flatMap((kind) =>
      [`${holder}.$first`, holder].flatMap((own) => columnIn(columns, kind, own) ?? []),
    );
    for (const { bytes } of [next, previous, ...ofKinds]) bytes.fill(0);
    const rings = new Map<string, number[]>();
    ends.forEach((end, at) => rings.get(end)?.push(links[at]) ?? rings.set(end, [links[at]]));
    for (const [end, ring] of rings) {
      const [, kind, slot, stamp] = /^(\w+)\[(\d+)\]#(\d+)$/.exec(end) ?? [];
      if (!kinds.includes(kind) || columnIn(columns, kind, "stamp").value(Number(slot)) !== Number(stamp))
        throw new Error(`Its link ${name}[${ring[0]}] has an end that is gone, or of the wrong kind: ${end}.`);
      viewOf(columnIn(columns, kind, `${holder}.$first`)).setInt32(Number(slot) * 4, ring[0] + 1, true);
      columnIn(columns, kind, holder)?.bytes.fill(1, Number(slot), Number(slot) + 1);
      ring.forEach((link, at) => {
        viewOf(next).setInt32(link * 4, ring[(at + 1) % ring.length] + 1, true);
        viewOf(previous).setInt32(link * 4, (ring.at(at - 1) as number) + 1, true);
      });
    }
  };
  rebuild(sources, from, "From", name);
  rebuild(targets, to, "To", targetComponentOf(name));
}

export const needsMending = ({ relations }: Schema, columns: State["columns"]): boolean =>
  Object.keys(relations).length > 0 || columns.some(isCount);

/** Changes the state in place, or throws. A world must have accepted its sizes. */
export function mendState(state: State, { relations }: Schema): void {
  const columns = new Map(readColumns(state).map((reader) => [keyOf(reader.info), reader]));
  for (const reader of columns.values()) if (isCount(reader.info)) checkCounted(columns, reader);
  for (const [name, spec] of Object.entries(relations)) rebuildRings(columns, name, spec);
}
