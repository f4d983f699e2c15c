// Holds batches against their targets, by running the command as a user does.
// A missed target is reported. Only a wrong result, such as a recording that does not verify, fails the run.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { analyzeBatch } from "retick/node";
import { count, print, printJson, table, warn } from "../dist/cli/reports/output.js";
import type { Census } from "./batch/census.ts";

const { values: flags } = parseArgs({ options: { brief: { type: "boolean" }, json: { type: "boolean" } } });
const SIZES = flags.brief
  ? { survival: 8, crowded: 4, few: 20, many: 200, sampled: 2, worlds: 20, steps: 20 }
  : { survival: 2000, crowded: 200, few: 2000, many: 20_000, sampled: 100, worlds: 1000, steps: 600 };
const TICKS = 3600;
const SHORT_TICKS = 60;
const SECONDS_IN_A_DAY = 86_400;

const here = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "retick-bench-"));
const node = (...args: unknown[]): string =>
  execFileSync(process.execPath, args.map(String), { cwd: folder, encoding: "utf8", stdio: "pipe" });

function retick(...args: unknown[]): { seconds: number; cpuSeconds: number; peakBytes: number; output: string } {
  warn(`retick ${args.join(" ")}`);
  const started = performance.now();
  const output = node("--import", new URL("batch/usage.js", import.meta.url), here("../dist/cli/main.js"), ...args);
  const seconds = (performance.now() - started) / 1000;
  const file = join(folder, "usage.jsonl");
  const processes = readFileSync(file, "utf8").trim().split("\n");
  rmSync(file);
  const sum = (name: string): number => processes.reduce((total, line) => total + JSON.parse(line)[name], 0);
  return { seconds, output, cpuSeconds: sum("cpuSeconds"), peakBytes: sum("peakBytes") };
}

function record(name: keyof typeof SIZES, ticks: number, ...settings: string[]): { seconds: number; bytes: number } {
  const { seconds, output } = retick("record", "--count", SIZES[name], "--ticks", ticks, ...settings, "-o", name);
  return { seconds, bytes: Number(/([\d,]+) bytes/.exec(output)?.[1].replaceAll(",", "")) / SIZES[name] };
}

/** The command fails unless every recording is `ok`. */
function verify(name: keyof typeof SIZES, jobs: number): Record<string, number> {
  const { output, ...usage } = retick("verify", name, "--jobs", jobs, "--report", `${name}-${jobs}.jsonl`);
  const files = SIZES[name];
  if (!output.includes(`: ${count(files)} ok.`)) throw new Error(`Not all of ${name} was verified: ${output}`);
  return {
    files,
    ...usage,
    msPerFile: (usage.seconds / files) * 1000,
    cpuMsPerFile: (usage.cpuSeconds / files) * 1000,
  };
}

const reportOf = (name: string): string => readFileSync(join(folder, `${name}.jsonl`), "utf8");

async function census(name: keyof typeof SIZES): Promise<{ meanTicks: number; meanEntities: number }> {
  const lines = reportOf(`${name}-2`).trim().split("\n");
  const verdicts: { file: string; ticks: number }[] = lines.map((line) => JSON.parse(line));
  const sample = verdicts.slice(0, SIZES.sampled).map(({ file }) => join(folder, file));
  const sum = { ticks: 0, entities: 0 };
  for await (const { value, reason } of analyzeBatch<Census>(
    here("../dist/systems/index.js"),
    sample,
    here("batch/census.ts"),
  )) {
    if (!value) throw new Error(reason);
    sum.ticks += value.ticks;
    sum.entities += value.entities;
  }
  const meanTicks = verdicts.reduce((all, { ticks }) => all + ticks, 0) / verdicts.length;
  return { meanTicks, meanEntities: sum.entities / sum.ticks };
}

