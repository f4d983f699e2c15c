import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { load, save, saveAsJson } from "retick";
import { arena } from "retick/arena";
import { beforeAll, expect, it } from "vitest";
import { serving, stopNewest } from "../serve/serving.ts";
import { cachingHost, staticHost } from "./browser-host.ts";
import { openPage } from "./chromium.ts";
import { atTick, button, click, cwd, drop, hashOf, hasStatus, run } from "./viewer-page.ts";

const STILL = { reducedMotion: "reduce" };
const told = (page, text) => page.getByRole("alert").getByText(text).waitFor();

beforeAll(() => ["a", "b"].forEach((name, seed) => run("record", "--seed", seed, "--ticks", 100, "-o", `${name}.rtk`)));

it("a site that is written over shows its new recording, whatever the browser has kept", async () => {
  run("view", "a.rtk", "-o", "site");
  const url = await cachingHost(join(cwd, "site"));
  const page = await openPage(`${url}#tick=90`);
  for (const [name, visit] of [
    ["b.rtk", () => page.reload()],
    ["a.rtk", () => page.goto(`${url}?again#tick=90`)],
  ]) {
    await hasStatus(page, "Verified");
    run("view", name, "-o", "site", "--force");
    await visit();
    await page.getByRole("heading", { name }).waitFor();
    await atTick(page, 90);
    expect(await hashOf(page)).toBe(run("inspect", name, "--tick", 90).stateHash);
  }
});

it("?file= takes any name", async () => {
  const name = "run #2 at 100%?.rtk";
  const url = await staticHost({ [name]: readFileSync(join(cwd, "a.rtk")) });
  const page = await openPage(`${url}?file=${encodeURIComponent(name)}`);
  await page.getByRole("heading", { name }).waitFor();
  await hasStatus(page, "Verified");
});

it("a dropped save or folder is called what it is", async () => {
  const session = (await load(arena)).start();
  const page = await openPage(await serving(["play"]), STILL);
  await button(page, "Play Rush").waitFor();
  for (const [name, bytes] of [
    ["game.json", Buffer.from(saveAsJson(session))],
    ["game.rts", save(session)],
  ]) {
    await drop(page, { [name]: bytes });
    await told(page, `${name} cannot be opened. It is a save`);
  }
  mkdirSync(join(cwd, "runs"));
  writeFileSync(join(cwd, "runs", "a.rtk"), readFileSync(join(cwd, "a.rtk")));
  // Only the browser itself can drop a folder.
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [join(cwd, "runs")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await browser.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
  await told(page, "runs is a folder. Drop one of its recordings");
});

it("a server that has stopped is named as the cause, and what the page has needs it no more", async () => {
  const url = await serving(["view", "a.rtk"], { cwd });
  const options = { ...STILL, tolerated: /ERR_CONNECTION_REFUSED|ERR_FAILED/ };
  const block = (page) => page.route("**/*.wasm", (route) => route.abort());
  const unready = await openPage(url, { ...options, prepare: block });
  await told(unready, `The server at ${new URL(url).host} does not answer`);
  expect(await unready.getByRole("alert").textContent()).not.toContain("retick build");

  const page = await openPage(url, options);
  await hasStatus(page, "Verified");
  await stopNewest();
  await click(page, "Export clip");
  await told(page, `The server at ${new URL(url).host} does not answer`);
  await click(page, "Menu");
  await click(page, "Play Rush");
  await page.locator("main.play").waitFor();
});
