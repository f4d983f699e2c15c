import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/cli.ts";

// A user's shell has none of the variables that npm sets for a script.
export const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_(registry|cache))|VITEST|NODE_ENV)/.test(name)),
);

export const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

/** Gives the tarball. Its scripts would build again, under the other tests. */
export function pack(folder) {
  const [{ filename }] = JSON.parse(
    run(ROOT, "npm", "pack", "--json", "--ignore-scripts", "--pack-destination", folder),
  );
  return join(folder, filename);
}

export function install(folder, ...specifiers) {
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  run(folder, "npm", "install", ...specifiers);
  return folder;
}
