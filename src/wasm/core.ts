/** The exports of assembly/core.ts. A number that names a record is its address. */
export interface Core {
  heapBase(): number;
  trySpawn(kind: number): number;
  despawn(kind: number, id: number): void;
  toggleComponent(component: number, id: number, present: number): void;
  addRow(table: number): number;
  reindex(kind: number, slots: number): void;
  settle(header: number): void;
  clearTables(context: number): void;
  lendTables(from: number, to: number): void;
  mergeTables(into: number, from: number): void;
  beginTick(context: number): void;
  endTick(context: number): void;
  hashState(context: number, customCount: number): void;
  xxh3(state: number, data: number, bytes: number): bigint;
  xxh3Begin(state: number): void;
  xxh3Blocks(state: number, data: number, bytes: number): void;
  xxh3End(state: number, data: number, bytes: number, total: number): bigint;
  settleAll(upkeep: number): void;
  findChanges(watch: number): void;
  remember(watch: number): void;
  touch(pager: number, address: number, bytes: number): void;
  syncPages(pager: number): void;
  forgetChanged(pager: number): void;
  hashPages(pager: number, customCount: number): void;
  resizeKind(kind: number, slots: number): void;
  adoptPages(pager: number): void;
  shelveWorld(shelf: number, world: number): number;
  unshelveWorld(shelf: number, world: number, withTables: number): void;
  sortGrid(grid: number): void;
}

/** A user's kernel takes a context and a range; the grid's passes take a context, the grid and a share. */
export type Kernel = (context: number, a: number, b: number, c?: number) => void;

/** Throws the error that the core reports. */
export type Fail = (failure: number, subject: number, detail: number) => never;

export const PAGE_BYTES = 65536;

/** Kernels are exported under this prefix, so that their names cannot clash with the core's. */
export const KERNEL_PREFIX = "kernel_";
