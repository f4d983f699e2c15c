import type { Closeness } from "../../diagnose/capture/closeness.ts";
import { compareCapture, type CaptureDiff } from "../../diagnose/capture/compare-capture.ts";
import { liveCourse, replayCourse, type Course } from "../../diagnose/capture/course.ts";
import { trustNotes } from "../../diagnose/causes.ts";
import { checkOptions, show } from "../../errors.ts";
import { readRecording, type RecordingSource } from "../../replay/format/recording.ts";
import { Replay } from "../../replay/play/replay.ts";
import { botInputs } from "../../sim/bot.ts";
import type { SimulationShape } from "../../sim/definition.ts";
import type { Driver } from "../../sim/driver.ts";
import { requireSimulation, type Simulation } from "../../sim/simulation.ts";
import { START_OPTIONS, type StartOptions } from "../../sim/start-options.ts";
import { readCapture, type Capture } from "./capture-file.ts";
import { aboutFile } from "../files/files.ts";

export interface DiffCaptureOptions<S extends SimulationShape = SimulationShape> extends StartOptions<S>, Closeness {
  /** The tick to stop at: the capture's last unless given. */
  readonly ticks?: number;
  /** Is replayed in place of a new run, with its own seed, settings and inputs. */
  readonly recording?: RecordingSource;
  /** @internal In place of the capture's inputs, which are then compared. */
  readonly driver?: Driver;
}

function courseFor(simulation: Simulation, { script }: Capture, options: DiffCaptureOptions): Course {
  const { recording, ticks = Infinity, driver, ulps, tolerance, ...start } = options;
  if (recording) return replayCourse(new Replay(simulation, readRecording(recording), start));
  const players = start.players ?? Math.max(script?.players ?? 0, simulation.definition.players.min);
  return liveCourse(simulation.start({ ...start, players }), driver ?? script?.driver ?? botInputs, ticks);
}

/** Holds a run against a capture, in JSON Lines or CSV. An unknown path, or nothing to compare, is an error. */
export function diffCapture<S extends SimulationShape>(
  simulation: Simulation<S>,
  file: string,
  options?: DiffCaptureOptions<NoInfer<S>>,
): Promise<CaptureDiff>;
export async function diffCapture(
  simulation: Simulation,
  file: string,
  options: DiffCaptureOptions = {},
): Promise<CaptureDiff> {
  requireSimulation(simulation);
  checkOptions(options, ["ticks", "recording", "ulps", "tolerance", ...START_OPTIONS], ["driver"]);
  const capture = await aboutFile(file, () => readCapture(simulation, file));
  const course = courseFor(simulation, capture, options);
  // Inputs that drive the run agree with it whatever it does.
  const isDriving = !options.recording && !options.driver;
  try {
    return await aboutFile(file, () => {
      const { samples, ignored } = capture.samplesFor(course.session);
      const diff = compareCapture(
        course,
        isDriving ? samples.map((one) => ({ ...one, inputs: new Map() })) : samples,
        options,
      );
      const strangers = ignored.map(
        (name) => `The column ${show(name)} names nothing in the simulation, and is ignored.`,
      );
      return { ...diff, notes: [...(diff.notes ?? []), ...strangers, ...trustNotes(course.provedFromTick)] };
    });
  } finally {
    course.session.dispose();
  }
}
