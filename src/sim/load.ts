import { checkOptions, RetickError, unknownName } from "../errors.ts";
import { coreUrl, loadModule, type LoadedModule, type WasmSource } from "../wasm/module.ts";
import { isDefinition } from "./check-definition.ts";
import type { CodeSupply } from "./compiled/compiled-steps.ts";
import { supplyIn } from "./compiled/supply.ts";
import type { Definition, SimulationShape } from "./definition.ts";
import { layoutPart } from "./fingerprint/declaration.ts";
import { changedSources } from "./fingerprint/sources.ts";
import { Simulation } from "./simulation.ts";

export interface LoadOptions<S extends SimulationShape = SimulationShape> {
  /** Every asset that the definition declares. They are copied. */
  readonly assets?: { readonly [Name in S["assets"]]: Uint8Array };
  /** The module, in place of the definition's own or the prebuilt core: a URL, bytes or a compiled Module. */
  readonly wasm?: WasmSource;
  /** False leaves the kernels out, so that the `ts` backend runs with no build. */
  readonly kernels?: boolean;
  /** False leaves out the compiled systems that the module has, and keeps its kernels. */
  readonly compiled?: boolean;
  /** @internal Compiled systems from elsewhere than the module. */
  readonly supply?: CodeSupply;
}

let core: Promise<LoadedModule> | undefined;

export { isDefinition };

function copyAssets({ schema }: Definition, given: Readonly<Record<string, unknown>>): Record<string, Uint8Array> {
  const entries = schema.assets.map((name) => {
    const bytes = given[name];
    if (bytes instanceof Uint8Array) return [name, new Uint8Array(bytes)];
    const remedy = `Give \`load\` its bytes as a Uint8Array, or pass --asset ${name}=FILE.`;
    throw new RetickError("settings", `The asset "${name}" is missing. ${remedy}`);
  });
  return Object.fromEntries(entries);
}

function checkModule({ id, schema, systems }: Definition, { layout, kernels }: LoadedModule): void {
  const needing = systems.filter(({ kernel }) => kernel !== undefined);
  if (layout !== undefined && layout !== layoutPart(schema)) {
    const names = needing.map(({ name }) => name).join(", ");
    const message = `The kernels of "${id}" (${names}) were built for another layout: the declaration has changed since.`;
    throw new RetickError("build", `${message} Run \`retick build\`.`);
  }
  for (const { name, kernel = "" } of needing) {
    if (kernels.includes(kernel)) continue;
    const remedy =
      layout === undefined
        ? "Give the definition a `wasm` URL, and run `retick build`."
        : "Export it from the kernels' entry file, and run `retick build`.";
    throw new RetickError("build", `The system "${name}" needs the kernel "${kernel}", which is not built. ${remedy}`);
  }
}

function checkFresh({ id, systems, behaviour: { wasm } }: Definition, { module }: LoadedModule): void {
  const changed = wasm ? changedSources(module, "kernels", wasm) : [];
  if (changed.length === 0) return;
  const names = systems.flatMap(({ name, kernel }) => (kernel ? name : [])).join(", ");
  const message = `The kernels of "${id}" (${names}) are stale: ${changed.join(", ")} changed after they were built.`;
  throw new RetickError("build", `${message} Run \`retick build\`, or use --backend ts, which needs none.`);
}

const hasKernels = ({ systems }: Definition): boolean => systems.some(({ kernel }) => kernel !== undefined);

async function moduleFor(definition: Definition, kernels: boolean, given?: WasmSource): Promise<LoadedModule> {
  const source = given ?? (kernels ? definition.behaviour.wasm : undefined);
  const checked = async (loading: Promise<LoadedModule>): Promise<LoadedModule> => {
    if (kernels) checkModule(definition, await loading);
    return loading;
  };
  const prebuilt = (): Promise<LoadedModule> => checked((core ??= loadModule(coreUrl())));
  if (!source) return prebuilt();
  // With no kernels a simulation runs without the module that it names, only slower.
  return given || hasKernels(definition) ? checked(loadModule(source)) : checked(loadModule(source)).catch(prebuilt);
}

/** The assets that a definition or its older rules declare. */
export function assetsOf(definition: Definition): string[] {
  const kept = [definition, ...((definition.behaviour.older ?? []) as readonly Definition[])];
  return [...new Set(kept.flatMap(({ schema }) => schema.assets))];
}

/**
 * Compiles a simulation's module. It is the only step that is asynchronous.
 *
 * @example
 * ```ts
 * import { load } from "retick";
 * import { arena } from "retick/arena";
 *
 * const simulation = await load(arena);
 * const session = simulation.start({ seed: 7 });
 * ```
 */
export async function load<S extends SimulationShape>(
  definition: Definition<S>,
  options: LoadOptions<NoInfer<S>> = {},
): Promise<Simulation<S>> {
  if (!isDefinition(definition)) throw new RetickError("usage", "`load` needs what `defineSimulation` returns.");
  if (definition.engine !== RetickError) {
    const message = `"${definition.id}" was defined with another copy of retick than the one that loads it.`;
    throw new RetickError("usage", `${message} Keep one copy installed, and import it everywhere as an ES module.`);
  }
  checkOptions(options, ["assets", "wasm", "kernels", "compiled"], ["supply"]);
  const { kernels = true, compiled = true, assets: given = {} } = options;
  const earlier = (definition.behaviour.older ?? []) as readonly Definition[];
  const declared = assetsOf(definition);
  for (const name of Object.keys(given)) {
    if (!declared.includes(name)) throw new RetickError("settings", unknownName("asset", name, declared));
  }
  const assets = copyAssets(definition, given);
  const module = await moduleFor(definition, kernels, options.wasm);
  if (kernels && !options.wasm) checkFresh(definition, module);
  const older: Simulation[] = [];
  for (const rules of earlier) {
    // Every module holds the core, which is all that rules with no kernels need.
    const own = hasKernels(rules) && kernels ? await moduleFor(rules, kernels) : module;
    older.push(new Simulation(rules, own, copyAssets(rules, given)));
  }
  const supply =
    kernels && compiled
      ? (options.supply ?? supplyIn(module, definition, options.wasm ?? definition.behaviour.wasm))
      : undefined;
  return new Simulation(definition, module, assets, older, supply);
}
