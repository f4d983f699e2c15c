// Compiled systems are kept in the user's cache folder, under a digest of all that they were built from. The cache only
// ever saves time: an entry that is missing, damaged or cannot be written is built again.

import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { threadId } from "node:worker_threads";
import { CompiledModule } from "../wasm/compiled-format.ts";
import { MODULE_HEADER } from "./emit/sections.ts";
import { digestOf } from "./load/import-hooks.ts";
import type { Imported } from "./load/import-simulation.ts";
import { PACKAGE_ROOT } from "./package-root.ts";

/** A digest of the engine's own code, which `npm run build` writes. */
export const ENGINE_ID_FILE = join(PACKAGE_ROOT, "wasm", "engine.id");
const DIGEST_LENGTH = 64;
const MOST_ENTRIES = 256;
const ENTRY = /^[\da-f]{64}\.compiled/;

export function cacheFolder(): string {
  const { RETICK_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return RETICK_CACHE || join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), ".cache"), "retick");
}

export const cacheKeyOf = ({ files }: Imported): string =>
  digestOf(JSON.stringify([readFileSync(ENGINE_ID_FILE, "utf8"), ...files]));
const fileOf = (key: string): string => join(cacheFolder(), `${key}.compiled`);
const sealOf = (key: string, sections: Uint8Array): string => digestOf(Buffer.concat([Buffer.from(key), sections]));

export function moduleOf(sections: Uint8Array): CompiledModule {
  return CompiledModule.in(new WebAssembly.Module(Buffer.concat([MODULE_HEADER, sections]))) as CompiledModule;
}

export function readCachedSections(key: string): Uint8Array | undefined {
  try {
    const bytes = readFileSync(fileOf(key));
    const sections = bytes.subarray(DIGEST_LENGTH);
    return bytes.toString("latin1", 0, DIGEST_LENGTH) === sealOf(key, sections) ? sections : undefined;
  } catch {
    return undefined;
  }
}

export function readCached(key: string): CompiledModule | undefined {
  const sections = readCachedSections(key);
  return sections && moduleOf(sections);
}

function evictOldest(folder: string): void {
  const files = readdirSync(folder).flatMap((name) => (ENTRY.test(name) ? join(folder, name) : []));
  if (files.length <= MOST_ENTRIES) return;
  const ages = new Map(files.map((file) => [file, statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0]));
  for (const file of files.sort((a, b) => (ages.get(b) ?? 0) - (ages.get(a) ?? 0)).slice(MOST_ENTRIES / 2))
    rmSync(file, { force: true });
}

/** Gives the error if it could not be written. A reader never sees half an entry. */
export function writeCached(key: string, sections: Uint8Array): unknown {
  const [file, partial] = [fileOf(key), `${fileOf(key)}.${process.pid}-${threadId}`];
  try {
    mkdirSync(cacheFolder(), { recursive: true });
    try {
      writeFileSync(partial, Buffer.concat([Buffer.from(sealOf(key, sections)), sections]));
      renameSync(partial, file);
    } finally {
      rmSync(partial, { force: true });
    }
    evictOldest(cacheFolder());
    return undefined;
  } catch (error) {
    return error;
  }
}
