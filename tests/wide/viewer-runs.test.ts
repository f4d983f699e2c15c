import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { serving } from "../serve/serving.ts";
import { openPage } from "./chromium.ts";
import { atTick, button, click, cwd, downloadBy, drop, goTo, hasStatus, pastTick, run, tickOf } from "./viewer-page.ts";
import { sled } from "./viewer-sled.ts";

const sim = sled("sled.ts");
const rows = (page) => page.getByRole("region", { name: "Recent runs" }).getByRole("listitem");
const verified = async (page) => run("verify", await downloadBy(page, "Download"), ...sim).files[0];

let url;
beforeAll(async () => {
  run("record", ...sim, "--ticks", 200, "-o", "given.rtk");
  url = await serving(["play", ...sim], { cwd });
});

/** Gives the page, and a tick that the run has reached. */
async function playing(options) {
  const page = await openPage(url, options);
  await click(page, "Start");
  await pastTick(page, 20);
  return [page, await tickOf(page)];
}

async function end(page) {
  await page.keyboard.press("Escape");
  await click(page, "End game");
}

it.each([
  ["a reload", (page) => page.reload()],
  ["going Back", async (page) => (await page.goBack(), page.goto(url))],
  ["Menu", async (page) => (await end(page), click(page, "Menu"))],
  [
    "a dropped file",
    async (page) => {
      await drop(page, { "given.rtk": readFileSync(join(cwd, "given.rtk")) });
      await click(page, "Menu");
    },
  ],
])("a run outlasts %s, and verifies", async (_, leave) => {
  const [page, tick] = await playing();
  await leave(page);
  const { status, ticks } = await verified(page);
  expect([status, ticks >= tick, await rows(page).count()]).toEqual(["ok", true, 1]);
});

it("Play again keeps the run before, and a run can be watched, deleted and brought back", async () => {
  const [page] = await playing();
  await end(page);
  await click(page, "Play again");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await pastTick(page, 20);
  await page.reload();
  await expect.poll(() => rows(page).count()).toBe(2);

  await button(page, "Watch").last().click();
  await hasStatus(page, "Verified");
  await goTo(page, 7);
  await page.reload();
  await atTick(page, 7);

  await click(page, "Menu");
  await button(page, "Delete").first().dblclick();
  await click(page, "Undo");
  await expect.poll(() => button(page, "Delete").count()).toBe(2);
  await button(page, "Delete").last().click();
  await button(page, "Undo").waitFor();
  await page.reload();
  expect([(await verified(page)).status, await rows(page).count()]).toEqual(["ok", 1]);
});

it("a run that was taken over is listed after a reload, with its past", async () => {
  const page = await openPage(`${await serving(["view", "given.rtk", ...sim], { cwd })}#tick=150`);
  await atTick(page, 150);
  await click(page, "Take over");
  await click(page, "Resume");
  await pastTick(page, 160);
  await page.reload();
  const { status, provedFromTick, ticks } = await verified(page);
  expect([status, provedFromTick, ticks > 160]).toEqual(["ok", 0, true]);
  await click(page, "View given.rtk");
  await hasStatus(page, "Verified");
});

it("a run whose page never learnt that it was closing is kept to its last second", async () => {
  const prepare = (page) =>
    page.addInitScript(() => globalThis.addEventListener("pagehide", (event) => event.stopImmediatePropagation()));
  const [page] = await playing({ prepare });
  await pastTick(page, 200);
  await page.reload();
  const file = await downloadBy(page, "Download");
  const [{ status, ticks }] = run("verify", file, ...sim).files;
  expect([status, ticks > 0, run("info", file).endCause]).toEqual(["ok", true, "repaired"]);
});

it("a run that is deleted in another tab while it is played comes back whole", async () => {
  const [page] = await playing();
  const other = await page.context().newPage();
  await expect
    .poll(async () => (await other.goto(url), await button(other, "Start").waitFor(), rows(other).count()), {
      timeout: 20_000,
    })
    .toBe(1);
  await click(other, "Delete");
  await button(other, "Undo").waitFor();
  await other.close();
  await pastTick(page, (await tickOf(page)) + 100);
  await page.reload();
  expect(await verified(page)).toMatchObject({ status: "ok", provedFromTick: 0 });
});

it("a browser that will not store a run is told of, and the run stays until the page is left", async () => {
  const prepare = (page) =>
    page.addInitScript(() => {
      globalThis.IDBObjectStore.prototype.put = () => {
        throw new globalThis.DOMException("The disk is full", "QuotaExceededError");
      };
    });
  const [page] = await playing({ prepare });
  await page.getByRole("alert").getByText("will not store this run (The disk is full)").waitFor();
  await end(page);
  await click(page, "Menu");
  const warnsOfLeaving = () =>
    page.evaluate(() => !globalThis.dispatchEvent(new globalThis.Event("beforeunload", { cancelable: true })));
  expect(await warnsOfLeaving()).toBe(true);
  expect([(await verified(page)).status, await warnsOfLeaving()]).toEqual(["ok", false]);
});
