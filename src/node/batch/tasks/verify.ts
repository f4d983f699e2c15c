import { replayedResult } from "../../../diagnose/replayed-result.ts";
import { readRecordingFile, simulationFor, verifyFile, type FileVerification } from "../../files/recordings.ts";
import { toJson } from "../../../replay/format/json.ts";
import { cutShort, MAX_TEXT_LENGTH } from "../../../replay/format/text.ts";
import { readRecording, type Recording } from "../../../replay/format/recording.ts";
import { verdictOfError, verify, type Verification, type VerifyOptions } from "../../../replay/verify/verify.ts";
import type { SimulationShape } from "../../../sim/definition.ts";
import type { TaskContext } from "./context.ts";

/** What a recording is held to. It is plain data, which a process or a queue can carry. */
export type Checks<S extends SimulationShape = SimulationShape> = Pick<
  VerifyOptions<S>,
  "expect" | "resultOnly" | "limits" | "traceRng"
>;

/** Leaves out all else that the object may have. */
export const checksOf = ({ expect, resultOnly, limits, traceRng }: Checks): Checks => ({
  expect,
  resultOnly,
  limits,
  traceRng,
});

export interface FileTask {
  readonly file: string;
  readonly sidecar: boolean | undefined;
  readonly checks: Checks;
}

export interface BytesTask {
  readonly bytes: Uint8Array;
  readonly sidecar: Uint8Array | undefined;
  readonly checks: Checks;
}

/** A verdict stops at the divergence, and whether the outcome has changed is the next thing that anyone asks. */
async function withResults<Verdict extends Verification>(
  context: TaskContext,
  verdict: Verdict,
  read: () => Recording | Promise<Recording>,
  { limits }: Checks,
): Promise<Verdict> {
  if (verdict.status !== "diverged") return verdict;
  try {
    const recording = await read();
    const simulation = await simulationFor(context.source, recording);
    const replayed = verdict.result ?? replayedResult(simulation, recording, context.replayOptions(limits));
    const claimed = recording.ending?.result ?? null;
    const text = toJson(claimed);
    return { ...verdict, results: { recorded: text.length > MAX_TEXT_LENGTH ? cutShort(text) : claimed, replayed } };
  } catch {
    return verdict;
  }
}

export function verifyPath(context: TaskContext, { file, sidecar, checks }: FileTask): Promise<FileVerification> {
  const options = { sidecar, ...checksOf(checks), ...context.replayOptions(checks.limits) };
  return verifyFile(context.source, file, options)
    .then((verdict) => withResults(context, verdict, () => readRecordingFile(file, options), checks))
    .catch((error: unknown) => ({ file, ...verdictOfError(error) }));
}

export async function verifyBytes(context: TaskContext, { bytes, sidecar, checks }: BytesTask): Promise<Verification> {
  try {
    const options = { sidecar, ...checksOf(checks), ...context.replayOptions(checks.limits) };
    const recording = readRecording(bytes, options);
    const verdict = verify(await simulationFor(context.source, recording), recording, options);
    return await withResults(context, verdict, () => recording, checks);
  } catch (error) {
    return verdictOfError(error);
  }
}
