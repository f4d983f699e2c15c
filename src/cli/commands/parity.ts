import { Option, type Command } from "commander";
import { FileSupply } from "../../compiler/file-supply.ts";
import { compareBackends } from "../../diagnose/parity.ts";
import { RetickError } from "../../errors.ts";
import { AGAINST_OPTION, diffBuilds } from "./diff-builds.ts";
import { describeDivergence } from "../reports/divergence.ts";
import { openRun } from "../flags/open-run.ts";
import { withRunOptions, type RunFlags } from "../flags/options.ts";
import { count, EXIT, print, printJson, warn } from "../reports/output.ts";

interface Flags extends RunFlags {
  readonly math?: boolean;
  readonly exhaustive?: boolean;
  readonly against?: string;
}

function describeLines(lines: readonly string[] | undefined): string[] {
  if (!lines) return [];
  if (lines.length === 0) return ["No store of the compiled system differs, so it left out one that TypeScript makes."];
  const others = lines.length > 1 ? `, or one to the same place at ${lines.slice(1).join(" or ")}` : "";
  return [`The first store that differs is at ${lines[0]}${others}.`];
}

async function compareRun(flags: Flags): Promise<number> {
  if (flags.exhaustive) throw new RetickError("usage", "--exhaustive goes with --math.");
  if (flags.against !== undefined) return diffBuilds(flags, flags.against);
  const { simulation, start, lastTick, driver } = await openRun({
    ...flags,
    backend: undefined,
    waitsForCompiler: true,
  });
  const trace = simulation.supply instanceof FileSupply ? await simulation.supply.tracer() : undefined;
  const report = compareBackends(simulation, { ...start, ticks: lastTick, driver }, trace);
  const { divergence, kernels, compiled, ticks, stateHash } = report;
  const { id } = simulation.definition;
  const provesNothing = !divergence && kernels.length + compiled.length === 0;
  if (flags.json) printJson(provesNothing ? { ...report, status: "no-kernels" } : report);
  else if (divergence) print(...describeDivergence(divergence, ["ts", "wasm"]), ...describeLines(report.lines));
  else if (!provesNothing) {
    print(
      `ok: both backends give equal hashes on each of ${count(ticks)} ticks of ${id}, ending on ${stateHash}.`,
      ...(compiled.length > 0 ? [`Compiled: ${compiled.join(", ")}.`] : []),
      ...(kernels.length > 0 ? [`Kernels: ${kernels.join(", ")}.`] : []),
    );
  }
  if (provesNothing)
    warn(
      "retick: No kernel or compiled system ran, so there was nothing to compare. See `retick build`, or run more ticks.",
    );
  return divergence ? EXIT.failed : provesNothing ? EXIT.wrongCall : EXIT.ok;
}

export function declareParity(program: Command): void {
  withRunOptions(program.command("parity").description("compare the TypeScript and WASM backends on every tick"))
    .addOption(new Option(...AGAINST_OPTION).conflicts("math"))
    .option("--math", "compare the maths library in place of a simulation")
    .option("--exhaustive", "with --math: all 2^32 inputs of each one-argument function")
    .action(async (flags: Flags) => {
      process.exitCode = await (flags.math
        ? (await import("./parity-math.ts")).runMathParity(flags)
        : compareRun(flags));
    });
}
