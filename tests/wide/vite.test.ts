import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build, createServer, preview } from "vite";
import { describe, expect, it, onTestFinished } from "vitest";
import { project } from "../compiler/kernels/project.ts";
import { ROOT } from "../support/cli.ts";
import { viteProject } from "../vite/project.ts";
import { openPage } from "./chromium.ts";

const PAGE = {
  "index.html": '<link rel="icon" href="data:,"><output></output><script type="module" src="./main.ts"></script>',
  "main.ts": 'import { outcome } from "./program.ts"; document.querySelector("output").textContent = outcome;',
};
const LOOPBACK = { host: "127.0.0.1", port: 0 };

const shows = (page, text) => expect.poll(() => page.textContent("output"), { timeout: 60_000 }).toBe(text);

async function openBuilt(config) {
  await build(config);
  const server = await preview({ ...config, preview: LOOPBACK });
  onTestFinished(() => server.close());
  return openPage(server.resolvedUrls.local[0]);
}

describe("the Vite plugin, in Chromium", () => {
  it("runs compiled systems in development, and the new ones after an edit", async () => {
    const { root, config, write } = viteProject(PAGE);
    const server = await createServer({ ...config, server: { ...LOOPBACK, fs: { allow: [root, ROOT] } } });
    onTestFinished(() => server.close());
    const page = await openPage((await server.listen()).resolvedUrls.local[0]);
    await shows(page, "add compiled true 10");
    write("rules.ts", "export const STEP = 3;");
    await shows(page, "add compiled true 30");
    write("simulation.ts", readFileSync(join(root, "simulation.ts"), "utf8").replace("+= STEP", "+= 2 * STEP"));
    await shows(page, "add compiled true 60");
  });

  it("runs them from a minified build, which has no compiler in it", async () => {
    const { root, config } = viteProject(PAGE);
    await shows(await openBuilt({ ...config, build: { sourcemap: true } }), "add compiled true 10");
    const assets = join(root, "dist/assets");
    const maps = readdirSync(assets).filter((name) => name.endsWith(".map"));
    const sources = maps.flatMap((name) => JSON.parse(readFileSync(join(assets, name), "utf8")).sources);
    expect(sources).toContainEqual(expect.stringMatching(/dist\/sim\/load\.js$/));
    expect(sources.filter((name) => /dist\/(compiler|node)\/|acorn|esbuild/.test(name))).toEqual([]);
  });

  it("runs them beside kernels", async () => {
    const workshop = project("workshop");
    workshop.build();
    const program = `import { load } from "retick";
      import game from "./simulation.ts";
      const session = (await load(game, { assets: { table: new Uint8Array(256) } })).start();
      session.tick();
      const forms = session.pipeline.execution.describe().flatMap(({ as, hasRunInWasm }) => (hasRunInWasm ? as : []));
      export const outcome = [...new Set(forms)].sort().join(" ");`;
    const { config } = viteProject({ ...PAGE, "program.ts": program }, workshop.folder);
    await shows(await openBuilt(config), "compiled kernel");
  });
});
