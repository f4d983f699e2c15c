import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { project } from "../compiler/kernels/project.ts";
import { serving } from "../serve/serving.ts";
import { ROOT } from "../support/cli.ts";
import { openPage } from "./chromium.ts";
import { atTick, click, cwd, endGame, goTo, hashOf, hasStatus, pastTick, run, ticksPass } from "./viewer-page.ts";

function sled(name, { jolt = "", more = "" } = {}) {
  const source = `
    import { defineSimulation, t } from "retick";
    export default defineSimulation({
      id: "sled",
      settings: { speed: t.f32.default(1) },
      input: { push: t.axis },
      components: { Position: { x: t.f32, y: t.f32 } },
      kinds: { sled: { capacity: 1, has: ["Position"] } },
      resources: { Bell: { rings: t.u32 } },
      actions: { ring: { apply: ({ Bell }) => void Bell.rings++ } },
      setup: ({ spawn }) => void spawn("sled"),
      systems: [function slide({ Position, inputs, settings, tick }) {
        Position.x[0] += settings.speed;
        Position.y[0] += inputs[0].push;
        ${jolt}
      }],
    });
    ${more}`;
  writeFileSync(join(cwd, name), source);
  return ["--sim", name];
}

/** How many pixels of the canvas over the scene have just this colour. */
function pixelsOf(page, rgb) {
  return page.locator(".stage canvas:last-child").evaluate((canvas, rgb) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter(
      (_, at) => at % 4 === 0 && rgb.every((value, channel) => Math.abs(data[at + channel] - value) < 3),
    ).length;
  }, rgb);
}

const shows = (page, rgb) => expect.poll(() => pixelsOf(page, rgb), { timeout: 100_000 }).toBeGreaterThan(10);
const [FIRST_KIND, OTHER_RUN] = [
  [0x5e, 0xea, 0xd4],
  [0xff, 0x5f, 0xd2],
];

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
      .getByRole("button", { name: /^sled\[0\].Position.y 0 2 / })
      .waitFor();
    await shows(page, OTHER_RUN);
  });
});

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
