// The sizes of recordings, and the cost of making, verifying and seeking in them.

import { FIELD_TYPES } from "../ecs/schema/field-types.ts";
import { createRng } from "../math/index.ts";
import { openPlayback, type Playback } from "../replay/play/playback.ts";
import type { RecordOptions } from "../replay/record/record-options.ts";
import { record } from "../replay/record/recorder.ts";
import { readRecording } from "../replay/format/recording.ts";
import { Replay } from "../replay/play/replay.ts";
import { verify } from "../replay/verify/verify.ts";
import { botInputs } from "../sim/bot.ts";
import { runUntil, type Driver } from "../sim/driver.ts";
import type { Simulation } from "../sim/simulation.ts";
import type { StartOptions } from "../sim/start-options.ts";
import { timeTogether, type Subject } from "./timing.ts";

export interface RecordingSize {
  /** Fewer than were asked for if the simulation ended. */
  readonly ticks: number;
  readonly bytes: number;
  /** The whole file, header and all, over its length in minutes. */
  readonly bytesPerMinute: number;
}

export interface RecordingMeasures {
  readonly sizes: {
    /** The bot's play, with the default options and compact. */
    readonly defaults: RecordingSize;
    readonly compact: RecordingSize;
    /** Compact, with three changes of an axis or a button each second. */
    readonly keyboard: RecordingSize;
    /** The same, and each angle moves on every tick. */
    readonly movingAim: RecordingSize;
  };
  /** Means over the whole run, in microseconds for each tick. */
  readonly tickUs: {
    readonly replay: number;
    readonly withCheckpoints: number;
    /** `verify`, which also opens the file and compares every keyframe. */
    readonly verify: number;
    /** A replay that is recorded with the default options. */
    readonly recorded: number;
  };
  /** What recording adds to a tick, as a percentage of a 60 Hz frame. */
  readonly recordingPercentOfFrame: number;
  /** What comparing checkpoints adds to a replay. */
  readonly checkpointPercent: number;
  /** Medians. Each seek is to a random tick, and the first in a playback that was just opened. */
  readonly openMs: number;
  readonly seekMs: number;
  readonly compactSeekMs: number;
  /** In a compact file that has been played through once. */
  readonly compactSeekAgainMs: number;
}

export interface RecordingBenchOptions {
  /** Ten minutes unless given. */
  readonly ticks?: number;
  /** Whole replays for each timing: 5 unless given. */
  readonly runs?: number;
}

const FRAME_US = 1e6 / 60;
const CHANGES_PER_SECOND = 3;
/** The most that the aim's speed changes in a tick, in radians, and the share of its speed that it keeps. */
const AIM_JERK = 0.02;
const AIM_INERTIA = 0.95;
const SEEKS_PER_RUN = 20;
const MODES = ["plain", "checked", "recorded"] as const;

/** Plays as a person at a keyboard does, whatever the input's fields are called. */
function keyboardDriver({ definition }: Simulation, movesAim: boolean): Driver {
  const rng = createRng({ algorithm: "pcg64", seed: 1 });
  const fields = Object.entries(definition.schema.input).map(([name, { type }]) => [name, FIELD_TYPES[type]] as const);
  const keys = fields.filter(([, { reads, scale }]) => reads === "boolean" || (scale && "divide" in scale));
  const angles = movesAim ? fields.filter(([, { scale }]) => scale && "multiply" in scale) : [];
  const input: Record<string, unknown> = {};
  let [aim, turning] = [0, 0];
  return () => {
    if (keys.length > 0 && rng.float() < CHANGES_PER_SECOND / definition.tickRate) {
      const [name, { reads }] = keys[rng.below(keys.length)];
      input[name] = reads === "boolean" ? !input[name] : ((Number(input[name] ?? 0) + 2 + rng.below(2)) % 3) - 1;
    }
    turning = turning * AIM_INERTIA + (2 * rng.float() - 1) * AIM_JERK;
    aim += turning;
    for (const [name] of angles) input[name] = aim;
    return [input];
  };
}

function timeSeeks(open: () => Playback, seeks: number): number {
  const rng = createRng({ algorithm: "pcg64", seed: 2 });
  let playback = open();
  const { endTick } = playback.recording.metadata;
  const subject = { prepare: () => void (playback = open()), run: () => playback.seek(rng.below(endTick + 1)) };
  return timeTogether([subject], seeks)[0].medianMs;
}

function replayer(
  simulation: Simulation,
  bytes: Uint8Array,
  { backend }: StartOptions,
  mode: (typeof MODES)[number],
): Subject {
  const recording = readRecording(bytes);
  let replay: Replay;
  return {
    prepare() {
      replay = new Replay(simulation, recording, { backend });
      replay.verify = mode === "checked";
      if (mode === "recorded") record(replay.session, { sink: { write: () => undefined } });
    },
    run() {
      for (let tick = recording.metadata.endTick; tick > 0; tick--) replay.step();
    },
  };
}

export async function measureRecording(
  simulation: Simulation,
  start: StartOptions,
  { ticks = 600 * simulation.definition.tickRate, runs = 5 }: RecordingBenchOptions = {},
): Promise<RecordingMeasures> {
  const recordWith = async (driver: Driver, options: RecordOptions): Promise<Uint8Array> => {
    const session = simulation.start(start);
    const recorder = record(session, options);
    runUntil(session, ticks, driver);
    return recorder.finish().finally(() => session.dispose());
  };
  const sizeOf = (file: Uint8Array): RecordingSize => {
    const { frames, bytes, tickRate } = readRecording(file).metadata;
    return { ticks: frames, bytes, bytesPerMinute: Math.round((bytes * 60 * tickRate) / frames) };
  };
  const full = await recordWith(botInputs, {});
  const compact = await recordWith(botInputs, { compact: true });
  const sizes = {
    defaults: sizeOf(full),
    compact: sizeOf(compact),
    keyboard: sizeOf(await recordWith(keyboardDriver(simulation, false), { compact: true })),
    movingAim: sizeOf(await recordWith(keyboardDriver(simulation, true), { compact: true })),
  };

  const { backend } = start;
  const subjects = [
    ...MODES.map((mode) => replayer(simulation, full, start, mode)),
    { run: () => verify(simulation, full, { backend }) },
  ];
  const [replay, withCheckpoints, recorded, verified] = timeTogether(subjects, runs).map(
    ({ medianMs }) => (medianMs * 1000) / sizes.defaults.ticks,
  );
  const open = (bytes: Uint8Array) => (): Playback => openPlayback(simulation, bytes, { backend });
  const played = open(compact)();
  played.seek(sizes.compact.ticks);
  return {
    sizes,
    tickUs: { replay, withCheckpoints, verify: verified, recorded },
    recordingPercentOfFrame: (100 * (recorded - replay)) / FRAME_US,
    checkpointPercent: 100 * (withCheckpoints / replay - 1),
    openMs: timeTogether([{ run: open(full) }], runs)[0].medianMs,
    seekMs: timeSeeks(open(full), runs * SEEKS_PER_RUN),
    compactSeekMs: timeSeeks(open(compact), runs),
    compactSeekAgainMs: timeSeeks(() => played, runs * SEEKS_PER_RUN),
  };
}
