// One side of a search grid. Compiled systems are specialised on this text.

import { wholeUpTo } from "./space.ts";

export interface Axis {
  readonly wraps: boolean;
  readonly origin: number;
  readonly size: number;
  readonly cellsPerUnit: number;
  readonly cells: number;
}

/** The wrapped places from `from` to `to`, or if it runs over the edge, those from `from` on and those up to `to`. */
export interface Interval {
  readonly from: number;
  readonly to: number;
  readonly runsOver: boolean;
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

/** The same place within the area, if the axis wraps. */
export function wrapped(axis: Axis, at: number): number {
  if (!axis.wraps || (at >= axis.origin && at < axis.origin + axis.size)) return at;
  return at - Math.floor((at - axis.origin) / axis.size) * axis.size;
}

/** For a wrapped place. One outside the area counts as in the nearest cell, and NaN as in the first. */
export function cellAlong({ origin, cellsPerUnit, cells }: Axis, at: number): number {
  return wholeUpTo((at - origin) * cellsPerUnit, (cells - 1) | 0);
}

/** From one wrapped place to another, the shorter way. */
export function offsetAlong({ wraps, size }: Axis, from: number, to: number): number {
  const offset = to - from;
  if (!wraps) return offset;
  return offset > size * 0.5 ? offset - size : offset < size * -0.5 ? offset + size : offset;
}

export function intervalOf(axis: Axis, low: number, high: number): Interval {
  if (!axis.wraps) return { from: low, to: high, runsOver: false };
  if (!(high - low < axis.size)) return { from: -Infinity, to: Infinity, runsOver: false };
  const from = wrapped(axis, low);
  const to = wrapped(axis, high);
  // Wrapping shortens it by a whole side or not at all, which no rounding can blur.
  return { from, to, runsOver: high - low - (to - from) > axis.size * 0.5 };
}

export const isBetween = ({ from, to, runsOver }: Interval, at: number): boolean =>
  runsOver ? at >= from || at <= to : at >= from && at <= to;

/** The cells that may hold a place within `reach` of the range from `low` to `high`. */
export function spanOf(axis: Axis, low: number, high: number, reach: number): Span {
  const margin = reach + (reach + Math.abs(low) + Math.abs(high) + Math.abs(axis.origin) + axis.size) * SLACK;
  const lastCell = (axis.cells - 1) | 0;
  if (!(margin < Infinity)) return { first: 0, last: lastCell, beforeGap: -1, gap: 0 };
  const { from, to, runsOver } = intervalOf(axis, low - margin, high + margin);
  const first = cellAlong(axis, from);
  const last = cellAlong(axis, to);
  if (!runsOver) return { first, last, beforeGap: -1, gap: 0 };
  return { first: 0, last: lastCell, beforeGap: last, gap: Math.max((first - last - 1) | 0, 0) };
}

export const cellAfter = ({ beforeGap, gap }: Span, cell: number): number =>
  (cell + 1 + (cell === beforeGap ? gap : 0)) | 0;
