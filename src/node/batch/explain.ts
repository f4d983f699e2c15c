import { relative } from "node:path";
import type { FileVerification } from "../files/recordings.ts";

/** A path as one argument of a POSIX shell, which no command takes for a flag. */
export function shellWord(path: string): string {
  const word = path.startsWith("-") ? `./${path}` : path;
  return /^[\w./@+,:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A file alone cannot say which system changed. Both builds side by side can. */
export function withExplanation(verdict: FileVerification, module: string): FileVerification {
  if (verdict.status !== "diverged") return verdict;
  const explain = `retick diff ${shellWord(verdict.file)} --sim OLD --against ${shellWord(relative("", module))}`;
  return { ...verdict, explain };
}
