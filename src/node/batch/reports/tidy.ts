// A report as one flat table, with each recording's seed and settings, and one type in each column.

import type { Identity } from "../../../replay/format/identity.ts";
import type { TableColumn } from "../../../inspect/tables.ts";
import { columnNamer } from "../../tables/column-names.ts";
import { InferredColumns } from "../../tables/inferred-columns.ts";
import { identityOfFile, seedCell, seedTypeOf } from "../../tables/run-columns.ts";
import { hashCell, TABLE_WRITERS } from "../../tables/table-writers.ts";
import type { ReportFormat } from "./formats.ts";

const OWN: readonly TableColumn[] = [
  { name: "status", type: "string" },
  { name: "reason", type: "string" },
  { name: "ticks", type: "u32" },
  { name: "provedFromTick", type: "u32" },
  { name: "stateHash", type: "string" },
  { name: "divergedAtTick", type: "u32" },
  { name: "channel", type: "string" },
  { name: "explain", type: "string" },
];

const under = (origin: string, { columns }: InferredColumns): TableColumn[] =>
  columns.map(({ name, type }) => ({ name: name ? `${origin}.${name}` : origin, type }));

export function tidyFormat(format: "csv" | "jsonl"): ReportFormat {
  return async function* (verdicts) {
    const runs = new Map<string, Pick<Identity, "seed" | "settings">>();
    const [settings, proved, recorded, replayed] = Array.from({ length: 4 }, () => new InferredColumns());
    for (const verdict of verdicts()) {
      const identity = await identityOfFile(verdict.file);
      if (identity) runs.set(verdict.file, { seed: identity.seed, settings: identity.settings });
      settings.note(identity?.settings);
      proved.note(verdict.result);
      replayed.note(verdict.results?.replayed);
      recorded.note(verdict.results?.recorded);
    }
    const seedType = seedTypeOf(Array.from(runs.values(), ({ seed }) => seed));
    const first = [
      { name: "file", type: "string" },
      { name: "seed", type: seedType },
    ] as const;
    const last = [...OWN, ...under("result", proved), ...under("recorded", recorded), ...under("replayed", replayed)];
    const nameOf = columnNamer([...first, ...last].map(({ name }) => name));
    const named = settings.columns.map(({ name, type }) => ({ name: nameOf("settings", name), type }));
    const texts: string[] = [];
    const write = (bytes: Uint8Array): void => void texts.push(Buffer.from(bytes).toString());
    const writer = await TABLE_WRITERS[format]([...first, ...named, ...last], { write }, true);
    yield* texts.splice(0);
    for (const verdict of verdicts()) {
      const { file, status, reason, ticks, provedFromTick, stateHash, divergence, explain, results } = verdict;
      const run = runs.get(file);
      const row = [
        ...[file, run && seedCell(seedType, run.seed), ...settings.cells(run?.settings)],
        ...[status, reason, ticks, provedFromTick, stateHash && hashCell(format, stateHash)],
        ...[divergence?.tick, divergence?.channel, explain],
        ...proved.cells(verdict.result),
        ...recorded.cells(results?.recorded),
        ...replayed.cells(results?.replayed),
      ];
      writer.write([row.map((cell) => cell ?? null)]);
      yield* texts.splice(0);
    }
  };
}
