import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { project } from "../compiler/kernels/project.ts";
import { serving } from "../serve/serving.ts";
import { ROOT } from "../support/cli.ts";
import { openPage } from "./chromium.ts";
import { click, cwd, endGame, goTo, hashOf, hasStatus, pastTick, run, ticksPass } from "./viewer-page.ts";
import { FIRST_KIND, pixelsOf, shows, sled } from "./viewer-sled.ts";

describe("a user's simulation", () => {
  it("with kernels and assets is drawn, inspected and played by its bot, with no code for the page", async () => {
    const { folder, write, build } = project("workshop");
    write(
      "table.bin",
      Uint8Array.from({ length: 256 }, (_, at) => at),
    );
    build();
    const flags = ["--sim", join(folder, "simulation.ts"), "--asset", `table=${join(folder, "table.bin")}`];
    const page = await openPage(await serving(["play", ...flags]));
    await click(page, "Start");
    await pastTick(page, 30);
    const file = await endGame(page);
    expect(run("verify", file, ...flags).files[0].status).toBe("ok");
    expect(run("info", file).backend).toBe("wasm");

    await click(page, "Watch replay");
    await hasStatus(page, "Verified");
    await goTo(page, 25);
    const { stateHash, fields } = run("inspect", file, "--tick", 25, ...flags);
    expect(await hashOf(page)).toBe(stateHash);
    await page.getByLabel("Kind").selectOption("mote");
    const charge = page.locator('[data-path$="Mote.charge"]');
    expect(await charge.locator("code").textContent()).toBe(String(fields[await charge.getAttribute("data-path")]));
    await page.getByRole("tab", { name: "Cost" }).click();
    await page.getByRole("table", { name: "Cost by system" }).getByText("audit").waitFor();
  });

  it.each([
    ["compiled", []],
    ["typescript", ["--no-compile"]],
  ])("runs as %s with %j", async (form, flags) => {
    const sim = sled("timed.ts");
    run("record", ...sim, "--ticks", 36_000, "-o", `${form}.rtk`);
    const page = await openPage(await serving(["view", `${form}.rtk`, ...sim, ...flags], { cwd }));
    await hasStatus(page, "Verified");
    await page.getByRole("tab", { name: "Cost" }).click();
    await page.getByRole("table", { name: "Cost by system" }).getByRole("cell", { name: form }).waitFor();
    expect(await page.getByText("as --no-compile was given").count()).toBe(flags.length);
  });

  it("has the line that keeps a system from being compiled beside its time", async () => {
    const sim = sled("wordy.ts", { jolt: "Position.y[0] = `tick ${tick}`.length;" });
    run("record", ...sim, "--ticks", 36_000, "-o", "wordy.rtk");
    const [{ reason }] = run("build", ...sim).systems;
    const page = await openPage(await serving(["view", "wordy.rtk", ...sim], { cwd }));
    await page.getByRole("tab", { name: "Cost" }).click();
    await page.getByRole("cell", { name: reason }).waitFor();
    await page.getByRole("row", { name: /^slide .*typescript \d+\.\d$/ }).waitFor();
  });

  it("has its measures and its result plotted, with the values that `run` gives", async () => {
    const members = "measures: { east: ({ Position }) => Position.x[0], half: ({ tick }) => tick / 2 },";
    const sim = sled("measured.ts", { members: `${members} result: ({ tick }) => ({ twice: 2 * tick }),` });
    run("record", ...sim, "--ticks", 80, "-o", "measured.rtk");
    const page = await openPage(`${await serving(["view", "measured.rtk", ...sim], { cwd })}#tick=50`);
    await page.getByRole("tab", { name: "Measures" }).click();
    const ran = run("run", ...sim, "--ticks", 50);
    const measures = Object.entries({ ...ran.measures, ...ran.result });
    for (const [name, value] of measures)
      await page.getByRole("figure", { name, exact: true }).getByText(`${value} at tick 50`).waitFor();
    expect([await page.locator(".plot canvas").count(), measures.length]).toEqual([3, 3]);
  });

  it("shows its texts, lists and links", async () => {
    const sim = ["--sim", join(ROOT, "examples/strategy/simulation.ts")];
    run("record", ...sim, "--ticks", 120, "-o", "armies.rtk");
    const page = await openPage(await serving(["view", "armies.rtk", ...sim], { cwd }));
    await hasStatus(page, "Verified");
    await goTo(page, 100);
    await page.getByLabel("Kind").selectOption("unit");
    await page.locator('[data-path^="unit[0].Unit.name"]').getByText("Ash 1").waitFor();
    await page.getByText(/^path \(/).click();
    const path = "unit[0].Route.path[1]";
    const { fields } = run("inspect", "armies.rtk", "--tick", 100, "--fields", path, ...sim);
    expect(await page.locator(`[data-path="${path}"] code`).textContent()).toBe(String(fields[path]));
    await click(page, "squad[0]");
    await page.getByText("MemberOf: sources (30)").waitFor();
  });

  it("gets a dot for each position", async () => {
    const page = await openPage(await serving(["play", ...sled("plain.ts")], { cwd }));
    await click(page, "Start");
    await shows(page, FIRST_KIND);
  });

  it("shows a lone entity as a disc among thousands", async () => {
    const source = `import { defineSimulation, t } from "retick";
      export default defineSimulation({ id: "crowd", components: { Position: { x: t.f32, y: t.f32 } }, systems: [],
        kinds: { hero: { has: ["Position"] }, extra: { has: ["Position"] } },
        setup({ spawn }) { spawn("hero"); for (let x = 0; x < 9000; x++) spawn("extra", { Position: { x, y: x } }); } });`;
    writeFileSync(join(cwd, "crowd.ts"), source);
    const page = await openPage(await serving(["play", "--sim", "crowd.ts"], { cwd }));
    await click(page, "Start");
    await pastTick(page, 1);
    expect(await pixelsOf(page, FIRST_KIND)).toBeGreaterThan(100);
  });

  it("may bring its own drawing and controls", async () => {
    const more = `
      export const area = { left: 0, top: 0, width: 10, height: 10 };
      export const controls = ({ keys, pressed, act }) => {
        if (pressed.has("KeyS")) act({ type: "ring" });
        return { push: keys.has("KeyS") ? 1 : 0 };
      };
      export function draw(context, { Position }) {
        context.fillStyle = Position.y[0] > 0 ? "#00ff00" : "#0000ff";
        context.fillRect(4, 4, 2, 2);
      }`;
    const flags = sled("own.ts", { more });
    const page = await openPage(await serving(["play", ...flags], { cwd }));
    await page.getByLabel("Settings to change").fill('{ "sped": 2 }');
    await click(page, "Start");
    await page.getByRole("alert").getByText('Unknown setting "sped"').waitFor();
    await page.getByLabel("Settings to change").fill('{ "speed": 2 }');
    await click(page, "Start");
    await shows(page, [0, 0, 255]);
    await page.keyboard.down("s");
    await ticksPass(page, 5);
    await shows(page, [0, 255, 0]);
    const { tick, fields } = run("inspect", await endGame(page), ...flags);
    expect(fields).toMatchObject({ "sled[0].Position.x": 2 * tick, "Bell.rings": 1 });
  });

  it("that throws ends the game with its message, and a recording that reproduces it", async () => {
    const flags = sled("faulty.ts", { jolt: 'if (tick === 9) throw new Error("Thin ice.");' });
    const page = await openPage(await serving(["play", ...flags], { cwd }));
    await click(page, "Start");
    await page.getByRole("dialog", { name: "The simulation failed" }).getByText("Thin ice.").waitFor();
    await click(page, "Watch replay");
    await hasStatus(page, "Failed");
  });
});
