// Playwright drives only its own build of Firefox.

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { launch } from "puppeteer-core";
import { expect, it, onTestFinished } from "vitest";
import { serving } from "../serve/serving.ts";
import { onPath } from "./on-path.ts";
import { cwd, run } from "./viewer-page.ts";

it("in Firefox a game is played, outlasts a reload, verifies in Node, and is viewed", async () => {
  const browser = await launch({
    browser: "firefox",
    executablePath: onPath(["firefox-esr", "firefox"]),
    extraPrefsFirefox: { "ui.prefersReducedMotion": 1 },
  });
  onTestFinished(() => browser.close());
  const context = await browser.createBrowserContext({ downloadBehavior: { policy: "allow", downloadPath: cwd } });
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  const click = (label) => page.locator(`::-p-xpath(//button[.="${label}" or @aria-label="${label}"])`).click();
  const textOf = (selector) => page.$eval(selector, ({ textContent }) => textContent);
  const pastTick = (tick) =>
    page.waitForFunction((least) => globalThis.document.querySelector("main.play")?.dataset.tick > least, {}, tick);

  await page.goto(await serving(["play"]));
  await click("Play Rush");
  await pastTick(0);
  await page.mouse.move(400, 100);
  await page.mouse.down();
  await page.keyboard.down("d");
  await pastTick(150);
  await page.mouse.up();
  await page.reload();

  await click("Download");
  const file = () => readdirSync(cwd).find((name) => name.endsWith(".rtk") && statSync(join(cwd, name)).size > 0);
  await expect.poll(file, { timeout: 30_000 }).toBeDefined();
  const [{ status, ticks }] = run("verify", file()).files;
  const { fields, stateHash } = run("inspect", file());
  expect([status, ticks > 150]).toEqual(["ok", true]);
  expect(fields["player[0].Position.x"]).toBeGreaterThan(
    run("inspect", file(), "--tick", 0).fields["player[0].Position.x"],
  );

  await click("Watch");
  await page.waitForSelector(".status.good");
  await click("Last tick");
  await page.waitForSelector(`main.view[data-tick="${ticks}"]`);
  expect([await textOf("output"), errors]).toEqual([stateHash, []]);
});
