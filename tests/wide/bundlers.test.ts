// The packed package under other bundlers than the tests' own, with no configuration. They install from the registry.

import { join } from "node:path";
import { load } from "retick";
import { arena } from "retick/arena";
import { beforeAll, expect, it, vi } from "vitest";
import { launch, put, until } from "../batch/support.ts";
import { tempFolder } from "../support/cli.ts";
import { openPage } from "./chromium.ts";
import { env, install, pack, run } from "./packed.ts";

vi.setConfig({ testTimeout: 600_000, hookTimeout: 600_000 });

// It needs both of the package's own modules: the core, and the arena's.
const PROGRAM = `import { defineSimulation, load, t } from "retick";
  import { arena } from "retick/arena";
  const counter = defineSimulation({ id: "counter", resources: { Count: { total: t.u32 } }, systems: [({ Count }) => void Count.total++] });
  Promise.all([load(counter), load(arena)]).then(
    (simulations) => {
      const [first, second] = simulations.map((simulation) => simulation.start());
      for (const session of [first, second]) session.tick();
      return first.world.Count.total + " " + second.stateHash;
    },
    String,
  ).then((text) => (document.body.innerHTML = "<output>" + text + "</output>"));`;
const pageOf = (script) => `<link rel="icon" href="data:,"><body><script type="module" src="${script}"></script>`;

const outside = tempFolder();
const project = join(outside, "project");
let expected;
beforeAll(async () => {
  install(project, pack(outside), "vite6@npm:vite@6", "vite7@npm:vite@7", "webpack@5.99", "webpack-cli@6");
  const session = (await load(arena)).start();
  session.tick();
  expected = `1 ${session.stateHash}`;
});

async function shownBy(vite, cwd, ...args) {
  const command = [join(project, "node_modules", vite, "bin/vite.js"), ...args, "--host", "127.0.0.1"];
  const server = launch(process.execPath, command, { cwd, env: { ...env, NO_COLOR: "1", NODE_ENV: "development" } });
  const [url] = await until(() => /http:\/\/127\S+/.exec(server.stdout));
  return (await openPage(url)).textContent("output", { timeout: 120_000 }).finally(() => server.child.kill());
}

it.each([
  ["vite6", "."],
  ["vite7", "."],
  ["vite7", "packages/game"],
])("runs in the dev server of %s, from the folder %s", async (vite, folder) => {
  const root = join(project, folder);
  put(join(root, "index.html"), pageOf("./main.js"));
  put(join(root, "main.js"), PROGRAM);
  if (folder !== ".") {
    // A workspace, whose packages are installed above it.
    put(join(root, "package.json"), '{ "type": "module" }');
    run(project, "npm", "pkg", "set", "workspaces[0]=packages/*");
  }
  expect(await shownBy(vite, root, "--force")).toBe(expected);
});

it("runs when bundled by webpack", async () => {
  put(join(project, "src/index.js"), PROGRAM);
  expect(run(project, "npx", "webpack", "--mode", "production", "--no-optimization-minimize")).not.toMatch(
    /ERROR|Critical/,
  );
  put(join(project, "dist/index.html"), pageOf("./main.js").replace('type="module"', "defer"));
  expect(await shownBy("vite7", project, "preview")).toBe(expected);
});
