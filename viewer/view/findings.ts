import { useState } from "preact/hooks";
import type { Verification } from "retick";
import type { Diff } from "../../src/diagnose/diff-recordings.ts";
import { messageOf } from "../../src/errors.ts";
import type { ReplayDivergence } from "../../src/replay/verify/diverged.ts";
import type { Survey } from "../jobs/jobs.ts";
import { runJob } from "../jobs/run-job.ts";
import { useAbortable } from "../ui/hooks.ts";
import type { Viewer } from "./viewer.ts";

/** What the workers have learnt so far. */
export interface Findings {
  readonly survey?: Survey;
  readonly verdict?: Verification;
  readonly diff?: Diff;
  /** Why there will be no verdict, or no diff. */
  readonly checkFailure?: string;
  readonly diffFailure?: string;
  /** Between two files, or else between one and its replay. */
  readonly divergence?: ReplayDivergence | null;
}

export function useFindings({ files }: Viewer): Findings {
  const [findings, setFindings] = useState<Findings>({});
  const add = (more: Findings): void => setFindings((known) => ({ ...known, ...more }));
  useAbortable((signal) => {
    const bytes = files.map((file) => file.bytes);
    runJob("check", [bytes[0]], { signal, onProgress: (survey) => add({ survey }) }).then(
      (verdict) => add({ verdict }),
      (error: unknown) => add({ checkFailure: messageOf(error) }),
    );
    if (files.length < 2) return;
    runJob("compare", bytes, { signal }).then(
      (diff) => add({ diff }),
      (error: unknown) => add({ diffFailure: messageOf(error) }),
    );
  }, []);
  return { ...findings, divergence: (files.length > 1 ? findings.diff : findings.verdict)?.divergence };
}
