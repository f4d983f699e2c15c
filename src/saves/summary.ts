import type { Identity } from "../replay/format/identity.ts";
import { DEFAULT_LIMITS } from "../replay/format/limits.ts";
import { decodeAnySave, refuseIfEdited } from "./save.ts";

/** What a save says of itself. */
export interface SaveSummary extends Identity {
  readonly ticks: number;
  readonly stateHash: string | null;
  /** Null if it keeps no log. */
  readonly logFromTick: number | null;
}

export function summarizeSave(bytes: Uint8Array): SaveSummary {
  const contents = decodeAnySave(bytes, DEFAULT_LIMITS);
  refuseIfEdited(contents);
  const { identity, tick, stateHash = null, log } = contents;
  return { ticks: tick, ...identity, stateHash, logFromTick: log?.segment.from ?? null };
}
