import { count } from "../ui/format.ts";
import type { Desk } from "./desk.ts";

/** What is known of one file. */
export interface Standing {
  readonly look: "good" | "busy" | "bad";
  readonly text: string;
  readonly reason?: string;
}

const capital = (text: string): string => text[0].toUpperCase() + text.slice(1);

export function standingOf({ viewer, findings }: Desk, side: number): Standing {
  const { recording, checkedTo } = viewer.sides[side];
  const { value: verdict, failure } = findings.verdicts[side];
  // What is being watched has its own say, since it may run on another backend than the worker did.
  const divergence = verdict?.divergence ?? (side === 0 && !verdict?.reason ? viewer.playback.divergence : null);
  if (divergence) return { look: "bad", text: `Diverges at tick ${count(divergence.tick)}`, reason: verdict?.reason };
  if (verdict && verdict.status !== "ok") return { look: "bad", text: capital(verdict.status), reason: verdict.reason };
  if (recording.status !== "ok") return { look: "bad", text: capital(recording.status), reason: recording.reason };
  if (failure) return { look: "bad", text: "Not verified", reason: failure };
  if (!verdict) return { look: "busy", text: `Verifying: tick ${count(checkedTo)}` };
  const { provedFromTick } = verdict;
  return { look: "good", text: provedFromTick ? `Verified from tick ${count(provedFromTick)}` : "Verified" };
}

/** Empty unless a file is cut short or damaged. */
export function flawsOf({ sides }: Desk["viewer"]): string {
  const flaws = sides.flatMap(({ file, recording: { status, reason, metadata } }) =>
    status === "ok" ? [] : `${file.name} is ${status}, and good up to tick ${count(metadata.endTick)}. ${reason}`,
  );
  return flaws.join(" ");
}
