import { execFileSync } from "node:child_process";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { retick, ROOT, tempFolder } from "./cli.ts";

export const counter = (step) => `import { defineSimulation, t } from "retick";
  export default defineSimulation({
    id: "counter",
    resources: { Count: { total: t.u32 } },
    systems: [function add({ Count }) { Count.total += ${step}; }],
    result: ({ Count }) => ({ total: Count.total }),
  });`;

const built = (file) => JSON.stringify(pathToFileURL(join(ROOT, "dist/compiler", file)));
const PLANTING = `
  import { cacheKeyOf, writeCached } from ${built("cache.js")};
  import { compileSimulation } from ${built("compile-simulation.js")};
  import { importTracked } from ${built("load/import-simulation.js")};
  const [one, two] = [await importTracked("one.ts"), await importTracked("two.ts")];
  writeCached(cacheKeyOf(one), compileSimulation(two).sections);`;

/**
 * Compiled code gives the source's results, so no result shows that it ran. Here the cache's entry for one.ts, which
 * counts in ones, was built from two.ts, which counts in twos. two.rtk and copy.rtk are ten ticks of that.
 */
export function plantedCache() {
  const cwd = tempFolder();
  const env = { ...process.env, RETICK_CACHE: join(cwd, "cache") };
  for (const [name, text] of Object.entries({ "one.ts": counter(1), "two.ts": counter(2), "plant.mjs": PLANTING }))
    writeFileSync(join(cwd, name), text);
  execFileSync(process.execPath, ["plant.mjs"], { cwd, env });
  retick(["record", "--sim", "two.ts", "--ticks", 10, "--check-every", 1, "-o", "two.rtk"], { cwd, env });
  copyFileSync(join(cwd, "two.rtk"), join(cwd, "copy.rtk"));
  return { cwd, env };
}
