// This tick's events and commands as bytes, for comparing two worlds.

import { TABLE } from "../memory/abi.ts";
import type { WorldMemory } from "../memory/world-memory.ts";
import { digestOf } from "../state/hash.ts";
import type { State } from "../state/snapshot.ts";
import { infoOf, type ColumnInfo } from "../state/state-plan.ts";

/** Views of each table's count and rows, as columns whose paths read `events.hit[row].field`. */
function emittedColumns({ layout, bytes, words }: WorldMemory): { info: ColumnInfo; bytes: Uint8Array }[] {
  return layout.tables.flatMap(({ name: table, role, address, columns }) => {
    const kind = `${role}s.${table}`;
    const countAt = address + TABLE.count * 4;
    const rows = columns.map((column) => ({
      info: infoOf(column.name, column, kind),
      bytes: bytes.subarray(column.address, column.address + words[countAt / 4] * column.rowBytes),
    }));
    return [{ info: { name: `${kind}.count`, type: "i32" }, bytes: bytes.subarray(countAt, countAt + 4) }, ...rows];
  });
}

export function emittedTheSame(first: WorldMemory, second: WorldMemory): boolean {
  const others = emittedColumns(second);
  return emittedColumns(first).every(({ bytes }, column) => {
    const other = others[column].bytes;
    let at = 0;
    while (at < bytes.length && bytes[at] === other[at]) at++;
    return at === bytes.length;
  });
}

/** A copied state, followed by what has been emitted. It is for reading and comparing, not for restoring. */
export function withEmitted(state: State, memory: WorldMemory): State {
  const emitted = emittedColumns(memory);
  const sizes = [...state.sizes, ...emitted.map(({ bytes }) => bytes.length)];
  const bytes = new Uint8Array(sizes.reduce((sum, size) => sum + size, 0));
  let at = 0;
  for (const part of [state, ...emitted]) {
    bytes.set(part.bytes, at);
    at += part.bytes.length;
  }
  return { columns: [...state.columns, ...emitted.map(({ info }) => info)], sizes, bytes };
}

export function digestOfEmitted(memory: WorldMemory, seed: number): number {
  let digest = seed;
  for (const { address, columns } of memory.layout.tables) {
    const count = memory.words[address / 4 + TABLE.count];
    digest = Math.imul(digest, 31) + count;
    for (const column of count > 0 ? columns : []) {
      const bytes = memory.bytes.subarray(column.address, column.address + count * column.rowBytes);
      digest = Math.imul(digest, 31) ^ Number(BigInt.asIntN(32, digestOf(memory, bytes)));
    }
  }
  return digest >>> 0;
}
