import type { Command } from "commander";
import type { Finding } from "../../diagnose/check/finding.ts";
import type { CheckReport } from "../../node/check-simulation.ts";
import { describeFields, indent } from "../reports/divergence.ts";
import { openRun } from "../flags/open-run.ts";
import { withRunOptions, type RunFlags } from "../flags/options.ts";
import { count, EXIT, print, printJson } from "../reports/output.ts";

/** Ten minutes at 60 ticks a second: a check runs each tick several times. */
const DEFAULT_LAST_TICK = 36_000;

const CHECKS = {
  repeat: "a second run",
  rollback: "rollback on every tick",
  save: "save and load",
  neighbour: "beside another run",
  backend: "both backends",
};

function describeFinding({ kind, severity, system, tick, message, remedy, fields }: Finding): string[] {
  const where = [system === null ? [] : ` in "${system}"`, tick === null ? [] : ` at tick ${count(tick)}`]
    .flat()
    .join("");
  const sides =
    kind === "backend"
      ? (["ts", "wasm"] as const)
      : kind === "outside-write"
        ? (["before", "after"] as const)
        : (["first run", "again"] as const);
  return [`${severity}${where}: ${message}`, ...describeFields(fields, sides), indent(`Remedy: ${remedy}`)];
}

function describeCheck({ status, ticks, checks, findings }: CheckReport, id: string): string[] {
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const read = findings.some(({ kind }) => kind === "unread") ? [] : ["the code"];
  const done = [...read, ...checks.map((name) => CHECKS[name])].join(", ");
  const outcome = errors === 0 ? "no error" : `${count(errors)} error${errors > 1 ? "s" : ""}`;
  return [
    ...findings.flatMap(describeFinding),
    `${status}: ${outcome} in ${count(ticks)} ticks of ${id}. Checked: ${done}.`,
  ];
}

async function check(flags: RunFlags): Promise<void> {
  const { simulation, start, lastTick, driver } = await openRun({ ...flags, compile: false });
  const { checkSimulation } = await import("../../node/check-simulation.ts");
  const ticks = (flags.ticks ?? flags.inputs) === undefined ? DEFAULT_LAST_TICK : lastTick;
  const report = await checkSimulation(simulation, { ...start, ticks, inputs: driver });
  if (flags.json) printJson(report);
  else print(...describeCheck(report, simulation.definition.id));
  process.exitCode = report.status === "ok" ? EXIT.ok : EXIT.failed;
}

export function declareCheck(program: Command): void {
  withRunOptions(
    program.command("check").description("hunt for what would make two runs of a simulation differ"),
  ).action(check);
}
