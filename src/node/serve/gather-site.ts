import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { basename } from "node:path";
import type { Backend } from "../../ecs/memory/world-memory.ts";
import { RetickError } from "../../errors.ts";
import { readInput } from "../files/files.ts";
import type { Definition } from "../../sim/definition.ts";
import { addSystems, describeSite } from "./add-systems.ts";
import type { Site } from "./site.ts";

const PAGE = new URL("../../../dist/page/", import.meta.url);

/** Contents by address. A promise is a file that is still being built. */
export type Files = Map<string, Uint8Array | Promise<Uint8Array>>;

export interface SiteSources {
  readonly recordings: readonly string[];
  /** A user's module, and its default export. */
  readonly simulation?: { readonly file: string; readonly definition: Definition };
  readonly assets: Readonly<Record<string, Uint8Array>>;
  readonly backend?: Backend;
  readonly compile: boolean;
  onNotice(text: string): void;
}

async function readPage(): Promise<Files> {
  if (!existsSync(new URL("index.html", PAGE))) {
    throw new RetickError("build", "The page has not been built. Run `npm run build` in retick's folder.");
  }
  const files: Files = new Map();
  for (const name of await readdir(PAGE)) files.set(name, await readFile(new URL(name, PAGE)));
  return files;
}

async function addSimulation(files: Files, file: string, definition: Definition): Promise<Partial<Site>> {
  files.set("simulation.js", await (await import("./bundle-simulation.ts")).bundleSimulation(file));
  const kernels: Record<number, string> = {};
  for (const { rules, behaviour } of [definition, ...((definition.behaviour.older ?? []) as readonly Definition[])]) {
    // The ts backend runs before anything has been built.
    if (!behaviour.wasm || !existsSync(behaviour.wasm)) continue;
    files.set((kernels[rules] = `kernels/${rules}.wasm`), await readFile(behaviour.wasm));
  }
  return { simulation: "simulation.js", kernels };
}

/** Reads the page and all that it is to show. No request then reaches the file system. */
export async function gatherSite(sources: SiteSources): Promise<Files> {
  const { recordings, simulation, assets, backend, compile, onNotice } = sources;
  const files = await readPage();
  const add = (url: string, bytes: Uint8Array): string => (files.set(url, bytes), url);
  const areNamesDistinct = new Set(recordings.map((file) => basename(file))).size === recordings.length;
  const site: Site = {
    recordings: await Promise.all(
      recordings.map(async (file, index) => ({
        name: areNamesDistinct ? basename(file) : file,
        url: add(`recordings/${index}.rtk`, await readInput(file, "The recording")),
      })),
    ),
    assets: Object.fromEntries(Object.entries(assets).map(([name, bytes], at) => [name, add(`assets/${at}`, bytes)])),
    kernels: {},
    backend,
    compile,
    ...(simulation && (await addSimulation(files, simulation.file, simulation.definition))),
  };
  const compiles = simulation && compile && backend !== "ts";
  return compiles ? addSystems(files, site, simulation.file, onNotice) : describeSite(files, site);
}

/** Waits for what is still being built. */
export async function finishedFiles(files: Files): Promise<Map<string, Uint8Array>> {
  await Promise.all(files.values());
  return new Map(await Promise.all([...files].map(async ([name, bytes]) => [name, await bytes] as const)));
}
