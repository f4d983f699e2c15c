import { FRAMING_BYTES } from "./chunks.ts";
import type { EndCause, Failure } from "./ending.ts";
import type { Marker } from "./marker.ts";
import type { Metadata, Recording } from "./recording.ts";
import { verdictOfError, type Status } from "../verify/verify.ts";

/** What a file says of itself. Only `verify` says whether it is true. */
export interface Summary extends Metadata, Pick<Recording, "spans"> {
  readonly status: Status;
  readonly reason: string | undefined;
  /** The last tick. */
  readonly ticks: number;
  readonly keyframes: number;
  readonly checkpoints: number;
  readonly actions: number;
  readonly markers: readonly Marker[];
  /** Bytes by kind of chunk. */
  readonly sizes: Readonly<Record<string, number>>;
  readonly embeddedAssets: readonly string[];
  readonly endCause: EndCause | null;
  readonly done: boolean;
  readonly stateHash: string | null;
  readonly result: unknown;
  readonly failure: Failure | null;
}

type Contents = Pick<Summary, "status" | "reason" | "checkpoints" | "actions" | "markers" | "stateHash">;

function readThrough(recording: Recording): Contents {
  const { status, reason, metadata } = recording;
  const found = { checkpoints: 0, actions: 0, markers: [] as readonly Marker[], stateHash: null as string | null };
  try {
    found.markers = recording.markers;
    for (const { checkpoints, actions } of recording.segments()) {
      found.checkpoints += checkpoints.size;
      found.stateHash ??= checkpoints.get(metadata.endTick)?.stateHash ?? null;
      for (const { length } of actions.values()) found.actions += length;
    }
    for (const tick of recording.keyframeTicks) recording.storedKeyframe(tick);
    return { status, reason, ...found };
  } catch (error) {
    const verdict = verdictOfError(error);
    return { status: verdict.status, reason: verdict.reason, ...found };
  }
}

/** Decodes every chunk, and replays nothing. */
export function summarize(recording: Recording): Summary {
  const { metadata, spans, keyframeTicks, ending, index, assets } = recording;
  const { status, reason, ...contents } = readThrough(recording);
  const sizes: Record<string, number> = {};
  for (const { kind, stored } of index.chunks) sizes[kind] = (sizes[kind] ?? 0) + stored.length + FRAMING_BYTES;
  const { failure } = ending ?? {};
  return {
    status,
    reason,
    ticks: metadata.endTick,
    ...metadata,
    spans,
    keyframes: keyframeTicks.length,
    ...contents,
    sizes,
    embeddedAssets: Object.keys(assets),
    endCause: ending?.cause ?? null,
    done: ending?.done ?? false,
    result: ending?.result ?? null,
    failure: failure ? { tick: failure.tick, system: failure.system, message: failure.message } : null,
  };
}
