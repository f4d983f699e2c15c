// Compiles a simulation for a page or a bundle, from a fresh load of its module.

import { fileURLToPath } from "node:url";
import { parentPort, workerData } from "node:worker_threads";
import { cacheKeyOf, moduleOf, readCachedSections, writeCached } from "../../compiler/cache.ts";
import { importTracked, type Imported } from "../../compiler/load/import-simulation.ts";
import { shareable } from "../../compiler/shareable.ts";
import { messageOf } from "../../errors.ts";
import type { Portable } from "./compile-portable.ts";

const DEPENDS_ON_HOST =
  "it names a global of the host, or imports a built-in or CommonJS module, so its constants may differ in another process. " +
  "Move that code out of the simulation's modules.";

async function compile(imported: Imported): Promise<Uint8Array> {
  const { sections } = (await import("../../compiler/compile-simulation.ts")).compileSimulation(imported);
  writeCached(cacheKeyOf(imported), sections);
  return sections;
}

async function portableOf(imported: Imported): Promise<Portable> {
  const { systems, behaviour } = imported.definition;
  const files = [...imported.files.keys()].map((url) => fileURLToPath(url));
  const sections = readCachedSections(cacheKeyOf(imported)) ?? (await compile(imported));
  // Only Node can compare a witness with what a load made.
  if (moduleOf(sections).manifest.witness !== undefined) return { files, problem: DEPENDS_ON_HOST };
  const kernels = systems.some(({ kernel }) => kernel) ? (behaviour.wasm?.href ?? "") : undefined;
  return { files, sections: shareable(sections), names: systems.map(({ name, phase }) => ({ name, phase })), kernels };
}

const file: string = workerData;
parentPort?.postMessage(
  await importTracked(file)
    .then(portableOf)
    .catch((error: unknown): Portable => ({ files: [file], problem: messageOf(error) })),
);
// Whatever the module started must not keep the thread alive.
process.exit();
