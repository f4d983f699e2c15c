import { RetickError } from "../../errors.ts";
import { runUntil, type Driver } from "../../sim/driver.ts";
import { reportOf, type RunReport } from "../../sim/run-report.ts";
import type { Session } from "../../sim/session.ts";
import type { Seed } from "../../sim/start-options.ts";
import { recordToFile, type RecordToFileOptions } from "./recordings.ts";

export interface Recorded extends RunReport {
  readonly file: string;
  readonly seed: Seed;
  readonly bytes: number;
  readonly endCause: string | undefined;
}

/** Plays a session into a file, and disposes of it. An error says what the file holds. */
export async function recordRun(
  session: Session,
  { lastTick, driver }: { readonly lastTick: number; readonly driver?: Driver },
  options: RecordToFileOptions,
): Promise<Recorded> {
  let recorder: ReturnType<typeof recordToFile> | undefined;
  try {
    recorder = recordToFile(session, options);
    const elapsedMs = runUntil(session, lastTick, driver, () => recorder?.state !== "recording");
    await recorder.finish();
    const { file, endCause, metadata } = recorder;
    return { ...reportOf(session, elapsedMs), file, seed: session.seed, bytes: metadata.bytes, endCause };
  } catch (error) {
    if (recorder && error instanceof RetickError) {
      const holds = recorder.endCause === "failure" ? "reproduces the failure" : "keeps the ticks that were written";
      error.message += `\n${recorder.file} ${holds}.`;
    }
    await recorder?.finish();
    throw error;
  } finally {
    session.dispose();
  }
}
