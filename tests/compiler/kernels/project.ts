import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { retick, ROOT, tempFolder } from "../../support/cli.ts";

/** A user's project outside the checkout, from a fixture if one is named. */
export function project(fixture) {
  const folder = tempFolder();
  if (fixture) cpSync(join(ROOT, "tests/fixtures", fixture), folder, { recursive: true });
  const run = (...args) => retick(args, { cwd: folder });
  return {
    folder,
    run,
    read: (path) => readFileSync(join(folder, path)),
    write(path, contents) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), contents);
    },
    build() {
      const { status, stderr, stdout } = run("build", "--json");
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
      return JSON.parse(stdout);
    },
  };
}
