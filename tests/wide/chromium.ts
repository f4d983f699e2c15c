import { chromium } from "playwright-core";
import { afterAll, afterEach, expect } from "vitest";
import { onPath } from "./on-path.ts";

const QUIET = [
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
const SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
const PATIENCE_MS = 25_000;

let browser;
const contexts = [];
const problems = [];

afterEach(async () => {
  for (const context of contexts.splice(0)) await context.close();
  expect(problems.splice(0)).toEqual([]);
});
afterAll(async () => (await browser)?.close());

/**
 * A page in a browser of the test file's own, closed when the test ends. A console error, an uncaught exception or a
 * request to another host fails the test. `prepare` gets the page before it is loaded. `tolerated` matches the errors that are expected.
 */
export async function openPage(url, { prepare, tolerated, ...options } = {}) {
  browser ??= chromium.launch({
    executablePath: onPath(["chromium", "chromium-browser"]),
    args: [...QUIET, ...SOFTWARE_WEBGL],
  });
  const context = await (await browser).newContext({ viewport: { width: 1000, height: 640 }, ...options });
  contexts.push(context);
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const { origin } = new URL(url);
  page.on(
    "console",
    (message) => message.type() === "error" && !tolerated?.test(message.text()) && problems.push(message.text()),
  );
  page.on("pageerror", (error) => problems.push(error.stack));
  context.on("request", (request) => {
    const asked = new URL(request.url());
    if (asked.protocol !== "data:" && asked.origin !== origin)
      problems.push(`A request left the page's host: ${asked}`);
  });
  await prepare?.(page);
  await page.goto(url);
  return page;
}
