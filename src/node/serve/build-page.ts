// Bundles viewer/ into dist/page, a flat folder that any static host can serve. `npm run build` runs it last.

import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { PACKAGE_ROOT } from "../../compiler/package-root.ts";
import { hashedName } from "./site-files.ts";
import { SITE_FILE, type Site } from "./site.ts";

const inPackage = (...path: string[]): string => join(PACKAGE_ROOT, ...path);
const outdir = inPackage("dist/page");
const ENGINE = {
  retick: "./src/index.ts",
  "retick/math": "./src/math/index.ts",
  "retick/arena": "./src/systems/index.ts",
};
/** A user's simulation imports these, and splitting gives them the page's own chunks. */
const SHARED = { ...ENGINE, bitecs: "bitecs" };
const stemOf = (name: string): string => name.replace("/", "_");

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
    ...Object.entries(SHARED).map(([name, file]) => ({ in: file, out: stemOf(name) })),
  ],
  entryNames: "[name]-[hash]",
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

const addressOf = (stem: string): string =>
  outputFiles.map(({ path }) => basename(path)).find((name) => name.startsWith(`${stem}-`)) as string;

async function copy(folder: string, name: string): Promise<string> {
  const bytes = await readFile(inPackage(folder, name));
  const address = hashedName(name, bytes);
  await writeFile(join(outdir, address), bytes);
  return address;
}

const page = {
  main: addressOf("main"),
  worker: addressOf("worker"),
  core: await copy("wasm", "core.wasm"),
  arena: await copy("wasm", "arena.wasm"),
  modules: Object.fromEntries(Object.keys(SHARED).map((name) => [name, addressOf(stemOf(name))])),
};
const site: Site = { name: "this build", page, recordings: [], kernels: {}, assets: {} };
await writeFile(join(outdir, SITE_FILE), JSON.stringify(site));

const packageOf = (input: string): string[] => /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(input)?.slice(1) ?? [];
const bundled = [...new Set(Object.keys(metafile.inputs).flatMap(packageOf))].sort();
await writeFile(join(outdir, "licences.txt"), (await Promise.all(bundled.map(licenceOf))).join("\n\n"));

// It goes last: the `prepare` script takes it as the sign of a finished build.
const html = (await readFile(inPackage("viewer/index.html"), "utf8"))
  .replace("main.js", page.main)
  .replace("page.css", addressOf("page"))
  .replace("icon.svg", await copy("viewer", "icon.svg"));
await writeFile(join(outdir, "index.html"), html);
