import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { botInputs, diffRecordings, load, record } from "retick";
import { describeFields } from "../../src/cli/reports/divergence.ts";
import { describeTriage } from "../../src/cli/reports/triage.ts";
import { put, recordingOf } from "../batch/support.ts";
import { retick, ROOT, tempFolder } from "../support/cli.ts";
import { herd } from "./herd.ts";

const old = await load(herd());

describe("a folder on two builds", async () => {
  const cwd = tempFolder();
  copyFileSync(join(ROOT, "tests/experiments/herd.ts"), join(cwd, "herd.ts"));
  const builds = { old: {}, new: { rules: 2, adds: true, hunger: 2, stride: 2 }, patched: { hunger: 2 } };
  for (const [name, changes] of Object.entries(builds))
    put(join(cwd, `${name}.ts`), `import { herd } from "./herd.ts"; export default herd(${JSON.stringify(changes)});`);
  const runs = { a: [99, 30], b: [9, 30], c: [4, 30], d: [12, 15], e: [99, 10] };
  for (const [name, [winter, ticks]] of Object.entries(runs))
    put(join(cwd, `runs/${name}.rtk`), await recordingOf({ settings: { winter } }, ticks, old));
  put(join(cwd, "runs/f.rtk"), "no recording");

  test("is grouped by system and field, though the rules, fields, settings and inputs have changed", () => {
    const args = ["diff", "runs", "--sim", "old.ts", "--against", "new.ts", "--no-compile", "--jobs", 1, "--json"];
    const { status, json } = retick(args, { cwd });
    expect([status, json.counts]).toEqual([1, { ok: 1, diverged: 4, failed: 1 }]);
    expect(json.groups).toEqual([
      { system: "live", field: "Animal.energy", count: 3, changedResults: 3, example: "runs/c.rtk", tick: 4 },
      { system: "walk", field: "Animal.x", count: 1, changedResults: 0, example: "runs/a.rtk", tick: 20 },
    ]);
    expect(json.files[1]).toMatchObject({
      ...{ file: "runs/b.rtk", tick: 9, system: "live", entity: "animal[1]", field: "Animal.energy" },
      ...{ oldValue: -9, newValue: -10, oldResult: { energy: -30 }, newResult: { energy: -52 } },
    });
    expect(json.unshared).toEqual(["animal[].Animal.age: u32"]);
    expect(describeTriage(json, "")[0]).toBe("3 of 6 part in `live`, at `Animal.energy`. The result changes in 3.");
  });

  test("a diverged row of verify has both results, and the command that explains it", () => {
    const args = ["verify", "runs/b.rtk", "--sim", "patched.ts", "--no-compile", "--report", "report.csv"];
    const { stdout } = retick(args, { cwd });
    const explain = "retick diff runs/b.rtk --sim OLD --against patched.ts";
    expect(stdout).toContain('recorded as {"energy":-30}, and is now {"energy":-52}');
    expect(stdout).toContain(explain);
    expect(parse(readFileSync(join(cwd, "report.csv")), { columns: true })).toMatchObject([
      { status: "diverged", recordedResult: '{"energy":-30}', replayedResult: '{"energy":-52}', explain },
    ]);
  });
});

describe("one recording on another build", async () => {
  const whole = await recordingOf({ settings: { winter: 15 } }, 30, old);
  const diff = async (changes, bytes = whole, first = old) =>
    diffRecordings(first, bytes, bytes, { against: await load(herd(changes)) });

  test.each([
    [{ throwsAt: 5 }, { tick: 5, system: "walk" }, "It tripped."],
    [{ rejects: true }, { tick: 3, channel: "action", system: "action:feed" }, "The barn is empty."],
    [{ last: 8 }, { tick: 8, system: "done" }, "differ"],
    [{ bonus: 1 }, { tick: 30, channel: "result" }, "`result`"],
  ])("with %j", async (changes, divergence, cause) => {
    expect(await diff(changes)).toMatchObject({ divergence, cause: expect.stringContaining(cause) });
  });

  test("agrees if that only adds fields, or keeps the old rules, and says so", async () => {
    expect(await diff({ adds: true })).toMatchObject({
      status: "ok",
      compared: 30,
      notes: [expect.stringContaining("age")],
    });
    const kept = await diff({ rules: 2, hunger: 2, older: [herd()] });
    expect(kept).toMatchObject({ status: "ok", notes: [expect.stringContaining("older")] });
  });

  test("may begin after tick 0", async () => {
    const session = old.start({ settings: { winter: 15 } });
    while (session.ticks < 10) session.tick(botInputs(session));
    const recorder = record(session);
    while (!session.done) session.tick(botInputs(session));
    const { divergence, compared } = await diff({ adds: true, hunger: 2 }, await recorder.finish());
    expect([divergence.tick, divergence.system, compared]).toEqual([15, "live", 5]);
  });

  test("is refused if neither build made it", async () => {
    await expect(diff({ hunger: 2 }, whole, await load(herd({ hunger: 2 })))).rejects.toThrow(
      "parts from the recording",
    );
  });
});

test("ULPs are shown only for close values", () => {
  const shown = (ulps) => describeFields([{ path: "x", expected: 1, actual: 2, ulps }], ["a", "b"]).join("\n");
  expect(shown(3)).toMatch(/ULPs\n.* 3$/);
  expect(shown(2 ** 23)).not.toMatch(/ULPs|8,388,608/);
});
