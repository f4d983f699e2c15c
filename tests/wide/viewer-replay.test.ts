import { readFileSync } from "node:fs";
import { join } from "node:path";
import { botInputs, load, record } from "retick";
import { arena } from "retick/arena";
import { beforeAll, expect, it } from "vitest";
import { serving } from "../serve/serving.ts";
import { staticHost } from "./browser-host.ts";
import { openPage } from "./chromium.ts";
import {
  atTick,
  button,
  click,
  cwd,
  downloadBy,
  drop,
  goTo,
  hashOf,
  hasStatus,
  pastTick,
  run,
  tickOf,
} from "./viewer-page.ts";

const inspected = (tick, file = "run.rtk") => run("inspect", file, "--tick", tick);
const bytes = () => readFileSync(join(cwd, "run.rtk"));

let url;
beforeAll(async () => {
  run("record", "--seed", 3, "--ticks", 1500, "-o", "run.rtk");
  url = await serving(["view", "run.rtk"], { cwd });
});

async function openAt(tick, address = url) {
  const page = await openPage(`${address}#tick=${tick}`);
  await atTick(page, tick);
  return page;
}

it("a link, scrubbing and stepping all reach the hash that inspect gives", async () => {
  const page = await openAt(777);
  expect(await hashOf(page)).toBe(inspected(777).stateHash);
  await hasStatus(page, "Verified");

  const { x, y, width, height } = await page.getByLabel("Timeline", { exact: true }).boundingBox();
  await page.mouse.move(x + width * 0.9, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.25, y + height / 2, { steps: 5 });
  await page.mouse.up();
  const tick = Number(await page.getByLabel("Timeline", { exact: true }).inputValue());
  expect(Math.abs(tick - 375)).toBeLessThan(10);
  await atTick(page, tick);
  expect(await hashOf(page)).toBe(inspected(tick).stateHash);

  for (const [key, reached] of [
    ["ArrowLeft", tick - 1],
    ["Shift+ArrowRight", tick + 59],
    ["End", 1500],
    ["Home", 0],
    ["ArrowRight", 1],
  ]) {
    await page.keyboard.press(key);
    await atTick(page, reached);
    expect(await hashOf(page), key).toBe(inspected(reached).stateHash);
  }
  await page.getByTitle("Keyframe, at tick 600").click();
  await atTick(page, 600);
  await click(page, "Copy link");
  expect(page.url()).toBe(`${url}#tick=600`);
});

it("plays on through a change of backend and speed, shows costs and draws, and loops", async () => {
  const page = await openAt(100);
  await page.getByRole("tab", { name: "Cost" }).click();
  await click(page, "Play");
  await pastTick(page, 110);
  await click(page, "ts");
  await click(page, "Max");
  await atTick(page, 1500);
  expect(await hashOf(page)).toBe(inspected(1500).stateHash);
  expect(await page.getByRole("tabpanel").textContent()).toMatch(/µs a tick, over [\d,]+ ticks on ts/);
  expect(await page.getByRole("table", { name: "Cost by system" }).textContent()).toContain("steerCreatures");
  const draws = page.getByRole("table", { name: "Random draws by phase" }).getByRole("row", { name: "presentation" });
  expect(Number(await draws.getByRole("cell").last().textContent())).toBeGreaterThan(0);

  await click(page, "1×");
  await click(page, "Loop");
  await goTo(page, 1495);
  await click(page, "Play");
  await expect.poll(() => tickOf(page), { timeout: 100_000 }).toBeLessThan(1000);
});

it("a click on an entity shows its fields, wherever the camera is, and a field can be plotted", async () => {
  const { fields } = inspected(20);
  const page = await openAt(20);
  const { x, y, width, height } = await page.locator(".stage").boundingBox();
  const [middleX, middleY] = [x + width / 2, y + height / 2];
  await page.mouse.move(middleX, middleY);
  await page.mouse.down();
  await page.mouse.move(middleX - 120, middleY + 60);
  await page.mouse.up();
  await page.mouse.wheel(0, -300);
  await page.mouse.click(middleX - 120, middleY + 60);
  const field = page.locator('[data-path="player[0].Position.x"]');
  expect(Math.fround(await field.locator("code").textContent())).toBe(Math.fround(fields["player[0].Position.x"]));
  await field.click();
  await page.locator(".plot").getByText("1,501 ticks").waitFor();
  await page.locator(".u-over").click();
  await pastTick(page, 700);
});

