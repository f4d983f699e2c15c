import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { botInputs, load, record } from "retick";
import { arena } from "retick/arena";
import { beforeAll, expect, it } from "vitest";
import { serving } from "../serve/serving.ts";
import { openPage } from "./chromium.ts";
import {
  atTick,
  button,
  click,
  cwd,
  endGame,
  goTo,
  hashOf,
  hasStatus,
  pastTick,
  run,
  tickOf,
  ticksPass,
} from "./viewer-page.ts";

/** It stills the menu's backdrop, which software rendering makes dear. */
const STILL = { reducedMotion: "reduce" };

let url;
beforeAll(async () => (url = await serving(["play"])));

function inputsOf(file) {
  run("export", file, "-o", "inputs.jsonl", "--force");
  return readFileSync(join(cwd, "inputs.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

it("a game played with keys and mouse is downloaded, verifies on both backends, and can be watched", async () => {
  const prepare = (page) =>
    page.addInitScript(() => {
      const { prototype } = globalThis.AudioScheduledSourceNode;
      const { start } = prototype;
      prototype.start = function (...args) {
        globalThis.hasSounded = true;
        start.apply(this, args);
      };
    });
  const page = await openPage(`${url}?seed=9`, { ...STILL, prepare });
  await click(page, "Play Survival");
  await pastTick(page, 0);
  await page.mouse.move(500, 100);
  await page.mouse.down();
  await page.keyboard.down("d");
  await ticksPass(page, 40);
  await page.waitForFunction(() => globalThis.hasSounded);
  await page.keyboard.up("d");
  await page.mouse.up();
  await page.keyboard.press("r");
  await ticksPass(page, 20);
  const file = await endGame(page);

  const [ts, wasm] = ["ts", "wasm"].map((backend) => run("verify", file, "--backend", backend).files[0]);
  expect([ts.status, wasm.status, ts.stateHash]).toEqual(["ok", "ok", wasm.stateHash]);
  const inputs = inputsOf(file);
  const firing = inputs.find(({ fire, moveX }) => fire && moveX === 1);
  expect(firing.aim).toBeCloseTo(-Math.PI / 2, 0);
  expect(inputs.some(({ reload }) => reload)).toBe(true);
  expect(inputs.at(-1)).toMatchObject({ fire: false, moveX: 0 });

  await click(page, "Watch replay");
  await hasStatus(page, "Verified");
  await goTo(page, wasm.ticks);
  expect(await hashOf(page)).toBe(wasm.stateHash);
});

it("a gamepad picks a mode, plays and pauses", async () => {
  const prepare = (page) =>
    page.addInitScript(() => {
      const buttons = Array.from({ length: 16 }, () => ({ pressed: false }));
      globalThis.pad = { connected: true, axes: [0, 0, 0, 0], buttons };
      globalThis.navigator.getGamepads = () => [null, globalThis.pad];
    });
  const page = await openPage(url, { ...STILL, prepare });
  const press = (index) =>
    page.evaluate(async (index) => {
      for (const pressed of [true, false]) {
        globalThis.pad.buttons[index].pressed = pressed;
        for (let frame = 0; frame < 2; frame++) await new Promise(globalThis.requestAnimationFrame);
      }
    }, index);
  const [A, START, RIGHT] = [0, 9, 15];
  await button(page, "Play Rush").waitFor();
  for (const index of [RIGHT, RIGHT, A]) await press(index);
  await pastTick(page, 0);
  await page.evaluate(() => {
    globalThis.pad.axes = [0, -1, 0, 1];
    globalThis.pad.buttons[7].pressed = true;
  });
  await ticksPass(page, 20);
  await page.evaluate(() => (globalThis.pad.axes = [0, 0, 0, 0]));
  await press(START);
  await button(page, "Resume").waitFor();
  const file = await endGame(page);
  expect(run("info", file).settings.mode).toBe("rush");
  expect(inputsOf(file).find(({ fire }) => fire)).toMatchObject({ moveY: -1, aim: expect.closeTo(Math.PI / 2, 2) });
});

async function takeOverWhere(name, settings, stepsBack, isReached) {
  const session = (await load(arena)).start({ seed: 2, settings });
  const recorder = record(session);
  while (!isReached(session)) session.tick(settings.mode === "rush" ? [] : botInputs(session));
  writeFileSync(join(cwd, name), await recorder.finish());
  const tick = session.ticks - stepsBack;
  const page = await openPage(`${await serving(["view", name], { cwd })}#tick=${tick}`);
  await atTick(page, tick);
  await click(page, "Take over");
  await click(page, "Resume");
  return [page, tick];
}

it("taking over keeps the past, and a level waits for its perk", async () => {
  const [page, tick] = await takeOverWhere(
    "level.rtk",
    { mode: "survival" },
    0,
    ({ world }) => world.Perks.picks[0] > 0,
  );
  const title = await page.locator(".perks strong").nth(1).textContent();
  expect(await tickOf(page)).toBe(tick);
  await page.keyboard.press("2");
  await page.locator(".hud-perks").getByText(title).waitFor();
  const file = await endGame(page);
  expect(run("verify", file).files[0]).toMatchObject({ status: "ok", provedFromTick: 0 });
  expect(run("inspect", file, "--tick", tick).stateHash).toBe(run("inspect", "level.rtk").stateHash);
  expect(run("info", file).markers).toContainEqual({ tick, name: "Taken over" });
});

it("a death ends the game on the result screen, from which another starts", async () => {
  const [page] = await takeOverWhere("doomed.rtk", { mode: "rush" }, 10, ({ done }) => done);
  await page.getByRole("dialog", { name: "Overrun" }).waitFor();
  await click(page, "Play again");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect(await page.getByRole("meter", { name: "Health" }).getAttribute("aria-valuenow")).toBe("100");
});

it("a crate says which weapon it holds", async () => {
  const session = (await load(arena)).start({ seed: 2 });
  const { world } = session;
  const recorder = record(session);
  session.tick();
  recorder.pause();
  session.tick();
  const weapons = ["shotgun", "gaussGun", "rocketLauncher"];
  session.edit(({ spawn, Position }) => {
    for (const [at, weapon] of weapons.entries()) {
      const place = { x: Position.x[0] + 100 * (at - 1), y: Position.y[0] - 100 };
      spawn("pickup", { Position: place, Pickup: { bonus: "weaponCrate", weapon, life: 10 } });
    }
  });
  recorder.resume();
  session.tick();
  writeFileSync(join(cwd, "crates.rtk"), await recorder.finish());
  const prepare = (page) =>
    page.addInitScript(() => {
      globalThis.written = new Map();
      globalThis.CanvasRenderingContext2D.prototype.fillText = function (text) {
        globalThis.written.set(text, this.fillStyle);
      };
    });
  const page = await openPage(`${await serving(["view", "crates.rtk"], { cwd })}#tick=${world.tick}`, { prepare });
  await atTick(page, world.tick);
  const written = await page.evaluate(() => Object.fromEntries(globalThis.written));
  expect(Object.keys(written)).toEqual(["Shotgun", "Gauss Gun", "Rocket Launcher"]);
  expect(new Set(Object.values(written)).size).toBe(weapons.length);
});
