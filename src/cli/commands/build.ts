import { relative } from "node:path";
import type { Command } from "commander";
import type { BuildOptions } from "../../compiler/build.ts";
import { EXIT, count, print, printJson, warn } from "../reports/output.ts";
import { describeSteps } from "../reports/steps.ts";

interface Flags extends BuildOptions {
  readonly sim: string;
  readonly strict?: boolean;
  readonly json?: boolean;
}

async function build(flags: Flags): Promise<void> {
  const imported = await (await import("../../compiler/load/import-simulation.ts")).importTracked(flags.sim);
  const { warnings, ...built } = await (await import("../../compiler/build.ts")).build(imported, flags);
  const { module, bytes = 0, kernels, systems, others } = built;
  warnings.forEach(warn);
  if (flags.json) printJson(built);
  else print(...describeSteps([...systems, ...others]));
  const contents = kernels.length > 0 ? ` with the kernels ${kernels.join(", ")}` : "";
  if (!flags.json && module) print(`Built ${relative("", module)} (${count(bytes)} bytes)${contents}.`);
  const left = [...systems, ...others].filter(({ as }) => as === "typescript");
  if (!flags.strict || left.length === 0) return;
  warn(`With --strict everything must compile, and this did not: ${left.map(({ name }) => name).join(", ")}.`);
  process.exitCode = EXIT.failed;
}

export function declareBuild(program: Command): void {
  program
    .command("build")
    .description("compile a simulation's systems to WebAssembly, and its kernels if it has any")
    .option("--sim <file>", "the simulation's module", "simulation.ts")
    .option("--kernels <file>", "the file that exports the kernels (default: assembly/index.ts beside the simulation)")
    .option("-o, --out <file>", "write a module with all of it, for `load` (default: the definition's `wasm`)")
    .option("--strict", "fail if anything is left to run as TypeScript")
    .option("--emit <file>", "write the compiled code as text, beside the source's line numbers")
    .option("--json", "print one JSON document")
    .action(build);
}
