import { FileSupply, type Compiling } from "../../compiler/file-supply.ts";
import { importTracked } from "../../compiler/load/import-simulation.ts";
import { checkOptions, RetickError, show } from "../../errors.ts";
import type { Definition, SimulationShape } from "../../sim/definition.ts";
import { load, type LoadOptions } from "../../sim/load.ts";
import type { Simulation } from "../../sim/simulation.ts";
import { pathOf, type ModulePath } from "../batch/options.ts";
import type { ShapeOfDefinition } from "../batch/tasks/analyze.ts";

/** A definition, and how `load` is to run it. */
export interface Opened {
  readonly definition: Definition;
  readonly running: Omit<LoadOptions, "assets" | "wasm">;
}

export interface OpenOptions {
  readonly backend?: string;
  readonly compiling: Compiling | false;
  /** Whether no program but this one can import the module. */
  readonly isPrivate: boolean;
}

export const runningOf = ({ backend, compiling }: Omit<OpenOptions, "isPrivate">): Opened["running"] => ({
  kernels: backend !== "ts",
  compiled: compiling !== false,
});

export async function openFile(file: string, options: OpenOptions): Promise<Opened & { supply?: FileSupply }> {
  const { backend, compiling, isPrivate } = options;
  const imported = await importTracked(file);
  const supply = compiling && backend !== "ts" ? await FileSupply.open(imported, compiling, isPrivate) : undefined;
  return { definition: imported.definition, running: { ...runningOf(options), supply }, supply };
}

export interface LoadSimulationOptions<S extends SimulationShape = SimulationShape> extends Pick<
  LoadOptions<S>,
  "assets"
> {
  /**
   * What to do if `retick build` has not compiled this version of the source. `background`, the default, starts
   * interpreted and compiles if the run lasts. `wait` compiles first. False never uses compiled systems.
   */
  readonly compile?: "background" | "wait" | false;
}

/**
 * Loads the simulation that a .ts or .js file exports by default, with its systems compiled.
 *
 * @example
 * ```ts
 * import { loadSimulation } from "retick/node";
 *
 * const session = (await loadSimulation("simulation.ts")).start({ seed: 1 });
 * while (session.ticks < 600) session.tick();
 * ```
 */
export async function loadSimulation<Declared extends Definition = Definition>(
  file: ModulePath,
  options: LoadSimulationOptions<ShapeOfDefinition<Declared>> = {},
): Promise<Simulation<ShapeOfDefinition<Declared>>> {
  checkOptions(options, ["assets", "compile"]);
  const { assets, compile = "background" } = options;
  if (![false, "background", "wait"].includes(compile)) {
    throw new RetickError("usage", `\`compile\` must be "background", "wait" or false, not ${show(compile)}.`);
  }
  const { definition, running } = await openFile(pathOf(file, "the simulation"), {
    compiling: compile,
    isPrivate: false,
  });
  return load(definition as never, { assets, ...running } as never);
}
