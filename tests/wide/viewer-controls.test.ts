import { beforeAll, describe, expect, it } from "vitest";
import { serving } from "../serve/serving.ts";
import { openPage } from "./chromium.ts";
import { atTick, button, click, cwd, goTo, hasStatus, pastTick, run, tickOf, ticksPass } from "./viewer-page.ts";
import { sled } from "./viewer-sled.ts";

const focused = (page) => page.locator(":focus").textContent();

describe("in a game", () => {
  it("the main button is down just while it is held, whatever the others do", async () => {
    const more = "export const controls = ({ pointer }) => ({ push: (globalThis.isDown = pointer.down) ? 1 : 0 });";
    const page = await openPage(await serving(["play", ...sled("chord.ts", { more }), "--no-compile"], { cwd }));
    await click(page, "Start");
    await pastTick(page, 0);
    await page.mouse.move(500, 300);
    const seen = [];
    for (const step of ["down left", "down right", "up left", "down left", "up right", "up left", "down right"]) {
      const [way, button] = step.split(" ");
      await page.mouse[way]({ button });
      await ticksPass(page, 8);
      seen.push(await page.evaluate(() => globalThis.isDown));
    }
    expect(seen).toEqual([true, true, false, true, true, false, false]);
  });

  it("a dialog takes the keyboard but no held Space, and Mute can be clicked over it", async () => {
    const page = await openPage(await serving(["play"]), { reducedMotion: "reduce" });
    await click(page, "Play Survival");
    await pastTick(page, 0);
    await page.keyboard.down("Space");
    await page.keyboard.press("Escape");
    expect(await focused(page)).toBe("Resume");
    await page.keyboard.down("Space");
    await page.keyboard.up("Space");
    await page.keyboard.press("Tab");
    expect(await focused(page)).toBe("End game");
    await click(page, "Mute");
    await button(page, "Unmute").waitFor();
    await button(page, "End game").press("Enter");
    await button(page, "Play again").waitFor();
    expect(await focused(page)).toBe("Play again");
  });
});

describe("in the viewer", () => {
  const sim = sled("far.ts");
  let url;
  beforeAll(async () => {
    run("record", ...sim, "--set", "speed=30", "--ticks", 100_000, "-o", "far.rtk");
    url = await serving(["view", "far.rtk", ...sim], { cwd });
  });

  async function openAt(tick, options) {
    const page = await openPage(`${url}#tick=${tick}`, options);
    await atTick(page, tick);
    return page;
  }

  it("the address follows the playhead, and the tick box moves it at each key", async () => {
    const page = await openAt(10);
    const box = page.getByLabel("Tick", { exact: true });
    await box.selectText();
    await page.keyboard.type("45");
    await atTick(page, 45);
    await page.keyboard.press("ArrowUp");
    await atTick(page, 46);
    expect(page.url()).toBe(`${url}#tick=46`);
    await click(page, "Play");
    await page.waitForURL((address) => Number(address.hash.slice("#tick=".length)) > 60);
    await click(page, "Pause");
    await expect.poll(async () => page.url() === `${url}#tick=${await tickOf(page)}`).toBe(true);
  });

  it.each(["1×", "Max"])("Loop keeps to the marked range at %s", async (speed) => {
    const page = await openAt(100);
    await page.keyboard.press("i");
    await goTo(page, 130);
    await page.keyboard.press("o");
    await goTo(page, 500);
    for (const name of [speed, "Loop", "Play"]) await click(page, name);
    await page.getByRole("tab", { name: "Cost" }).click();
    await page.getByText(/over [1-9][\d,]{2,} ticks/).waitFor();
    await click(page, "Pause");
    await page.locator("main[data-tick]").waitFor();
    expect(Math.abs((await tickOf(page)) - 115)).toBeLessThanOrEqual(15);
  });

  it("a plot has room for its labels, and stays through a change of tab", async () => {
    const prepare = (page) =>
      page.addInitScript(() => {
        const { prototype } = globalThis.CanvasRenderingContext2D;
        const { fillText } = prototype;
        globalThis.labels = new Map();
        prototype.fillText = function (text, x, y) {
          const { actualBoundingBoxLeft: left, actualBoundingBoxRight: right } = this.measureText(text);
          if (this.canvas.closest(".plot")) globalThis.labels.set(text, x >= left && x + right <= this.canvas.width);
          fillText.call(this, text, x, y);
        };
      });
    const page = await openAt(10, { prepare });
    await page.getByLabel("Kind").selectOption("sled");
    await page.locator('[data-path="sled[0].Position.x"]').click();
    await page.locator(".plot").getByText("100,001 ticks").waitFor();
    for (const name of ["Events", "State"]) {
      await page.getByRole("tab", { name }).click();
      expect(await page.locator(".plot").getByText("100,001 ticks").isVisible()).toBe(true);
    }
    const labels = await page.evaluate(() => Object.fromEntries(globalThis.labels));
    expect(labels).toMatchObject({ "2,000,000": true, "100,000": true });
    expect(Object.values(labels)).not.toContain(false);
  });

  it.each([5, 99_000])("a double click on Take over at tick %i takes over", async (tick) => {
    const page = await openAt(tick);
    await button(page, "Take over").dblclick({ delay: 30 });
    await page.getByRole("dialog", { name: "Paused" }).waitFor();
    expect(await tickOf(page)).toBe(tick);
  });

  it.each([1000, 420])("a message covers no button on a screen %i wide", async (width) => {
    const page = await openAt(10, { viewport: { width, height: 640 } });
    await hasStatus(page, "Verified");
    await click(page, "Copy link");
    const message = await page.getByRole("alert").boundingBox();
    const screen = await page.locator(".screen").boundingBox();
    expect(message.y).toBeGreaterThanOrEqual(screen.y + screen.height - 0.5);
    for (const name of ["Zoom in", "Zoom out", "Whole world"]) await click(page, name);
  });
});
