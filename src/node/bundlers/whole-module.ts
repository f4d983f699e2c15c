import { existsSync, readFileSync } from "node:fs";
import { changedSources } from "../../sim/fingerprint/sources.ts";
import { COMPILED_SECTIONS } from "../../wasm/compiled-format.ts";
import { coreUrl } from "../../wasm/module.ts";
import type { PortableSystems } from "./compile-portable.ts";

/** The core or the kernels, with the compiled systems after them. Gives a text if the kernels cannot be used. */
export function wholeModule({ sections, kernels }: PortableSystems): Uint8Array | string {
  if (kernels === undefined) return Buffer.concat([readFileSync(coreUrl()), sections]);
  if (!kernels.startsWith("file:") || !existsSync(new URL(kernels)))
    return "its kernels are not built. Run `retick build`.";
  const bytes = readFileSync(new URL(kernels));
  const module = new WebAssembly.Module(bytes);
  if (changedSources(module, "kernels", kernels).length > 0) return "its kernels are stale. Run `retick build`.";
  if (WebAssembly.Module.customSections(module, COMPILED_SECTIONS.manifest).length > 0)
    return "its kernels' module holds an earlier build of them. Run `retick build` without --out.";
  return Buffer.concat([bytes, sections]);
}
