/**
 * The Vite plugin.
 *
 * @module retick/vite
 */

import { existsSync, realpathSync } from "node:fs";
import { basename, extname, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { checkOptions, RetickError, show } from "./errors.ts";
import { compilePortable, notCompiledText } from "./node/bundlers/compile-portable.ts";
import { nameDefaultExport } from "./node/bundlers/default-export.ts";
import { wholeModule } from "./node/bundlers/whole-module.ts";

export interface RetickPluginOptions {
  /** The module whose default export is the simulation, or several, from Vite's root. `simulation.ts` unless given. */
  readonly sim?: string | readonly string[];
}

/** For the `plugins` of a Vite or vitest configuration. */
export interface RetickPlugin {
  readonly name: string;
}

/** What the plugin uses of Vite, which is no dependency of this package. */
interface Config {
  readonly root: string;
  readonly command: "build" | "serve";
  readonly build: { readonly lib?: unknown };
}
interface Context {
  addWatchFile(file: string): void;
  warn(message: string): void;
  emitFile(asset: { type: "asset"; name: string; source: Uint8Array }): string;
}

const PREFIX = "virtual:retick-systems/";
const posix = (path: string): string => path.replaceAll("\\", "/");

/** `load` then finds the systems as it does in a module that `retick build` wrote. */
const attachingCode = (urlArguments: string, names: readonly object[]): string => `export default (definition) => {
  definition.behaviour.wasm = new URL(${urlArguments});
  ${JSON.stringify(names)}.forEach((names, at) => Object.assign(definition.systems[at] ?? {}, names));
};`;

function findModule(root: string, name: string): string {
  const file = resolve(root, name);
  if (existsSync(file)) return posix(realpathSync(file));
  throw new RetickError(
    "io",
    `The simulation ${file} does not exist. Name its module: retick({ sim: "src/game.ts" }).`,
  );
}

/**
 * Compiles a simulation's systems whenever Vite or vitest loads its module, so that `load(definition)` runs them as
 * WebAssembly. What cannot be compiled runs as TypeScript.
 *
 * @example
 * ```ts
 * import { retick } from "retick/vite";
 *
 * export default { plugins: [retick({ sim: "src/simulation.ts" })] };
 * ```
 */
export function retick(options: RetickPluginOptions = {}): RetickPlugin {
  checkOptions(options, ["sim"]);
  const names = [options.sim ?? "simulation.ts"].flat();
  if (names.some((name) => typeof name !== "string"))
    throw new RetickError("usage", `\`sim\` must be a path or a list of paths, not ${show(options.sim)}.`);
  let config: Config;
  let modules: string[] = [];
  // An edit that breaks the load hides the imports, and the edit that mends it must still be seen.
  const watched = new Map<string, Set<string>>();

  async function systemsOf(context: Context, file: string, isForServer: boolean): Promise<string> {
    const built = await compilePortable(file);
    const kernels = "kernels" in built && built.kernels?.startsWith("file:") ? [fileURLToPath(built.kernels)] : [];
    const files = new Set([...(watched.get(file) ?? []), ...built.files, ...kernels]);
    watched.set(file, files);
    for (const each of files) if (existsSync(each)) context.addWatchFile(posix(each));

    const source = "problem" in built ? built.problem : wholeModule(built);
    if ("problem" in built || typeof source === "string") {
      context.warn(notCompiledText(relative(config.root, file), String(source)));
      return "export default () => {};";
    }
    // Only a build for a page has somewhere to put a file.
    if (config.command === "serve" || isForServer || config.build.lib)
      return attachingCode(`"data:application/wasm;base64,${Buffer.from(source).toString("base64")}"`, built.names);
    const asset = context.emitFile({ type: "asset", name: `${basename(file, extname(file))}.wasm`, source });
    return attachingCode(`import.meta.ROLLUP_FILE_URL_${asset}, import.meta.url`, built.names);
  }

  const plugin = {
    name: "retick",
    // By then the module is JavaScript.
    enforce: "post",
    configResolved(resolved: Config): void {
      config = resolved;
      modules = names.map((name) => findModule(resolved.root, name));
    },
    resolveId: (id: string) => (id.startsWith(PREFIX) ? `\0${id}` : undefined),
    load(this: Context, id: string, { ssr = false } = {}): Promise<string> | undefined {
      const file = id.startsWith(`\0${PREFIX}`) ? modules[Number(id.slice(PREFIX.length + 1))] : undefined;
      return file === undefined ? undefined : systemsOf(this, file, ssr);
    },
    transform(this: Context, code: string, id: string): { code: string; map: null } | undefined {
      const index = modules.indexOf(id);
      if (index < 0) return undefined;
      const named = nameDefaultExport(code);
      if (!named) return void this.warn(notCompiledText(relative(config.root, id), "it has no default export."));
      const attaching = `import $attachSystems from "${PREFIX}${index}"; $attachSystems(${named.name});`;
      return { code: `${named.code}\n;${attaching}\n`, map: null };
    },
  };
  return plugin;
}
