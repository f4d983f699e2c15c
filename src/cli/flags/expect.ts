// The options that say what a recording must be.

import type { Command } from "commander";
import type { Expectations } from "../../replay/verify/expectations.ts";
import { openDefinition } from "./open-run.ts";
import { pairs, seed, wholeNumber, type RunFlags } from "./options.ts";
import { settingsFromFlags } from "./settings.ts";

export interface ExpectFlags extends Omit<RunFlags, "ticks" | "threads" | "inputs"> {
  readonly defaultSettings?: boolean;
  readonly rules?: number;
  readonly finished?: boolean;
}

export function withExpectOptions(command: Command): Command {
  return command
    .option("--seed <n>", "require this seed, and every tick from 0", seed)
    .option("--settings <file>", "require the settings in this JSON file, and defaults for the rest")
    .option("--set <key=value>", "require this setting, and defaults for the rest (repeatable)", pairs)
    .option("--default-settings", "require defaults for all settings")
    .option("--players <n>", "require this number of players", wholeNumber)
    .option("--rules <n>", "require this rules version", wholeNumber)
    .option("--finished", "require a run that the simulation ended, whole from tick 0");
}

export async function expectationsOf(flags: ExpectFlags): Promise<Expectations> {
  const own = { seed: flags.seed, players: flags.players, rules: flags.rules, finished: flags.finished };
  if ((flags.settings ?? flags.set ?? flags.defaultSettings) === undefined) return own;
  const { schema } = await openDefinition(flags);
  return { ...own, settings: (await settingsFromFlags(schema.settings, flags)) as Expectations["settings"] };
}
