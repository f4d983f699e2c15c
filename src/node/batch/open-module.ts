import { fileURLToPath, pathToFileURL } from "node:url";
import { importSimulation } from "../../compiler/load/import-simulation.ts";
import type { SimulationSource } from "../files/recordings.ts";
import { sourceOf } from "../files/simulation-source.ts";
import type { Definition } from "../../sim/definition.ts";
import type { Setup } from "./options.ts";

export interface OpenModule {
  readonly definition: Definition;
  readonly source: SimulationSource;
}

const OWN_CODE = fileURLToPath(new URL("../..", import.meta.url));

export async function openModule({ module, assets, backend }: Setup): Promise<OpenModule> {
  // This package's own modules need no import hooks, which would cost each thread another.
  const definition: Definition = module.startsWith(OWN_CODE)
    ? (await import(pathToFileURL(module).href)).default
    : await importSimulation(module);
  return { definition, source: await sourceOf(definition, assets, backend !== "ts") };
}
