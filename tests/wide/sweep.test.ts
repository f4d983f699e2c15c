import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { linesOf, put, start, until } from "../batch/support.ts";
import { retick, ROOT, tempFolder } from "../support/cli.ts";
import { startRedis } from "./queue-redis.ts";

const SIM = ["--sim", join(ROOT, "tests/experiments/pond.ts")];

test("a queue's worker gives a sweep the table that the local pool does", async () => {
  const [cwd, redis] = [tempFolder(), await startRedis()];
  const args = ["sweep", ...SIM, "--vary", "fate=none,throw", "--vary", "big=1,9007199254740993", "--seeds", 10];
  args.push("--ticks", 20, "--every", 5);
  const log = join(cwd, "starts.log");
  const worker = start(["worker", ...SIM, "--queue", redis.url, "--jobs", 1], { env: { POND_LOG: log } });
  await until(() => worker.stderr.includes("Serving"));

  expect(await start([...args, "-o", "queued.csv", "--queue", redis.url], { cwd }).ended).toBe(1);
  retick([...args, "-o", "local.csv"], { cwd });
  expect(readFileSync(join(cwd, "queued.csv"), "utf8")).toBe(readFileSync(join(cwd, "local.csv"), "utf8"));
  expect(linesOf(log)).toHaveLength(40);
  expect(await redis.jobKeys()).toEqual([]);
});

test("after kill -9, resuming makes only the runs that are left", async () => {
  const cwd = tempFolder();
  const sweep = (args, env) =>
    retick(["sweep", ...SIM, "--no-compile", ...args], { cwd, env: { ...process.env, ...env } });
  const env = { POND_GATE: join(cwd, "gate"), POND_LOG: join(cwd, "starts.log") };
  const args = ["--vary", "fate=none,wait", "--seeds", 3, "--ticks", 5, "--jobs", 1, "-o", "killed.csv"];
  const running = start(["sweep", ...SIM, "--no-compile", ...args], { cwd, env });
  await until(() => linesOf(join(cwd, "killed.csv.journal")).length === 4 && linesOf(env.POND_LOG).length === 4);
  running.child.kill("SIGKILL");
  await running.ended;
  appendFileSync(join(cwd, "killed.csv.journal"), '{"key":"cut off');
  expect(existsSync(join(cwd, "killed.csv"))).toBe(false);
  expect(sweep(args)).toMatchObject({ status: 2, stderr: expect.stringContaining("Add --resume") });

  put(env.POND_GATE, "");
  expect(sweep([...args, "--resume"], env)).toMatchObject({ status: 0, stderr: expect.stringContaining("3 of 6") });
  expect(linesOf(env.POND_LOG)).toHaveLength(4 + 3);
  const runs = linesOf(join(cwd, "killed.csv")).map((line) => line.split(",", 3).join());
  expect(runs.join(" ")).toBe("seed,tick,fate 0,5,none 1,5,none 2,5,none 0,5,wait 1,5,wait 2,5,wait");
});
