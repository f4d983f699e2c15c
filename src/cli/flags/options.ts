// The options that commands share.

import { InvalidArgumentError, Option, type Command } from "commander";
import type { Backend } from "../../ecs/memory/world-memory.ts";
import type { Seed } from "../../sim/start-options.ts";

export interface SimFlags {
  readonly sim?: string;
  readonly asset?: readonly Pair[];
  readonly backend?: Backend;
  readonly compile?: boolean;
  readonly json?: boolean;
  /** Set by the commands that measure or compare compiled code. It is no flag. */
  readonly waitsForCompiler?: boolean;
}

export interface RunFlags extends SimFlags {
  readonly seed?: Seed;
  readonly ticks?: number;
  readonly players?: number;
  readonly settings?: string;
  readonly set?: readonly Pair[];
  readonly threads?: number;
  readonly inputs?: string;
}

export type Pair = readonly [name: string, value: string];

export function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number, 0 or more.");
}

export function seed(text: string): Seed {
  if (!/^(\d+|0x[\da-f]+)$/i.test(text)) throw new InvalidArgumentError("It must be a whole number, 0 or more.");
  return Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text);
}

export function pairs(text: string, earlier: readonly Pair[] = []): Pair[] {
  const at = text.indexOf("=");
  if (at < 1) throw new InvalidArgumentError("It must be a name, an equals sign and a value.");
  return [...earlier, [text.slice(0, at), text.slice(at + 1)]];
}

export const repeated = (text: string, earlier: readonly string[] = []): string[] => [...earlier, text];

export function withSimOptions(command: Command): Command {
  return command
    .option("--sim <file>", "a .ts or .js module whose default export is the simulation (default: the arena)")
    .option("--asset <name=file>", "an asset's file (repeatable)", pairs)
    .addOption(new Option("--backend <name>", "what runs the systems (default: wasm)").choices(["ts", "wasm"]))
    .option("--no-compile", "run the systems that have no kernel as TypeScript")
    .option("--json", "print one JSON document");
}

export function withSettingOptions(command: Command): Command {
  return command
    .option("--players <n>", "the number of players", wholeNumber)
    .option("--settings <file>", "a JSON file of settings")
    .option("--set <key=value>", "one setting, over the file's (repeatable)", pairs);
}

export function withRunOptions(command: Command): Command {
  withSimOptions(command)
    .option("--seed <n>", "the seed (default: 0)", seed)
    .option("--ticks <n>", "the tick to stop at, unless the simulation ends first", wholeNumber);
  return withSettingOptions(command)
    .option("--inputs <file>", "CSV or JSON Lines of inputs and actions, as `export` writes (default: the bot plays)")
    .option("--threads <n>", "threads for one large world (default: 1)", wholeNumber);
}

export interface RangeFlags {
  readonly from?: number;
  readonly to?: number;
  readonly fromSeed?: boolean;
}

export const FROM_SEED_OPTION = ["--from-seed", "replay from the seed, and not from the nearest keyframe"] as const;

export function withRangeOptions(command: Command): Command {
  return command
    .option("--from <tick>", "the first tick (default: the recording's)", wholeNumber)
    .option("--to <tick>", "the last tick (default: the recording's)", wholeNumber)
    .option(...FROM_SEED_OPTION);
}
