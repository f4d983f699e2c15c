import type { Command } from "commander";
import type { ExportBatchOptions } from "../../node/batch/export-batch.ts";
import { findRecordings } from "../../node/files/recordings.ts";
import type { TableOptions } from "../../inspect/tables.ts";
import { moduleOf, poolOptionsOf, withPoolOptions, type PoolFlags } from "../flags/batch.ts";
import { interruptibly } from "../interruption.ts";
import { warnIfUnproved } from "../flags/open-recording.ts";
import { repeated, withRangeOptions, withSimOptions } from "../flags/options.ts";
import { count, print, printJson, warn } from "../reports/output.ts";

interface Flags extends PoolFlags, TableOptions, Pick<ExportBatchOptions, "format"> {
  readonly out: string;
  readonly force?: boolean;
}

async function exportPaths(paths: string[], flags: Flags): Promise<void> {
  const { exportBatch } = await import("../../node/batch/export-batch.ts");
  const names = await findRecordings(paths);
  const options = { ...flags, ...(await poolOptionsOf(flags)), overwrite: flags.force };
  await interruptibly(names.length, async (signal, progress) => {
    const onFile = (): void => void progress.done++;
    const exported = await exportBatch(moduleOf(flags), names, flags.out, { ...options, signal, onFile });
    const { rows, columns, files } = exported;
    progress.stop();
    for (const { file, status, provedFromTick } of files) {
      if (status !== "ok") warn(`${file} is ${status}: its good prefix was exported.`);
      warnIfUnproved(file, provedFromTick, flags);
    }
    if (flags.json) printJson({ file: flags.out, ...exported });
    else print(`Wrote ${flags.out}: ${count(rows)} rows of ${count(columns.length)} columns.`);
  });
}

export function declareExport(program: Command): void {
  const command = program.command("export").description("replay recordings into a table");
  withRangeOptions(withPoolOptions(withSimOptions(command)))
    .argument("<path...>", "recordings, folders of them, and globs")
    .requiredOption("-o, --out <file>", "the table: a .parquet, .csv or .jsonl file")
    .option("--table <name>", "ticks (inputs, actions and --fields), actions, events, commands or entities", "ticks")
    .option("--fields <pattern>", "fields of the state, such as player[0].Position (repeatable)", repeated)
    .option("--where <condition>", "with --table entities: only those that meet it")
    .option("--tidy", "add the seed and settings, give an array a row for each element, and a column one type")
    .option("--format <name>", "parquet, csv or jsonl (default: by the file's name)")
    .option("--force", "replace a file that exists")
    .action(exportPaths);
}
