import { existsSync } from "node:fs";
import { register } from "node:module";
import { pathToFileURL } from "node:url";
import { messageOf, RetickError } from "../../errors.ts";
import type { Definition } from "../../sim/definition.ts";
import { isDefinition } from "../../sim/load.ts";

let hasHooks = false;

/** Gives the default export of a .ts or .js module from anywhere. Its imports of retick get the copy that is running. */
export async function importDefault(file: string): Promise<unknown> {
  if (!hasHooks) register("./import-hooks.js", import.meta.url);
  hasHooks = true;
  const exports: { default?: unknown } = await import(pathToFileURL(file).href).catch((cause: unknown) => {
    throw new RetickError("definition", `${file} cannot be loaded: ${messageOf(cause)}`, { cause });
  });
  return exports.default;
}

export async function importSimulation(file: string): Promise<Definition> {
  if (!existsSync(file))
    throw new RetickError("io", `The simulation ${file} does not exist. Check the path given to --sim.`);
  const definition = await importDefault(file);
  if (isDefinition(definition)) return definition;
  throw new RetickError("definition", `${file} has no simulation. Write \`export default defineSimulation({ … })\`.`);
}
