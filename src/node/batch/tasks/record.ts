import type { InputScript } from "../../tables/input-script.ts";
import { recordRun, type Recorded } from "../../files/record-run.ts";
import type { RecordToFileOptions } from "../../files/recordings.ts";
import type { Simulation } from "../../../sim/simulation.ts";
import type { StartOptions } from "../../../sim/start-options.ts";
import type { TaskContext } from "./context.ts";

export interface RecordTask {
  readonly start: StartOptions;
  readonly lastTick: number;
  /** A table of inputs. Without one, the bot plays. */
  readonly inputs: string | undefined;
  readonly options: RecordToFileOptions;
}

let script: InputScript | undefined;

export async function record(
  context: TaskContext,
  { start, lastTick, inputs, options }: RecordTask,
): Promise<Recorded> {
  // Recording starts only when every asset was given.
  const simulation = context.source as Simulation;
  if (inputs !== undefined) {
    script ??= await (await import("../../tables/input-script.ts")).readInputScript(simulation, inputs);
  }
  return recordRun(context.sessions.start(simulation, start), { lastTick, driver: script?.driver }, options);
}
