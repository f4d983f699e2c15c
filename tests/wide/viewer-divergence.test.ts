import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { serving } from "../serve/serving.ts";
import { openPage } from "./chromium.ts";
import { atTick, click, cwd, downloadBy, endGame, goTo, hashOf, hasStatus, run } from "./viewer-page.ts";
import { OTHER_RUN, pixelsOf, shows, sled } from "./viewer-sled.ts";

const view = async (args, hash = "") => openPage(`${await serving(["view", ...args], { cwd })}${hash}`);
const statusOf = (page, file, text) => page.getByLabel(`Status of ${file}`).getByText(text).waitFor();

/** The rows of a table of differences, as `diff --json` gives them. */
async function rowsOf(page, name) {
  const region = page.getByRole("region", { name, exact: true });
  await region.waitFor();
  return region.getByRole("button").evaluateAll((rows) =>
    rows.map(({ children: [path, expected, actual] }) => ({
      path: path.textContent,
      expected: Math.fround(expected.textContent),
      actual: Math.fround(actual.textContent),
    })),
  );
}

const printed = ({ fields }) =>
  fields.map(({ path, expected, actual }) => ({ path, expected: Math.fround(expected), actual: Math.fround(actual) }));
const headingsOf = (page, name) =>
  page.getByRole("region", { name, exact: true }).locator(".sides p").allTextContents();

describe("a divergence", () => {
  it("between two recordings is jumped to, overlaid and listed", async () => {
    for (const [name, turn] of [
      ["a", 0],
      ["b", 1],
    ]) {
      const rows = Array.from({ length: 900 }, (_, at) => `${at + 1},${at + 1 >= 703 ? turn : 0}`);
      writeFileSync(join(cwd, `${name}.csv`), ["tick,moveX", ...rows].join("\n"));
      run("record", "--set", "mode=horde", "--set", "creatures=100", "--inputs", `${name}.csv`, "-o", `${name}.rtk`);
    }
    const page = await openPage(await serving(["view", "a.rtk", "b.rtk"], { cwd }));
    await atTick(page, 703);
    await page.getByText("First divergence at tick 703").waitFor();
    await page.getByRole("region", { name: "State at tick 703" }).getByText("player[0].Position.x").waitFor();
    await shows(page, OTHER_RUN);
    await click(page, "Last good: 702");
    await page.getByText("State at tick 702: 0 fields").waitFor();
    expect(await pixelsOf(page, OTHER_RUN)).toBe(0);

    const same = await openPage(await serving(["view", "a.rtk", "a.rtk"], { cwd }));
    await same.getByText(/^They agree in all/).waitFor();
  });

  it("of a recording from a changed simulation is found, and shown against the next keyframe", async () => {
    run("record", ...sled("old.ts"), "--ticks", 300, "--check-every", 1, "--keyframes", 100, "-o", "old.rtk");
    const changed = sled("new.ts", { jolt: "if (tick === 137) Position.y[0] += 2;" });
    const page = await openPage(await serving(["view", "old.rtk", ...changed], { cwd }));
    await page.getByText("First divergence at tick 137").waitFor();
    await atTick(page, 137);
    await hasStatus(page, "Diverges at tick 137");
    await click(page, "Overlay the keyframe: 200");
    await atTick(page, 200);
    await page
      .getByRole("region", { name: "State at tick 200" })
      .getByRole("button", { name: /^sled\[0\].Position.y 0 2$/ })
      .waitFor();
    await shows(page, OTHER_RUN);
  });
});

describe("a pair with a damaged file", () => {
  beforeAll(() => {
    run("record", "--ticks", 1500, "-o", "whole.rtk");
    const bytes = readFileSync(join(cwd, "whole.rtk"));
    writeFileSync(join(cwd, "cut.rtk"), bytes.subarray(0, -300));
    bytes[bytes.length - 600] ^= 1;
    writeFileSync(join(cwd, "flipped.rtk"), bytes);
  });

  it.each([
    [["whole.rtk", "flipped.rtk"], "flipped.rtk", "Corrupt"],
    [["cut.rtk", "whole.rtk"], "cut.rtk", "Incomplete"],
  ])("%j names the damage for that file, and does not say that they agree", async (files, damaged, status) => {
    const page = await view(files);
    await statusOf(page, "whole.rtk", "Verified");
    await statusOf(page, damaged, status);
    const panel = page.getByRole("tabpanel");
    await panel.getByText(/^The [\d,]+ ticks that could be compared show no difference/).waitFor();
    const [{ reason }] = run("verify", damaged).files;
    expect(await panel.textContent()).toContain(`${damaged} is ${status.toLowerCase()}. ${reason}`);
    expect(await panel.textContent()).not.toContain("agree");
  });
});

