import type { StepReport } from "../../compiler/report.ts";
import { indent } from "./divergence.ts";
import { table } from "./output.ts";

const rowOf = ({ name, as, lanes, threads }: StepReport): string[] =>
  as === "compiled" ? [name, as, String(lanes), threads ? "yes" : "no"] : [name, as];

const paragraph = (heading: string, text: string | undefined): string[] => (text ? ["", heading, indent(text)] : []);

export function describeSteps(steps: readonly StepReport[]): string[] {
  return [
    ...table([["system", "runs as", "lanes", "threads"], ...steps.map(rowOf)], [2]),
    ...steps.flatMap(({ name, advice }) => paragraph(`${name} has a loop that could be faster:`, advice)),
    ...steps.flatMap(({ name, reason }) => paragraph(`${name} runs as TypeScript:`, reason)),
  ];
}
