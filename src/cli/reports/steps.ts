import type { StepReport } from "../../compiler/report.ts";
import { indent } from "./divergence.ts";
import { table } from "./output.ts";

export function describeSteps(steps: readonly StepReport[]): string[] {
  const rows = table([["system", "runs as"], ...steps.map(({ name, as }) => [name, as])]);
  const reasons = steps.flatMap(({ name, reason }) =>
    reason ? ["", `${name} runs as TypeScript:`, indent(reason)] : [],
  );
  return [...rows, ...reasons];
}