async function measure(): Promise<Record<string, Record<string, number>>> {
  const recording = record("survival", TICKS);
  const [survival, oneJob] = [verify("survival", 2), verify("survival", 1)];
  if (reportOf("survival-1") !== reportOf("survival-2")) throw new Error("One job and two gave different reports.");
  record("crowded", TICKS, "--set", "mode=horde", "--set", "creatures=300");
  const crowded = verify("crowded", 2);
  for (const name of ["few", "many"] as const) record(name, SHORT_TICKS);
  const stepped = node(here("../examples/many-worlds/main.js"), SIZES.worlds, SIZES.steps);
  return {
    recording,
    survival: { ...survival, ...(await census("survival")) },
    oneJob,
    crowded: { ...crowded, ...(await census("crowded")) },
    few: verify("few", 2),
    many: verify("many", 2),
    worlds: {
      count: SIZES.worlds,
      stepsPerSecond: Number(/([\d,]+) world steps/.exec(stepped)?.[1].replaceAll(",", "")),
      memoriesInOneProcess: Number(node(here("batch/most-memories.js"))),
    },
  };
}

const figures = await measure().finally(() => rmSync(folder, { recursive: true, force: true }));
const { recording, survival, oneJob, crowded, few, many, worlds } = figures;
const millionADay = {
  cores: (survival.cpuMsPerFile * 1000) / SECONDS_IN_A_DAY,
  hoursOnTwoCores: (survival.msPerFile * 1000) / 3600,
  gigabytes: recording.bytes / 1000,
};
const sizes = `${count(many.files)} short / ${count(few.files)}`;
const targets = (
  [
    [`seconds for ${count(survival.files)} Survival recordings, two jobs`, "≤", 30, survival.seconds],
    ["one job / two", "≥", 1.7, oneJob.seconds / survival.seconds],
    [`time per file, ${sizes}`, "≤", 1.25, many.msPerFile / few.msPerFile],
    [`peak memory, ${sizes}`, "≤", 1.25, many.peakBytes / few.peakBytes],
  ] as const
).map(([what, sign, bound, value]) => ({
  what,
  target: `${sign} ${bound}`,
  value,
  met: sign === "≤" ? value <= bound : value >= bound,
}));

const row = (name: string, batch: Record<string, number>): string[] => [
  name,
  count(batch.files),
  ...[batch.seconds, batch.msPerFile, batch.cpuMsPerFile].map((value) => value.toFixed(2)),
  count(batch.peakBytes / 2 ** 20),
  ...(batch.meanTicks ? [count(batch.meanTicks), batch.meanEntities.toFixed(1)] : []),
];

if (flags.json)
  printJson({ brief: Boolean(flags.brief), cores: availableParallelism(), targets, ...figures, millionADay });
else {
  print(
    ...(flags.brief ? ["A brief run, on a few files: it checks results, and its figures mean nothing.", ""] : []),
    ...table(
      [
        ["measure", "target", "found"],
        ...targets.map(({ what, target, value, met }) => [what, target, value.toFixed(2), met ? "met" : "MISSED"]),
      ],
      [2],
    ),
    "",
    ...table(
      [
        ["batch", "files", "s", "ms a file", "CPU ms a file", "peak MiB", "mean ticks", "mean entities"],
        ...[row("Survival", survival), row("Survival, one job", oneJob), row("300 creatures", crowded)],
        ...[few, many].map((batch) => row(`${SHORT_TICKS} ticks`, batch)),
      ],
      [1, 2, 3, 4, 5, 6, 7],
    ),
    "",
    `Recording the Survival batch took ${recording.seconds.toFixed(1)} s, at ${count(recording.bytes)} bytes a file.`,
    `A million a day would keep ${millionADay.cores.toFixed(2)} cores busy, or two for ${millionADay.hoursOnTwoCores.toFixed(1)} hours, and fill ${millionADay.gigabytes.toFixed(1)} GB.`,
    `${count(worlds.count)} live worlds take ${count(worlds.stepsPerSecond)} steps a second on one thread. A process has room for ${count(worlds.memoriesInOneProcess)} memories.`,
  );
}
