import { setImmediate as breathe } from "node:timers/promises";
import { checkOptions } from "../../errors.ts";
import type { EngineOptions } from "../../replay/format/identity.ts";
import type { TableOptions } from "../../inspect/tables.ts";
import type { ReadOptions } from "../../replay/format/recording.ts";
import type { SimulationShape } from "../../sim/definition.ts";
import { aboutFile, writeAtomically, type WriteOptions } from "../files/files.ts";
import { withReplay } from "../files/open-replay.ts";
import { findRecordings, type SimulationSource } from "../files/recordings.ts";
import { seedTypeOfFiles } from "./run-columns.ts";
import { formatOf, rowsOf, TableOutput, type Exported, type ExportedFile } from "./table-output.ts";
import type { TableFormat } from "./table-writers.ts";

export interface ExportOptions extends TableOptions, EngineOptions, ReadOptions, WriteOptions {
  /** By the file's extension unless given. */
  readonly format?: TableFormat;
}

/** Replays recordings into one table, checking their checkpoints. If one cannot be used, nothing is written. */
export async function exportTable<S extends SimulationShape>(
  source: SimulationSource<S>,
  paths: readonly string[],
  out: string,
  options: ExportOptions = {},
): Promise<Exported> {
  checkOptions(options, [
    "table",
    "fields",
    "where",
    "from",
    "to",
    "fromSeed",
    "tidy",
    "format",
    "overwrite",
    "backend",
    "threads",
    "limits",
  ]);
  const format = formatOf(out, options.format);
  const names = await findRecordings(paths);
  const seedType = options.tidy ? await seedTypeOfFiles(names) : undefined;
  return writeAtomically(out, options, async (sink) => {
    const output = new TableOutput(format, sink, options.tidy);
    const add = (file: string): Promise<ExportedFile> =>
      withReplay(source, file, options, async (replay) => {
        const { columns, batches } = rowsOf(file, replay, { ...options, seedType });
        await output.begin(columns);
        let rows = 0;
        for (const batch of batches) {
          rows += batch.length;
          output.add(batch);
          await breathe();
        }
        return {
          file,
          status: replay.recording.status,
          provedFromTick: replay.recording.provedFromTick(options),
          rows,
        };
      });
    const files: ExportedFile[] = [];
    for (const file of names) files.push(await aboutFile(file, () => add(file)));
    return output.finish(files);
  });
}
