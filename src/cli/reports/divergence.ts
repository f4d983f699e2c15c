import type { FieldValue } from "../../ecs/state/state-reader.ts";
import type { Checkpoint } from "../../replay/record/checkpoint.ts";
import type { ReplayDivergence } from "../../replay/verify/diverged.ts";
import type { Divergence, FieldDifference } from "../../replay/verify/divergence.ts";
import { count, table } from "./output.ts";

/** The names of the expected and the actual run. */
export type Sides = readonly [string, string];

const SHOWN_ROWS = 12;
const SHOWN_CHARACTERS = 48;
/** Further apart than about a thousandth of a float32, two values differ by more than rounding, and ULPs say nothing. */
const CLOSE_ULPS = 10_000;

const isClose = (ulps: number | null): ulps is number => ulps !== null && ulps < CLOSE_ULPS;

export const indent = (line: string): string => `  ${line}`;

/** Long texts, such as custom state in hex, are shown from where they first differ. */
function cell(value: FieldValue, other: FieldValue, hex: string | undefined): string {
  if (value === null) return "(none)";
  const text = Object.is(value, -0) ? "-0" : String(value).replace(/[\n\t]/g, " ");
  if (hex !== undefined) return `${text} (${hex})`;
  if (text.length <= SHOWN_CHARACTERS) return text;
  const rival = String(other);
  let same = 0;
  while (same < text.length && text[same] === rival[same]) same++;
  const from = same < SHOWN_CHARACTERS - 8 ? 0 : same - (same % 8) - 8;
  const to = from + SHOWN_CHARACTERS;
  return `${from > 0 ? "…" : ""}${text.slice(from, to)}${to < text.length ? "…" : ""}`;
}

export function describeFields(fields: readonly FieldDifference[], sides: Sides, total = fields.length): string[] {
  const shown = fields.slice(0, SHOWN_ROWS);
  if (shown.length === 0) return [];
  const rows = shown.map(({ path, expected, actual, expectedHex, actualHex, ulps }) => [
    path,
    cell(expected, actual, expectedHex),
    cell(actual, expected, actualHex),
    isClose(ulps) ? count(ulps) : "",
  ]);
  const heading = ["field", ...sides, shown.some(({ ulps }) => isClose(ulps)) ? "ULPs" : ""];
  const more = total > rows.length ? [`and ${count(total - rows.length)} more`] : [];
  return [...table([heading, ...rows], [3]), ...more].map(indent);
}

function describeSummary({ summary }: Divergence): string[] {
  if (!summary) return [];
  const columns = Object.entries(summary).sort(([, a], [, b]) => b - a);
  const rows = columns.slice(0, SHOWN_ROWS).map(([name, total]) => [name, count(total)]);
  const more = columns.length > rows.length ? [`and ${count(columns.length - rows.length)} more columns`] : [];
  return [...table([["column", "differing"], ...rows], [1]), ...more].map(indent);
}

function tallies({ streams, marks, events }: Checkpoint): Map<string, number> {
  return new Map([
    ...streams.map(({ name, draws }) => [`draws from ${name} so far`, draws] as const),
    ...marks.map(({ system, stream, draws }) => [`draws from ${stream} by ${system}`, draws] as const),
    ...Object.entries(events).map(([name, total]) => [`${name} events`, total] as const),
  ]);
}

function describeCheckpoints({ checkpoints }: ReplayDivergence, sides: Sides): string[] {
  if (!checkpoints) return [];
  const both = [checkpoints.expected, checkpoints.actual];
  const counted = both.map(tallies);
  const rows = [
    ["command hash", ...both.map(({ commandHash }) => commandHash)],
    ["state hash", ...both.map(({ stateHash }) => stateHash)],
    ...[...new Set(counted.flatMap((side) => [...side.keys()]))].map((name) => [
      name,
      ...counted.map((side) => count(side.get(name) ?? 0)),
    ]),
  ];
  const marked = rows.map((row) => [...row, row[1] === row[2] ? "" : "differs"]);
  return table([[`at tick ${count(checkpoints.expected.tick)}`, ...sides], ...marked], [1, 2]).map(indent);
}

/** Both sides' hashes, marks and events, then the fields. */
export function describeEvidence(divergence: ReplayDivergence, sides: Sides): string[] {
  const { fields, fieldCount, fieldsTick, checkpoints, stoppedBy } = divergence;
  const heading = fieldsTick === undefined ? [] : [indent(`In the keyframe of tick ${count(fieldsTick)}:`)];
  const noKeyframe = checkpoints && fieldsTick === undefined;
  const why = stoppedBy
    ? `the replay stops before the next keyframe. ${stoppedBy}`
    : "no later keyframe could be compared. Record with --keyframes N.";
  return [
    ...describeCheckpoints(divergence, sides),
    ...(noKeyframe ? [indent(`No field is named, since ${why}`)] : []),
    ...(fields.length > 0 ? [...heading, ...describeFields(fields, sides, fieldCount)] : []),
    ...describeSummary(divergence),
  ];
}

/** `narrow` says how to get the exact tick, where only a window is known. */
export function describeDivergence(divergence: ReplayDivergence, sides: Sides, narrow?: string): string[] {
  const { tick, lastGoodTick, channel, system } = divergence;
  const where = system === undefined ? "" : `, first in the system "${system}"`;
  const agreed = lastGoodTick === null ? "" : ` They agree at tick ${count(lastGoodTick)}.`;
  const isWindow =
    narrow !== undefined && tick - (lastGoodTick ?? 0) > 1 && !["input", "action", "result"].includes(channel);
  return [
    `The runs differ in ${channel} at tick ${count(tick)}${where}.${agreed}`,
    ...(isWindow ? [`They may have parted in any tick from ${count((lastGoodTick ?? -1) + 1)}. ${narrow}`] : []),
    ...describeEvidence(divergence, sides),
  ];
}
