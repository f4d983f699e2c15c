import { readFile } from "node:fs/promises";
import { digestOfSource } from "../../compiler/load/import-simulation.ts";
import { mapValues } from "../../ecs/schema/schema.ts";
import type { Definition } from "../../sim/definition.ts";
import { sha256Hex } from "../../sim/fingerprint/declaration.ts";
import { digestOfParts, fingerprintOf, kernelsPart } from "../../sim/fingerprint/fingerprint.ts";
import { VERSION } from "../../version.ts";
import type { Setup } from "./options.ts";

/** The simulation's fingerprint with all else that a verdict depends on: retick's version, older kernels and the assets. */
export async function batchFingerprint({ module, assets }: Setup, definition: Definition): Promise<string> {
  const kernels: string[] = [];
  for (const { behaviour } of [definition, ...((definition.behaviour.older ?? []) as readonly Definition[])]) {
    // From the file, since the `ts` backend loads none.
    if (behaviour.wasm)
      kernels.push(
        await readFile(behaviour.wasm)
          .then(WebAssembly.compile)
          .then(kernelsPart, () => ""),
      );
  }
  const own = fingerprintOf(definition, undefined, digestOfSource(module));
  return digestOfParts(own, VERSION, kernels.filter(Boolean), Object.entries(mapValues(assets, sha256Hex)).sort());
}
