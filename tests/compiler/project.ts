import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { retick, ROOT, tempFolder } from "../support/cli.ts";
import { counter } from "../support/planted-cache.ts";

const PROGRAM = join(ROOT, "tests/compiler/fixtures/program.js");

/** A simulation that counts in steps, in a folder with its own cache. */
export function project(step = "export const STEP = 1;") {
  const cwd = tempFolder();
  const cache = join(cwd, "cache");
  const write = (name, text) => writeFileSync(join(cwd, name), text);
  const options = (env) => ({ cwd, env: { ...process.env, RETICK_CACHE: cache, ...env } });
  write("simulation.ts", `import { STEP } from "./step.ts";\n${counter("STEP")}`);
  write("step.ts", step);
  return {
    cache,
    write,
    command: (args, env) => retick(args.split(" "), options(env)),
    program: async (way, env) =>
      JSON.parse((await promisify(execFile)(process.execPath, [PROGRAM, way], options(env))).stdout),
  };
}
