import { useState } from "preact/hooks";
import type { Verification } from "retick";
import type { Diff } from "../../src/diagnose/diff-recordings.ts";
import { messageOf } from "../../src/errors.ts";
import type { ReplayDivergence } from "../../src/replay/verify/diverged.ts";
import { runJob } from "../jobs/run-job.ts";
import { useAbortable, useRefresh } from "../ui/hooks.ts";
import { useShell } from "../ui/shell.ts";
import type { Viewer } from "./viewer.ts";

/** A job's answer, or why there will be none. It is empty until the job ends. */
export interface Outcome<Value> {
  readonly value?: Value;
  readonly failure?: string;
}

/** What the workers have learnt so far. */
export interface Findings {
  /** One for each file. */
  readonly verdicts: readonly Outcome<Verification>[];
  readonly diff: Outcome<Diff>;
  /** Between the two sides, or else between the one file and its replay. */
  readonly divergence?: ReplayDivergence | null;
}

const outcomeOf = <Value>(job: Promise<Value>): Promise<Outcome<Value>> =>
  job.then(
    (value) => ({ value }),
    (error: unknown) => ({ failure: messageOf(error) }),
  );

export function useFindings(viewer: Viewer): Findings {
  const { site } = useShell().program;
  const { sides, files, comparison } = viewer;
  const refresh = useRefresh();
  const [verdicts, setVerdicts] = useState<Findings["verdicts"]>(sides.map(() => ({})));
  const [diff, setDiff] = useState<Findings["diff"]>({});
  const isPair = comparison.against !== "keyframes";
  useAbortable((signal) => {
    const bytes = files.map((file) => file.bytes);
    sides.forEach(async (side, at) => {
      const job = runJob("check", site, bytes, {
        signal,
        argument: at,
        onProgress: (survey) => (viewer.learn(side, survey), refresh()),
      });
      const verdict = await outcomeOf(job);
      setVerdicts((known) => known.with(at, verdict));
    });
    if (isPair) void outcomeOf(runJob("compare", site, bytes, { signal })).then(setDiff);
  }, []);
  return { verdicts, diff, divergence: (isPair ? diff : verdicts[0]).value?.divergence };
}
