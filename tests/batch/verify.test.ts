import { readFileSync, truncateSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { verify } from "retick";
import { progressLine } from "../../src/cli/reports/progress.ts";
import { toJson } from "../../src/replay/format/json.ts";
import { retick, tempFolder } from "../support/cli.ts";
import { linesOf, put, putMixture, putSeeds, recordingOf, trials, TRIALS } from "./support.ts";

const cwd = tempFolder();
const run = (args, env) => retick(["verify", ...args, "--sim", TRIALS], { cwd, env: { ...process.env, ...env } });
const statuses = ({ json }) => Object.fromEntries(json.files.map(({ file, status }) => [basename(file), status]));
const deserved = await putMixture(join(cwd, "mixed"));
await putSeeds(join(cwd, "seeds"), 12);

test("each file of a mixed folder gets its status, and the verdict that it gets alone", () => {
  const outcome = run(["mixed", "--json", "--jobs", 1, "--report", "mixed.jsonl"]);
  const { files, counts } = outcome.json;
  expect([outcome.status, Object.entries(statuses(outcome))]).toEqual([1, Object.entries(deserved)]);
  expect(counts).toEqual({ ok: 2, diverged: 1, incomplete: 1, incompatible: 2, corrupt: 2, rejected: 0, failed: 0 });
  const alone = files.map(({ file }) => JSON.parse(toJson({ file, ...verify(trials, readFileSync(join(cwd, file))) })));
  const lead = { results: expect.anything(), explain: expect.stringContaining("retick diff mixed/diverged.rtk") };
  expect(files).toEqual(alone.map((verdict) => (verdict.status === "diverged" ? { ...verdict, ...lead } : verdict)));
  expect(linesOf(join(cwd, "mixed.jsonl")).map((line) => JSON.parse(line))).toEqual(files);
});

test("a file that is endless, huge or fatal to its process stops no other", async () => {
  const putTrial = async (name, settings) => put(join(cwd, "hostile", name), await recordingOf({ settings }));
  for (const fate of ["exit", "hoard", "log", "spin", "throw"]) await putTrial(`${fate}.rtk`, { fate });
  await putTrial("wide.rtk", { crates: 6_000_000 });
  await putTrial("long.rtk", {});
  truncateSync(join(cwd, "hostile/long.rtk"), 50 * 2 ** 20);
  const limits = ["--jobs", 1, "--timeout", 5, "--max-memory", 48];
  const { json, stderr } = run(["hostile", "seeds", "--json", ...limits], { TRIALS_ARMED: "1" });
  expect(json.files.slice(0, 7).map(({ status, reason }) => `${status}: ${reason}`)).toEqual([
    expect.stringMatching(/^failed: Its process ended with status 3/),
    expect.stringMatching(/^failed: It used up 48 MiB.*--max-memory/),
    "ok: undefined",
    expect.stringMatching(/^rejected: .*52428800 bytes/),
    expect.stringMatching(/^failed: It was stopped after 5 s.*--timeout/),
    expect.stringMatching(/^failed: .*The floor gave way/),
    expect.stringMatching(/^rejected: Its world needs \d+ MiB/),
  ]);
  expect([json.counts.ok, stderr]).toEqual([13, expect.stringContaining("chatter")]);
});

test("a glob chooses files, the work is spread over processes, and finding nothing is an error", () => {
  const log = join(cwd, "threads.log");
  const { json } = run(["s*/seed-{1,2}*.rtk", "--json", "--jobs", 2], { TRIALS_LOG: log });
  expect(json.files.map(({ file }) => file)).toEqual([1, 2, 10, 11].map((seed) => `seeds/seed-${seed}.rtk`));
  expect(new Set(linesOf(log)).size).toBe(2);
  expect(run(["seeds/x*.rtk"])).toMatchObject({ status: 2, stderr: expect.stringContaining("no recordings") });
});

test("failures are grouped by cause, and a changed sound fails no result", () => {
  const changed = { TRIALS_PITCH: "2" };
  const { status, stdout } = run(["seeds", "mixed/empty.rtk"], changed);
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /^12 diverged: The replay differs in command[^]*and 7 more[^]*13 recordings: 12 diverged, 1 corrupt/,
  );
  expect(statuses(run(["seeds/seed-1.rtk", "mixed/diverged.rtk", "--result-only", "--json"], changed))).toEqual({
    "seed-1.rtk": "ok",
    "diverged.rtk": "diverged",
  });
});

