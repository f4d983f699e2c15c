import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { messageOf, RetickError } from "../../errors.ts";
import { digestOf } from "../files/simulation-source.ts";
import type { Definition } from "../../sim/definition.ts";
import { VERSION } from "../../version.ts";
import type { Setup } from "./options.ts";

async function filesImportedBy(module: string): Promise<string[]> {
  const { build } = await import("esbuild");
  const folder = dirname(module);
  const { metafile } = await build({
    entryPoints: [module],
    absWorkingDir: folder,
    ...{ bundle: true, write: false, metafile: true, platform: "node", format: "esm", logLevel: "silent" },
    external: ["retick", "bitecs", "*.node"],
  }).catch((cause: unknown) => {
    throw new RetickError("definition", `The imports of ${module} cannot be followed: ${messageOf(cause)}`, { cause });
  });
  return Object.keys(metafile.inputs).map((name) => resolve(folder, name));
}

/** Covers retick's version, the module with all that it imports, the kernels and the assets, but no path or line ending. */
export async function fingerprintOf({ module, assets }: Setup, definition: Definition): Promise<string> {
  const sources: string[] = [];
  for (const file of await filesImportedBy(module)) {
    sources.push(digestOf((await readFile(file, "utf8")).replaceAll("\r\n", "\n")));
  }
  const kernels: string[] = [];
  for (const { behaviour } of [definition, ...((definition.behaviour.older ?? []) as readonly Definition[])]) {
    // The `ts` backend runs with no kernels built.
    if (behaviour.wasm) kernels.push(await readFile(behaviour.wasm).then(digestOf, () => "none"));
  }
  const given = Object.entries(assets).map(([name, bytes]) => `${name}=${digestOf(bytes)}`);
  return digestOf(JSON.stringify([VERSION, sources.sort(), kernels, given.sort()])).slice(0, 16);
}
