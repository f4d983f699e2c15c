// What `retick build` does: fills the cache, builds the kernels, and writes the module that a program may name.

import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { messageOf } from "../errors.ts";
import { coreUrl } from "../wasm/module.ts";
import { cacheFolder, cacheKeyOf, writeCached } from "./cache.ts";
import { compileSimulation } from "./compile-simulation.ts";
import type { Imported } from "./load/import-simulation.ts";
import { write } from "./write.ts";
import { reportOf, type StepReport } from "./report.ts";
import { shareable } from "./shareable.ts";
import { sourcesSection } from "./sources-section.ts";

export interface BuildOptions {
  /** The file that exports the kernels: assembly/index.ts beside the simulation unless given. */
  readonly kernels?: string;
  /** Where the module goes: the definition's `wasm` unless given. */
  readonly out?: string;
  /** Where to write the code for people to read. */
  readonly emit?: string;
}

export interface BuildReport {
  readonly accessors?: string;
  readonly module?: string;
  readonly bytes?: number;
  readonly kernels: readonly string[];
  readonly systems: readonly StepReport[];
  /** `done`, if the simulation has one, each action, each measure and any `observe`. */
  readonly others: readonly StepReport[];
  readonly warnings: readonly string[];
}

export async function build(imported: Imported, options: BuildOptions): Promise<BuildReport> {
  const { definition, file } = imported;
  const { systems, behaviour } = definition;
  const { manifest, sections, listing } = compileSimulation(imported);
  const failure = writeCached(cacheKeyOf(imported), sections);
  const warnings = failure
    ? [`The cache in ${cacheFolder()} cannot be written: ${messageOf(failure)}. Set RETICK_CACHE to another folder.`]
    : [];
  if (options.emit) await write(options.emit, listing());

  const hasKernels = systems.some(({ kernel }) => kernel);
  // A program that names only its kernels' module goes on running its own TypeScript, whenever that was edited.
  const module = options.out ?? (!hasKernels && behaviour.wasm ? fileURLToPath(behaviour.wasm) : undefined);
  const texts = new Map(
    [...imported.files.keys()].map((url) => [fileURLToPath(url), readFileSync(new URL(url), "utf8")]),
  );
  const compiled = module === undefined ? [] : [shareable(sections), sourcesSection("systems", texts, module)];
  if (module !== undefined && manifest.witness !== undefined) {
    const cause =
      "The simulation's modules may read the environment as they load, and the values that they made now are built in.";
    warnings.push(`${cause} Where those would differ, build again, or make them settings.`);
  }
  const steps = manifest.steps.map((step) => reportOf(step, module === undefined));
  const report = {
    systems: steps.slice(0, systems.length),
    others: steps.slice(systems.length + (behaviour.done ? 1 : 2)),
    warnings,
  };
  if (hasKernels) {
    const kernels = options.kernels ?? join(dirname(file), "assembly", "index.ts");
    const { buildKernels } = await import("./kernels/build.ts");
    return { ...(await buildKernels(definition, { kernels, out: options.out, sections: compiled })), ...report };
  }
  if (module === undefined) return { kernels: [], ...report };
  const bytes = Buffer.concat([readFileSync(coreUrl()), ...compiled]);
  await write(module, bytes);
  return { module, bytes: bytes.length, kernels: [], ...report };
}
