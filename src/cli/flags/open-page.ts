// What `play` and `view` share.

import { InvalidArgumentError, type Command } from "commander";
import { writeFolder } from "../../node/files/files.ts";
import { openDefinition, readAssets } from "./open-run.ts";
import { wholeNumber, withSimOptions, type SimFlags } from "./options.ts";
import { print, printJson, warn } from "../reports/output.ts";

export interface PageFlags extends SimFlags {
  readonly open: boolean;
  readonly port?: number;
  readonly out?: string;
  readonly force?: boolean;
}

const LAST_PORT = 65535;

function portNumber(text: string): number {
  if (wholeNumber(text) <= LAST_PORT) return Number(text);
  throw new InvalidArgumentError(`It must be ${LAST_PORT} or less.`);
}

export function withPageOptions(command: Command): Command {
  return withSimOptions(command)
    .option("--port <n>", "the port on 127.0.0.1 (default: any that is free)", portNumber)
    .option("--no-open", "only print the address, and start no browser")
    .option("-o, --out <folder>", "write the page and its files for a static host, and serve nothing")
    .option("--force", "with --out: replace files that exist");
}

export async function openPage(recordings: readonly string[], flags: PageFlags): Promise<void> {
  const [{ finishedFiles, gatherSite }, { serve }] = await Promise.all([
    import("../../node/serve/gather-site.ts"),
    import("../../node/serve/server.ts"),
  ]);
  const { sim: file, backend, compile = true, port = 0, out } = flags;
  const simulation = file === undefined ? undefined : { file, definition: await openDefinition(flags) };
  const files = await gatherSite({
    recordings,
    simulation,
    assets: await readAssets(flags),
    backend,
    compile,
    onNotice: warn,
  });
  if (out !== undefined) {
    await writeFolder(out, await finishedFiles(files), { overwrite: flags.force });
    return flags.json ? printJson({ folder: out, files: [...files.keys()] }) : print(`Wrote the page to ${out}.`);
  }
  const url = await serve(files, port);
  if (flags.json) printJson({ url });
  else print(url);
  warn("Press Ctrl-C to stop serving.");
  if (!flags.open) return;
  const { default: open } = await import("open");
  await open(url).catch(() => warn("No browser could be started. Open the address yourself."));
}
