import type { Command } from "commander";
import { warnIfUnproved, withRecording } from "../flags/open-recording.ts";
import { withRangeOptions, withSimOptions, type RangeFlags, type SimFlags } from "../flags/options.ts";
import { fieldText, print, printJson } from "../reports/output.ts";

interface Flags extends SimFlags, RangeFlags {
  readonly changes?: boolean;
}

async function showHistory(file: string, path: string, flags: Flags): Promise<void> {
  const { history } = await import("../../inspect/inspect.ts");
  await withRecording(file, flags, (simulation, recording) => {
    const width = String(recording.metadata.endTick).length;
    const provedFromTick = recording.provedFromTick(flags);
    warnIfUnproved(file, provedFromTick, flags);
    const values: object[] = [];
    let last: unknown;
    for (const { tick, value } of history(simulation, recording, path, {
      from: flags.from,
      to: flags.to,
      fromSeed: flags.fromSeed,
      backend: flags.backend,
    })) {
      if (flags.changes && Object.is(value, last)) continue;
      last = value;
      if (flags.json) values.push({ tick, value });
      else print(`${String(tick).padStart(width)}  ${fieldText(value)}`);
    }
    if (flags.json) printJson({ path, provedFromTick, values });
  });
}

export function declareHistory(program: Command): void {
  withRangeOptions(withSimOptions(program.command("history").description("show one field of a recording over time")))
    .argument("<file>", "a recording")
    .argument("<path>", "a field, such as player[0].Position.x")
    .option("--changes", "only the ticks at which it changes")
    .action(showHistory);
}
