import { dirname, join, relative } from "node:path";
import type { Command } from "commander";
import { openDefinition } from "../flags/open-run.ts";
import { count, print, printJson } from "../reports/output.ts";

interface Flags {
  readonly sim: string;
  readonly kernels?: string;
  readonly out?: string;
  readonly json?: boolean;
}

async function build(flags: Flags): Promise<void> {
  const definition = await openDefinition(flags);
  const { buildKernels, kernelsOf } = await import("../../compiler/kernels/build.ts");
  if (kernelsOf(definition).length === 0) {
    return flags.json
      ? printJson({ kernels: [] })
      : print(`No system of "${definition.id}" names a kernel, so it needs no build.`);
  }
  const kernels = flags.kernels ?? join(dirname(flags.sim), "assembly", "index.ts");
  const built = await buildKernels(definition, { kernels, out: flags.out });
  if (flags.json) printJson(built);
  else
    print(
      `Built ${relative("", built.module)} (${count(built.bytes)} bytes) with the kernels ${built.kernels.join(", ")}.`,
    );
}

export function declareBuild(program: Command): void {
  program
    .command("build")
    .description("generate a simulation's AssemblyScript accessors and compile its kernels")
    .option("--sim <file>", "the simulation's module", "simulation.ts")
    .option("--kernels <file>", "the file that exports the kernels (default: assembly/index.ts beside the simulation)")
    .option("-o, --out <file>", "where the module goes (default: the definition's `wasm`)")
    .option("--json", "print one JSON document")
    .action(build);
}
