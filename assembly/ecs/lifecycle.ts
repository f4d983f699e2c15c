import { hashCommands } from "../hash/world-hash";
import { Component } from "./component";
import { Context } from "./context";
import { Header } from "./header";
import { Kind } from "./kind";
import { Table } from "./table";

export function trySpawn(kind: Kind): i32 {
  return kind.trySpawn();
}

export function despawn(kind: Kind, id: i32): void {
  kind.despawn(id);
}

export function toggleComponent(component: Component, id: i32, present: bool): void {
  component.$toggle(id, present);
}

export function addRow(table: Table): i32 {
  return table.add();
}

export function reindex(kind: Kind, slots: i32): void {
  kind.$reindex(slots);
}

export function settle(header: Header): void {
  for (let index = 0; index < header.kindCount; index++) header.kind(index).$settle();
  header.unsettled = 0;
}

export function clearTables(context: Context): void {
  for (let index = 0; index < context.$tableCount; index++) context.$table(index).count = 0;
}

export function lendTables(from: Context, to: Context): void {
  for (let index = 0; index < from.$tableCount; index++) from.$table(index).$lend(to.$table(index));
}

export function mergeTables(into: Context, from: Context): void {
  for (let index = 0; index < into.$tableCount; index++) {
    const table = from.$table(index);
    into.$table(index).$append(table, table.$lent);
  }
}

export function beginTick(context: Context): void {
  const header = context.$header;
  header.tick++;
  header.scratchEpoch = max<u32>(header.scratchEpoch + 1, 1);
  header.dt = header.baseDt;
  clearTables(context);
}

/** Between ticks `dt` is the base again, so it need not be saved. */
export function endTick(context: Context): void {
  const header = context.$header;
  header.time += <f64>header.dt;
  header.lastDt = header.dt;
  header.dt = header.baseDt;
  hashCommands(context);
}
