// Compiles the modules that ship in the package. `npm run build` runs it after tsc.

import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ENGINE_ID_FILE } from "./cache.ts";
import { compile } from "./kernels/compile.ts";
import { digestOf } from "./load/import-hooks.ts";
import { PACKAGE_ROOT } from "./package-root.ts";

await mkdir(join(PACKAGE_ROOT, "wasm"), { recursive: true });
for (const name of ["core", "math-probe"]) {
  const module = await compile(`export * from "retick/assembly/${name}";`, PACKAGE_ROOT);
  await writeFile(join(PACKAGE_ROOT, "wasm", `${name}.wasm`), module);
}

const dist = join(PACKAGE_ROOT, "dist");
const scripts = (await readdir(dist, { recursive: true })).filter((name) => name.endsWith(".js")).sort();
await writeFile(
  ENGINE_ID_FILE,
  digestOf(Buffer.concat(await Promise.all(scripts.map((name) => readFile(join(dist, name)))))),
);
