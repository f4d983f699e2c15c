// Compiles the modules that ship in the package. `npm run build` runs it after tsc.

import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { compile } from "./kernels/compile.ts";
import { PACKAGE_ROOT } from "./package-root.ts";

await mkdir(join(PACKAGE_ROOT, "wasm"), { recursive: true });
for (const name of ["core", "math-probe"]) {
  const module = await compile(`export * from "retick/assembly/${name}";`, PACKAGE_ROOT);
  await writeFile(join(PACKAGE_ROOT, "wasm", `${name}.wasm`), module);
}
