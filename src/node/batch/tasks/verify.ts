import { simulationFor, verifyFile, type FileVerification } from "../../files/recordings.ts";
import { readRecording } from "../../../replay/format/recording.ts";
import { verdictOfError, verify, type Verification, type VerifyOptions } from "../../../replay/verify/verify.ts";
import type { SimulationShape } from "../../../sim/definition.ts";
import type { TaskContext } from "./context.ts";

/** What a recording is held to. It is plain data, which a thread or a queue can carry. */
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

export function verifyPath(context: TaskContext, { file, sidecar, checks }: FileTask): Promise<FileVerification> {
  const options = { sidecar, ...checksOf(checks), ...context.replayOptions(checks.limits) };
  return verifyFile(context.source, file, options).catch((error: unknown) => ({ file, ...verdictOfError(error) }));
}

export async function verifyBytes(context: TaskContext, { bytes, sidecar, checks }: BytesTask): Promise<Verification> {
  try {
    const options = { sidecar, ...checksOf(checks), ...context.replayOptions(checks.limits) };
    const recording = readRecording(bytes, options);
    return verify(await simulationFor(context.source, recording), recording, options);
  } catch (error) {
    return verdictOfError(error);
  }
}
