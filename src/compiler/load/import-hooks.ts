// Node's module hooks for a user's simulation. They run on a thread of their own.

import { readFile } from "node:fs/promises";
import type { LoadHook, ResolveHook } from "node:module";
import { fileURLToPath } from "node:url";

/** The packages of which a simulation must share this engine's copy. */
const SHARED = /^(retick|bitecs)(\/|$)/;
const TYPESCRIPT = /\.m?ts$/;

export const resolve: ResolveHook = async (specifier, context, next) => {
  if (SHARED.test(specifier)) return next(specifier, { ...context, parentURL: import.meta.url });
  if (!specifier.startsWith(".") || !TYPESCRIPT.test(context.parentURL ?? "")) return next(specifier, context);
  // TypeScript lets an import name a .ts file by .js, or with no extension.
  for (const candidate of [specifier.replace(/\.(m?)js$/, ".$1ts"), `${specifier}.ts`, `${specifier}/index.ts`]) {
    const resolved = await Promise.resolve(next(candidate, context)).catch(() => undefined);
    if (resolved) return resolved;
  }
  return next(specifier, context);
};

export const load: LoadHook = async (url, context, next) => {
  if (!url.startsWith("file:") || !TYPESCRIPT.test(new URL(url).pathname)) return next(url, context);
  const { transform } = await import("esbuild");
  const sourcefile = fileURLToPath(url);
  // A system that is a plain function is known by its name.
  const options = { loader: "ts", format: "esm", target: "node20", keepNames: true, sourcemap: "inline" } as const;
  const { code } = await transform(await readFile(sourcefile, "utf8"), { ...options, sourcefile });
  return { format: "module", source: code, shortCircuit: true };
};
