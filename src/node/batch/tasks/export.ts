import { writeFileSync } from "node:fs";
import { serialize } from "node:v8";
import { writing } from "../../files/files.ts";
import { withReplay } from "../../files/open-replay.ts";
import { rowsOf, type ExportedFile, type RowOptions } from "../../tables/table-output.ts";
import { TABLE_WRITERS, type TableFormat } from "../../tables/table-writers.ts";
import type { TableColumn } from "../../../inspect/tables.ts";
import type { TaskContext } from "./context.ts";

export interface ExportTask {
  readonly file: string;
  readonly table: RowOptions;
  readonly format: TableFormat;
  /** How the names of its parts begin. */
  readonly stem: string;
}

export interface ExportedParts extends ExportedFile {
  readonly columns: readonly TableColumn[];
  /** Files of finished text, or for Parquet, which has one writer, of serialised rows. */
  readonly parts: readonly string[];
}

/** The rows go to disk, since one recording's may not fit in memory and must wait for their turn. */
export function exportParts(context: TaskContext, { file, table, format, stem }: ExportTask): Promise<ExportedParts> {
  return withReplay(context.source, file, context.replayOptions(), async (replay) => {
    const { columns, batches } = rowsOf(file, replay, table);
    const parts: string[] = [];
    let rows = 0;
    const write = (bytes: Uint8Array): void => {
      // What comes before any row is the heading, which the whole table has once.
      if (rows === 0) return;
      const part = `${stem}-${parts.length}`;
      writing(part, () => writeFileSync(part, bytes));
      parts.push(part);
    };
    const text = format === "parquet" ? undefined : await TABLE_WRITERS[format](columns, { write }, table.tidy);
    for (const batch of batches) {
      rows += batch.length;
      if (text) text.write(batch);
      else write(serialize(batch));
    }
    return {
      file,
      status: replay.recording.status,
      provedFromTick: replay.recording.provedFromTick(table),
      rows,
      columns,
      parts,
    };
  });
}
