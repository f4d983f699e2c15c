import type { Command } from "commander";
import { print, printJson } from "../reports/output.ts";

async function init(folder: string, flags: { engine?: string; json?: boolean }): Promise<void> {
  const files = await (await import("../../node/files/init-project.ts")).initProject(folder, flags.engine);
  if (flags.json) return printJson({ folder, files });
  print(
    `Wrote ${files.length} files to ${folder}. In that folder, run:`,
    "",
    "  npm install",
    "  npm run play",
    "  npm test",
  );
}

export function declareInit(program: Command): void {
  program
    .command("init")
    .description("write a small game to start from, with its determinism tests")
    .argument("<dir>", "the project's folder")
    .option("--engine <specifier>", "where npm gets retick from (default: a copy of this one, in vendor/)")
    .option("--json", "print one JSON document")
    .action(init);
}
