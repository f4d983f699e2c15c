import { fileURLToPath, pathToFileURL } from "node:url";
import type { Definition } from "../../sim/definition.ts";
import { openFile, runningOf, type Opened } from "../files/load-simulation.ts";
import type { SimulationSource } from "../files/recordings.ts";
import { sourceOf } from "../files/simulation-source.ts";
import type { Setup } from "./options.ts";

export interface OpenModule {
  readonly definition: Definition;
  readonly source: SimulationSource;
}

const OWN_CODE = fileURLToPath(new URL("../..", import.meta.url));

async function open({ module, backend, compile }: Setup, isInPool: boolean): Promise<Opened> {
  const options = { backend, compiling: compile && "follow", isPrivate: true } as const;
  // This package's own modules need no import hooks, which would cost each process a thread.
  if (module.startsWith(OWN_CODE))
    return { definition: (await import(pathToFileURL(module).href)).default, running: runningOf(options) };
  const opened = await openFile(module, options);
  // One build serves all the processes, which find it in the cache.
  if (!isInPool) opened.supply?.buildIfItLasts();
  return opened;
}

export async function openModule(setup: Setup, isInPool = false): Promise<OpenModule> {
  const opened = await open(setup, isInPool);
  return { definition: opened.definition, source: await sourceOf(opened, setup.assets) };
}
