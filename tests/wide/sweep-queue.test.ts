import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { linesOf, start, until } from "../batch/support.ts";
import { retick, ROOT, tempFolder } from "../support/cli.ts";
import { startRedis } from "./queue-redis.ts";

test("a queue's worker gives a sweep the table that the local pool does", async () => {
  const [cwd, redis] = [tempFolder(), await startRedis()];
  const sim = ["--sim", join(ROOT, "tests/experiments/pond.ts")];
  const args = ["sweep", ...sim, "--vary", "fate=none,throw", "--vary", "big=1,9007199254740993", "--seeds", 10];
  args.push("--ticks", 20, "--every", 5);
  const log = join(cwd, "starts.log");
  const worker = start(["worker", ...sim, "--queue", redis.url, "--jobs", 1], { env: { POND_LOG: log } });
  await until(() => worker.stderr.includes("Serving"));

  expect(await start([...args, "-o", "queued.csv", "--queue", redis.url], { cwd }).ended).toBe(1);
  retick([...args, "-o", "local.csv"], { cwd });
  expect(readFileSync(join(cwd, "queued.csv"), "utf8")).toBe(readFileSync(join(cwd, "local.csv"), "utf8"));
  expect(linesOf(log)).toHaveLength(40);
  expect(await redis.jobKeys()).toEqual([]);
});
