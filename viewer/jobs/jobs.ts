// Work that replays much of a recording. A worker does it, so that the page stays responsive.

import { clip, verify, type Recording, type Simulation, type Verification } from "retick";
import { diffRecordings, type Diff } from "../../src/diagnose/diff-recordings.ts";
import { select } from "../../src/inspect/select.ts";
import { liveView } from "../../src/inspect/state-view.ts";
import { Replay } from "../../src/replay/play/replay.ts";
import type { Site } from "../../src/node/serve/site.ts";

export interface Workplace<Progress = never> {
  readonly simulation: Simulation;
  readonly recordings: readonly Recording[];
  readonly backend: Site["backend"];
  /** Gives the page the newest progress, now and then. */
  report(progress: Progress, isLast?: boolean): void;
}

export interface Survey {
  checkedTo: number;
  /** By type: the number of events in each of the equal stretches of the recording. */
  readonly events: Record<string, Uint32Array>;
}

/** A value is null where the entity or its component is not there. */
export type Series = [ticks: number[], values: (number | null)[]];

const STRETCHES = 300;

function survey({ simulation, recordings: [recording], backend, report }: Workplace<Survey>): void {
  const replay = new Replay(simulation, recording, { backend });
  const { startTick, endTick } = recording.metadata;
  const tables = Object.entries(replay.session.world.events as Record<string, { count: number }>);
  const stretches = Math.max(1, Math.min(STRETCHES, endTick - startTick));
  const events = Object.fromEntries(tables.map(([name]) => [name, new Uint32Array(stretches)]));
  const found: Survey = { checkedTo: startTick, events };
  try {
    for (const result of replay.walk()) {
      if (!result) continue;
      const stretch = Math.floor(((result.tick - 1 - startTick) * stretches) / (endTick - startTick));
      for (const [name, { count }] of tables) events[name][stretch] += count;
      found.checkedTo = replay.lastGoodTick ?? found.checkedTo;
      report(found);
    }
  } catch {
    // The verdict will say what stopped it.
  }
  report(found, true);
}

export const JOBS = {
  check(place: Workplace<Survey>): Verification {
    survey(place);
    return verify(place.simulation, place.recordings[0], { backend: place.backend });
  },

  compare: ({ simulation, recordings: [a, b], backend }: Workplace): Diff =>
    diffRecordings(simulation, a, b, { backend }),

  clip: ({ simulation, recordings, backend }: Workplace, range: { from: number; to: number }): Promise<Uint8Array> =>
    clip(simulation, recordings[0], { ...range, backend }),

  /** Slots are reused, so an entity's field is followed only while its slot has the stamp. */
  plot(place: Workplace<Series>, { path, stamp }: { path: string; stamp?: number }): Series {
    const replay = new Replay(place.simulation, place.recordings[0], { backend: place.backend });
    replay.verify = false;
    const view = liveView(replay.session);
    const [{ column, slot = 0, element }] = select(view, [path]);
    const [stamps] = stamp === undefined ? [] : select(view, [`${column.reader.info.kind}.stamp`]);
    const series: Series = [[], []];
    for (const ticks = replay.walk(); !ticks.next().done;) {
      if (stamps && stamps.column.value(slot) !== stamp) {
        if (series[0].length > 0) break;
        continue;
      }
      const value = column.value(slot, element);
      series[0].push(replay.session.ticks);
      series[1].push(value === null ? null : Number(value));
      place.report(series);
    }
    return series;
  },
};
