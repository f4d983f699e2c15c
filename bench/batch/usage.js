// Loaded before a command, to leave a line on what each of its processes used in the working folder.

import { appendFileSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

if (isMainThread) {
  process.on("exit", () => {
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    const usage = { cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakBytes: maxRSS * 1024 };
    appendFileSync("usage.jsonl", `${JSON.stringify(usage)}\n`);
  });
}
