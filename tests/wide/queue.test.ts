import { existsSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { Queue } from "bullmq";
import { describe, expect, test } from "vitest";
import { linesOf, put, putMixture, putSeeds, recordingOf, start, TRIALS, until } from "../batch/support.ts";
import { retick, tempFolder } from "../support/cli.ts";
import { PASSWORD, startRedis } from "./queue-redis.ts";

const cwd = tempFolder();
await putMixture(join(cwd, "runs/mixed"));
await putSeeds(join(cwd, "runs"), 40);
for (const seed of [1, 2])
  put(join(cwd, `runs/held-${seed}.rtk`), await recordingOf({ seed, settings: { fate: "wait" } }));

const verify = (url, ...args) => start(["verify", "--sim", TRIALS, "--queue", url, ...args], { cwd });

/** It runs in a folder of its own, where there is no recording. */
async function startWorker(url, env = {}, sim = ["--sim", TRIALS]) {
  const home = tempFolder();
  const log = join(home, "replays.log");
  const worker = start(["worker", ...sim, "--queue", url, "--jobs", 1], {
    cwd: home,
    env: { TRIALS_LOG: log, ...env },
  });
  await until(() => worker.stderr.includes("Serving"));
  return Object.assign(worker, { replays: () => linesOf(log).length });
}

describe.concurrent("a queue", () => {
  retick(["verify", "runs", "--sim", TRIALS, "--report", "local.jsonl"], { cwd });
  const local = linesOf(join(cwd, "local.jsonl"));

  test.each([
    ["keeps its jobs", true],
    ["loses its jobs", false],
  ])("gives the local pool's verdicts when a worker is killed, and Redis restarts and %s", async (_, durable) => {
    const redis = await startRedis(durable);
    const [gate, report] = ["gate", "report.jsonl"].map((name) => join(tempFolder(), name));
    const env = { TRIALS_ARMED: "1", TRIALS_GATE: gate };
    const workers = await Promise.all([startWorker(redis.url, env), startWorker(redis.url, env)]);
    // The first files hold whichever worker takes them, until the gate opens.
    const batch = verify(redis.url, "runs", "--report", report, "--wait", 90);
    await until(() => workers.every(({ replays }) => replays() > 0));
    workers[0].child.kill("SIGKILL");
    await redis.stop();
    await until(() => batch.stderr.includes("is lost"));
    await redis.start();
    expect(linesOf(report).length).toBeLessThan(local.length);
    put(gate, "");

    expect(await batch.ended).toBe(1);
    expect(local).toHaveLength(50);
    expect(linesOf(report)).toEqual(local);
    expect(linesOf(`${report}.journal`)).toHaveLength(1 + local.length);
    expect(await redis.jobKeys()).toEqual([]);
    workers[1].child.kill("SIGTERM");
    expect(await workers[1].ended).toBe(0);
    for (const { stdout, stderr } of [batch, ...workers]) expect(stdout + stderr).not.toContain(PASSWORD);
  });

  test("holds a bounded number of jobs, gives none to another simulation's worker, and takes them back", async () => {
    const redis = await startRedis();
    await putSeeds(join(cwd, "plenty"), 600);
    await startWorker(redis.url, {}, []);
    const batch = verify(redis.url, "plenty", "--wait", 90);
    await until(async () => (await redis.jobKeys()).length >= 512);
    await until(() => batch.stderr.includes("Waiting."));
    expect(batch.stderr).toContain('has this build of "trials"');
    const impatient = verify(redis.url, "runs/seed-1.rtk", "--wait", 1, "--finished");
    expect([await impatient.ended, impatient.stderr]).toEqual([2, expect.stringContaining("retick: No worker at")]);
    expect(await redis.jobKeys()).toHaveLength(512);
    batch.child.kill("SIGINT");
    expect([await batch.ended, await redis.jobKeys()]).toEqual([130, []]);
  });

  test("carries the requirements, refuses a large file, and runs no code that a job names", async () => {
    const redis = await startRedis();
    const worker = await startWorker(redis.url);
    put(join(cwd, "large.rtk"), "");
    truncateSync(join(cwd, "large.rtk"), 17 * 2 ** 20);
    const batch = verify(redis.url, "runs/seed-1.rtk", "runs/seed-2.rtk", "large.rtk", "--seed", 1, "--json");
    await batch.ended;
    expect(JSON.parse(batch.stdout).files).toMatchObject([
      { status: "ok" },
      { status: "rejected", reason: expect.stringContaining("Its seed is 2") },
      { status: "rejected", reason: expect.stringContaining("without --queue") },
    ]);

    const [module, trace] = ["planted.mjs", "planted.txt"].map((name) => join(cwd, name));
    put(module, `import { writeFileSync } from "node:fs"; writeFileSync(${JSON.stringify(trace)}, "");`);
    const named = { module, sim: module, file: module, analysis: module };
    const name = `verify-${/build (\w+)/.exec(worker.stderr)[1]}`;
    const queue = new Queue(name, { connection: redis.options, prefix: "retick" });
    const bytes = readFileSync(join(cwd, "runs/seed-1.rtk"), "base64");
    const job = await queue.add(module, { ...named, bytes, checks: JSON.stringify(named) });
    await until(() => job.isCompleted());
    expect([JSON.parse((await queue.getJob(job.id)).returnvalue).status, existsSync(trace)]).toEqual(["ok", false]);
    await queue.close();
  });

  test("works under a user without the dangerous commands, and counts no worker of another database", async () => {
    const redis = await startRedis();
    const url = await redis.urlOfUser("managed", "~retick:* +@all -@dangerous");
    const worker = await startWorker(`${url}/1`);
    const [served, unserved] = [verify(`${url}/1`, "runs/seed-1.rtk"), verify(url, "runs/seed-1.rtk", "--wait", 1)];
    expect([await served.ended, served.stdout]).toEqual([0, expect.stringMatching(/^ok/)]);
    expect([await unserved.ended, unserved.stderr]).toEqual([2, expect.stringContaining("retick: No worker at")]);
    worker.child.kill("SIGTERM");
    expect(await worker.ended).toBe(0);
    expect(worker.stderr.trim().split("\n")).toHaveLength(2);
  });

  test.each(["~other:* +@all", "~* +@all -@scripting", "~* +@all -@blocking"])(
    "names what is missing under the rules %s",
    async (rules) => {
      const url = await (await startRedis()).urlOfUser("narrow", rules);
      for (const command of [start(["worker", "--queue", url, "--jobs", 1]), verify(url, "runs/seed-1.rtk")]) {
        expect([await command.ended, command.stderr]).toEqual([
          2,
          expect.stringContaining("denies what the queue needs"),
        ]);
      }
    },
  );

  test("says so when the password is wrong, and when Redis goes or is gone", async () => {
    const redis = await startRedis();
    const ending = async (running) => [await running.ended, running.stdout + running.stderr];
    const wrong = await ending(verify(redis.url.replace(PASSWORD, `${PASSWORD}x`), "runs", "--json"));
    const worker = await startWorker(redis.url, { TRIALS_ARMED: "1", TRIALS_GATE: join(cwd, "opens-late") });
    const abandoned = verify(redis.url, "runs", "--wait", 8);
    await until(() => worker.replays() > 0);
    await redis.stop();
    const others = [abandoned, verify(redis.url, "runs"), start(["worker", "--queue", redis.url])];
    const endings = [wrong, ...(await Promise.all(others.map(ending)))];
    const causes = [
      "Check the user and password",
      "could not be used for 8 s",
      "Start redis-server",
      "Start redis-server",
    ];
    expect(endings).toEqual(causes.map((cause) => [2, expect.stringContaining(cause)]));
    expect(endings.join()).not.toContain(PASSWORD);
    put(join(cwd, "opens-late"), "");
    worker.child.kill("SIGINT");
    expect(await worker.ended).toBe(0);
  });
});
