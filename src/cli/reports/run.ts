import type { RunReport } from "../../sim/run-report.ts";
import { count, table, toJson } from "./output.ts";

/** `firstTick` is where the timed ticks began. */
export function describeRun(report: RunReport, firstTick = 0, more: readonly (readonly string[])[] = []): string[] {
  const { simulation, ticks, done, elapsedMs } = report;
  const kinds = Object.entries(report.entitiesByKind).map(([name, alive]) => `${name} ${count(alive)}`);
  const rate = ticks > firstTick ? `, ${count(((ticks - firstTick) / elapsedMs) * 1000)} ticks a second` : "";
  return table([
    ["simulation", simulation],
    ["ticks", `${count(ticks)}${done ? " (it ended)" : ""}`],
    ["time", `${elapsedMs.toFixed(1)} ms${rate}`],
    ["entities", `${count(report.entities)}${kinds.length > 0 ? ` (${kinds.join(", ")})` : ""}`],
    ["state hash", report.stateHash],
    ["command hash", report.commandHash],
    ...(report.result === null ? [] : [["result", toJson(report.result)]]),
    ...(report.measures ? [["measures", toJson(report.measures)]] : []),
    ...more,
  ]);
}
