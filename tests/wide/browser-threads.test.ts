import { expect, it } from "vitest";
import { retick } from "../support/cli.ts";
import { staticHost } from "./browser-host.ts";
import { openPage } from "./chromium.ts";

const [CREATURES, TICKS] = [50_000, 40];
const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

// The caller does any share that no worker has claimed, so equal hashes alone would not show that a worker ran.
const HORDE = `
  const { page: files } = await (await fetch("site.json")).json();
  const { botInputs, load } = await import("./" + files.modules.retick);
  const { arena } = await import("./" + files.modules["retick/arena"]);

  const { compareExchange } = Atomics;
  let [workers, sharesOfWorkers] = [0, 0];
  Atomics.compareExchange = (array, index, expected, value) => {
    const found = compareExchange(array, index, expected, value);
    if (found !== expected) sharesOfWorkers++;
    return found;
  };
  globalThis.Worker = class extends Worker {
    constructor(...args) { super(...args); workers++; }
  };
  const simulation = await load(arena, { wasm: files.arena });
  const session = simulation.start({ seed: 4, threads: 2, settings: { mode: "horde", creatures: ${CREATURES} } });
  do {
    await new Promise((resume) => setTimeout(resume));
    session.reset();
    while (session.ticks < ${TICKS}) session.tick(botInputs(session));
  } while (workers > 0 && sharesOfWorkers === 0);
  globalThis.report = { crossOriginIsolated, hasWorkers: workers > 0, hash: session.stateHash };
  globalThis.dispose = () => session.dispose();
`;

const hash = retick([
  "run",
  "--seed",
  4,
  "--set",
  "mode=horde",
  "--set",
  `creatures=${CREATURES}`,
  "--ticks",
  TICKS,
  "--json",
]).json.stateHash;

async function runHorde(headers) {
  const html = `<!doctype html><link rel="icon" href="data:,"><script type="module">${HORDE}</script>`;
  const page = await openPage(await staticHost({ "index.html": html }, headers));
  return [page, await (await page.waitForFunction(() => globalThis.report)).jsonValue()];
}

it("a page with no shared memory stays on one thread", async () => {
  const [, report] = await runHorde({});
  expect(report).toEqual({ crossOriginIsolated: false, hasWorkers: false, hash });
});

it("an isolated page shares a horde with a worker, gets Node's hash, and ends the worker", async () => {
  const [page, report] = await runHorde(ISOLATION);
  expect(report).toEqual({ crossOriginIsolated: true, hasWorkers: true, hash });
  // The first worker gives way to one that has the compiled systems.
  await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBe(1);
  await page.evaluate(() => globalThis.dispose());
  await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBe(0);
});
