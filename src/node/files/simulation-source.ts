import { createHash } from "node:crypto";
import { RetickError } from "../../errors.ts";
import type { Assets } from "../../replay/format/header.ts";
import { assetsOf, load } from "../../sim/load.ts";
import type { Simulation } from "../../sim/simulation.ts";
import type { Opened } from "./load-simulation.ts";
import type { SimulationSource } from "./recordings.ts";

export const digestOf = (data: Uint8Array | string): string => createHash("sha256").update(data).digest("hex");

/** Loads at once, unless assets are missing: a recording may embed those. */
export async function sourceOf({ definition, running }: Opened, given: Assets): Promise<SimulationSource> {
  const missing = assetsOf(definition).filter((name) => !(name in given));
  if (missing.length === 0) return load(definition, { assets: given, ...running });
  let last: { readonly key: string; readonly simulation: Simulation } | undefined;
  return async ({ assets: embedded }) => {
    const absent = missing.find((name) => !Object.hasOwn(embedded, name));
    if (absent !== undefined) {
      const message = `The asset "${absent}" is missing, and the recording does not embed it.`;
      throw new RetickError("incompatible", `${message} Pass --asset ${absent}=FILE.`);
    }
    const key = missing.map((name) => digestOf(embedded[name])).join();
    if (last?.key !== key) {
      const assets = { ...Object.fromEntries(missing.map((name) => [name, embedded[name]])), ...given };
      last = { key, simulation: await load(definition, { assets, ...running }) };
    }
    return last.simulation;
  };
}
