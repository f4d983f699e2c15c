import { resolve } from "node:path";
import { build, context, type BuildFailure, type BuildOptions, type Plugin } from "esbuild";
import { messageOf, RetickError } from "../../errors.ts";
import type { PageParts } from "./site.ts";

const shareEngine = ({ modules }: PageParts): Plugin => ({
  name: "share-engine",
  setup(bundler) {
    bundler.onResolve({ filter: /^(retick|bitecs)(\/|$)/ }, ({ path }) =>
      path in modules
        ? { path: `./${modules[path]}`, external: true }
        : { errors: [{ text: `"${path}" is not there in a browser` }] },
    );
  },
});

function optionsFor(file: string, ...plugins: Plugin[]): BuildOptions & { write: false } {
  return {
    entryPoints: [resolve(file)],
    plugins,
    bundle: true,
    format: "esm",
    target: "es2022",
    // A system that is a plain function is known by its name.
    keepNames: true,
    sourcemap: "inline",
    logLevel: "silent",
    write: false,
  };
}

function explain(file: string, failure: unknown): string {
  const [first] = (failure as Partial<BuildFailure>).errors ?? [];
  const text = first?.text ?? messageOf(failure);
  const place = first?.location ? `${first.location.file}:${first.location.line}: ` : "";
  const remedy = /"node:|in a browser/.test(text) || first?.notes.some((note) => /node/.test(note.text));
  return `${file} cannot be bundled for the browser: ${place}${text}.${remedy ? " Keep what needs Node out of it." : ""}`;
}

/** Makes one module for the page of a user's simulation and all that it imports, apart from the engine. */
export async function bundleSimulation(file: string, page: PageParts): Promise<Uint8Array> {
  const { outputFiles } = await build(optionsFor(file, shareEngine(page))).catch((cause: unknown) => {
    throw new RetickError("build", explain(file, cause), { cause });
  });
  return outputFiles[0].contents;
}

/** Bundles now and after each save, until the process ends. A text is why that failed. */
export async function watchSimulation(
  file: string,
  page: PageParts,
  onBundle: (bundle: Uint8Array | string) => void,
): Promise<void> {
  const report: Plugin = {
    name: "report",
    setup: (bundler) => bundler.onEnd((result) => onBundle(result.outputFiles?.[0]?.contents ?? explain(file, result))),
  };
  await (await context(optionsFor(file, shareEngine(page), report))).watch();
}
