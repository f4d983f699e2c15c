import { checkOptions, RetickError } from "../../errors.ts";
import type { WriteOptions } from "../files/files.ts";
import { findRecordings, type FileVerification } from "../files/recordings.ts";
import { screenFor } from "../../replay/verify/expectations.ts";
import { resolveLimits } from "../../replay/format/limits.ts";
import type { Definition, SimulationShape } from "../../sim/definition.ts";
import { asCompleted } from "./as-completed.ts";
import { encodeExact } from "./exact-json.ts";
import { withExplanation } from "./explain.ts";
import { batchFingerprint } from "./fingerprint.ts";
import { openModule } from "./open-module.ts";
import { BATCH_OPTIONS, resolveSetup, type BatchOptions, type ModulePath } from "./options.ts";
import { checkReport, Report } from "./reports/report.ts";
import type { ShapeOfDefinition } from "./tasks/analyze.ts";
import { checksOf, type Checks } from "./tasks/verify.ts";
import { localVerifier, type Verifier } from "./verifier.ts";

export interface VerifyBatchOptions<S extends SimulationShape = SimulationShape>
  extends BatchOptions, Checks<S>, WriteOptions {
  /** Also checks the .rtkc file beside each recording. */
  readonly sidecar?: boolean;
  /** A .jsonl, .csv or .xml (JUnit) file. A journal is kept beside it. */
  readonly report?: string;
  /** Makes a .csv or .jsonl report a flat table, with each recording's seed and settings. */
  readonly tidy?: boolean;
  /** Gives the report's verdicts that still hold, and then verifies only the rest. */
  readonly resume?: boolean;
  /** A Redis URL: its workers do the verifying, under their own backend and limits. */
  readonly queue?: string;
  /** Seconds that a queue may be without Redis or a worker: 30 unless given. */
  readonly wait?: number;
  /** Told all the files in their stable order, and how many of them were done before. */
  onStart?(files: readonly string[], resumed: number): void;
  /** Told what a person who watches should know, such as that Redis has gone. */
  onNotice?(notice: string): void;
}

// prettier-ignore
const OWN_OPTIONS = [
  "expect", "resultOnly", "limits", "traceRng", "sidecar", "report", "resume", "overwrite", "queue", "wait", "onStart",
  "onNotice", "tidy",
] satisfies (keyof VerifyBatchOptions)[];

async function* verifyAll(
  verifier: Verifier,
  files: readonly string[],
  report: Report | undefined,
  module: string,
  options: VerifyBatchOptions,
): AsyncGenerator<FileVerification> {
  const task = { sidecar: options.sidecar, checks: checksOf(options) };
  const work = async (file: string): Promise<readonly [FileVerification, ((verdict: FileVerification) => void)?]> => {
    const note = await report?.begin(file);
    return [withExplanation(await verifier.verify({ file, ...task }), module), note];
  };
  try {
    // Noted here, so that the tasks which closing cuts short leave no verdict.
    for await (const [verdict, note] of asCompleted(files, verifier.width, work, options.signal)) {
      note?.(verdict);
      yield verdict;
    }
  } finally {
    await verifier.close();
  }
}

/**
 * Verifies files, folders and globs on all cores, and gives each verdict as it comes. No file makes it throw.
 *
 * @example
 * ```ts
 * import { verifyBatch } from "retick/node";
 *
 * // Each worker imports the simulation, so this takes its module.
 * for await (const { file, status } of verifyBatch("./simulation.ts", ["runs"], { timeout: 10 })) {
 *   console.log(file, status);
 * }
 * ```
 */
export async function* verifyBatch<Declared = Definition>(
  simulation: ModulePath,
  paths: readonly string[],
  typedOptions: VerifyBatchOptions<ShapeOfDefinition<Declared>> = {},
): AsyncGenerator<FileVerification<ShapeOfDefinition<Declared>["result"]>> {
  const options = typedOptions as VerifyBatchOptions;
  checkOptions(options, [...BATCH_OPTIONS, ...OWN_OPTIONS]);
  const { report: file, resume, queue, sidecar, signal, onNotice } = options;
  const setup = resolveSetup(simulation, options);
  resolveLimits(options.limits);
  if (file !== undefined) checkReport(file, options);
  else if (options.tidy) throw new RetickError("usage", "--tidy shapes a report: add --report FILE.");
  else if (resume) throw new RetickError("usage", "To resume, name the report to go on with: --report FILE.");
  const recordings = await findRecordings(paths);
  const { definition } = await openModule(setup);
  screenFor({ definition }, options.expect ?? {});
  const build = file === undefined && queue === undefined ? "" : await batchFingerprint(setup, definition);
  const remote = queue === undefined ? undefined : await import("./queue/client.ts");
  // Before an earlier report is replaced.
  const connect = await remote?.reachQueue(queue as string, { id: definition.id, build }, options);

  const checks = encodeExact({ ...checksOf(options), sidecar, backend: setup.backend });
  const limits = queue === undefined ? `${setup.timeout} s, ${setup.maxMemory} MiB` : "the queue's";
  const plan = { recordings, sidecar, simulation: build, checks, limits, maxBytes: setup.maxMemory * 2 ** 20 };
  const report = file === undefined ? undefined : new Report({ file, tidy: options.tidy, ...plan });
  try {
    const notice = resume ? await report?.resume(signal) : report?.restart();
    if (notice) onNotice?.(notice);
    await report?.write();
    const left = recordings.filter((recording) => !report?.has(recording));
    options.onStart?.(recordings, recordings.length - left.length);
    yield* (report?.verdicts() ?? []) as Iterable<never>;
    if (left.length === 0) return;
    const verifier = connect ? connect() : await localVerifier(setup, left.length);
    try {
      yield* verifyAll(verifier, left, report, setup.module, options) as AsyncGenerator<never>;
    } finally {
      await report?.write();
    }
  } finally {
    report?.close();
  }
}
