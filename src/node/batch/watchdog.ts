// Watches one of a pool's processes from a thread of its own, since a task may never let go of the main one.

import { writeSync } from "node:fs";
import { workerData } from "node:worker_threads";

export interface Watch {
  readonly parent: number;
  readonly maxBytes: number;
}

const { parent, maxBytes } = workerData as Watch;

function isOrphan(): boolean {
  try {
    // Windows gives an orphan no new parent.
    return process.ppid !== parent || !process.kill(parent, 0);
  } catch {
    return true;
  }
}

setInterval(() => {
  const isTooLarge = process.memoryUsage.rss() > maxBytes;
  if (isTooLarge) writeSync(2, "Out of memory.\n");
  if (isTooLarge || isOrphan()) process.kill(process.pid, "SIGKILL");
}, 100);
