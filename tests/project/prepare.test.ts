import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ROOT, tempFolder } from "../support/cli.ts";
import { env } from "../wide/packed.ts";

it("`npx retick` in a checkout builds only if nothing has been built, and `npm pack` always does", () => {
  const cwd = tempFolder();
  const { name, version, scripts } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const build = `node -e "fs.appendFileSync('builds', '+'); fs.writeFileSync('dist/page/index.html', '')"`;
  const manifest = { name, version, bin: { retick: "main.js" }, scripts: { prepare: scripts.prepare, build } };
  mkdirSync(join(cwd, "dist/page"), { recursive: true });
  writeFileSync(join(cwd, "package.json"), JSON.stringify(manifest));
  writeFileSync(join(cwd, "main.js"), "#!/usr/bin/env node\n");
  const buildsAfter = (command, ...args) => {
    const own = { npm_config_cache: join(cwd, "cache"), npm_config_offline: "true" };
    execFileSync(command, args, { cwd, env: { ...env, ...own }, stdio: "pipe" });
    return readFileSync(join(cwd, "builds"), "utf8").length;
  };
  expect([buildsAfter("npx", "retick"), buildsAfter("npx", "retick")]).toEqual([1, 1]);
  expect(buildsAfter("npm", "pack", "--dry-run")).toBe(2);
});
