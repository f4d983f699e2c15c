import { describe, expect, it } from "vitest";
import { start, until } from "../batch/support.ts";
import { retick } from "../support/cli.ts";
import { plantedCache } from "../support/planted-cache.ts";
import { startRedis } from "./queue-redis.ts";

const { cwd, env } = plantedCache();
const run = (...args) => retick([...args, "--sim", "one.ts", "--json"], { cwd, env });

describe("a build in the cache is what runs", () => {
  it.each([
    ["run --ticks 10", ({ result }) => result.total],
    ["record --ticks 10 -o made.rtk", ({ result }) => result.total],
    ["inspect two.rtk --tick 10", ({ fields }) => fields["Count.total"]],
    ["verify two.rtk", ({ files }) => files[0].result.total],
    ["verify two.rtk copy.rtk --jobs 2", ({ files }) => files[1].result.total],
  ])("in `%s`", (command, totalIn) => expect(totalIn(run(...command.split(" ")).json)).toBe(20));

  it("in a batch of recordings that are made", () => {
    run("record", "--ticks", 10, "--count", 2, "-o", "many");
    expect(retick(["verify", "many", "--sim", "two.ts"], { cwd, env }).status).toBe(0);
  });

  // Each would find that the recording diverges, if it ran the source.
  it.each([
    "history two.rtk Count.total",
    "export two.rtk -o state.csv",
    "export two.rtk copy.rtk -o states.csv",
    "clip two.rtk --from 3 --to 8 -o clip.rtk",
    "diff two.rtk --against two.ts",
  ])("in `%s`", (command) => {
    const { status, stderr } = run(...command.split(" "));
    expect(status, stderr).toBe(0);
    expect(run(...command.replace("-o ", "-o plain-").split(" "), "--no-compile").status).not.toBe(0);
  });

  it("in a queue's worker", async () => {
    const { url } = await startRedis(false);
    const worker = start(["worker", "--sim", "one.ts", "--queue", url, "--jobs", 1], { cwd, env });
    await until(() => worker.stderr.includes("Serving"));
    expect(run("verify", "two.rtk", "--queue", url).json.files[0].result.total).toBe(20);
  });

  it.each([["--no-compile"], ["--backend", "ts"]])("but not with %s", (...flags) => {
    expect(run("run", "--ticks", 10, ...flags).json.result.total).toBe(10);
    expect(run("verify", "two.rtk", "copy.rtk", ...flags).json.counts.diverged).toBe(2);
  });
});
