import { Redis } from "ioredis";
import { setTimeout as sleep } from "node:timers/promises";
import type { Address } from "./address.ts";
import { PREFIX } from "./protocol.ts";

const PARTING_MS = 3000;

/** A connection for BullMQ's classes to share. Those that block make their own copy of it. */
export class Connection {
  readonly redis: Redis;
  /** The options of each such class. */
  readonly shared: { readonly connection: Redis; readonly prefix: string; readonly skipVersionCheck: boolean };

  constructor({ shown, options, hasInfo }: Address, onNotice?: (notice: string) => void) {
    this.redis = new Redis(options);
    this.shared = { connection: this.redis, prefix: PREFIX, skipVersionCheck: !hasInfo };
    let isLost = false;
    // Each failed attempt is an error, and is followed by another attempt.
    this.redis.on("error", () => undefined);
    this.redis.on("reconnecting", () => {
      if (!isLost) onNotice?.(`The connection to Redis at ${shown} is lost. Trying again.`);
      isLost = true;
    });
    this.redis.on("ready", () => {
      if (isLost) onNotice?.(`Redis at ${shown} is back.`);
      isLost = false;
    });
  }

  get isUp(): boolean {
    return this.redis.status === "ready";
  }

  /** For last words: without Redis a command would wait for ever. */
  async briefly(work: Promise<unknown>): Promise<void> {
    const finished = new AbortController();
    const limit = sleep(this.isUp ? PARTING_MS : 0, undefined, { signal: finished.signal });
    await Promise.race([work, limit]).catch(() => undefined);
    finished.abort();
  }
}
