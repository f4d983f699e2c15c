// The package as strangers get it. These tests install from the registry.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build as bundle } from "esbuild";
import { build, createServer, preview } from "vite";
import { beforeAll, describe, expect, it, vi } from "vitest";
import { ROOT, tempFolder } from "../support/cli.ts";
import { openPage } from "./chromium.ts";
import { install, pack, run } from "./packed.ts";

vi.setConfig({ testTimeout: 600_000, hookTimeout: 600_000 });

const outside = tempFolder();
const retick = (cwd, ...args) => JSON.parse(run(cwd, "npx", "--no", "retick", ...args, "--json"));

let tarball, packed;
beforeAll(() => {
  tarball = pack(outside);
  packed = install(join(outside, "packed"), tarball);
});

describe("the package", () => {
  it("runs the demo when installed from its tarball", () => {
    expect(retick(packed, "demo").status).toBe("ok");
  });

  it("runs the demo when installed from a git URL", () => {
    expect(retick(install(join(outside, "cloned"), `git+${pathToFileURL(ROOT)}`), "demo").status).toBe("ok");
  });

  it("verifies a batch under tsx, whose loader the threads inherit", () => {
    const source = `import { verifyBatch } from "retick/node";
      for await (const { status } of verifyBatch(import.meta.resolve("retick/arena"), ["run.rtk"])) console.log(status);`;
    writeFileSync(join(packed, "batch.ts"), source);
    retick(packed, "record", "--ticks", "60", "-o", "run.rtk");
    run(packed, "npm", "install", "tsx");
    expect(run(packed, "npx", "tsx", "batch.ts")).toBe("ok\n");
  });

  it("passes publint, and its types resolve under NodeNext", () => {
    expect(run(ROOT, "npx", "publint", "--strict", tarball)).toMatch(/All good/);
    expect(run(ROOT, "npx", "attw", "--profile", "esm-only", tarball)).toMatch(/node16 \(from ESM\)/);
  });

  it("has an entry point that pulls in no Node, queue or viewer code", async () => {
    const stdin = {
      contents: 'export * from "retick"; export * from "retick/math"; export * from "retick/arena";',
      resolveDir: packed,
    };
    const { metafile } = await bundle({
      stdin,
      bundle: true,
      write: false,
      metafile: true,
      format: "esm",
      platform: "browser",
    });
    const paths = Object.keys(metafile.inputs);
    const packages = new Set(paths.flatMap((path) => /.*node_modules\/((@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []));
    expect([...packages].sort()).toEqual([
      "@noble/hashes",
      "bitecs",
      "crc-32",
      "fflate",
      "flatbuffers",
      "jsep",
      "retick",
    ]);
    expect(paths.filter((path) => /retick\/dist\/(node|compiler|vite|cli|page)\b/.test(path))).toEqual([]);
  });
});

describe("a project from `retick init`", () => {
  const project = join(outside, "project");
  const run120 = (...args) => retick(project, "run", "--sim", "simulation.ts", "--ticks", "120", ...args);
  beforeAll(() => {
    retick(packed, "init", project);
    run(project, "npm", "install");
  });

  it("passes its tests, with equal hashes on both backends", () => {
    expect(run(project, "npm", "test")).toMatch(/2 passed/);
    expect(run120("--backend", "ts").stateHash).toBe(run120("--backend", "wasm").stateHash);
  });

  it.each(["record", "verify", "parity", "check"])("has a working `npm run %s`", (script) => {
    expect(run(project, "npm", "run", script)).toContain(`retick ${script}`);
  });

  const loopback = { host: "127.0.0.1", port: 0 };
  it.each([
    ["built", async (config) => (await build(config), preview({ ...config, preview: loopback }))],
    ["served", async (config) => (await createServer({ ...config, server: loopback })).listen()],
  ])("runs compiled in Chromium when %s by Vite, to Node's hash", async (_, serve) => {
    writeFileSync(
      join(project, "index.html"),
      '<link rel="icon" href="data:,"><script type="module" src="./main.ts"></script>',
    );
    writeFileSync(
      join(project, "main.ts"),
      `import { botInputs, load } from "retick";
      import game from "./simulation.ts";
      load(game).then((simulation) => {
        const session = simulation.start();
        while (session.ticks < 120) session.tick(botInputs(session));
        document.body.innerHTML = "<output>" + session.pipeline.execution.compiledRun() + " " + session.stateHash + "</output>";
      });`,
    );
    const server = await serve({ root: project, logLevel: "error" });
    try {
      const page = await openPage(server.resolvedUrls.local[0]);
      expect(await page.textContent("output")).toBe(`moveNet,drift,catchSparks ${run120().stateHash}`);
    } finally {
      await server.close();
    }
  });

  it("has its systems compiled under vitest", () => {
    const source = `import { load } from "retick"; import { expect, test } from "vitest"; import game from "./simulation.ts";
      test("compiled", async () => {
        const systems = (await load(game)).start().pipeline.execution.describe();
        expect(systems.map(({ as }) => as)).toEqual(["compiled", "compiled", "compiled"]);
      });`;
    writeFileSync(join(project, "compiled.test.js"), source);
    expect(run(project, "npx", "vitest", "run", "compiled")).toMatch(/1 passed/);
  });
});
