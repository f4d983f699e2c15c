import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export default function setup() {
  const folder = (process.env.RETICK_CACHE = mkdtempSync(join(tmpdir(), "retick-cache-")));
  // A fault of the compiler then fails the test, where a user would get a fallback.
  process.env.RETICK_COMPILER_FAULTS = "throw";
  return () => rmSync(folder, { recursive: true, force: true });
}
