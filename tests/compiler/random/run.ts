import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

/** Runs main.ts in a plain Node process, which the compiler needs. `root` is the project, or a copy of it. */
export function runRandomSystems(flags, root = ROOT) {
  const args = ["--import", "./bench/register.js", "tests/compiler/random/main.ts", ...flags.split(" ")];
  return new Promise((resolve, reject) => {
    execFile(process.execPath, args, { cwd: root }, (error, stdout) => {
      const lines = stdout.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
      const totals = lines.pop();
      if (totals?.found === undefined) reject(error);
      else resolve({ ...totals, findings: lines.flatMap(({ findings }) => findings) });
    });
  });
}
