// The one answer to "has this simulation changed?". Each user takes the parts that it depends on: a kernel module the
// layout and its own sources, compiled systems the declaration and the code, a recording or a batch all of them.

import type { LoadedModule } from "../../wasm/module.ts";
import type { Definition } from "../definition.ts";
import { digestText, layoutPart } from "./declaration.ts";
import { sourcesIn } from "./sources.ts";

export interface Fingerprint {
  readonly layout: string;
  /** Where the source is at hand it covers every helper, and no comment or transpiler. */
  readonly code: string;
  /** Empty if no kernels are loaded. */
  readonly kernels: string;
}

const sourceDigests = new WeakMap<Definition, () => string>();

/** For whoever loaded a definition from a file, and so can digest its source. */
export function offerSource(definition: Definition, digest: () => string): void {
  sourceDigests.set(definition, digest);
}

/** With no source, only the text of the outermost functions can be seen. */
function codePart(definition: Definition): string {
  const { systems, behaviour } = definition;
  const bodies = [behaviour.setup, behaviour.done, ...systems.map(({ run }) => run)];
  return sourceDigests.get(definition)?.() ?? digestText(bodies.map(String).join("\n"));
}

export function kernelsPart(module: WebAssembly.Module): string {
  const checksums = Object.values(sourcesIn(module, "kernels")?.files ?? {});
  return checksums.length === 0 ? "" : digestText(checksums.sort().join());
}

/** `source` is the digest that compiled code brought along, which saves working it out. */
export function fingerprintOf(definition: Definition, module?: LoadedModule, source?: string): Fingerprint {
  return {
    layout: layoutPart(definition.schema),
    code: source ?? codePart(definition),
    kernels: module ? kernelsPart(module.module) : "",
  };
}

export const digestOfParts = (...parts: readonly unknown[]): string => digestText(JSON.stringify(parts));