it("zooming in keeps to a player who is at the wall", async () => {
  const session = (await load(arena)).start({ seed: 3 });
  const recorder = record(session);
  while (session.ticks < 300) session.tick([{ moveX: 1 }]);
  const page = await openAt(300, `${await staticHost({ "wall.rtk": await recorder.finish() })}?file=wall.rtk`);
  for (let times = 0; times < 8; times++) await click(page, "Zoom in");
  const { x, y, width, height } = await page.locator(".stage").boundingBox();
  await expect
    .poll(
      async () => {
        await page.mouse.click(x + width / 2, y + height / 2);
        return page.locator('[data-path="player[0].Position.x"]').count();
      },
      { timeout: 20_000 },
    )
    .toBe(1);
});

it("exports a clip that verifies", async () => {
  const page = await openAt(650);
  await page.keyboard.press("i");
  await goTo(page, 900);
  await page.keyboard.press("o");
  const [clip] = run("verify", await downloadBy(page, "Export clip")).files;
  expect(clip).toMatchObject({ status: "ok", provedFromTick: 650, ticks: 900, stateHash: inspected(900).stateHash });
});

it("works from a folder of a static host", async () => {
  const page = await openAt(1234, `${await staticHost({ "best.rtk": bytes() })}?file=best.rtk`);
  await hasStatus(page, "Verified");
  expect(await hashOf(page)).toBe(inspected(1234).stateHash);
});

it("tells of bad files, and shows a recording's text as text", async () => {
  const MARKUP = '<img src="none" id="markup"><b>bold</b>';
  const session = (await load(arena)).start();
  const recorder = record(session, { description: MARKUP });
  for (const ticks of [30, 60]) {
    while (session.ticks < ticks) session.tick(botInputs(session));
    if (ticks === 30) recorder.mark(MARKUP);
  }
  const page = await openAt(5);
  const alert = page.getByRole("alert");
  await drop(page, { "notes.txt": Buffer.from("This is no recording, however long it goes on.") });
  await alert.getByText(/^notes.txt cannot be opened\. \w/).waitFor();
  await drop(page, { "cut.rtk": bytes().subarray(0, -20) });
  await alert.getByText(/^cut.rtk is incomplete/).waitFor();
  await hasStatus(page, "Incomplete");

  await drop(page, { "<i>.rtk": await recorder.finish() });
  await page.getByRole("heading", { name: "<i>.rtk" }).waitFor();
  await goTo(page, 1);
  await page.keyboard.press("]");
  await atTick(page, 30);
  await page.getByRole("tab", { name: "File" }).click();
  await page.getByText(MARKUP).last().waitFor();
  expect([await page.getByText(MARKUP).count(), await page.locator("#markup").count()]).toEqual([2, 0]);
});

it("a long seek in a horde of 100,000 leaves the page at work, and can be given up", async () => {
  run("record", "--set", "mode=horde", "--set", "creatures=100000", "--ticks", 2000, "--compact", "-o", "horde.rtk");
  const page = await openAt(1, await serving(["view", "horde.rtk", "--backend", "ts"], { cwd }));
  await page.keyboard.press("0");
  await page.keyboard.press("End");
  await page.getByText(/^Seeking: tick [1-9]\d+ of 2,000/).waitFor();
  await goTo(page, 5);
  expect(await hashOf(page)).toBe(inspected(5, "horde.rtk").stateHash);
  expect(await button(page, "Whole world").getAttribute("aria-pressed")).toBe("true");
});

it("draws the player in its place with no WebGL", async () => {
  const prepare = (page) =>
    page.addInitScript(() => {
      const { prototype } = globalThis.HTMLCanvasElement;
      const { getContext } = prototype;
      prototype.getContext = function (type, options) {
        return type === "2d" ? getContext.call(this, type, options) : null;
      };
    });
  const page = await openPage(`${url}#tick=1`, { prepare });
  await atTick(page, 1);
  const [middle, glow] = await page.locator(".stage canvas:first-child").evaluate((canvas) => {
    const greenAt = (right) =>
      canvas.getContext("2d").getImageData(canvas.width / 2 + right, canvas.height / 2, 1, 1).data[1];
    return [greenAt(0), greenAt(25) - greenAt(200)];
  });
  expect([middle > 150, glow > 5]).toEqual([true, true]);
});
