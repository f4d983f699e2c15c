// New recordings made by replaying an old one, so that their hashes and results are computed and not copied.

import { RetickError } from "../../errors.ts";
import type { SimulationShape } from "../../sim/definition.ts";
import type { Session } from "../../sim/session.ts";
import type { Simulation } from "../../sim/simulation.ts";
import type { EngineOptions } from "../format/identity.ts";
import type { RecordOptions } from "./record-options.ts";
import { record, type Recorder } from "./recorder.ts";
import {
  readRecording,
  type Recording,
  type RecordingSource,
  type SeekOptions,
  type TickRange,
} from "../format/recording.ts";
import { Replay } from "../play/replay.ts";

/** Recording options that are left out are the original's. */
export type RerecordOptions = Omit<RecordOptions, "sink" | "sidecar"> & EngineOptions;

function inherit({ header, assets }: Recording, options: RecordOptions): RecordOptions {
  const { description, keyframeInterval, checkpointInterval } = header;
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return {
    description,
    embedAssets: Object.keys(assets).length > 0,
    ...(!options.compact && { keyframeInterval, checkpointInterval }),
    ...Object.fromEntries(given),
  };
}

/** Gives a session at the range's last tick, with a recorder that holds the range and is still recording. */
export function rerecord<S extends SimulationShape>(
  simulation: Simulation<S>,
  recording: Recording,
  { from, to, fromSeed, backend, threads, ...options }: TickRange & SeekOptions & RecordOptions & EngineOptions,
): { session: Session<S>; recorder: Recorder<Uint8Array> } {
  const spans = recording.spansWithin({ from, to });
  const replay = new Replay(simulation, recording, { backend, threads });
  const { session } = replay;
  const markers = recording.markers.toSorted((a, b) => a.tick - b.tick);
  let [recorder, marked]: [Recorder<Uint8Array> | undefined, number] = [undefined, 0];
  try {
    for (const span of spans) {
      recorder?.pause();
      replay.seek(span.from, { fromSeed });
      while (markers[marked]?.tick < span.from) marked++;
      recorder?.resume();
      recorder ??= record(session, inherit(recording, options));
      while (recorder.state === "recording") {
        while (markers[marked]?.tick <= session.ticks) recorder.mark(markers[marked++].name);
        if (session.ticks === span.to) break;
        replay.step();
      }
      if (recorder.state !== "recording") break;
    }
  } catch (error) {
    session.dispose();
    throw error;
  }
  return { session, recorder: recorder as Recorder<Uint8Array> };
}

/** A highlight that stands alone: it begins with a keyframe, and keeps the original's tick numbers and markers. */
export async function clip<S extends SimulationShape>(
  simulation: Simulation<S>,
  source: RecordingSource,
  options: TickRange & SeekOptions & RerecordOptions,
): Promise<Uint8Array> {
  const { session, recorder } = rerecord(simulation, readRecording(source), options);
  return recorder.finish().finally(() => session.dispose());
}

/** Makes a sound recording of all that comes before the cut or the damage. */
export async function repair<S extends SimulationShape>(
  simulation: Simulation<S>,
  source: RecordingSource,
  options: RerecordOptions = {},
): Promise<Uint8Array> {
  const recording = readRecording(source);
  if (recording.status === "ok") throw new RetickError("usage", "The recording is whole, and needs no repair.");
  const { id, createdAt } = recording.header;
  const { session, recorder } = rerecord(simulation, recording, { id, createdAt: new Date(createdAt), ...options });
  if (recorder.state === "recording") recorder.end("repaired");
  return recorder.finish().finally(() => session.dispose());
}
