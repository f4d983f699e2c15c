import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deserialize } from "node:v8";
import { aboutFile, writeAtomically, type WriteOptions } from "../files/files.ts";
import { seedTypeOfFiles } from "../tables/run-columns.ts";
import { temporary } from "../files/temporary.ts";
import { formatOf, TableOutput, type Exported, type ExportedFile } from "../tables/table-output.ts";
import type { TableOptions } from "../../inspect/tables.ts";
import { openModule } from "./open-module.ts";
import { resolveSetup, type BatchOptions, type ModulePath } from "./options.ts";
import { Pool } from "./pool.ts";
import type { ExportedParts, ExportTask } from "./tasks/export.ts";

export interface ExportBatchOptions extends BatchOptions, TableOptions, WriteOptions {
  readonly format?: string;
  onFile?(exported: ExportedFile): void;
}

/** In the order of the tasks, with the pool never more than its width ahead. */
async function* partsOf(pool: Pool, tasks: readonly ExportTask[]): AsyncGenerator<ExportedParts> {
  const ahead: Promise<ExportedParts>[] = [];
  for (const task of tasks) {
    const parts = aboutFile(task.file, () => pool.run("exportParts", task));
    // It is awaited in its turn.
    parts.catch(() => undefined);
    if (ahead.push(parts) > pool.width) yield* ahead.splice(0, 1);
  }
  yield* ahead;
}

/** Writes what `exportTable` would, with the replays on all cores. If a file cannot be used, nothing is written. */
export async function exportBatch(
  simulation: ModulePath,
  files: readonly string[],
  out: string,
  options: ExportBatchOptions,
): Promise<Exported> {
  const { signal, table: name, fields, where, from, to, fromSeed, tidy } = options;
  const [setup, format] = [resolveSetup(simulation, options), formatOf(out, options.format)];
  const table = {
    table: name,
    fields,
    where,
    from,
    to,
    fromSeed,
    tidy,
    seedType: tidy ? await seedTypeOfFiles(files) : undefined,
  };
  await openModule(setup);
  const pool = await Pool.open(setup, files.length);
  const stop = (): void => void pool.close();
  let removeScratch: (() => void) | undefined;
  try {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", stop);
    const scratch = await mkdtemp(join(tmpdir(), "retick-export-"));
    removeScratch = temporary(scratch);
    const tasks = files.map((file, index) => ({ file, table, format, stem: join(scratch, String(index)) }));
    return await writeAtomically(out, options, async (sink) => {
      const output = new TableOutput(format, sink, tidy);
      const done: ExportedFile[] = [];
      for await (const { columns, parts, ...exported } of partsOf(pool, tasks)) {
        await aboutFile(exported.file, () => output.begin(columns));
        for (const part of parts) {
          const bytes = await readFile(part, { signal });
          if (format === "parquet") output.add(deserialize(bytes));
          else sink.write(bytes);
          await rm(part);
        }
        done.push(exported);
        options.onFile?.(exported);
      }
      return output.finish(done);
    });
  } finally {
    signal?.removeEventListener("abort", stop);
    await pool.close();
    removeScratch?.();
  }
}
