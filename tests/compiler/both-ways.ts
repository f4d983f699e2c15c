import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** By fixture: its run `interpreted`, its run `compiled`, and what became of its `systems`. */
export function runBothWays(files, ticks = 8) {
  const args = [here("run-both-ways.js"), here("fixtures"), String(ticks), ...files];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8", maxBuffer: 1 << 26 }));
}

/** The systems that ended the run as TypeScript, each with its reason. */
export function interpretedIn({ systems }) {
  const left = Object.entries(systems).filter(([, { as }]) => as !== "compiled");
  return Object.fromEntries(left.map(([name, { fallback, retreat }]) => [name, fallback?.construct ?? retreat?.why]));
}
