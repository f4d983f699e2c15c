// What `play` and `view` share.

import { InvalidArgumentError, type Command } from "commander";
import type { BuildSource } from "../../node/serve/served-build.ts";
import { openDefinition, readAssets } from "./open-run.ts";
import { wholeNumber, withSimOptions, type SimFlags } from "./options.ts";
import { print, printJson, warn } from "../reports/output.ts";

export interface PageFlags extends SimFlags {
  readonly open: boolean;
  readonly port?: number;
  readonly out?: string;
  readonly force?: boolean;
  readonly watch: boolean;
  readonly against?: string;
}

const LAST_PORT = 65535;

function portNumber(text: string): number {
  if (wholeNumber(text) <= LAST_PORT) return Number(text);
  throw new InvalidArgumentError(`It must be ${LAST_PORT} or less.`);
}

export function withPageOptions(command: Command): Command {
  return withSimOptions(command)
    .option("--port <n>", "the port on 127.0.0.1 (default: 7425, or any that is free)", portNumber)
    .option("--no-open", "only print the address, and start no browser")
    .option("--no-watch", "do not reload the page when the simulation's source is saved")
    .option("-o, --out <folder>", "write the page and its files for a static host, and serve nothing")
    .option("--force", "with --out: replace files that exist");
}

async function sourceOf(file: string | undefined, flags: PageFlags): Promise<BuildSource | undefined> {
  return file === undefined ? undefined : { file, definition: await openDefinition({ ...flags, sim: file }) };
}

export async function openPage(recordings: readonly string[], flags: PageFlags): Promise<void> {
  const { backend, compile = true, port, out } = flags;
  const { gatherSite } = await import("../../node/serve/gather-site.ts");
  const gathered = await gatherSite({
    recordings,
    simulation: await sourceOf(flags.sim, flags),
    against: await sourceOf(flags.against, flags),
    assets: await readAssets(flags),
    backend,
    compile,
    onNotice: warn,
  });
  if (out !== undefined) {
    const { writeSite } = await import("../../node/serve/write-site.ts");
    const files = await writeSite(out, gathered, { overwrite: flags.force });
    return flags.json ? printJson({ folder: out, files }) : print(`Wrote the page to ${out}.`);
  }
  const { serve, USUAL_PORT } = await import("../../node/serve/server.ts");
  const url = await serve(gathered, port);
  if (flags.watch) await gathered.watch();
  if (flags.json) printJson({ url });
  else print(url);
  if (port === undefined && Number(new URL(url).port) !== USUAL_PORT)
    warn(`Port ${USUAL_PORT} is taken. The browser keeps runs by port, so those played there are not listed here.`);
  warn("Press Ctrl-C to stop serving.");
  if (!flags.open) return;
  const { default: open } = await import("open");
  await open(url).catch(() => warn("No browser could be started. Open the address yourself."));
}
