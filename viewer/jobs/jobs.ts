// Work that replays much of a recording. A worker does it, so that the page stays responsive.

import { clip, repair, verify, type Recording, type Simulation, type Verification } from "retick";
import { diffRecordings, type Diff } from "../../src/diagnose/diff-recordings.ts";
import type { Site } from "../../src/node/serve/site.ts";
import { measures, plot } from "./series.ts";
import { survey, type Survey } from "./survey.ts";

export interface Workplace<Progress = never> {
  readonly simulation: Simulation;
  /** The other build, if there is one. */
  readonly against: Simulation | undefined;
  readonly recordings: readonly Recording[];
  readonly backend: Site["backend"];
  /** Gives the page the newest progress, now and then. */
  report(progress: Progress, isLast?: boolean): void;
}

export interface Cut {
  readonly from: number;
  readonly to: number;
  readonly fromSeed: boolean;
}

export const JOBS = {
  /** Side 1 is the second recording, on the other build if there is one. */
  check(place: Workplace<Survey>, side: number): Verification {
    const { backend, recordings, report } = place;
    const simulation = (side === 1 && place.against) || place.simulation;
    survey(simulation, recordings[side], backend, report);
    return verify(simulation, recordings[side], { backend });
  },

  compare: ({ simulation, against, recordings: [a, b = a], backend }: Workplace): Diff =>
    diffRecordings(simulation, a, b, { against, backend }),

  clip: ({ simulation, recordings, backend }: Workplace, cut: Cut): Promise<Uint8Array> =>
    clip(simulation, recordings[0], { ...cut, backend }),

  repair: ({ simulation, recordings, backend }: Workplace): Promise<Uint8Array> =>
    repair(simulation, recordings[0], { backend }),

  plot,
  measures,
};
