// Compiled code has memory of its own, after the world's. Pages that are never touched cost nothing.

import type { Layout } from "../../ecs/memory/layout.ts";
import {
  BOX_BYTES,
  LINE_SHIFT,
  MOST_BOXES,
  MOST_SHARED_ARGUMENTS,
  MOST_SHARED_ROWS,
  SHARE_BYTES,
  type CompiledModule,
} from "../../wasm/compiled-format.ts";

/** The heap of a session, and of one among very many. A call that outgrows it is made again in TypeScript. */
export const HEAP_BYTES = { ample: 8 * 2 ** 20, lean: 2 ** 20 };
const LARGEST_ADDRESS = 2 ** 31 - 2 ** 17;
const LARGEST_MEMORY = 2 ** 32 - 2 ** 17;
const FRAMES_BYTES = 16384;
const LIST_HEAD_BYTES = 16;
const ALIGNMENT = 64;

export interface Spare {
  readonly modes: number;
  /** By step: whether its body has run. */
  readonly ran: number;
  readonly player: number;
  readonly payload: number;
  readonly observation: number;
  readonly measure: number;
  readonly frames: number;
  readonly framesEnd: number;
  readonly boxes: number;
  readonly sorts: number;
  readonly tables: number;
  readonly settings: Readonly<Record<string, number>>;
  readonly listHeads: number;
  readonly listHeadsEnd: number;
  readonly lists: readonly number[];
  /** For a loop on threads: the values from outside it, each thread's record, and the rows that gave up. */
  readonly arguments: number;
  readonly shares: number;
  readonly rows: number;
  /** For a loop that searches a grid: its ids by cell, and the most that fit. */
  readonly order: number;
  readonly orderRows: number;
  readonly heap: number;
  readonly heapEnd: number;
  /** Two bytes for each line of the world, the list of the lines that a call has kept, and their copies. */
  readonly marks: number;
  readonly kept: number;
  readonly lines: number;
  readonly shadow: number;
}

const aligned = (address: number): number => Math.ceil(address / ALIGNMENT) * ALIGNMENT;

const listBytes = (threads: number): number => (threads > 1 ? MOST_SHARED_ROWS * 4 : 0);

/** The size of a memory with room for compiled code, or of the world alone if that is too large. */
export function bytesWithSpare(worldBytes: number, heapBytes: number, threads: number): number {
  const world = aligned(worldBytes);
  const shadow = Math.min(world * 3 + heapBytes + listBytes(threads), LARGEST_ADDRESS);
  return shadow > world * 1.1 && shadow + world <= LARGEST_MEMORY ? shadow + world : worldBytes;
}

export interface HostNeeds {
  readonly payloadBytes: number;
  readonly observationSize: number;
}

interface SpareNeeds extends HostNeeds {
  readonly frameBytes: number;
  settingLength(path: string): number;
}

/** Undefined if the memory has no room. */
export function planSpare(
  layout: Layout,
  memoryBytes: number,
  { manifest, tables }: CompiledModule,
  needs: SpareNeeds,
): Spare | undefined {
  const world = aligned(layout.bytes);
  let top = world;
  const take = (bytes: number): number => (top = aligned(top) + bytes) - bytes;
  const [lines, steps] = [world >> LINE_SHIFT, manifest.steps.length];
  const threads = layout.contexts.length;
  const orderRows = Object.keys(layout.grids).length > 0 ? Math.min(layout.stamps.rows, MOST_SHARED_ROWS) : 0;
  const capacityOf = (kinds: readonly number[]): number =>
    kinds.reduce((sum, kind) => sum + layout.kinds[kind].capacity, 0);
  const fixed = {
    ...{ modes: take(steps * 2), player: take(4 + needs.payloadBytes) },
    measure: take(8),
    observation: take(needs.observationSize * 4 + ALIGNMENT),
    ...{ frames: take(Math.max(FRAMES_BYTES, needs.frameBytes)), framesEnd: top },
    ...{ listHeads: take(manifest.lists.length * LIST_HEAD_BYTES), listHeadsEnd: top },
    ...{
      sorts: take(4),
      boxes: take(MOST_BOXES * BOX_BYTES),
      tables: take(tables.length),
      marks: take(lines * 2 + 8),
      kept: take(lines * 4),
      lines,
    },
    settings: Object.fromEntries(manifest.listSettings.map((path) => [path, take(needs.settingLength(path) * 8)])),
    lists: manifest.lists.map((kinds) => take(capacityOf(kinds) * 4 + ALIGNMENT)),
    ...{
      arguments: take(MOST_SHARED_ARGUMENTS * 8),
      shares: take(threads * SHARE_BYTES),
      rows: take(Math.max(listBytes(threads), orderRows * 4)),
      order: take(orderRows * 4 + ALIGNMENT),
      orderRows,
    },
    heap: take(0),
  };
  const shadow = Math.min(memoryBytes - world, LARGEST_ADDRESS) & -ALIGNMENT;
  return shadow > top + ALIGNMENT
    ? { ...fixed, ran: fixed.modes + steps, payload: fixed.player + 4, heapEnd: shadow - ALIGNMENT, shadow }
    : undefined;
}