describe("two builds", () => {
  const [one, two] = [sled("one.ts"), sled("two.ts", { jolt: "if (tick === 37) Position.x[0] += 10;" })];
  const wider = ["--sim", "wider.ts"];
  beforeAll(() => {
    const source = readFileSync(join(cwd, "two.ts"), "utf8");
    writeFileSync(join(cwd, "wider.ts"), source.replace("y: t.f32 }", "y: t.f32, z: t.f32 }"));
    for (const [name, sim] of Object.entries({ one, two, wider }))
      run("record", ...sim, "--ticks", 300, "--keyframes", 60, "-o", `${name}.rtk`);
  });

  it.each([
    [["one.rtk", "two.rtk"], one],
    [["one.rtk", "two.rtk"], two],
    [["one.rtk", "wider.rtk"], one],
  ])("have their files %j compared by what they stored, on %j", async (files, sim) => {
    const page = await view([...files, ...sim]);
    const { divergence } = run("diff", ...files, ...sim);
    expect(await rowsOf(page, "State at tick 60")).toEqual(printed(divergence));
    expect(divergence.fields).toHaveLength(1);
    expect(await headingsOf(page, "State at tick 60")).toEqual(files.map((file) => `${file} stored in the file`));
    await goTo(page, 70);
    await page.getByText(/^Tick 70 is not compared|cannot be played to this tick/).waitFor();
    if (files[1] === "wider.rtk") return;
    await goTo(page, 120);
    expect(await rowsOf(page, "State at tick 120")).toEqual([
      { path: "sled[0].Position.x", expected: 120, actual: 130 },
    ]);
    await shows(page, OTHER_RUN);
  });

  it("are compared even if this build can play only the second file", async () => {
    const page = await view(["wider.rtk", "one.rtk", ...one]);
    expect(await rowsOf(page, "State at tick 60")).toEqual([{ path: "sled[0].Position.x", expected: 60, actual: 70 }]);
    expect((await headingsOf(page, "State at tick 60"))[1]).toMatch(/^wider.rtk/);
    await statusOf(page, "wider.rtk", "Incompatible");
  });

  it.each([
    [["one.rtk", "two.rtk"], "two.ts"],
    [["one.rtk"], "two.ts"],
    [["one.rtk"], "wider.ts"],
  ])("replay %j side by side with --against %s, as `diff` does", async (files, against) => {
    const args = [...files, ...one, "--against", against];
    const page = await view(args);
    const { divergence } = run("diff", ...args);
    const title = `After slide, at tick ${divergence.tick}`;
    expect(await rowsOf(page, title)).toEqual(printed(divergence));
    expect(await headingsOf(page, title)).toEqual([
      "one.rtk replayed on one.ts",
      `${files.at(-1)} replayed on ${against}`,
    ]);
    for (const file of files) await statusOf(page, file, "Verified");
    for (const tick of [250, 100]) {
      await goTo(page, tick);
      const row = { path: "sled[0].Position.x", expected: tick, actual: tick + 10 };
      expect(await rowsOf(page, `State at tick ${tick}`)).toEqual([row]);
    }
  });
});

describe("a recording that diverges on this build", () => {
  const changed = sled("jolted.ts", { jolt: "if (tick === 137) Position.x[0] += 10;" });
  const open = (hash) => view(["calm.rtk", ...changed], hash);
  const origin = (page) => page.getByLabel("Origin of the state");
  const replayed = (tick) => run("run", ...changed, "--ticks", tick).stateHash;
  const recorded = (tick) => run("run", "--sim", "calm.ts", "--ticks", tick).stateHash;
  beforeAll(() => run("record", ...sled("calm.ts"), "--ticks", 400, "--keyframes", 100, "-o", "calm.rtk"));

  async function takenOver(page) {
    await click(page, "Take over");
    await page.getByRole("dialog", { name: "Paused" }).waitFor();
    return run("verify", await endGame(page), ...changed).files[0];
  }

  it("shows a tick as replayed by every route, and is taken over in that state", async () => {
    const page = await open("#tick=210");
    await atTick(page, 210);
    const hashes = [await hashOf(page)];
    await hasStatus(page, /^Diverges/);
    await goTo(page, 198);
    for (let steps = 0; steps < 12; steps++) await page.keyboard.press("ArrowRight");
    await atTick(page, 210);
    hashes.push(await hashOf(page));
    await page.reload();
    await atTick(page, 210);
    hashes.push(await hashOf(page));
    await goTo(page, 390);
    await goTo(page, 210);
    expect([...hashes, await hashOf(page)]).toEqual(Array(4).fill(replayed(210)));
    await origin(page).getByText("may not be what was recorded").waitFor();
    expect(await origin(page).textContent()).toContain("Tick 210 is replayed on jolted.ts from the seed.");
    expect(await takenOver(page)).toMatchObject({ status: "ok", provedFromTick: 0, stateHash: replayed(210) });
  });

  it("shows it as stored by every route if asked, and is taken over in that state", async () => {
    const page = await open("#tick=198");
    await click(page, "stored");
    await atTick(page, 198);
    expect(await hashOf(page)).toBe(replayed(198));
    await click(page, "Play");
    await page.waitForFunction(() => globalThis.document.querySelector("main").dataset.tick > 205);
    await click(page, "Pause");
    await goTo(page, 210);
    expect(await hashOf(page)).toBe(recorded(210));
    await goTo(page, 200);
    expect(await origin(page).textContent()).toContain("Tick 200 is stored in the file.");
    await goTo(page, 210);
    await page.reload();
    await atTick(page, 210);
    expect([await hashOf(page), recorded(210) === replayed(210)]).toEqual([recorded(210), false]);
    expect(await origin(page).textContent()).toContain("from the keyframe of tick 200");
    expect(await takenOver(page)).toMatchObject({ status: "ok", provedFromTick: 200, stateHash: recorded(210) });
  });

  it("gives a clip only of what this build repeats, and says so", async () => {
    const page = await open("#tick=120");
    await hasStatus(page, /^Diverges/);
    await click(page, "Export clip");
    await page
      .getByRole("alert")
      .getByText(/^Ticks 0 to 400 cannot be made into a clip.* End the clip by tick 120/)
      .waitFor();
    await page.keyboard.press("o");
    expect(run("verify", await downloadBy(page, "Export clip"), ...changed).files[0].stateHash).toBe(recorded(120));
  });
});
