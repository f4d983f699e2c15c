import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire, register } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { MessageChannel, receiveMessageOnPort, type MessagePort } from "node:worker_threads";
import { messageOf, RetickError } from "../../errors.ts";
import type { Definition } from "../../sim/definition.ts";
import { offerSource } from "../../sim/fingerprint/fingerprint.ts";
import { isDefinition } from "../../sim/load.ts";
import { digestOf, type Sighting } from "./import-hooks.ts";

/** A simulation, with what is known of the code that made it. */
export interface Imported {
  readonly file: string;
  readonly definition: Definition;
  /** All else that a program can reach of it: its other exports, and what loading put on `globalThis`. */
  readonly exports: Readonly<Record<string, unknown>>;
  /** By URL: a digest of each of its modules, as it was when it was loaded. */
  readonly files: ReadonlyMap<string, string>;
  /** False if some module is CommonJS or was loaded earlier, so that what it imports is not known. */
  readonly isFullySeen: boolean;
  sourceDigest(): string;
}

let sightings: MessagePort | undefined;
const importsByUrl = new Map<string, Set<string>>();
const digestsByUrl = new Map<string, string | undefined>();
const byUrl = new Map<string, Imported>();

function takeSightings(port: MessagePort): void {
  for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) {
    const sighting: Sighting = next.message;
    if ("parent" in sighting)
      importsByUrl.set(sighting.parent, (importsByUrl.get(sighting.parent) ?? new Set()).add(sighting.url));
    else digestsByUrl.set(sighting.url, sighting.digest);
  }
}

async function importAll(file: string): Promise<Record<string, unknown>> {
  if (!sightings) {
    const { port1, port2 } = new MessageChannel();
    register("./import-hooks.js", import.meta.url, { data: port2, transferList: [port2] });
    (sightings = port1).unref();
  }
  const exports = await import(pathToFileURL(file).href).catch((cause: unknown) => {
    throw new RetickError("definition", `${file} cannot be loaded: ${messageOf(cause)}`, { cause });
  });
  takeSightings(sightings);
  return exports;
}

/** Gives the default export of a .ts or .js module from anywhere. Its imports of retick get the copy that is running. */
export const importDefault = async (file: string): Promise<unknown> => (await importAll(file)).default;

/** Of a module and all that it imports, bundled and stripped, so that no comment, layout or path counts. */
export function digestOfSource(file: string): string {
  const { buildSync } = createRequire(import.meta.url)("esbuild") as typeof import("esbuild");
  const stripped = {
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: "none",
    treeShaking: false,
    tsconfigRaw: {},
  } as const;
  const output = { bundle: true, write: false, platform: "node", format: "esm", logLevel: "silent" } as const;
  try {
    const { outputFiles } = buildSync({
      entryPoints: [file],
      absWorkingDir: dirname(file),
      external: ["retick", "bitecs", "*.node"],
      ...stripped,
      ...output,
    });
    return digestOf(outputFiles[0].contents).slice(0, 16);
  } catch (cause) {
    throw new RetickError("definition", `The imports of ${file} cannot be followed: ${messageOf(cause)}`, { cause });
  }
}

function describe(url: string, definition: Definition, exports: Imported["exports"]): Imported {
  const urls = new Set([url]);
  for (const each of urls) for (const next of importsByUrl.get(each) ?? []) urls.add(next);
  const files = new Map(
    [...urls].map((each) => [each, digestsByUrl.get(each) ?? digestOf(readFileSync(new URL(each)))]),
  );
  const file = fileURLToPath(url);
  let digest: string | undefined;
  const sourceDigest = (): string => {
    try {
      return (digest ??= digestOfSource(file));
    } catch {
      // Node loads some modules that no bundler can follow.
      return (digest = digestOf([...files.values()].join()).slice(0, 16));
    }
  };
  offerSource(definition, sourceDigest);
  return {
    file,
    definition,
    exports,
    files,
    isFullySeen: [...urls].every((each) => digestsByUrl.get(each)),
    sourceDigest,
  };
}

export async function importTracked(file: string): Promise<Imported> {
  if (!existsSync(file))
    throw new RetickError("io", `The simulation ${file} does not exist. Check the path given to --sim.`);
  const globals = new Set(Object.keys(globalThis));
  const { default: definition, ...exports } = await importAll(file);
  if (!isDefinition(definition)) {
    throw new RetickError("definition", `${file} has no simulation. Write \`export default defineSimulation({ … })\`.`);
  }
  for (const name of Object.keys(globalThis))
    if (!globals.has(name)) exports[`globalThis.${name}`] = Reflect.get(globalThis, name);
  const url = pathToFileURL(realpathSync(file)).href;
  if (!byUrl.has(url)) byUrl.set(url, describe(url, definition, exports));
  return byUrl.get(url) as Imported;
}

export const importSimulation = async (file: string): Promise<Definition> => (await importTracked(file)).definition;
