// Bundles viewer/ into dist/page, a flat folder that any static host can serve. `npm run build` runs it last.

import { copyFile, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { PACKAGE_ROOT } from "../../compiler/package-root.ts";

const inPackage = (...path: string[]): string => join(PACKAGE_ROOT, ...path);
const outdir = inPackage("dist/page");
const ENGINE = {
  retick: "./src/index.ts",
  "retick/math": "./src/math/index.ts",
  "retick/arena": "./src/systems/index.ts",
};

async function licenceOf(name: string): Promise<string> {
  const folder = inPackage("node_modules", name);
  const file = (await readdir(folder)).find((entry) => /^licen[cs]e/i.test(entry));
  const { license } = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
  return `== ${name} (${license})\n\n${file ? await readFile(join(folder, file), "utf8") : ""}`;
}

const { metafile, outputFiles } = await build({
  absWorkingDir: PACKAGE_ROOT,
  entryPoints: [
    { in: "./viewer/main.tsx", out: "main" },
    { in: "./viewer/jobs/worker.ts", out: "worker" },
    { in: "./viewer/styles/page.css", out: "page" },
    // A user's simulation imports these, and splitting gives them the page's own chunks.
    { in: "bitecs", out: "bitecs" },
    ...Object.entries(ENGINE).map(([name, file]) => ({ in: file, out: name.replace("/", "-") })),
  ],
  alias: ENGINE,
  outdir,
  bundle: true,
  splitting: true,
  format: "esm",
  target: "es2022",
  minify: true,
  metafile: true,
  write: false,
});

await rm(outdir, { recursive: true, force: true });
await mkdir(outdir, { recursive: true });
for (const { path, contents } of outputFiles) await writeFile(path, contents);
for (const name of ["index.html", "icon.svg", "site.json"])
  await copyFile(inPackage("viewer", name), join(outdir, name));
for (const name of ["core.wasm", "arena.wasm"]) await copyFile(inPackage("wasm", name), join(outdir, name));

const packageOf = (input: string): string[] => /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(input)?.slice(1) ?? [];
const bundled = [...new Set(Object.keys(metafile.inputs).flatMap(packageOf))].sort();
await writeFile(join(outdir, "licences.txt"), (await Promise.all(bundled.map(licenceOf))).join("\n\n"));
