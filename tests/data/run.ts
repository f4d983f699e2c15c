import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** Throws with the shortest steps that part from the model. */
export function runAgainstModel(runs) {
  const file = fileURLToPath(new URL("against-model.js", import.meta.url));
  return JSON.parse(execFileSync(process.execPath, [file, String(runs)], { encoding: "utf8" }));
}
