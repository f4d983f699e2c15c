import { compareBuilds } from "../../diagnose/parity.ts";
import { aboutFile } from "../../node/files/files.ts";
import { reportDiff } from "../reports/diff.ts";
import { openRun, openSimulation, warnIfCutShort } from "../flags/open-run.ts";
import type { RunFlags } from "../flags/options.ts";
import { count } from "../reports/output.ts";

export const AGAINST_OPTION = ["--against <file>", "another build of the simulation, to run beside --sim"] as const;

export async function diffBuilds(flags: RunFlags, against: string): Promise<number> {
  const { simulation, start, lastTick, driver } = await openRun(flags);
  const other = await aboutFile(against, () => openSimulation({ ...flags, sim: against }));
  const report = compareBuilds(simulation, other, { ...start, ticks: lastTick, driver });
  const { ticks, stateHash, divergence } = report;
  warnIfCutShort(flags, { ticks, done: divergence !== null || ticks < lastTick });
  const agreement = `both builds agree on each of ${count(ticks)} ticks, ending on ${stateHash}`;
  return reportDiff(report, flags.json, { sides: ["--sim", "--against"], agreement });
}
