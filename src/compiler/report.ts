import { relative } from "node:path";
import type { Fallback, SourceLine, StepInfo } from "../wasm/compiled-format.ts";

/** What became of one system, of `done` or of one action. */
export interface StepReport {
  readonly name: string;
  readonly as: StepInfo["as"];
  readonly lanes: number;
  readonly threads: boolean;
  /** For `typescript`: the file and line, the construct, and what to write instead. */
  readonly reason?: string;
  /** For `compiled`: the line that keeps its costliest loop from lanes and threads, and the usual cure. */
  readonly advice?: string;
}

export const lineText = ({ file, line }: SourceLine): string => `${relative("", file)}:${line}`;
export const reasonText = (fallback: Fallback): string =>
  `${lineText(fallback)}: ${fallback.construct}. ${fallback.remedy}`;

/** `isPrivate` says that no program can reach the simulation's exports. */
export function reportOf(
  { name, as, fallback, exposure, lanes, threads, advice }: StepInfo,
  isPrivate: boolean,
): StepReport {
  const why = fallback ?? (isPrivate || as === "kernel" ? undefined : exposure);
  if (why) return { name, as: "typescript", lanes: 1, threads: false, reason: reasonText(why) };
  return { name, as, lanes, threads, ...(advice && { advice: reasonText(advice) }) };
}
