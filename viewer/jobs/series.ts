// Numbers over time, for plots.

import type { Session } from "retick";
import { select } from "../../src/inspect/select.ts";
import { liveView } from "../../src/inspect/state-view.ts";
import { isObject } from "../../src/replay/format/json.ts";
import { Replay } from "../../src/replay/play/replay.ts";
import { measuresOf, readMeasure } from "../../src/sim/measures.ts";
import type { Source } from "../view/side.ts";
import type { Workplace } from "./jobs.ts";

/** The ticks, and then a list of values for each line. A value is null where there is none. */
export type Series = [ticks: number[], ...lines: (number | null)[][]];

export interface Plotted {
  readonly path: string;
  /** Slots are reused, so an entity's field is followed only while its slot has this. */
  readonly stamp?: number;
}

/** A measure may read the whole world, so a long recording is sampled. */
const MOST_SAMPLES = 5000;

function openReplay({ simulation, recordings, backend }: Workplace<Series>): Replay {
  return Object.assign(new Replay(simulation, recordings[0], { backend }), { verify: false });
}

/** Each tick, in the state that the viewer shows for it. If the replay throws, what was gathered is reported first. */
function* ticksOf(replay: Replay, source: Source, place: Workplace<Series>, series: Series): Generator<number> {
  try {
    for (const ticks = replay.walk(); !ticks.next().done; place.report(series)) {
      if (source === "stored") replay.adoptKeyframe();
      yield replay.session.ticks;
    }
  } finally {
    place.report(series, true);
  }
}

const drawable = (value: number): number | null => (Number.isFinite(value) ? value : null);

export function plot(place: Workplace<Series>, { path, stamp, source }: Plotted & { source: Source }): Series {
  const replay = openReplay(place);
  const view = liveView(replay.session);
  const [{ column, slot = 0, element }] = select(view, [path]);
  const [stamps] = stamp === undefined ? [] : select(view, [`${column.reader.info.kind}.stamp`]);
  const series: Series = [[], []];
  for (const tick of ticksOf(replay, source, place, series)) {
    if (stamps && stamps.column.value(slot) !== stamp) {
      if (series[0].length > 0) break;
      continue;
    }
    const value = column.value(slot, element);
    series[0].push(tick);
    series[1].push(value === null ? null : drawable(Number(value)));
  }
  return series;
}

/** The fields of a session's result that are numbers, and that no measure has the name of. */
export function resultFieldsOf(session: Session): string[] {
  const { measures = {} } = session.simulation.definition.behaviour;
  try {
    const { result } = session;
    const fields = isObject(result) ? Object.entries(result) : [];
    return fields.flatMap(([name, value]) => (typeof value === "number" && !Object.hasOwn(measures, name) ? name : []));
  } catch {
    // It may make sense only at the end of a run.
    return [];
  }
}

/** A line for each of the simulation's measures, and then for each of some fields of its result. */
export function measures(
  place: Workplace<Series>,
  { source, resultFields }: { source: Source; resultFields: readonly string[] },
): Series {
  const replay = openReplay(place);
  const { session, recording } = replay;
  const { startTick, endTick, frames } = recording.metadata;
  const declared = measuresOf(session.simulation.definition);
  const every = Math.max(1, Math.ceil(frames / MOST_SAMPLES));
  const series: Series = [[], ...[...declared, ...resultFields].map(() => [])];
  for (const tick of ticksOf(replay, source, place, series)) {
    if ((tick - startTick) % every !== 0 && tick !== endTick) continue;
    const result = resultFields.length > 0 ? session.result : undefined;
    const row = [
      tick,
      ...declared.map((measure) => drawable(readMeasure(session, measure))),
      ...resultFields.map((name) => drawable(isObject(result) ? Number(result[name]) : NaN)),
    ];
    row.forEach((value, line) => series[line].push(value as number));
  }
  return series;
}
