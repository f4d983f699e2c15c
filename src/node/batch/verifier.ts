import { RetickError } from "../../errors.ts";
import type { FileVerification } from "../files/recordings.ts";
import { verdictOfError, type Verification } from "../../replay/verify/verify.ts";
import type { Setup } from "./options.ts";
import { Pool } from "./pool.ts";
import type { FileTask } from "./tasks/verify.ts";

/** Where a batch's files are verified: on this machine's threads, or by a queue's workers. */
export interface Verifier {
  /** The files to have under way. */
  readonly width: number;
  /** What is wrong with a file is a verdict. It throws only if no file can be verified. */
  verify(task: FileTask): Promise<FileVerification>;
  close(): Promise<void>;
}

/** A lost thread is its file's failure. Any other error that gets out of a thread is the whole batch's. */
export function verdictOfLostThread(error: unknown): Verification<never> {
  if (error instanceof RetickError && error.code === "thread") return verdictOfError(error);
  throw error;
}

export async function localVerifier(setup: Setup, files: number): Promise<Verifier> {
  const pool = await Pool.open(setup, files);
  return {
    width: pool.width,
    verify: (task) =>
      pool.run("verifyPath", task).catch((error) => ({ file: task.file, ...verdictOfLostThread(error) })),
    close: () => pool.close(),
  };
}
