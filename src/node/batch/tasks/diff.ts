import { diffOneRecording } from "../../../diagnose/diff-recordings.ts";
import type { BuildsDiff } from "../../../diagnose/diff-on-builds.ts";
import { RetickError } from "../../../errors.ts";
import { readRecordingFile, simulationFor } from "../../files/recordings.ts";
import { openModule } from "../open-module.ts";
import { TaskContext } from "./context.ts";

export interface DiffTask {
  readonly file: string;
  /** The new build's module. */
  readonly against: string;
}

let opening: Promise<TaskContext> | undefined;

export async function diffPath(
  context: TaskContext,
  { file, against }: DiffTask,
): Promise<BuildsDiff & { ticks: number }> {
  const setup = { ...context.setup, module: against };
  const other = await (opening ??= openModule(setup, true).then(({ source }) => new TaskContext(source, setup)));
  const options = [context.replayOptions(), other.replayOptions()] as const;
  const recording = await readRecordingFile(file, options[0]);
  if (recording.status === "corrupt") throw new RetickError("corrupt", `${recording.reason} Try \`retick repair\`.`);
  const builds = [
    await simulationFor(context.source, recording),
    await simulationFor(other.source, recording),
  ] as const;
  return { ...diffOneRecording(builds, recording, options), ticks: recording.metadata.endTick };
}
