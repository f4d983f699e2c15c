// Node's module hooks for a user's simulation. They run on a thread of their own.

import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { InitializeHook, LoadHook, ResolveHook } from "node:module";
import { fileURLToPath } from "node:url";
import type { MessagePort } from "node:worker_threads";

/** An import, or a module that was loaded. A CommonJS module has no digest, since Node reads it later. */
export type Sighting = { readonly url: string } & (
  { readonly parent: string } | { readonly digest: string | undefined }
);

/** The packages of which a simulation must share this engine's copy. */
const SHARED = /^(retick|bitecs)(\/|$)/;
const TYPESCRIPT = /\.m?ts$/;

let sightings: MessagePort | undefined;
const report = (sighting: Sighting): void => sightings?.postMessage(sighting);

export const digestOf = (data: Uint8Array | string): string => createHash("sha256").update(data).digest("hex");

export const initialize: InitializeHook<MessagePort | undefined> = (port) => void (sightings = port);

export const resolve: ResolveHook = async (specifier, context, next) => {
  if (SHARED.test(specifier)) return next(specifier, { ...context, parentURL: import.meta.url });
  const resolved = await resolveOwn(specifier, context, next);
  if (context.parentURL && resolved.url.startsWith("file:")) report({ url: resolved.url, parent: context.parentURL });
  // TypeScript lets JSON be imported with no attribute, and esbuild drops one for Node 20.
  const isJson = TYPESCRIPT.test(context.parentURL ?? "") && resolved.url.endsWith(".json");
  return isJson ? { ...resolved, importAttributes: { type: "json" } } : resolved;
};

const resolveOwn: ResolveHook = async (specifier, context, next) => {
  if (!specifier.startsWith(".") || !TYPESCRIPT.test(context.parentURL ?? "")) return next(specifier, context);
  // TypeScript lets an import name a .ts file by .js, or with no extension.
  for (const candidate of [specifier.replace(/\.(m?)js$/, ".$1ts"), `${specifier}.ts`, `${specifier}/index.ts`]) {
    const resolved = await Promise.resolve(next(candidate, context)).catch(() => undefined);
    if (resolved) return resolved;
  }
  return next(specifier, context);
};

export const load: LoadHook = async (url, context, next) => {
  if (!url.startsWith("file:")) return next(url, context);
  if (!TYPESCRIPT.test(new URL(url).pathname)) {
    const loaded = await next(url, context);
    report({ url, digest: loaded.source ? digestOf(loaded.source as Uint8Array) : undefined });
    return loaded;
  }
  const { transform } = await import("esbuild");
  const sourcefile = fileURLToPath(url);
  // A system that is a plain function is known by its name.
  const options = { loader: "ts", format: "esm", target: "node20", keepNames: true, sourcemap: "inline" } as const;
  const text = await readFile(sourcefile, "utf8");
  report({ url, digest: digestOf(text) });
  const { code } = await transform(text, { ...options, sourcefile });
  return { format: "module", source: code, shortCircuit: true };
};
