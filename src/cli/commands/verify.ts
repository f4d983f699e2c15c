import type { Command } from "commander";
import { Tally } from "../../node/batch/tally.ts";
import type { VerifyBatchOptions } from "../../node/batch/verify-batch.ts";
import type { FileVerification } from "../../node/files/recordings.ts";
import {
  moduleOf,
  poolOptionsOf,
  warnOfIdleLimits,
  withPoolOptions,
  withQueueOptions,
  type PoolFlags,
} from "../flags/batch.ts";
import { interruption } from "../interruption.ts";
import { describeBatch } from "../reports/batch.ts";
import { expectationsOf, withExpectOptions, type ExpectFlags } from "../flags/expect.ts";
import { withSimOptions } from "../flags/options.ts";
import { count, EXIT, print, printJson } from "../reports/output.ts";
import { Progress } from "../reports/progress.ts";
import { describeVerification } from "../reports/verify.ts";

type Passed = "sidecar" | "resultOnly" | "traceRng" | "report" | "tidy" | "resume" | "queue" | "wait";

interface Flags extends PoolFlags, ExpectFlags, Pick<VerifyBatchOptions, Passed> {
  readonly force?: boolean;
}

async function optionsOf(flags: Flags): Promise<VerifyBatchOptions> {
  const { sidecar, resultOnly, traceRng, report, tidy, resume, queue, wait, force: overwrite } = flags;
  warnOfIdleLimits(flags);
  const own = { sidecar, resultOnly, traceRng, report, tidy, resume, queue, wait, overwrite };
  return { ...own, ...(await poolOptionsOf(flags)), expect: await expectationsOf(flags) };
}

async function verifyPaths(paths: string[], flags: Flags): Promise<void> {
  const { verifyBatch } = await import("../../node/batch/verify-batch.ts");
  const [signal, progress] = [interruption(), new Progress()];
  const files: FileVerification[] = [];
  let tally = new Tally([]);
  const verdicts = verifyBatch(moduleOf(flags), paths, {
    ...(await optionsOf(flags)),
    signal,
    onStart(names, resumed) {
      tally = new Tally(names);
      progress.start(names.length, resumed);
    },
    onNotice: (notice) => progress.tell(notice),
  });
  try {
    for await (const verdict of verdicts) {
      tally.add(verdict);
      progress.done++;
      if (flags.json || tally.total === 1) files.push(verdict);
    }
  } catch (error) {
    const advice = flags.report ? "Add --resume to go on." : "With --report FILE, a batch can be resumed.";
    if (tally.done > 0)
      progress.tell(`Stopped after ${count(tally.done)} of ${count(tally.total)} recordings. ${advice}`);
    if (!signal.aborted) throw error;
  } finally {
    progress.stop();
  }
  if (flags.json)
    printJson({
      files: files.sort(tally.byPlace),
      counts: tally.counts,
      okFromKeyframe: tally.trusting.count,
      ...(signal.aborted && { interrupted: true }),
    });
  else if (files.length === 1) print(describeVerification(files[0]));
  else if (tally.done > 0) print(describeBatch(tally, flags.report));
  process.exitCode = signal.aborted ? signal.reason : tally.counts.ok === tally.total ? EXIT.ok : EXIT.failed;
}

export function declareVerify(program: Command): void {
  const command = program.command("verify").description("replay recordings and check all that they claim");
  withExpectOptions(withPoolOptions(withSimOptions(command)))
    .argument("<path...>", "recordings, folders of them, and globs")
    .option("--result-only", "compare only the result, and no checkpoint or keyframe")
    .option("--sidecar", "also check the .rtkc file beside each recording")
    .option("--trace-rng", "count the random numbers that each phase and system draws")
    .option("--report <file>", "write every verdict to a .jsonl, .csv or .xml (JUnit) file")
    .option("--tidy", "make the report a flat table, with each seed and setting, and one type in a column")
    .option("--resume", "keep the report's verdicts that still hold, and verify the rest")
    .option("--force", "let the report replace a file that is no earlier report")
    .action(verifyPaths);
  withQueueOptions(command, "recordings");
}
