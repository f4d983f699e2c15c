import { extname } from "node:path";
import { RetickError, unknownName } from "../../errors.ts";
import { tableOf, type TableColumn, type TableOptions } from "../../inspect/tables.ts";
import type { Replay } from "../../replay/play/replay.ts";
import type { Sink } from "../../replay/record/sink.ts";
import { columnNamer } from "./column-names.ts";
import { seedCell, settingColumns, type SeedType } from "./run-columns.ts";
import { TABLE_WRITERS, type TableFormat, type TableWriter } from "./table-writers.ts";

export interface ExportedFile {
  readonly file: string;
  readonly status: string;
  /** 0 if its rows follow from the seed, and otherwise the tick of a keyframe that was taken on trust. */
  readonly provedFromTick: number;
  readonly rows: number;
}

export interface Exported {
  readonly rows: number;
  readonly columns: readonly string[];
  /** A file that is `incomplete` gave the rows of its good prefix. */
  readonly files: readonly ExportedFile[];
}

/** Rows are held until they have this many cells, which is also the size of a Parquet row group. */
const BATCH_CELLS = 1 << 19;

export function formatOf(file: string, given: string | undefined): TableFormat {
  const format = given ?? extname(file).slice(1).toLowerCase().replace("ndjson", "jsonl");
  if (Object.hasOwn(TABLE_WRITERS, format)) return format as TableFormat;
  const message = unknownName("format", format, Object.keys(TABLE_WRITERS));
  throw new RetickError("usage", `${message} End the file's name with it, or give --format.`);
}

export interface RowOptions extends TableOptions {
  /** With `tidy`: the type that holds the seeds of all the recordings. */
  readonly seedType?: SeedType;
}

const RECORDING = { name: "recording", type: "string" } as const;
const TICK = { name: "tick", type: "i32" } as const;

/** All the columns, and the cells that come before `tick` in each row. */
function frameOf(
  file: string,
  { session }: Replay,
  own: readonly TableColumn[],
  { tidy, seedType = "string" }: RowOptions,
): { columns: readonly TableColumn[]; leading: readonly unknown[] } {
  if (!tidy) return { columns: [RECORDING, TICK, ...own], leading: [file] };
  const settings = settingColumns(session.simulation.definition.schema.settings);
  const nameOf = columnNamer(["recording", "seed", "tick"]);
  const named = (origin: string, columns: readonly TableColumn[]): TableColumn[] =>
    columns.map(({ name, type }) => ({ name: nameOf(origin, name), type }));
  const rest = named("input", own);
  return {
    columns: [RECORDING, { name: "seed", type: seedType }, ...named("settings", settings.columns), TICK, ...rest],
    leading: [file, seedCell(seedType, session.seed), ...settings.cells(session.settings)],
  };
}

/** One recording's table. Each batch is replayed when it is asked for. */
export function rowsOf(
  file: string,
  replay: Replay,
  options: RowOptions,
): { columns: readonly TableColumn[]; batches: Iterable<unknown[][]> } {
  const table = tableOf(replay, options);
  const { columns, leading } = frameOf(file, replay, table.columns, options);
  function* batches(): Generator<unknown[][]> {
    const batch: unknown[][] = [];
    for (const result of replay.walk(options)) {
      for (const row of table.rows(result)) {
        if (batch.push([...leading, replay.session.ticks, ...row]) * columns.length >= BATCH_CELLS)
          yield batch.splice(0);
      }
    }
    if (batch.length > 0) yield batch;
  }
  return { columns, batches: batches() };
}

/** One table of many recordings, the first of which gives it its columns. */
export class TableOutput {
  readonly #format: TableFormat;
  readonly #sink: Sink;
  readonly #tidy: boolean;
  #columns: readonly TableColumn[] = [];
  #writer: TableWriter | undefined;
  #batch: unknown[][] = [];

  constructor(format: TableFormat, sink: Sink, tidy = false) {
    this.#tidy = tidy;
    this.#format = format;
    this.#sink = sink;
  }

  /** Comes before each recording's rows. */
  async begin(columns: readonly TableColumn[]): Promise<void> {
    if (this.#writer && JSON.stringify(columns) !== JSON.stringify(this.#columns)) {
      const message = "Its rules or settings give other columns than the files before. Export it apart.";
      throw new RetickError("usage", message);
    }
    this.#columns = columns;
    this.#writer ??= await TABLE_WRITERS[this.#format](columns, this.#sink, this.#tidy);
  }

  add(rows: readonly unknown[][]): void {
    for (const row of rows) if (this.#batch.push(row) * this.#columns.length >= BATCH_CELLS) this.#flush();
  }

  finish(files: readonly ExportedFile[]): Exported {
    this.#flush();
    this.#writer?.finish?.();
    const rows = files.reduce((sum, file) => sum + file.rows, 0);
    return { rows, columns: this.#columns.map(({ name }) => name), files };
  }

  #flush(): void {
    if (this.#batch.length > 0) this.#writer?.write(this.#batch);
    this.#batch = [];
  }
}
