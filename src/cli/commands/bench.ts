import { InvalidArgumentError, type Command } from "commander";
import { wholeNumber, withRunOptions } from "../flags/options.ts";
import type { BenchFlags } from "./bench-run.ts";

function ratio(text: string): number {
  if (Number(text) >= 1) return Number(text);
  throw new InvalidArgumentError("It must be a ratio, 1 or more, such as 1.25.");
}

export function declareBench(program: Command): void {
  const description = "measure ticks on both backends (default: the horde at four sizes; --ticks is how many to time)";
  withRunOptions(program.command("bench").description(description))
    .option("--sizes <n,n,…>", "one case for each of these values of a setting", (text) =>
      text.split(",").map(wholeNumber),
    )
    .option("--scale <key>", "the setting that --sizes varies", "creatures")
    .option("--recording", "also measure recording sizes, verifying and seeking (default: with the arena's four sizes)")
    .option("--rollback", "also measure an 8-tick rollback of the first case (default: with the arena's four sizes)")
    .option("--brief", "few ticks: enough to compare hashes, but not to trust the times")
    .option("--compare <file>", "an earlier --json report; a slower measure makes the run fail")
    .option("--threshold <ratio>", "how many times slower counts as a regression", ratio, 1.25)
    .option("--chart <file>", "write an SVG chart")
    .option("--force", "replace the chart if it exists")
    .action(async (flags: BenchFlags) => {
      process.exitCode = await (await import("./bench-run.ts")).runBench(flags);
    });
}
