import { CAN_READ_CODE } from "../compiler/host.ts";
import { checkRun, type RunCheck } from "../diagnose/check/check-run.ts";
import type { Audit } from "../compiler/audit/audit.ts";
import { finding, type Finding } from "../diagnose/check/finding.ts";
import { checkOptions, RetickError, show } from "../errors.ts";
import { botInputs } from "../sim/bot.ts";
import type { SimulationShape } from "../sim/definition.ts";
import type { Inputs } from "../sim/inputs.ts";
import type { Session } from "../sim/session.ts";
import { requireSimulation, type Simulation } from "../sim/simulation.ts";
import { START_OPTIONS, type StartOptions } from "../sim/start-options.ts";
import type { TickResult } from "../sim/tick-result.ts";

export interface CheckOptions<S extends SimulationShape = SimulationShape> extends StartOptions<S> {
  /** The tick to stop at, unless the simulation ends first: 3,600 unless given. */
  readonly ticks?: number;
  /** Gives the next tick's inputs, and may submit actions. The simulation's bot plays unless it is given. */
  inputs?(session: Session<S>): Inputs<S> | undefined;
  /** Your renderer. It is called after each tick of the first run, and must change nothing. */
  render?(session: Session<S>, result: TickResult<S>): void;
}

export interface CheckReport extends RunCheck {
  /** Warnings leave it `ok`. */
  readonly status: "ok" | "failed";
}

const DEFAULT_TICKS = 3600;
const NOT_RUN: RunCheck = { ticks: 0, checks: [], findings: [] };

/** Where both the run and the code show one use, the run has the tick and the code has the place. */
function merged(run: readonly Finding[], code: readonly { name: string; finding: Finding }[]): Finding[] {
  const twinOf = ({ system, message }: Finding): Finding | undefined =>
    code.find(({ name, finding }) => finding.system === system && message.startsWith(`It uses ${name},`))?.finding;
  const twins = run.map(twinOf);
  const all = [
    ...run.map((found, index) => ({ ...found, message: (twins[index] ?? found).message })),
    ...code.map(({ finding }) => finding).filter((finding) => !twins.includes(finding)),
  ];
  // Reading a clock is the fault, whatever is then done with the date.
  const readsClock = new Set(all.filter(({ kind }) => kind === "clock").map(({ system }) => system));
  return all
    .filter(({ system, message }) => !(readsClock.has(system) && message.includes("a date's")))
    .sort((a, b) => a.severity.localeCompare(b.severity));
}

/**
 * Hunts for what would make two runs of a simulation differ.
 *
 * @example
 * ```ts
 * import { checkSimulation } from "retick/node";
 *
 * const { findings } = await checkSimulation(simulation, { seed: 7, ticks: 600 });
 * for (const { message, remedy } of findings) console.log(message, remedy);
 * ```
 */
export function checkSimulation<S extends SimulationShape>(
  simulation: Simulation<S>,
  options?: CheckOptions<NoInfer<S>>,
): Promise<CheckReport>;
export async function checkSimulation(simulation: Simulation, options: CheckOptions = {}): Promise<CheckReport> {
  requireSimulation(simulation);
  checkOptions(options, ["ticks", "inputs", "render", ...START_OPTIONS]);
  const { ticks = DEFAULT_TICKS, inputs = botInputs, render, ...start } = options;
  if (!Number.isInteger(ticks) || ticks < 1) {
    throw new RetickError("usage", `A check needs a whole number of ticks, 1 or more, not ${show(ticks)}.`);
  }
  const check = ({ uses, outside }: Pick<Audit, "uses"> & Partial<Audit>): RunCheck => {
    // What it left undone would go on after the check, and could throw there.
    const isAsync = uses.some(({ finding }) => finding.kind === "async");
    const run = isAsync ? NOT_RUN : checkRun(simulation, start, { ticks, driver: inputs, render, outside });
    return { ...run, findings: merged(run.findings, uses) };
  };
  const unread = finding("unread", null, "The code was run and not read, since reading it takes V8's inspector.");
  const { findings, ...run } = CAN_READ_CODE
    ? (await import("../compiler/audit/audit.ts")).withAudit(simulation.definition, check)
    : check({ uses: [{ name: "", finding: unread }] });
  return { status: findings.some(({ severity }) => severity === "error") ? "failed" : "ok", ...run, findings };
}
