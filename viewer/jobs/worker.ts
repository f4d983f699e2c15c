// Does one job, and is then ended.

import { readRecording } from "retick";
import { messageOf } from "../../src/errors.ts";
import { openProgram } from "../program.ts";
import { JOBS, type Workplace } from "./jobs.ts";
import type { Answer, Order } from "./run-job.ts";

const REPORT_EVERY_MS = 200;

const answer = (message: Answer): void => postMessage(message);
let reported = 0;

function report(progress: unknown, isLast = false): void {
  if (!isLast && performance.now() - reported < REPORT_EVERY_MS) return;
  answer({ progress });
  reported = performance.now();
}

onmessage = async ({ data: { name, site, files, argument } }: MessageEvent<Order>) => {
  try {
    const program = await openProgram(site);
    const recordings = files.map((bytes) => readRecording(bytes));
    const [first, second = first] = recordings;
    const simulation = await program.load(Object.keys(first.assets).length > 0 ? first : second);
    const against = await program.against?.load(second);
    const place: Workplace<unknown> = { simulation, against, recordings, backend: site.backend, report };
    answer({ value: await JOBS[name](place, argument as never) });
  } catch (error) {
    answer({ error: messageOf(error) });
  }
};
