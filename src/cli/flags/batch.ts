// The options of the commands that use the pool.

import { InvalidArgumentError, type Command } from "commander";
import type { ModulePath, PoolOptions } from "../../node/batch/options.ts";
import { warn } from "../reports/output.ts";
import { readAssets } from "./open-run.ts";
import { wholeNumber, type SimFlags } from "./options.ts";

export interface PoolFlags extends SimFlags, Pick<PoolOptions, "jobs" | "timeout" | "maxMemory"> {}

export function seconds(text: string): number {
  if (/^\d{1,9}(\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a number of seconds, such as 30 or 0.5.");
}

export function withPoolOptions(command: Command, item = "file"): Command {
  return command
    .option("--jobs <n>", `${item}s to work on at once (default: one for each core)`, wholeNumber)
    .option("--timeout <seconds>", `the time that one ${item} may take; 0 for no limit (default: 300)`, seconds)
    .option(
      "--max-memory <MiB>",
      `the most for each of a ${item}, its world and its heap (default: 2048)`,
      wholeNumber,
    );
}

export function withQueueOptions(command: Command, items: string): Command {
  return command
    .option("--queue <url>", `send the ${items} to \`retick worker\`s through Redis: redis://HOST:PORT`)
    .option("--wait <seconds>", "how long a queue may be without Redis or a worker (default: 30)", seconds);
}

export function warnOfIdleLimits({ queue, jobs, timeout, maxMemory, backend }: PoolFlags & { queue?: string }): void {
  if (queue === undefined || (jobs ?? timeout ?? maxMemory ?? backend) === undefined) return;
  warn("With --queue, each worker goes by its own --jobs, --timeout, --max-memory and --backend.");
}

export const moduleOf = ({ sim }: SimFlags): ModulePath => sim ?? new URL("../../systems/index.js", import.meta.url);

export async function poolOptionsOf(flags: PoolFlags): Promise<PoolOptions> {
  const { backend, compile, jobs, timeout, maxMemory } = flags;
  return { assets: await readAssets(flags), backend, compile, jobs, timeout, maxMemory };
}
