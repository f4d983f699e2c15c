import type { Command } from "commander";
import { RetickError } from "../../errors.ts";
import { aboutFile } from "../../node/files/files.ts";
import { readRecordingFile, simulationFor } from "../../node/files/recordings.ts";
import type { Inspection } from "../../inspect/inspect.ts";
import type { Recording } from "../../replay/format/recording.ts";
import { warnIfFlawed, warnIfUnproved } from "../flags/open-recording.ts";
import { simulationSource } from "../flags/open-run.ts";
import { FROM_SEED_OPTION, repeated, wholeNumber, withSimOptions, type SimFlags } from "../flags/options.ts";
import { count, fieldText, print, printJson, table, warn } from "../reports/output.ts";

interface Flags extends SimFlags {
  readonly tick?: number;
  readonly fields?: readonly string[];
  readonly where?: string;
  readonly fromSeed?: boolean;
}

/** Where the simulation cannot replay the file, a keyframe can still be read. */
async function inspectAnyhow(recording: Recording, flags: Flags): Promise<Inspection> {
  const { inspect } = await import("../../inspect/inspect.ts");
  const source = await simulationSource(flags);
  const { tick, fields, where, fromSeed, backend } = flags;
  const options = { tick, fields, where, fromSeed, backend };
  try {
    return inspect(await simulationFor(source, recording), recording, options);
  } catch (error) {
    const isUnplayable = error instanceof RetickError && ["incompatible", "settings"].includes(error.code);
    if (!isUnplayable) throw error;
    warn(error.message);
    const inspection = inspect(null, recording, options);
    warn("This is the file's own keyframe, which nothing has checked.");
    return inspection;
  }
}

async function inspectFile(file: string, flags: Flags): Promise<void> {
  const recording = await readRecordingFile(file);
  warnIfFlawed(file, recording);
  const { tick, stateHash, provedFromTick, fields, world } = await aboutFile(file, () =>
    inspectAnyhow(recording, flags),
  );
  warnIfUnproved(file, provedFromTick, flags);
  if (flags.json) return printJson({ tick, stateHash, source: world ? "replay" : "keyframe", provedFromTick, fields });
  const rows = Object.entries(fields).map(([path, value]) => [path, fieldText(value)]);
  print(`tick ${count(tick)}, state hash ${stateHash}`, rows.length > 0 ? table(rows) : "Nothing matches.");
}

export function declareInspect(program: Command): void {
  withSimOptions(program.command("inspect").description("show a recording's state as of a tick"))
    .argument("<file>", "a recording")
    .option("--tick <n>", "the tick (default: the last)", wholeNumber)
    .option("--fields <pattern>", "only these, such as player[0].Position or Health.hp (repeatable)", repeated)
    .option("--where <condition>", "only the entities that meet it, such as 'creature && Health.hp < 10'")
    .option(...FROM_SEED_OPTION)
    .action(inspectFile);
}
