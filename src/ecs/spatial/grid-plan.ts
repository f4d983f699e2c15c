import { RetickError } from "../../errors.ts";
import { toBits } from "../../math/index.ts";
import { GRID, wordsOf } from "../memory/abi.ts";
import type { KindPlan, StateLayout } from "../memory/layout.ts";
import type { Planner } from "../memory/planner.ts";
import type { GridSpec } from "../schema/schema.ts";
import { resolveNumber } from "../schema/settings.ts";

export interface GridPlan {
  readonly address: number;
  readonly kind: KindPlan;
  readonly columns: number;
  readonly rows: number;
  readonly left: number;
  readonly top: number;
  readonly columnsPerUnit: number;
  readonly rowsPerUnit: number;
  readonly starts: number;
  readonly ids: number;
  readonly x: number;
  readonly y: number;
  readonly sourceX: number;
  readonly sourceY: number;
  readonly keys: number;
  /** More than 1 when the core sorts in two levels. */
  readonly bandCount: number;
}

/** Columns and rows are found in float32, which counts exactly up to here. */
const MAX_CELLS_PER_SIDE = 1 << 22;
/** Below this many entities one counting sort stays in cache. */
const BANDED_FROM = 400_000;
/** Threads can share only the sort in two levels, so they take it sooner. */
const BANDED_WITH_THREADS_FROM = 32768;
const MIN_BAND_SHIFT = 12;
/** Each band is a stream of writes, and a processor keeps only so many going. */
const MAX_BANDS = 256;

export function planGrid(
  planner: Planner,
  name: string,
  spec: GridSpec,
  layout: StateLayout,
  threads: number,
): GridPlan {
  const measure = (member: Exclude<keyof GridSpec, "kind" | "position">, fallback = 0): number =>
    resolveNumber(spec[member] ?? fallback, planner.sizing, `The ${member} of the grid "${name}"`);
  const cellWidth = measure("cellSize");
  const cellHeight = measure("cellHeight", cellWidth);
  if (cellWidth <= 0 || cellHeight <= 0) {
    throw new RetickError("settings", `The cells of the grid "${name}" must have a size above 0.`);
  }
  const columns = Math.max(1, Math.ceil(measure("width") / cellWidth));
  const rows = Math.max(1, Math.ceil(measure("height") / cellHeight));
  if (Math.max(columns, rows) > MAX_CELLS_PER_SIDE) {
    const size = `${columns} by ${rows} cells, and a side has at most ${MAX_CELLS_PER_SIDE}`;
    throw new RetickError("limit", `The world is too large: the grid "${name}" needs ${size}. Use larger cells.`);
  }

  const kind = layout.kinds.find((candidate) => candidate.name === spec.kind) as KindPlan;
  const source = (axis: string): number =>
    layout.components[spec.position].columns.find((column) => column.name === axis)?.address ?? 0;
  const perEntity = (bytes = 4): number => planner.reservePadded(kind.capacity * bytes);
  const cells = columns * rows;
  let bandShift = kind.capacity < (threads > 1 ? BANDED_WITH_THREADS_FROM : BANDED_FROM) ? 30 : MIN_BAND_SHIFT;
  while (cells / 2 ** bandShift > MAX_BANDS) bandShift++;
  const bandCount = Math.ceil(cells / 2 ** bandShift);

  const shared = {
    ...{ columns, rows, bandCount, sourceX: source("x"), sourceY: source("y") },
    ...{ starts: planner.reservePadded((cells + 1) * 4), ids: perEntity(), x: perEntity(), y: perEntity() },
    keys: perEntity(),
  };
  const floats = {
    left: Math.fround(measure("left")),
    top: Math.fround(measure("top")),
    columnsPerUnit: Math.fround(1 / cellWidth),
    rowsPerUnit: Math.fround(1 / cellHeight),
  };
  const words = wordsOf(GRID, {
    ...shared,
    ...Object.fromEntries(Object.entries(floats).map(([member, value]) => [member, toBits(value)])),
    kind: kind.address,
    bandShift,
    bandSizes: planner.reserve(threads * (bandCount + 16) * 4),
    banded: bandCount > 1 ? perEntity(16) : 0,
  });
  return { ...shared, ...floats, kind, address: planner.words(words) };
}
