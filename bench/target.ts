import { duration } from "../dist/bench/chart.js";
import { table } from "../dist/cli/reports/output.js";

export interface Target {
  readonly what: string;
  readonly target: string;
  readonly value: number;
  readonly from: string;
  readonly met: boolean;
}

type Found = readonly [value: number, from: string];

export const ratio = (a: number, b: number): Found => [a / b, `${duration(a)} / ${duration(b)}`];
export const atLeast = (what: string, bound: number, [value, from]: Found): Target => ({
  what,
  target: `≥ ${bound}`,
  value,
  from,
  met: value >= bound,
});
export const atMost = (what: string, bound: number, [value, from]: Found): Target => ({
  what,
  target: `≤ ${bound}`,
  value,
  from,
  met: value <= bound,
});

export function tableOf(targets: readonly Target[]): string[] {
  const cells = targets.map(({ what, target, value, from, met }) => [
    what,
    target,
    value.toFixed(2),
    met ? "met" : "MISSED",
    from,
  ]);
  return table([["measure", "target", "found", "", "from"], ...cells], [2]);
}
