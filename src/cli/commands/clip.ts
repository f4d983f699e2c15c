import type { Command } from "commander";
import { clip } from "../../replay/record/rerecord.ts";
import { warnIfUnproved } from "../flags/open-recording.ts";
import { withRangeOptions, withSimOptions, type RangeFlags, type SimFlags } from "../flags/options.ts";
import { recordOptionsOf, withRecordOptions, type RecordFlags } from "../flags/record.ts";
import { rewrite } from "./rewrite.ts";

function clipFile(file: string, flags: SimFlags & RecordFlags & RangeFlags): Promise<void> {
  const { from, to, fromSeed, backend } = flags;
  return rewrite(file, flags, (simulation, recording) => {
    warnIfUnproved(file, recording.provedFromTick(flags), flags);
    return clip(simulation, recording, { ...recordOptionsOf(flags), from, to, fromSeed, backend });
  });
}

export function declareClip(program: Command): void {
  const command = program.command("clip").description("cut a highlight that stands alone, with the original's options");
  withRecordOptions(withRangeOptions(withSimOptions(command)))
    .argument("<file>", "a recording")
    .action(clipFile);
}
