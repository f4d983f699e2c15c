import { resolve } from "node:path";
import { build, type BuildFailure, type Plugin } from "esbuild";
import { messageOf, RetickError } from "../../errors.ts";
import { SHARED_MODULES } from "./site.ts";

const shareEngine: Plugin = {
  name: "share-engine",
  setup(bundler) {
    bundler.onResolve({ filter: /^(retick|bitecs)(\/|$)/ }, ({ path }) =>
      path in SHARED_MODULES
        ? { path: `./${SHARED_MODULES[path]}`, external: true }
        : { errors: [{ text: `"${path}" is not there in a browser` }] },
    );
  },
};

function explain(failure: unknown): string {
  const [first] = (failure as Partial<BuildFailure>).errors ?? [];
  if (!first) return messageOf(failure);
  return first.location ? `${first.location.file}:${first.location.line}: ${first.text}` : first.text;
}

/** Makes one module for the page of a user's simulation and all that it imports, apart from the engine. */
export async function bundleSimulation(file: string): Promise<Uint8Array> {
  const { outputFiles } = await build({
    entryPoints: [resolve(file)],
    plugins: [shareEngine],
    bundle: true,
    format: "esm",
    target: "es2022",
    // A system that is a plain function is known by its name.
    keepNames: true,
    sourcemap: "inline",
    logLevel: "silent",
    write: false,
  }).catch((cause: unknown) => {
    const message = `${file} cannot be bundled for the browser: ${explain(cause)}. Keep what needs Node out of it.`;
    throw new RetickError("build", message, { cause });
  });
  return outputFiles[0].contents;
}
