// Compiles a simulation on a thread of its own, from a fresh load of its module.

import { workerData, type MessagePort } from "node:worker_threads";
import { cacheKeyOf, writeCached } from "./cache.ts";
import { compileSimulation } from "./compile-simulation.ts";
import { importTracked } from "./load/import-simulation.ts";

export interface BuildOrder {
  readonly file: string;
  readonly port: MessagePort;
  /** The key of a caller that could not see all of its modules load. The build then carries a witness. */
  readonly key?: string;
}

/** The key says which source it saw, since a file may have been edited after the caller loaded it. */
export type BuildAnswer = { readonly key: string; readonly sections: Uint8Array } | { readonly error: string };

const { file, port, key: given }: BuildOrder = workerData;
try {
  const imported = await importTracked(file);
  const key = given ?? cacheKeyOf(imported);
  const { sections } = compileSimulation({ ...imported, isFullySeen: imported.isFullySeen && given === undefined });
  writeCached(key, sections);
  port.postMessage({ key, sections } satisfies BuildAnswer);
} catch (error) {
  port.postMessage({ error: String(error) } satisfies BuildAnswer);
}
// Whatever the module started must not keep the thread alive.
process.exit();
