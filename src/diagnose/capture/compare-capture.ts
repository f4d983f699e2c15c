// Holds a run against what another program saw.

import type { FieldValue } from "../../ecs/state/state-reader.ts";
import { RetickError } from "../../errors.ts";
import { LISTED_FIELDS, type Divergence, type FieldDifference } from "../../replay/verify/divergence.ts";
import type { Session } from "../../sim/session.ts";
import type { Diff } from "../diff-recordings.ts";
import { stepsOf, writersOf } from "../steps.ts";
import { frameOf, inputDifferences } from "../turn-differences.ts";
import { checkCloseness, mismatchOf, type Closeness } from "./closeness.ts";
import type { Gauge } from "./gauges.ts";
import type { Arrival, Course } from "./course.ts";

export interface Sample {
  readonly tick: number;
  readonly values: Map<Gauge, FieldValue>;
  /** By player: the input fields that were captured. */
  readonly inputs: Map<number, object>;
}

/** `compared` counts samples. In a divergence, `expected` is the capture's value. */
export interface CaptureDiff extends Diff {
  /** The values that were compared, in all samples. */
  readonly values: number;
  /** The systems that change the first differing field in the divergent tick. */
  readonly writers?: readonly string[];
}

/** Causes come before their effects. */
const ORDER: readonly Divergence["channel"][] = ["input", "rng", "state", "command"];

interface Mismatch extends Pick<Gauge, "channel" | "written"> {
  readonly field: FieldDifference;
}

function inputMismatches(session: Session, inputs: Sample["inputs"]): Mismatch[] {
  const { input } = session.simulation;
  const actual = frameOf(session);
  const expected = actual.slice();
  for (const [player, values] of inputs) {
    if (player < session.players) input.write(new DataView(expected.buffer), player * input.bytes, values, "input");
    else throw new RetickError("input", `It has inputs for player ${player}, and the run has only ${session.players}.`);
  }
  return inputDifferences(input, expected, actual).map((field) => ({ channel: "input", field }));
}

/** A tick that was not run, such as a clip's first, has no events or inputs to compare. */
function comparable({ tick, values, inputs }: Sample, { again }: Arrival): Pick<Sample, "values" | "inputs"> {
  if (again) return { values, inputs };
  const kept = [...values].filter(([{ path }]) => tick === 0 || !path.startsWith("events."));
  return { values: new Map(kept), inputs: new Map() };
}

function mismatchesOf(session: Session, sample: Pick<Sample, "values" | "inputs">, allowed: Closeness): Mismatch[] {
  const found = [...sample.values].flatMap(([gauge, expected]): Mismatch[] => {
    const field = mismatchOf(gauge, expected, allowed);
    return field ? [{ channel: gauge.channel, written: gauge.written, field }] : [];
  });
  const rank = ({ channel, written }: Mismatch): number => ORDER.indexOf(channel) + (written ? 0 : ORDER.length);
  return [...inputMismatches(session, sample.inputs), ...found.sort((a, b) => rank(a) - rank(b))];
}

function explain(
  session: Session,
  { again }: Arrival,
  found: Mismatch[],
  lastGoodTick: number | null,
): Partial<CaptureDiff> {
  const { ticks: tick } = session;
  const [{ channel, written }] = found;
  const writers = again && written ? writersOf(stepsOf(session, again.before, again.tick), written) : [];
  // Over a longer window, the fault may lie in any tick of it.
  const isKnown = writers.length === 1 && lastGoodTick === tick - 1;
  const fields = found.slice(0, LISTED_FIELDS).map(({ field }) => field);
  const divergence = {
    tick,
    lastGoodTick,
    channel,
    ...(isKnown && { system: writers[0] }),
    fields,
    fieldCount: found.length,
  };
  const isSeed = channel === "rng" && lastGoodTick === null;
  return {
    divergence,
    writers,
    ...(isSeed && { cause: "The random state differs in the first sample. Is the seed right?" }),
  };
}

/** `samples` are in order of tick. Comparing nothing is an error. */
export function compareCapture(course: Course, samples: readonly Sample[], allowed: Closeness): CaptureDiff {
  checkCloseness(allowed);
  const { session } = course;
  const held = samples.filter(({ tick }) => course.holds(tick));
  const left = samples.length - held.length;
  const notes = left > 0 ? [`${left} of ${samples.length} samples lie outside the run, and were not compared.`] : [];
  const tally = { compared: 0, values: 0 };
  let lastGoodTick: number | null = null;
  for (const whole of held) {
    const arrival = course.goTo(whole.tick);
    if (session.ticks < whole.tick) {
      const divergence = { tick: whole.tick, lastGoodTick, channel: "result", fields: [] } as const;
      const cause = `The simulation ends at tick ${session.ticks}, and the capture goes on.`;
      return { status: "diverged", ...tally, divergence, cause, notes };
    }
    const sample = comparable(whole, arrival);
    const size = [...sample.inputs.values()].reduce(
      (sum, input) => sum + Object.keys(input).length,
      sample.values.size,
    );
    if (size === 0) continue;
    tally.compared++;
    tally.values += size;
    const found = mismatchesOf(session, sample, allowed);
    if (found.length > 0) {
      return {
        status: "diverged",
        ...tally,
        divergence: null,
        ...explain(session, arrival, found, lastGoodTick),
        notes,
      };
    }
    lastGoodTick = whole.tick;
  }
  if (tally.compared > 0) return { status: "ok", ...tally, divergence: null, notes };
  const why =
    left > 0
      ? `Its samples, of ticks ${samples[0].tick} to ${samples[samples.length - 1].tick}, lie outside the run.`
      : "Give a sample an rngState, an event count, a hash or a field.";
  throw new RetickError("input", `The capture has nothing to compare. ${why}`);
}
