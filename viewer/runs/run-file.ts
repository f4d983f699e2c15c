import type { Site } from "../../src/node/serve/site.ts";
import { runJob } from "../jobs/run-job.ts";
import type { RecordingFile } from "../ui/download.ts";
import type { RunStore } from "./run-store.ts";

/** A run that was cut off gets its ending from a replay. If this build cannot give it one, it stays as it is. */
export async function fileOfRun(site: Site, store: RunStore, id: string): Promise<RecordingFile> {
  const { run, bytes } = await store.read(id);
  const whole = run.isWhole ? bytes : await runJob("repair", site, [bytes]).catch(() => bytes);
  return { name: run.fileName, bytes: whole, address: { run: id } };
}
