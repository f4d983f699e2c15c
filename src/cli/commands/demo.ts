import type { Command } from "commander";
import { duration } from "../../bench/chart.ts";
import { demonstrate, type Demo } from "../../bench/demo.ts";
import type { TickBench } from "../../bench/ticks.ts";
import { toJson } from "../../replay/format/json.ts";
import { BACKENDS } from "../../sim/simulation.ts";
import { openRun } from "../flags/open-run.ts";
import { withRunOptions, type RunFlags } from "../flags/options.ts";
import { count, EXIT, print, printJson, table } from "../reports/output.ts";

const DEMO_TICKS = 7200;
const RECORDING_MS = 1500;
const HORDE = { mode: "horde", creatures: 100_000 };

function describeDemo(what: string, { ticks, bytes, stateHash, result, verified, seek }: Demo): string[] {
  return table([
    ["recorded", `${count(ticks)} ticks of ${what} in ${count(bytes)} bytes, ending on ${stateHash}`],
    ...(result === null ? [] : [["result", toJson(result)]]),
    ...verified.map(({ backend, status, reason, ms }) => [
      `verify ${backend}`,
      `${status} in ${duration(ms)}, ${count((ticks / ms) * 1000)} ticks a second${reason ? `: ${reason}` : ""}`,
    ]),
    [
      "seek",
      `to tick ${count(seek.tick)} in ${duration(seek.ms)}: ${seek.matches ? "the live run's state" : "ANOTHER STATE"}`,
    ],
  ]);
}

function describeHorde({ backends, hashesAgree }: TickBench): string[] {
  const rows = Object.entries(backends).map(([backend, { medianMs }]) => [
    `  ${backend}`,
    `${duration(medianMs)} a tick`,
    `${count(1000 / medianMs)} ticks a second`,
  ]);
  return [
    "",
    `A horde of ${count(HORDE.creatures)} creatures, ending on ${hashesAgree ? "equal" : "DIFFERENT"} hashes:`,
    ...table(rows, [1, 2]),
  ];
}

async function demo(flags: RunFlags): Promise<void> {
  const { simulation, start, driver } = await openRun(flags);
  const backends = flags.backend ? [flags.backend] : BACKENDS;
  const limits = { lastTick: flags.ticks ?? DEMO_TICKS, budgetMs: flags.ticks === undefined ? RECORDING_MS : Infinity };
  const report = await demonstrate(simulation, { start, driver, backends, ...limits });
  if (!flags.json) print(...describeDemo(simulation.definition.id, report));

  const { benchTicks } = await import("../../bench/ticks.ts");
  const hordeOptions = { name: "horde", start: { settings: HORDE as never }, backends, budgetMs: 600, settleTicks: 60 };
  const horde = flags.sim ? undefined : benchTicks(simulation, hordeOptions);
  const isOk =
    report.verified.every(({ status }) => status === "ok") && report.seek.matches && horde?.hashesAgree !== false;
  if (flags.json) printJson({ status: isOk ? "ok" : "diverged", ...report, horde });
  else if (horde) print(...describeHorde(horde));
  process.exitCode = isOk ? EXIT.ok : EXIT.failed;
}

export function declareDemo(program: Command): void {
  withRunOptions(
    program.command("demo").description("record, verify on both backends, seek, and show the speed"),
  ).action(demo);
}
