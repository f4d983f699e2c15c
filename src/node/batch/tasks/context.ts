import type { SimulationSource } from "../../files/recordings.ts";
import { resolveLimits, type Limits } from "../../../replay/format/limits.ts";
import type { ReplayOptions } from "../../../replay/play/replay.ts";
import { SessionCache } from "../../../sim/session-cache.ts";
import type { Setup } from "../options.ts";

/** What a pool's process keeps from one task to the next. */
export class TaskContext {
  readonly source: SimulationSource;
  readonly sessions: SessionCache;
  readonly setup: Setup;
  readonly #maxBytes: number;

  constructor(source: SimulationSource, setup: Setup) {
    this.source = source;
    this.setup = setup;
    this.#maxBytes = setup.maxMemory * 2 ** 20;
    this.sessions = new SessionCache(this.#maxBytes);
  }

  /** No limit that a task asks for goes beyond the process's own. */
  replayOptions(given?: Partial<Limits>): Omit<ReplayOptions, "sidecar"> {
    const limits = resolveLimits(given);
    const [fileBytes, chunkBytes] = [limits.fileBytes, limits.chunkBytes].map((own) => Math.min(own, this.#maxBytes));
    return { backend: this.setup.backend, sessions: this.sessions, limits: { ...limits, fileBytes, chunkBytes } };
  }
}
