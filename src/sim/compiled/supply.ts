import { RetickError } from "../../errors.ts";
import { CompiledModule } from "../../wasm/compiled-format.ts";
import type { LoadedModule, WasmSource } from "../../wasm/module.ts";
import type { Definition } from "../definition.ts";
import { declarationPart } from "../fingerprint/declaration.ts";
import { changedSources } from "../fingerprint/sources.ts";
import type { CodeSupply } from "./compiled-steps.ts";

/** The compiled systems that `retick build` put in a module, if they are still the definition's. */
export function supplyIn(
  { module, kernels }: LoadedModule,
  definition: Definition,
  source?: WasmSource,
): CodeSupply | undefined {
  const compiled = CompiledModule.in(module);
  if (!compiled) return undefined;
  const address = typeof source === "string" || (source && "href" in source) ? source : undefined;
  const isOwn = compiled.manifest.declaration === declarationPart(definition);
  const changed = isOwn ? (address ? changedSources(module, "systems", address) : []) : ["the declaration"];
  if (changed.length === 0) return { take: () => compiled, isPrivate: false };
  // A module with kernels goes on serving for those, whatever becomes of the TypeScript around them.
  if (kernels.length > 0) return undefined;
  const message = `The compiled systems of "${definition.id}" are stale: ${changed.join(", ")} changed after they were built.`;
  throw new RetickError("build", `${message} Run \`retick build\`, or load it with { compiled: false }.`);
}
