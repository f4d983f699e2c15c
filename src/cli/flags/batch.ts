// The options of the commands that use the pool.

import { InvalidArgumentError, type Command } from "commander";
import type { ModulePath, PoolOptions } from "../../node/batch/options.ts";
import { readAssets } from "./open-run.ts";
import { wholeNumber, type SimFlags } from "./options.ts";

export interface PoolFlags extends SimFlags, Pick<PoolOptions, "jobs" | "timeout" | "maxMemory"> {}

export function seconds(text: string): number {
  if (/^\d{1,9}(\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a number of seconds, such as 30 or 0.5.");
}

export function withPoolOptions(command: Command): Command {
  return command
    .option("--jobs <n>", "files to work on at once (default: one for each core)", wholeNumber)
    .option("--timeout <seconds>", "the time that one file may take; 0 for no limit (default: 300)", seconds)
    .option("--max-memory <MiB>", "the most for each of a file, its world and its heap (default: 2048)", wholeNumber);
}

export const moduleOf = ({ sim }: SimFlags): ModulePath => sim ?? new URL("../../systems/index.js", import.meta.url);

export async function poolOptionsOf(flags: PoolFlags): Promise<PoolOptions> {
  const { backend, compile, jobs, timeout, maxMemory } = flags;
  return { assets: await readAssets(flags), backend, compile, jobs, timeout, maxMemory };
}
