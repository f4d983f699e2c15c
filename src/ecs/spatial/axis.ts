// One side of a search grid. Compiled systems are specialised on this text.

export interface Axis {
  readonly wraps: boolean;
  readonly origin: number;
  readonly size: number;
  readonly cellsPerUnit: number;
  readonly cells: number;
}

/** Cells from `first` to `last`, less the `gap` cells after `beforeGap`. A gap is what a range over the edge leaves out. */
export interface Span {
  readonly first: number;
  readonly last: number;
  readonly beforeGap: number;
  readonly gap: number;
}

/** Far more than rounding can move a bound by, as a share of the numbers that it comes from. */
const SLACK = 2 ** -40;

const lapOf = ({ origin, size }: Axis, at: number): number => Math.floor((at - origin) / size);

/** The same place within the area, if the axis wraps. */
export function wrapped(axis: Axis, at: number): number {
  if (!axis.wraps || (at >= axis.origin && at < axis.origin + axis.size)) return at;
  return at - lapOf(axis, at) * axis.size;
}

/** For a wrapped place. One outside the area counts as in the nearest cell, and NaN as in the first. */
export function cellAlong({ origin, cellsPerUnit, cells }: Axis, at: number): number {
  const scaled = (at - origin) * cellsPerUnit;
  return scaled >= cells ? (cells - 1) | 0 : scaled > 0 ? scaled | 0 : 0;
}

/** From one wrapped place to another, the shorter way. */
export function offsetAlong({ wraps, size }: Axis, from: number, to: number): number {
  const offset = to - from;
  if (!wraps) return offset;
  return offset > size * 0.5 ? offset - size : offset < size * -0.5 ? offset + size : offset;
}

/** The cells that may hold a place within `reach` of the range from `low` to `high`. */
export function spanOf(axis: Axis, low: number, high: number, reach: number): Span {
  const { origin, size, cells } = axis;
  const margin = reach + (reach + Math.abs(low) + Math.abs(high) + Math.abs(origin) + size) * SLACK;
  const [from, to] = [low - margin, high + margin];
  const whole = { first: 0, last: (cells - 1) | 0, beforeGap: -1, gap: 0 };
  if (!(to - from < (axis.wraps ? size : Infinity))) return whole;
  const first = cellAlong(axis, wrapped(axis, from));
  const last = cellAlong(axis, wrapped(axis, to));
  if (!axis.wraps || wrapped(axis, from) <= wrapped(axis, to)) return { first, last, beforeGap: -1, gap: 0 };
  return first <= last ? whole : { first: 0, last: whole.last, beforeGap: last, gap: (first - last - 1) | 0 };
}

export const cellAfter = ({ beforeGap, gap }: Span, cell: number): number =>
  (cell + 1 + (cell === beforeGap ? gap : 0)) | 0;

/** Whether a wrapped place lies from `low` to `high`, which may run over the edge. */
export function isBetween(axis: Axis, at: number, low: number, high: number): boolean {
  if (!axis.wraps) return at >= low && at <= high;
  if (high - low >= axis.size) return at === at;
  const [from, to] = [wrapped(axis, low), wrapped(axis, high)];
  return lapOf(axis, low) === lapOf(axis, high) ? at >= from && at <= to : at >= from || at <= to;
}
