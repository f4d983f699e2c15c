import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { load, verify } from "retick";
import { afterAll, expect, it } from "vitest";
import { WebSocket } from "ws";
import strategy from "../../examples/strategy/simulation.ts";
import { ROOT } from "../support/cli.ts";
import { openPage } from "./chromium.ts";

const stdio = ["ignore", "pipe", "inherit"];
const relay = spawn(process.execPath, ["examples/strategy/relay.js", "--port", "0"], { cwd: ROOT, stdio });
afterAll(() => relay.kill());
const [url] = /http:\S+/.exec(String((await once(relay.stdout, "data"))[0]));

const openSmall = () => openPage(url, { viewport: { width: 720, height: 400 } });
const sees = (page, text) => page.getByText(text).first().waitFor();

/** Places are in shares of the map's side. */
async function drag(page, from, to = from) {
  const box = await page.locator("canvas").boundingBox();
  const pointAt = (x, y) => page.mouse.move(box.x + x * box.width, box.y + y * box.height);
  await pointAt(...from);
  await page.mouse.down();
  await pointAt(...to);
  await page.mouse.up();
}

it("two players and a spectator play to the end, through a reload of each", async () => {
  const west = await openSmall();
  await sees(west, "Playing West");
  const east = await openSmall();
  await sees(east, "Playing East");
  await sees(west, "East has joined.");

  await drag(west, [0.01, 0.1], [0.3, 0.9]);
  await west.getByLabel("Squad name").fill("<b>Öl</b>");
  await west.getByText("Form squad").click();
  await sees(west, "<b>Öl</b> (30)");
  await drag(west, [0.2, 0.5]);
  await sees(east, /West: 30 units, [1-9]\d* marching/);

  await west.reload();
  await sees(east, "West has left.");
  await sees(west, "Playing West");
  await sees(west, "<b>Öl</b> (30)");
  await east.reload();
  await sees(east, "Playing East");
  const watcher = await openSmall();
  await sees(watcher, "Watching");

  // Those who stop short of the enemy are sent in again, until one army is gone.
  const hasWon = () => east.getByText("has won").isVisible();
  for (let round = 0; round < 40 && !(await hasWon()); round++) {
    for (const page of [west, east]) {
      await drag(page, [0.01, 0.01], [0.99, 0.99]);
      await drag(page, [0.2, 0.5]);
    }
    await east.waitForTimeout(3000);
  }

  const ends = [];
  for (const page of [west, east, watcher]) {
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save the recording").click()]);
    const { status, stateHash } = verify(await load(strategy), readFileSync(await download.path()));
    ends.push({ status, stateHash, headline: await page.locator("h1").textContent() });
  }
  expect(ends).toEqual(Array(3).fill({ ...ends[0], status: "ok", headline: expect.stringMatching(/has won/) }));

  await east.getByText("New match").click();
  await sees(west, /West: 30 units, 0 marching\s+East: 30 units/);
  await Promise.all([sees(west, "Playing West"), sees(east, "Playing East"), sees(watcher, "Watching")]);
}, 300_000);

it("the relay listens on loopback, and turns away another site's page", async () => {
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const [error] = await once(new WebSocket(url, { origin: "http://other.invalid" }), "error");
  expect(error.message).toMatch(/401/);
});
