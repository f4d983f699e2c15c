// The columns that say which run a row is of.

import { statSync } from "node:fs";
import { FIELD_TYPES, type FieldType } from "../../ecs/schema/field-types.ts";
import { flattenSettings, settingAt, type Settings, type SettingsSpec } from "../../ecs/schema/settings.ts";
import type { Identity } from "../../replay/format/identity.ts";
import type { TableColumn } from "../../inspect/tables.ts";
import type { Seed } from "../../sim/start-options.ts";
import { readRecordingFile } from "../files/recordings.ts";
import { textOf } from "./inferred-columns.ts";

export type SeedType = Extract<FieldType, "u32" | "u64" | "string">;

/** The narrowest that holds them all. */
export function seedTypeOf(seeds: Iterable<Seed>): SeedType {
  let largest: Seed = 0;
  for (const seed of seeds) if (seed > largest) largest = seed;
  return largest < 2 ** 32 ? "u32" : largest < 2 ** 64 ? "u64" : "string";
}

export const seedCell = (type: SeedType, seed: Seed): unknown =>
  ({ u32: Number, u64: BigInt, string: String })[type](seed);

export const settingCell = (type: FieldType, value: unknown): unknown =>
  FIELD_TYPES[type].exported === "text" ? textOf(value) : value;

/** Every setting, by its dotted path. */
export function settingColumns(spec: SettingsSpec): { columns: TableColumn[]; cells(settings: Settings): unknown[] } {
  const columns = flattenSettings(spec).map(([name, { type }]) => ({ name, type }));
  return {
    columns,
    cells: (settings) => columns.map(({ name, type }) => settingCell(type, settingAt(settings, name))),
  };
}

/** Undefined for a file that is no recording, or that can be read only once. Whoever replays it tells of that. */
export async function identityOfFile(file: string): Promise<Identity | undefined> {
  try {
    return statSync(file).isFile() ? (await readRecordingFile(file)).header : undefined;
  } catch {
    return undefined;
  }
}

export async function seedTypeOfFiles(files: readonly string[]): Promise<SeedType> {
  const seeds: Seed[] = [];
  for (const file of files) seeds.push((await identityOfFile(file))?.seed ?? Infinity);
  return seedTypeOf(seeds);
}
