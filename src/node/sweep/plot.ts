// What a sweep's plot shows: each outcome over time if ticks were sampled, and otherwise against the first varied key.

import { RetickError } from "../../errors.ts";
import type { Definition } from "../../sim/definition.ts";
import { textOf } from "../tables/inferred-columns.ts";
import { drawChart, type Point } from "./line-chart.ts";
import type { SweepPlan } from "./plan.ts";
import type { Spread, Summary } from "./summary.ts";

const MOST_LINES = 64;
const MOST_POINTS = 500;

/** The axes whose combinations each get a line. */
const lineAxesOf = ({ spec }: SweepPlan): number => (spec.every === undefined ? 1 : 0);

const linesOf = (plan: SweepPlan): number =>
  plan.spec.axes.slice(lineAxesOf(plan)).reduce((product, { values }) => product * values.length, 1);

export function checkPlot(file: string, plan: SweepPlan, { behaviour }: Definition): void {
  const refuse = (message: string): never => {
    throw new RetickError("usage", message);
  };
  if (!/\.svg$/i.test(file)) refuse(`The plot is SVG, so end the name ${file} in .svg.`);
  if (!behaviour.result && Object.keys(behaviour.measures ?? {}).length === 0)
    refuse("There is nothing to plot: the simulation declares no `measures` and no `result`.");
  if (linesOf(plan) > MOST_LINES)
    refuse(`The plot would have ${linesOf(plan)} lines, and takes ${MOST_LINES}. Vary less, or leave out --plot.`);
}

/** Sampled ticks, thinned to what a panel can show. */
export function ticksToPlot({ spec: { ticks, every } }: SweepPlan): number[] {
  if (every === undefined) return [ticks];
  const step = every * Math.max(1, Math.ceil(ticks / every / MOST_POINTS));
  return [...Array.from({ length: Math.ceil(ticks / step) }, (_, index) => index * step), ticks];
}

const pointAt = (x: number, { mean, sd }: Spread): Point[] => (mean === null ? [] : [{ x, mean, sd: sd ?? 0 }]);

export function plotOf(id: string, plan: SweepPlan, summary: Summary): string {
  const { axes, seeds, ticks, every } = plan.spec;
  const [lines, skipped] = [linesOf(plan), lineAxesOf(plan)];
  const legend = Array.from({ length: lines }, (_, line) => {
    const named = plan.valuesOf(line).map((value, axis) => `${axes[axis].key}=${textOf(value)}`);
    return named.slice(skipped).join(", ");
  });
  const { key = "", values = [""] } = axes.at(0) ?? {};
  const isNumeric = values.every((value) => typeof value === "number" && Number.isFinite(value));
  const overTime = (line: number, name: number): Point[] =>
    summary.ticks.flatMap((tick, index) => pointAt(tick, summary.spreadAt(line, index, name)));
  const overValues = (line: number, name: number): Point[] =>
    values
      .flatMap((value, index) =>
        pointAt(isNumeric ? Number(value) : index, summary.spreadAt(index * lines + line, 0, name)),
      )
      .sort((a, b) => a.x - b.x);
  const pointsOf = every === undefined ? overValues : overTime;
  const what = seeds > 1 ? `mean ± standard deviation of ${seeds} seeds` : "one seed";
  return drawChart({
    title: `${id}: ${what}${every === undefined ? `, by tick ${ticks}` : ""}`,
    xLabel: every === undefined ? key : "tick",
    categories: every === undefined && !isNumeric ? values.map(textOf) : undefined,
    legend,
    panels: summary.names.map((title, name) => ({ title, lines: legend.map((_, line) => pointsOf(line, name)) })),
  });
}
