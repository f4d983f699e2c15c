import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openPlayback, verify } from "retick";
import { exportTable } from "retick/node";
import { SessionCache } from "../../src/sim/session-cache.ts";
import { retick, ROOT, tempFolder } from "../support/cli.ts";
import { launch, put, putSeeds, recordingOf, trials, TRIALS } from "./support.ts";

const cwd = tempFolder();
await putSeeds(join(cwd, "seeds"), 6);
const bytesOf = (file) => readFileSync(join(cwd, file));

/** Runs a user's script against the built package, since threads cannot load the source. It must end by itself. */
async function script(body) {
  const library = JSON.stringify(join(ROOT, "dist/node.js"));
  const head = `import { analyzeBatch, verifyBatch } from ${library}; const game = ${JSON.stringify(TRIALS)};`;
  const running = launch(process.execPath, ["--input-type=module", "-e", head + body], { cwd });
  expect([await running.ended, running.stderr]).toEqual([0, ""]);
  return running.stdout.trim().split("\n");
}

test("the iterator gives results with their types, and stops on an abort or a break", async () => {
  const lines = await script(`
    const stop = new AbortController();
    try {
      for await (const { result } of verifyBatch(game, ["seeds"], { signal: stop.signal, jobs: 1 })) {
        console.log(typeof result.total);
        stop.abort("enough");
      }
    } catch (reason) { console.log(reason); }
    for await (const { status } of verifyBatch(game, ["seeds"], { jobs: 1 })) { console.log(status); break; }`);
  expect(lines).toEqual(["bigint", "enough", "ok"]);
});

test("a user's analysis sees every tick of every recording, and its throw is one file's", async () => {
  put(
    join(cwd, "sixes.ts"),
    `export default function ({ file, ticks, world }): number[] {
      if (file.endsWith("5.rtk")) throw new Error("Not this one.");
      let sixes = 0;
      for (const { events } of ticks) sixes += events.six.count;
      return [sixes, world.tick];
    }`,
  );
  const lines = await script(`for await (const { file, status, reason, value } of
    analyzeBatch(game, ["seeds"], "sixes.ts", { jobs: 1 })) console.log(file, status, String(value ?? reason));`);
  const expected = [0, 1, 2, 3, 4].map((seed) => {
    const session = trials.start({ seed });
    let sixes = 0;
    while (!session.done) sixes += session.tick().events.six.count;
    return `seeds/seed-${seed}.rtk ok ${sixes},120`;
  });
  expect(lines.sort()).toEqual([...expected, "seeds/seed-5.rtk failed Not this one."]);
});

test("record --count writes what one run after another would, and a failing run stops no other", () => {
  const { files } = retick(["record", "--sim", TRIALS, "--count", 6, "-o", "made", "--json"], { cwd }).json;
  expect(files.map(({ seed }) => seed)).toEqual([0, 1, 2, 3, 4, 5]);
  for (const { seed, file } of files) {
    const [made, alone] = [file, `seeds/seed-${seed}.rtk`].map((name) => openPlayback(trials, bytesOf(name)).recording);
    expect([...made.checkpoints()]).toEqual([...alone.checkpoints()]);
  }
  const env = { ...process.env, TRIALS_ARMED: "1" };
  const failing = retick(["record", "--sim", TRIALS, "--count", 3, "--set", "fate=throw", "-o", "bad"], { cwd, env });
  expect([failing.status, failing.stderr.match(/reproduces the failure/g).length]).toEqual([1, 3]);
});

test.each(["csv", "jsonl", "parquet"])("export on threads writes the %s that one thread does", async (format) => {
  const [pooled, alone, seeds] = [`pooled.${format}`, `alone.${format}`, "seeds"].map((name) => join(cwd, name));
  expect(retick(["export", seeds, "--sim", TRIALS, "--fields", "Sum", "--jobs", 2, "-o", pooled]).status).toBe(0);
  expect((await exportTable(trials, [seeds], alone, { fields: ["Sum"] })).rows).toBeGreaterThan(700);
  expect(readFileSync(pooled).equals(readFileSync(alone))).toBe(true);
});

test("a session's memory is used again only when it is free and fits", async () => {
  const sessions = new SessionCache();
  const first = sessions.start(trials, { seed: 1 });
  const second = sessions.start(trials, { seed: 1 });
  expect(second).not.toBe(first);
  second.dispose();
  for (const file of ["seeds/seed-1.rtk", "seeds/seed-2.rtk", "seeds/seed-1.rtk"]) {
    expect(verify(trials, bytesOf(file), { sessions })).toEqual(verify(trials, bytesOf(file)));
    expect(second.stateHash).toBe(verify(trials, bytesOf(file)).stateHash);
  }
  const other = await recordingOf({ players: 2 });
  expect([verify(trials, other, { sessions }).status, second.seed]).toEqual(["ok", 1]);
});
