// From a simulation that was loaded from its file to its compiled systems.

import { declarationPart } from "../sim/fingerprint/declaration.ts";
import { COMPILED_SECTIONS, type Manifest } from "../wasm/compiled-format.ts";
import { StepCompiler, type CompiledStep } from "./compile-steps.ts";
import { buildDriver } from "./emit/driver.ts";
import { writeModule, type WrittenModule } from "./emit/module.ts";
import { customSection } from "./emit/sections.ts";
import { reachedFrom } from "./ir/node.ts";
import { printFunc } from "./ir/print.ts";
import { Changes } from "./load/changes.ts";
import type { Imported } from "./load/import-simulation.ts";
import { Reflection } from "./load/reflection.ts";
import { dependsOnHost, witnessOf } from "./load/witness.ts";
import type { LoopOptions } from "./transform/optimise.ts";

export interface CompileOptions extends LoopOptions {
  /** False compiles the TypeScript body of a system that has a kernel too. */
  readonly kernels?: boolean;
}

export interface Compilation {
  readonly manifest: Manifest;
  /** Custom sections, to be appended to a module. */
  readonly sections: Uint8Array;
  /** The code, for people to read. */
  listing(): string;
}

function linkingOf({ patches }: WrittenModule): Pick<Manifest, "symbols" | "patches"> {
  const symbols = new Map<string, [Manifest["symbols"][number][0], number]>();
  for (const { symbol } of patches) {
    const key = JSON.stringify(symbol.path);
    symbols.set(key, [symbol.path, Math.min(symbol.most, symbols.get(key)?.[1] ?? Infinity)]);
  }
  const indexes = new Map([...symbols.keys()].map((key, index) => [key, index]));
  return {
    symbols: [...symbols.values()],
    patches: patches.flatMap(({ at, symbol, addend }) => [
      at,
      indexes.get(JSON.stringify(symbol.path)) as number,
      addend,
    ]),
  };
}

function listingOf(steps: readonly CompiledStep[]): string {
  const funcs = reachedFrom(steps.flatMap(({ forms, shares }) => [...forms, ...shares.map(({ func }) => func)]));
  return funcs.flatMap((func) => (func.body ? printFunc(func) : [])).join("\n");
}

export function compileSimulation(
  imported: Imported,
  { kernels = true, lanes = true, threads = true, sites }: CompileOptions = {},
): Compilation {
  const { definition } = imported;
  const reflection = new Reflection([...imported.files.keys()]);
  try {
    const witness = !imported.isFullySeen || dependsOnHost(reflection) ? witnessOf(reflection, definition) : undefined;
    const compiler = new StepCompiler(
      { reflection, changes: new Changes(reflection, definition, imported.exports) },
      definition,
      { lanes, threads, sites },
    );
    const steps = compiler.compileAll(kernels);
    const shares = steps.flatMap((step) => step.shares);
    const driver = buildDriver(
      steps.map(({ forms }) => forms),
      definition.systems.length + 2,
      definition,
    );
    const written = writeModule([...driver, ...shares.map(({ func }) => func)]);
    // A fault in the code shows here, and not when a session starts.
    new WebAssembly.Module(written.code as Uint8Array<ArrayBuffer>);
    const manifest: Manifest = {
      ...{ declaration: declarationPart(definition), source: imported.sourceDigest(), witness },
      steps: steps.map(({ info }) => info),
      retreats: written.retreats.map(({ retreat, place }) => ({
        why: "",
        isGuess: false,
        file: "",
        line: 0,
        ...retreat,
        ...place?.(),
      })),
      ...linkingOf(written),
      lists: compiler.model.queries.lists,
      listSettings: [...new Set(steps.flatMap(({ listSettings }) => listSettings))],
      fewestSharedRows: shares.length > 0 ? Math.min(...shares.map(({ fewestRows }) => fewestRows)) : undefined,
    };
    const sections = Buffer.concat([
      customSection(COMPILED_SECTIONS.manifest, JSON.stringify(manifest)),
      customSection(COMPILED_SECTIONS.code, written.code),
      customSection(COMPILED_SECTIONS.tables, written.tables),
    ]);
    return { manifest, sections, listing: () => listingOf(steps) };
  } finally {
    reflection.close();
  }
}
