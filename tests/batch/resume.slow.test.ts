import { appendFileSync, copyFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { retick, tempFolder } from "../support/cli.ts";
import { linesOf, put, putSeeds, recordingOf, start, TRIALS, until } from "./support.ts";

async function project() {
  const cwd = tempFolder();
  await putSeeds(join(cwd, "runs"), 9);
  copyFileSync(TRIALS, join(cwd, "rules.ts"));
  put(join(cwd, "game.ts"), 'export { default } from "./rules.ts";');
  const args = ["verify", "runs", "--sim", "game.ts", "--report", "report.jsonl", "--jobs", 2];
  const log = join(cwd, "replays.log");
  const resume = (...more) => {
    rmSync(log, { force: true });
    const outcome = retick([...args, "--resume", "--json", ...more], { cwd, env: { ...process.env, TRIALS_LOG: log } });
    return { ...outcome, replays: linesOf(log).length };
  };
  const report = () => linesOf(join(cwd, "report.jsonl")).map((line) => JSON.parse(line));
  return { cwd, args, resume, report };
}

test.each([
  ["SIGKILL", null],
  ["SIGINT", 130],
])("after %s, resuming does only what is left", async (signal, exitStatus) => {
  const { cwd, args, resume, report } = await project();
  put(join(cwd, "runs/seed-2.rtk"), await recordingOf({ settings: { fate: "wait" } }));
  const running = start(args, { cwd, env: { TRIALS_ARMED: "1", TRIALS_GATE: join(cwd, "never") } });
  await until(() => report().length === 8);
  running.child.kill(signal);
  expect(await running.ended).toBe(exitStatus);
  appendFileSync(join(cwd, "report.jsonl.journal"), '{"digest":"cut off');

  const { status, json, replays } = resume();
  expect([status, json.counts.ok, replays]).toEqual([0, 9, 1]);
  expect(report()).toEqual(json.files);
  expect(json.files.map(({ file }) => file)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8].map((n) => `runs/seed-${n}.rtk`));
});

test("resuming notices changed files, options and code", async () => {
  const { cwd, resume, report } = await project();
  expect(resume()).toMatchObject({ replays: 9, stderr: expect.stringContaining("no earlier run") });

  put(join(cwd, "runs/seed-3.rtk"), readFileSync(join(cwd, "runs/seed-4.rtk")));
  rmSync(join(cwd, "runs/seed-8.rtk"));
  expect(resume()).toMatchObject({ replays: 1, stderr: expect.stringContaining("1 that changed") });
  expect([report().length, report()[3].stateHash]).toEqual([8, report()[4].stateHash]);

  appendFileSync(join(cwd, "rules.ts"), "export const patch = 1;");
  expect(resume()).toMatchObject({ replays: 8, stderr: expect.stringContaining("simulation has changed") });
  expect(resume("--seed", 1).json.counts).toMatchObject({ ok: 1, rejected: 7 });
});
