// The main commands on Bun and on the newest Node, which .ci/run installs in the folder that RETICK_RUNTIMES names.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { launch } from "../batch/support.ts";
import { MAIN, retick, ROOT, tempFolder } from "../support/cli.ts";

const SIM = ["--sim", join(ROOT, "tests/fixtures/unsound/river.ts")];
const expected = retick(["run", ...SIM, "--seed", 1, "--ticks", 90, "--json"]).json.stateHash;

describe.each(["bun", "node"])("on %s", (name) => {
  const cwd = tempFolder();
  async function run(...args) {
    const folder = process.env.RETICK_RUNTIMES;
    if (!folder) throw new Error("Set RETICK_RUNTIMES to a folder with bun and the newest node, as .ci/run does.");
    const command = launch(join(folder, name), [MAIN, ...args, "--json"], { cwd });
    expect([await command.ended, command.stderr]).toEqual([0, expect.not.stringMatching(/Error|Warning/)]);
    return JSON.parse(command.stdout);
  }

  it("runs, saves and loads to this Node's hash", async () => {
    await run("run", ...SIM, "--seed", 1, "--ticks", 40, "--save", "slot.json");
    expect((await run("run", ...SIM, "--load", "slot.json", "--ticks", 90)).stateHash).toBe(expected);
  });

  it("records, verifies and exports a batch, and looks into a recording", async () => {
    await run("record", ...SIM, "--count", 3, "--ticks", 90, "-o", "runs", "--jobs", 2);
    const { files, counts } = await run("verify", ...SIM, "runs", "--jobs", 2, "--report", "report.csv");
    expect([counts.ok, files[1].stateHash]).toEqual([3, expected]);
    await run("export", ...SIM, "runs", "-o", "ticks.csv", "--jobs", 1);
    expect(readFileSync(join(cwd, "ticks.csv"), "utf8").trim().split("\n")).toHaveLength(1 + 3 * 90);
    await run("clip", ...SIM, "runs/seed-1.rtk", "--from", 30, "-o", "clip.rtk");
    expect((await run("inspect", ...SIM, "clip.rtk")).stateHash).toBe(expected);
    expect((await run("info", "clip.rtk")).stateHash).toBe(expected);
  });

  it("checks a simulation, and holds the arena's kernels to their twins", async () => {
    expect((await run("check", ...SIM, "--ticks", 30)).checks).toContain("save");
    expect((await run("parity", "--ticks", 60)).status).toBe("ok");
  });

  it("compiles, or says that it cannot", async () => {
    const parity = launch(join(process.env.RETICK_RUNTIMES, name), [MAIN, "parity", ...SIM, "--ticks", 30], { cwd });
    const said = [await parity.ended, parity.stdout + parity.stderr];
    expect(said).toEqual(
      name === "bun"
        ? [2, expect.stringContaining("nothing to compare")]
        : [0, expect.stringMatching(/Compiled: .*drift/)],
    );
  });
});
