// Fits compiled code to one world.

import type { LiveState } from "../../ecs/live-state.ts";
import type { ColumnPlan } from "../../ecs/memory/planner.ts";
import type { ArrayField } from "../../ecs/schema/fields.ts";
import { encoderOf } from "../../ecs/schema/scalars.ts";
import { flattenSettings, settingAt } from "../../ecs/schema/settings.ts";
import { RetickError } from "../../errors.ts";
import type { CompiledModule } from "../../wasm/compiled-format.ts";
import { planSpare, type HostNeeds, type Spare } from "./spare.ts";

export interface Linked {
  readonly spare: Spare;
  readonly exports: WebAssembly.Exports;
}

type Path = readonly (string | number)[];

export function refuseParallel(): never {
  const remedy = "Emit an event, and act on it in a serial system.";
  throw new RetickError("usage", `A parallel system cannot spawn, despawn or draw random numbers. ${remedy}`);
}

/** A function on the way gets the rest of the path. */
function follow(from: unknown, [first, ...rest]: Path): unknown {
  const next = (from as Record<string, unknown>)[first];
  return typeof next === "function" ? next(...rest) : rest.length === 0 ? next : follow(next, rest);
}

function symbolsOf(
  { memory: { layout }, world }: LiveState,
  spare: Spare,
  settingLength: (path: string) => number,
): object {
  const elements = (...path: Path): number => {
    const { rows, length } = follow(layout, path) as ColumnPlan;
    return rows * length;
  };
  return {
    ...layout,
    ...{ spare, elements, settingLength, players: world.players, threads: layout.contexts.length },
    idsThrough: layout.kinds.map((_, index) => layout.kinds[index + 1]?.begin ?? layout.stamps.rows),
    assetLength: (name: string) => world.assets[name].length,
    cellStarts: (name: string) => layout.grids[name].columns * layout.grids[name].rows + 1,
    settingIs: (path: string, text: string) => Number(settingAt(world.settings, path) === text),
  };
}

/** Undefined if the world is too large for the code, or its core too old. */
export function link(compiled: CompiledModule, live: LiveState, given: HostNeeds): Linked | undefined {
  const { memory, world, schema } = live;
  const listAt = (path: string): unknown[] => settingAt(world.settings, path) as unknown[];
  const settingLength = (path: string): number => listAt(path).length;
  const needs = { frameBytes: live.input.bytes * world.players, ...given, settingLength };
  const spare = planSpare(memory.layout, memory.shelf || memory.buffer.byteLength, compiled, needs);
  if (!spare) return undefined;
  const symbols = { ...symbolsOf(live, spare, settingLength), ...given };
  const values = compiled.manifest.symbols.map(([path]) => follow(symbols, path) as number);
  if (!compiled.manifest.symbols.every(([, most], index) => values[index] <= most)) return undefined;

  memory.bytes.set(compiled.tables, spare.tables);
  for (const [path, field] of flattenSettings(schema.settings)) {
    if (!(path in spare.settings)) continue;
    const stored = listAt(path).map(encoderOf((field as ArrayField).element)) as number[];
    new Float64Array(memory.buffer, spare.settings[path], stored.length).set(stored);
  }
  const grids = Object.values(world.grids);
  const { pool } = memory;
  const host = {
    refuseParallel,
    noteStore: compiled.noteStore,
    sortInBands: (index: number) => grids[index].rebuild(),
    runShares(loop: number): void {
      if (!pool) return (exports[`share${loop}`] as (share: number) => void)(0);
      for (let share = 0; share < pool.threads; share++) pool.setArguments(share, share, 0, 0);
      pool.run(`share${loop}`);
    },
  };
  const module = compiled.link(values, pool !== undefined);
  // Kernels that an earlier release built come with its core.
  const isGiven = ({ name }: { name: string }): boolean => name === "memory" || name in host || name in memory.core;
  if (!WebAssembly.Module.imports(module).every(isGiven)) return undefined;
  const { exports } = memory.instantiate(module, host);
  if (compiled.manifest.fewestSharedRows !== undefined) pool?.adopt(module, exports);
  return { spare, exports };
}
