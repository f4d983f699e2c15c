import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, tempFolder } from "../support/cli.ts";

// The plugin starts a thread, which runs the built package.
export const { retick: plugin } = await import("../../dist/vite.js");

export const simulationWith = (exporting) => `import { defineSimulation, t } from "retick";
  import { STEP } from "./rules.ts";
  function add({ Count }): void { Count.total += STEP; }
  const game = defineSimulation({ id: "counter", resources: { Count: { total: t.u32 } }, systems: [add] });
  ${exporting}`;

const PROGRAM = `import { load } from "retick";
  import game from "./simulation.ts";
  const session = (await load(game)).start();
  while (session.ticks < 10) session.tick();
  const [{ name, as, hasRunInWasm }] = session.pipeline.execution.describe();
  export const outcome = [name, as, hasRunInWasm, session.world.Count.total].join(" ");`;

/** A program that knows nothing of the compiler, in a folder where this checkout is installed. */
export function viteProject(files = {}, root = tempFolder()) {
  const write = (name, text) => writeFileSync(join(root, name), text);
  mkdirSync(join(root, "node_modules"));
  symlinkSync(ROOT, join(root, "node_modules/retick"));
  const usual = {
    "package.json": '{ "type": "module" }',
    "rules.ts": "export const STEP: number = 1;",
    "simulation.ts": simulationWith("export default game;"),
    "program.ts": PROGRAM,
  };
  for (const [name, text] of Object.entries({ ...usual, ...files }))
    if (!existsSync(join(root, name))) write(name, text);
  const warnings = [];
  const ignore = () => {};
  const logger = { info: ignore, warnOnce: ignore, clearScreen: ignore, hasErrorLogged: () => false };
  const customLogger = { ...logger, warn: (text) => warnings.push(text), error: (text) => warnings.push(text) };
  return { root, write, warnings, config: { root, configFile: false, customLogger, plugins: [plugin()] } };
}
