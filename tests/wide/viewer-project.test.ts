// The game that `retick init` writes, as its author works on it.

import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { serving } from "../serve/serving.ts";
import { openPage } from "./chromium.ts";
import { button, click, cwd, downloadBy, endGame, pastTick, run, ticksPass } from "./viewer-page.ts";
import { pixelsOf, shows } from "./viewer-sled.ts";

const NET = [0x5e, 0xea, 0xd4];

async function playing(folder) {
  run("init", folder, "--engine", "0.1.0");
  const { scripts } = JSON.parse(readFileSync(join(cwd, folder, "package.json"), "utf8"));
  const page = await openPage(await serving(scripts.play.split(" ").slice(1), { cwd: join(cwd, folder) }));
  await button(page, "Start").waitFor();
  await page.keyboard.press("Enter");
  await pastTick(page, 0);
  return page;
}

it("can be seen and steered at once", async () => {
  const page = await playing("steered");
  expect(await pixelsOf(page, NET)).toBeGreaterThan(500);
  await page.keyboard.down("ArrowRight");
  await ticksPass(page, 10);
  const { fields } = run("inspect", await endGame(page), "--sim", "steered/simulation.ts", "--where", "net");
  expect([fields["net[0].Position.x"] > 500, fields["net[0].Position.y"]]).toEqual([true, 500]);
});

it("starts again when its source is saved, tells of a mistake meanwhile, and keeps the run before", async () => {
  const page = await playing("edited");
  const file = join(cwd, "edited/simulation.ts");
  const source = readFileSync(file, "utf8");
  // As many editors save.
  const save = (text) => (writeFileSync(`${file}~`, text), renameSync(`${file}~`, file));
  save(source.replace("const SIZE = 1000;", "const SIZE = ;"));
  await page
    .getByRole("alert")
    .getByText(/simulation.ts:6: Unexpected ";"/)
    .waitFor();

  const reloaded = page.waitForEvent("load");
  save(source.replace("#5eead4", "#00ff00").replace("NET_SPEED = 300", "NET_SPEED = 100"));
  await reloaded;
  await pastTick(page, 0);
  await shows(page, [0, 255, 0]);
  await page.keyboard.down("ArrowLeft");
  await ticksPass(page, 10);
  expect(run("verify", await endGame(page), "--sim", file).files[0].status).toBe("ok");
  await click(page, "Menu");
  await expect.poll(() => button(page, "Watch").count()).toBe(2);

  save(source.replace('has: ["Position"]', 'has: ["Positon"]'));
  await page.getByText(/The page cannot start.*Positon/).waitFor();
  save(source);
  await button(page, "Delete").first().click();
  await button(page, "Undo").waitFor();
  expect(run("verify", await downloadBy(page, "Download"), "--sim", file).files[0].status).toBe("ok");
});
