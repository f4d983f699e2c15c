import { duration } from "../../bench/chart.ts";
import type { Comparison } from "../../bench/compare.ts";
import type { SystemNote } from "../../bench/notes.ts";
import type { RecordingMeasures } from "../../bench/recording.ts";
import type { TickBench } from "../../bench/ticks.ts";
import { lineText } from "../../compiler/report.ts";
import { count, table } from "./output.ts";

/** Systems that take less of every backend's tick than this are summed in one row. */
const SMALLEST_SHARE = 0.02;

const indent = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
const size = (bytes: number): string =>
  bytes < 2 ** 20 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

const NOTE_HEADINGS: Readonly<Record<SystemNote["kind"], string>> = {
  fallback: "runs as TypeScript",
  retreat: "kept retreating, and now runs in a slower form",
  advice: "costs the most, and could be faster",
};

function describeNote({ system, kind, file, line, message }: SystemNote): string[] {
  return [`${system} ${NOTE_HEADINGS[kind]}:`, `  ${file ? `${lineText({ file, line })}: ` : ""}${message}`];
}

export function describeBench(bench: TickBench): string[] {
  const costs = Object.values(bench.backends);
  const { ts, wasm } = bench.backends;
  const names = Object.keys(costs[0].systems);
  const isLarge = (name: string): boolean =>
    costs.some(({ systems }) => systems[name] >= SMALLEST_SHARE * sum(Object.values(systems)));
  const small = names.filter((name) => !isLarge(name));
  const row = (label: string, cell: (cost: (typeof costs)[number]) => string): string[] => [label, ...costs.map(cell)];
  const systemsRow = (label: string, group: string[]): string[] => [
    ...row(`  ${label}`, ({ systems }) => duration(sum(group.map((name) => systems[name])))),
    [...new Set(group.flatMap((name) => wasm?.as[name] ?? []))].join(", "),
  ];
  const rows = [
    ["", ...Object.keys(bench.backends), wasm ? "as" : ""],
    row("tick, median", ({ medianMs }) => duration(medianMs)),
    row("tick, p99", ({ p99Ms }) => duration(p99Ms)),
    row("ticks a second", ({ ticksPerSecond }) =>
      ticksPerSecond < 100 ? ticksPerSecond.toFixed(1) : count(ticksPerSecond),
    ),
    row("ns per entity", ({ nsPerEntity }) => nsPerEntity.toFixed(1)),
    ...names.filter(isLarge).map((name) => systemsRow(name, [name])),
    ...(small.length > 0 ? [systemsRow(`${small.length} more`, small)] : []),
  ];
  const verdict = bench.hashesAgree ? "The final hashes agree." : "THE FINAL HASHES DIFFER: run `retick parity`.";
  const threads = bench.threads > 1 ? `, ${bench.threads} threads` : "";
  return [
    `${bench.name}: ${count(bench.entities)} entities in ${size(bench.memoryBytes)}${threads}, ${count(costs[0].samples)} ticks timed`,
    ...indent(table(rows, [1, costs.length])),
    `  hash ${duration(bench.hashMs)}, snapshot ${duration(bench.snapshotMs)} (${size(bench.snapshotBytes)}), restore ${duration(bench.restoreMs)}`,
    ...(ts && wasm ? [`  wasm is ${(ts.medianMs / wasm.medianMs).toFixed(1)} times as fast as ts. ${verdict}`] : []),
    ...indent(bench.notes.flatMap(describeNote)),
    "",
  ];
}

export interface RecordingBench extends RecordingMeasures {
  readonly name: string;
}

export function describeRecordingBench({ name, sizes, tickUs, ...times }: RecordingBench): string[] {
  const perMinute = (key: keyof typeof sizes): string => `${count(sizes[key].bytesPerMinute)} bytes a minute`;
  const rows = [
    ["default options, the bot playing", perMinute("defaults")],
    ["compact, the bot playing", perMinute("compact")],
    ["compact, keys alone", perMinute("keyboard")],
    ["compact, keys and a moving aim", perMinute("movingAim")],
    ["replaying", `${duration(tickUs.replay / 1000)} a tick`],
    ["comparing checkpoints adds", `${times.checkpointPercent.toFixed(1)}%`],
    ["verifying, keyframes too", `${duration(tickUs.verify / 1000)} a tick`],
    ["recording adds", `${times.recordingPercentOfFrame.toFixed(3)}% of a 60 Hz frame`],
    ["opening", duration(times.openMs)],
    ["first seek, median", duration(times.seekMs)],
    [
      "first seek in a compact file",
      `${duration(times.compactSeekMs)}, and ${duration(times.compactSeekAgainMs)} once played`,
    ],
  ];
  return [`Recording ${name}: ${count(sizes.defaults.ticks)} ticks`, ...indent(table(rows)), ""];
}

export interface RollbackBench {
  readonly name: string;
  readonly ticks: number;
  readonly medianMs: number;
  readonly p99Ms: number;
}

export function describeRollbackBench({ name, ticks, medianMs, p99Ms }: RollbackBench): string[] {
  return [`Rolling back ${ticks} ticks of ${name}: median ${duration(medianMs)}, p99 ${duration(p99Ms)}`, ""];
}

export function describeComparisons(comparisons: readonly Comparison[]): string[] {
  const rows = comparisons.map(({ measure, baselineMs, ms, ratio, regressed, ...rest }) => [
    ...[rest.case, measure, duration(baselineMs), duration(ms), ratio.toFixed(2)],
    regressed ? "REGRESSED" : "",
  ]);
  return table([["case", "measure", "baseline", "now", "ratio"], ...rows], [2, 3, 4]);
}
