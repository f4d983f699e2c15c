// The options of the commands that write a recording.

import type { Command } from "commander";
import type { RecordOptions } from "../../replay/record/record-options.ts";
import { wholeNumber } from "./options.ts";

export interface RecordFlags {
  readonly out: string;
  readonly force?: boolean;
  readonly keyframes?: number;
  readonly checkEvery?: number;
  readonly compact?: boolean;
  readonly compression: boolean;
  readonly description?: string;
}

export function withRecordOptions(command: Command, out = "the recording to write"): Command {
  return command
    .requiredOption("-o, --out <path>", out)
    .option("--force", "replace a file that exists")
    .option("--keyframes <n>", "ticks between keyframes; 0 for none (default: 600)", wholeNumber)
    .option("--check-every <n>", "ticks between checkpoints; 0 for only the last (default: 60)", wholeNumber)
    .option("--compact", "keep only inputs, actions and the last checkpoint")
    .option("--no-compression", "store the chunks as they are")
    .option("--description <text>", "a note that `info` shows");
}

export function recordOptionsOf(flags: RecordFlags): Omit<RecordOptions, "sink" | "sidecar"> {
  const { keyframes: keyframeInterval, checkEvery: checkpointInterval, compact, compression, description } = flags;
  return { keyframeInterval, checkpointInterval, compact, compression, description };
}
