import { statSync } from "node:fs";
import { InvalidArgumentError, type Command } from "commander";
import { RetickError } from "../../errors.ts";
import { AGAINST_OPTION, diffBuilds } from "./diff-builds.ts";
import { withPoolOptions, type PoolFlags } from "../flags/batch.ts";
import { wholeNumber, withRunOptions, type RunFlags } from "../flags/options.ts";

interface Flags extends RunFlags, PoolFlags {
  readonly capture?: string;
  readonly against?: string;
  readonly ulps?: number;
  readonly tolerance?: number;
}

const FROM_THE_FILE = ["seed", "ticks", "players", "settings", "set", "inputs"] as const;

function distance(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("It must be a number, 0 or more, such as 0.001 or 1e-6.");
}

function refuse(message: string): never {
  throw new RetickError("usage", message);
}

/** A folder or a glob, or more files than the two that are compared with each other. */
function areMany(paths: readonly string[]): boolean {
  const isMany = (path: string): boolean =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? /[*?[{]/.test(path);
  return paths.length > 2 || paths.some(isMany);
}

async function diff(files: string[], flags: Flags): Promise<number> {
  const { capture, against } = flags;
  const idle = files.length > 0 && FROM_THE_FILE.find((name) => flags[name] !== undefined);
  if (idle) refuse(`--${idle} does not go with a file, which says how its run went. Leave out one of them.`);
  if (capture !== undefined) {
    if (files.length > 1 || against !== undefined) refuse("--capture is compared with one run or one recording.");
    return (await import("./diff-capture.ts")).diffWithCapture(capture, files[0], flags);
  }
  if ((flags.ulps ?? flags.tolerance) !== undefined) {
    refuse("--ulps and --tolerance go with --capture. Two runs of retick must match to the bit.");
  }
  if (areMany(files)) {
    if (against === undefined) refuse("Many recordings are compared on two builds: give --sim OLD --against NEW.");
    return (await import("./diff-folder.ts")).diffFolder(files, flags, against);
  }
  if (files.length > 0) return (await import("./diff-files.ts")).diffFiles(files, flags);
  if (against !== undefined) return diffBuilds(flags, against);
  return refuse("Give something to compare: two recordings, a desync report, --capture or --against.");
}

export function declareDiff(program: Command): void {
  const command = program.command("diff").description("find where two runs first differ, and why");
  withRunOptions(command)
    .argument("[a]", "a recording, a desync report, or with --against a folder or glob (default: a new run)")
    .argument("[b...]", "another")
    .option("--capture <file>", "what another program saw, as JSON Lines or CSV")
    .option("--ulps <n>", "with --capture: floats may be this many steps apart", wholeNumber)
    .option("--tolerance <x>", "with --capture: floats may be this far apart", distance)
    .option(...AGAINST_OPTION)
    .action(async (a: string | undefined, b: string[], flags: Flags) => {
      process.exitCode = await diff([a ?? [], b].flat(), flags);
    });
  withPoolOptions(command);
}
