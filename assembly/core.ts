// What the engine calls in every module. Alone it is the prebuilt core; `retick build` adds a simulation's kernels.

export {
  addRow,
  beginTick,
  clearTables,
  despawn,
  endTick,
  lendTables,
  mergeTables,
  reindex,
  settle,
  toggleComponent,
  trySpawn,
} from "./ecs/lifecycle";
export { shelveWorld, takeTurn, unshelveWorld } from "./ecs/shelf";
export { settleAll } from "./ecs/upkeep";
export { findChanges, remember } from "./ecs/watch";
export { adoptPages, forgetChanged, hashPages, resizeKind, syncPages, touch, touchKept } from "./hash/pages";
export { hashState } from "./hash/world-hash";
export { xxh3, xxh3Begin, xxh3Blocks, xxh3End } from "./hash/xxh3";
export { countBands, fillBands, sortBands, sortGrid } from "./spatial/build-grid";
export { orderByCell, sortListed } from "./spatial/cell-order";
export { findWithin } from "./spatial/find-within";

export function heapBase(): usize {
  return __heap_base;
}
