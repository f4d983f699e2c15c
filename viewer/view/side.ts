import type { Recording } from "retick";
import type { Survey } from "../jobs/survey.ts";
import type { RecordingFile } from "../ui/download.ts";
import { count } from "../ui/format.ts";

/**
 * Where a tick's state comes from. `replayed` is this build's run from the recording's start. `stored` is the file's
 * last keyframe, and this build's run from there. Both are one state if the file verifies.
 */
export const SOURCES = ["replayed", "stored"] as const;
export type Source = (typeof SOURCES)[number];

/** One recording on one build, and what is known of how well the two agree. */
export class Side {
  readonly file: RecordingFile;
  readonly recording: Recording;
  /** The build's name. */
  readonly build: string;
  survey: Survey | undefined;

  constructor(file: RecordingFile, recording: Recording, build: string) {
    this.file = file;
    this.recording = recording;
    this.build = build;
  }

  get checkedTo(): number {
    return this.survey?.checkedTo ?? this.recording.metadata.startTick;
  }

  holds(tick: number): boolean {
    return this.recording.spans.some(({ from, to }) => from <= tick && tick <= to);
  }

  /** The tick whose state comes from the file, or 0 for the seed. */
  originOf(tick: number, source: Source): number {
    return this.recording.originOf(tick, { fromSeed: source === "replayed" });
  }

  /** The earliest tick from which a plain replay is known to reach this tick's state. */
  rootOf(tick: number, source: Source): number {
    const origin = this.originOf(tick, source);
    return origin <= this.checkedTo ? this.originOf(tick, "replayed") : origin;
  }

  isStoredAt(tick: number, source: Source): boolean {
    return tick > 0 && this.originOf(tick, source) === tick;
  }

  /** Whether the state is known to be the one that was recorded. */
  isRecordedAt(tick: number, source: Source): boolean {
    if (this.isStoredAt(tick, source) || this.survey?.state === "agreed") return true;
    return tick <= this.checkedTo && this.checkedTo > this.recording.metadata.startTick;
  }

  originText(tick: number, source: Source): string {
    if (this.isStoredAt(tick, source)) return "stored in the file";
    const origin = this.originOf(tick, source);
    return `replayed on ${this.build} from ${origin === 0 ? "the seed" : `the keyframe of tick ${count(origin)}`}`;
  }
}
