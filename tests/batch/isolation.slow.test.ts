import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MAIN, retick, tempFolder } from "../support/cli.ts";
import { linesOf, put, putSeeds, recordingOf, start, TRIALS, until } from "./support.ts";

const cwd = tempFolder();
const verify = ["verify", "--sim", TRIALS, "--jobs", 1];
const run = (args, env) => retick([...verify, ...args], { cwd, env: { ...process.env, ...env } });
await putSeeds(join(cwd, "seeds"), 2);

test("an endless array, endless buffers, a pipe and a device in a folder cost no other file its verdict", async () => {
  for (const fate of ["buffers", "grow", "none"])
    put(join(cwd, `odd/${fate}.rtk`), await recordingOf({ settings: { fate } }));
  execFileSync("mkfifo", [join(cwd, "odd/pipe.rtk")]);
  symlinkSync("/dev/zero", join(cwd, "odd/zero.rtk"));
  const { json } = run(["odd", "/dev/zero", "--json", "--max-memory", 32], { TRIALS_ARMED: "1" });
  expect(json.files.map(({ file, status, reason }) => `${file} ${status}: ${reason}`)).toEqual([
    expect.stringMatching(/buffers.rtk failed: It used up 32 MiB/),
    expect.stringMatching(/grow.rtk failed: It used up 32 MiB/),
    "odd/none.rtk ok: undefined",
    expect.stringMatching(/zero rejected: .*more than 33554432 bytes/),
  ]);
});

test("a worker that dies as it starts ends the command with its error", () => {
  const { status, stderr } = run(["seeds"], { TRIALS_STILLBORN: "1" });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/could not start.*status 9/)]);
});

test("a closed pipe changes no exit status, and a pipe can be verified", () => {
  const script = `"$0" "$1" verify --sim "$2" /dev/fd/5 --seed 9 5< <(cat seeds/seed-1.rtk) | true; echo \${PIPESTATUS[0]}
    "$0" "$1" verify --sim "$2" /dev/fd/5 5< <(cat seeds/seed-1.rtk) | true; echo \${PIPESTATUS[0]}`;
  expect(execFileSync("bash", ["-c", script, process.execPath, MAIN, TRIALS], { cwd, encoding: "utf8" })).toBe(
    "1\n0\n",
  );
});

test("a report has one batch at a time, and a killed batch leaves neither a worker nor a lock that holds", async () => {
  put(join(cwd, "spin.rtk"), await recordingOf({ settings: { fate: "spin" } }));
  const log = join(cwd, "replays.log");
  const env = { TRIALS_ARMED: "1", TRIALS_LOG: log };
  const first = start([...verify, "spin.rtk", "--report", "out/report.jsonl"], { cwd, env });
  await until(() => linesOf(log).length > 0);
  const second = ["seeds", "--report", "out/report.jsonl"];
  expect(run(second)).toMatchObject({ status: 2, stderr: expect.stringMatching(/Another batch.*report.jsonl/) });
  first.child.kill("SIGKILL");
  // The worker shares its standard error, which closes only once both are gone.
  await first.ended;
  expect(run(second).status).toBe(0);
  expect(readdirSync(join(cwd, "out"))).toEqual(["report.jsonl", "report.jsonl.journal"]);
});

test("an interrupted clip leaves nothing", async () => {
  put(join(cwd, "wait.rtk"), await recordingOf({ settings: { fate: "wait" } }));
  const env = { TRIALS_ARMED: "1", TRIALS_LOG: join(cwd, "clip.log"), TRIALS_GATE: join(cwd, "never") };
  const clip = start(["clip", "--sim", TRIALS, "wait.rtk", "--from", 10, "-o", "clips/best.rtk"], { cwd, env });
  await until(() => existsSync(env.TRIALS_LOG));
  clip.child.kill("SIGINT");
  await clip.ended;
  expect(existsSync(join(cwd, "clips"))).toBe(false);
});
