import type { Store } from "../diagnose/first-store.ts";
import type { CodeSupply } from "../sim/compiled/compiled-steps.ts";
import { moduleOf } from "./cache.ts";
import { compileSimulation } from "./compile-simulation.ts";
import type { Place } from "./ir/node.ts";
import type { Imported } from "./load/import-simulation.ts";
import { lineText } from "./report.ts";

/** The same systems, built to tell of each store that they make. */
export function tracedBuild(imported: Imported, onStore: (store: Store) => void): CodeSupply {
  const sites: Place[] = [];
  const module = moduleOf(compileSimulation(imported, { lanes: false, threads: false, sites }).sections);
  const lines = sites.map(lineText);
  module.noteStore = (address, bytes, site) => onStore({ address, bytes, line: lines[site] });
  return { take: () => module, isPrivate: true };
}
