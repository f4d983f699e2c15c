import { RetickError } from "../../errors.ts";
import { readInput } from "../files/files.ts";
import type { FileVerification } from "../files/recordings.ts";
import { verdictOfError, type Verification } from "../../replay/verify/verify.ts";
import type { Setup } from "./options.ts";
import { Pool } from "./pool.ts";
import type { FileTask } from "./tasks/verify.ts";

/** Where a batch's files are verified: on this machine's cores, or by a queue's workers. */
export interface Verifier {
  /** The files to have under way. */
  readonly width: number;
  /** What is wrong with a file is a verdict. It throws only if no file can be verified. */
  verify(task: FileTask): Promise<FileVerification>;
  close(): Promise<void>;
}

/** A lost process is its file's failure. Any other error that gets out of one is the whole batch's. */
export function verdictOfLostThread(error: unknown): Verification<never> {
  if (error instanceof RetickError && error.code === "thread") return verdictOfError(error);
  throw error;
}

/** A name such as a shell's `<(…)` gives, which means something else in another process. */
const DESCRIPTOR = /^\/(dev|proc\/self)\/fd\/\d+$/;

async function verifyOn(pool: Pool, task: FileTask, maxBytes: number): Promise<Verification> {
  if (task.sidecar || !DESCRIPTOR.test(task.file)) return pool.run("verifyPath", task);
  return readInput(task.file, "The recording", maxBytes).then(
    (bytes) => pool.run("verifyBytes", { bytes, sidecar: undefined, checks: task.checks }),
    verdictOfError,
  );
}

export async function localVerifier(setup: Setup, files: number): Promise<Verifier> {
  const pool = await Pool.open(setup, files);
  return {
    width: pool.width,
    verify: async (task) => ({
      file: task.file,
      ...(await verifyOn(pool, task, setup.maxMemory * 2 ** 20).catch(verdictOfLostThread)),
    }),
    close: () => pool.close(),
  };
}
