import { isatty } from "node:tty";
import type { Command } from "commander";
import { RetickError } from "../../errors.ts";
import { openSimulation } from "../flags/open-run.ts";
import { withSimOptions, type SimFlags } from "../flags/options.ts";

async function serve(flags: SimFlags): Promise<void> {
  if (isatty(0)) throw new RetickError("usage", "The Python package starts this command. See docs/python.md.");
  const { serveWorlds } = await import("../../node/worlds/serve.ts");
  await serveWorlds(() => openSimulation({ ...flags, waitsForCompiler: true }));
}

export function declareWorlds(program: Command): void {
  const command = program.command("worlds", { hidden: true }).description("step live worlds for the Python package");
  withSimOptions(command).action(serve);
}