test("what falls short of the required seed, settings or finish is rejected", async () => {
  const settings = { length: 90 };
  put(join(cwd, "uploads/fair.rtk"), await recordingOf({ seed: 5, settings }));
  put(join(cwd, "uploads/lucky.rtk"), await recordingOf({ seed: 6, settings }));
  put(join(cwd, "uploads/modded.rtk"), await recordingOf({ seed: 5, settings: { ...settings, crates: 2 } }));
  put(join(cwd, "uploads/quit.rtk"), await recordingOf({ seed: 5, settings }, 50));
  const { json } = run(["uploads", "--json", "--seed", 5, "--set", "length=90", "--finished"]);
  expect(json.files.map(({ status, reason }) => `${status}: ${reason}`)).toEqual([
    "ok: undefined",
    expect.stringMatching(/^rejected: Its seed is 6/),
    expect.stringMatching(/^rejected: Its setting "crates" is 2/),
    expect.stringMatching(/^rejected: It stops at tick 50/),
  ]);
});

describe("a report", async () => {
  const name = '=HYPERLINK("x") <a&b>\u0007';
  put(join(cwd, "=1+1.rtk"), await recordingOf({ settings: { name } }));
  const paths = ["=1+1.rtk", "mixed/diverged.rtk"];

  test("as CSV keeps text as text, and numbers as numbers", () => {
    run([...paths, "--report", "out/report.csv"]);
    expect(parse(readFileSync(join(cwd, "out/report.csv")), { columns: true })).toMatchObject([
      { file: "'=1+1.rtk", status: "ok", ticks: "120", "result.name": `'${name}`, "result.debt": "-3" },
      { file: "mixed/diverged.rtk", status: "diverged", channel: "state", "result.name": "" },
    ]);
  });

  test("as JUnit has a case for each file, and no markup of a user's", () => {
    run([...paths, "--report", "report.xml"]);
    const xml = readFileSync(join(cwd, "report.xml"), "utf8");
    expect(xml).toMatch(/<testsuite [^>]*tests="2" failures="1" errors="0"/);
    expect(xml).toMatch(/name="mixed\/diverged.rtk">\s*<failure type="diverged" message="[^"<]+"\/>/);
    expect(xml).toContain("&#60;a&#38;b&#62;");
    expect(xml).not.toContain("\u0007");
  });

  test("replaces no file that is not a report", () => {
    put(join(cwd, "scores.csv"), "mine");
    expect(run([...paths, "--report", "scores.csv"]).stderr).toContain("--force");
    expect(readFileSync(join(cwd, "scores.csv"), "utf8")).toBe("mine");
  });
});

test.each([
  [["--resume"], "--report"],
  [["--report", "report.pdf"], ".jsonl, .csv or .xml"],
  [["--jobs", 0], "from 1 to 1024"],
  [["--queue", "http://:hunter2@127.0.0.1"], "must be a URL of the form redis://"],
  [["--queu=redis://:hunter2@127.0.0.1"], "unknown option"],
])("%j is a wrong call", (args, remedy) => {
  const { status, stdout, stderr } = run(["seeds", "--json", ...args]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(remedy)]);
  expect(stdout + stderr).not.toContain("hunter2");
});

test("the progress bar takes its rate from this run's files alone", () => {
  expect(progressLine(1000, 4000, 900, 4)).toBe("[######------------------] 1,000/4,000  25.0/s  2:00 left");
  expect(progressLine(900, 4000, 900, 1)).not.toContain("left");
});
