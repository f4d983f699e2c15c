import type { Command } from "commander";
import { readInput } from "../../node/files/files.ts";
import { repair } from "../../replay/record/rerecord.ts";
import { withSimOptions, type SimFlags } from "../flags/options.ts";
import { warn } from "../reports/output.ts";
import { recordOptionsOf, withRecordOptions, type RecordFlags } from "../flags/record.ts";
import { rewrite } from "./rewrite.ts";

function repairFile(file: string, flags: SimFlags & RecordFlags): Promise<void> {
  return rewrite(file, flags, (simulation, recording) => {
    const options = { ...recordOptionsOf(flags), backend: flags.backend };
    if (recording.status !== "ok") return repair(simulation, recording, options);
    warn(`${file} is whole, so it is copied as it is.`);
    return readInput(file, "The recording");
  });
}

export function declareRepair(program: Command): void {
  const command = program.command("repair").description("make a sound recording of all that precedes a cut or damage");
  withRecordOptions(withSimOptions(command)).argument("<file>", "a recording").action(repairFile);
}
