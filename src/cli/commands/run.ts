import type { Command } from "commander";
import { RetickError } from "../../errors.ts";
import { checkSaveTarget, loadSaveFile, writeSaveFile } from "../../node/files/saves.ts";
import { jsonDifferences } from "../../replay/verify/claims.ts";
import { throughJson } from "../../replay/format/json.ts";
import { keepLog, logOf } from "../../saves/log.ts";
import { resolveSettings } from "../../ecs/schema/settings.ts";
import { runUntil } from "../../sim/driver.ts";
import { reportOf } from "../../sim/run-report.ts";
import type { Session } from "../../sim/session.ts";
import { openRun, warnIfCutShort, type Run } from "../flags/open-run.ts";
import { withRunOptions, type RunFlags } from "../flags/options.ts";
import { print, printJson, toJson } from "../reports/output.ts";
import { describeRun } from "../reports/run.ts";

interface Flags extends RunFlags {
  readonly save?: string;
  readonly load?: string;
  readonly force?: boolean;
  readonly log?: boolean;
  readonly logEvents?: boolean;
}

/** A save has its own seed, players and settings. Flags may repeat them, and not change them. */
async function resume({ simulation, start, lastTick }: Run, flags: Flags, file: string): Promise<Session> {
  const session = await loadSaveFile(simulation, file, { backend: start.backend, threads: start.threads });
  const { seed, players, settings, ticks } = session;
  const hasSettings = flags.settings !== undefined || flags.set !== undefined;
  const asked = {
    seed: flags.seed ?? seed,
    players: flags.players ?? players,
    settings: hasSettings ? resolveSettings(simulation.definition.schema.settings, start.settings) : settings,
  };
  const [conflict] = jsonDifferences("", throughJson({ seed, players, settings }), throughJson(asked));
  if (conflict) {
    const message = `${file} has ${toJson(conflict.expected)} for ${conflict.path.slice(1)}, and not ${toJson(conflict.actual)}.`;
    throw new RetickError("usage", `${message} With --load, leave out the seed, players and settings.`);
  }
  if (flags.ticks === undefined || lastTick >= ticks) return session;
  throw new RetickError(
    "usage",
    `${file} is at tick ${ticks}, past --ticks ${lastTick}, which is the tick to stop at.`,
  );
}

async function run(flags: Flags): Promise<void> {
  const wantsLog = flags.log || flags.logEvents;
  if (wantsLog && flags.save === undefined) throw new RetickError("usage", "A log is kept in a save: add --save.");
  const opened = await openRun(flags);
  const writeOptions = { overwrite: flags.force };
  if (flags.save !== undefined) await checkSaveTarget(flags.save, writeOptions);
  const session =
    flags.load === undefined ? opened.simulation.start(opened.start) : await resume(opened, flags, flags.load);
  if (wantsLog && !logOf(session)) keepLog(session, { events: flags.logEvents });
  const firstTick = session.ticks;
  const report = reportOf(session, runUntil(session, opened.lastTick, opened.driver));
  warnIfCutShort(flags, session);
  if (flags.save !== undefined) await writeSaveFile(session, flags.save, writeOptions);
  if (flags.json) printJson(report);
  else print(...describeRun(report, firstTick, flags.save === undefined ? [] : [["saved", flags.save]]));
}

export function declareRun(program: Command): void {
  withRunOptions(program.command("run").description("run a simulation with no display"))
    .option("--load <file>", "go on from a save")
    .option("--save <file>", "save the session at the end; as JSON if the name ends in .json")
    .option("--log", "keep the inputs and actions in the save")
    .option("--log-events", "keep the events too")
    .option("--force", "let --save replace a file that is no save")
    .action(run);
}
