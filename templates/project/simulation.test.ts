import { botInputs, load, record, verify } from "retick";
import { expect, test } from "vitest";
import game from "./simulation.ts";

const simulation = await load(game);

test("the TypeScript and its compiled form give the same hash on every tick", () => {
  const ts = simulation.start({ seed: 1, backend: "ts" });
  const wasm = simulation.start({ seed: 1, backend: "wasm" });
  while (!ts.done) {
    const inputs = botInputs(ts);
    ts.tick(inputs);
    wasm.tick(inputs);
    expect(wasm.stateHash, `at tick ${ts.ticks}`).toBe(ts.stateHash);
  }
  expect(wasm.result.caught).toBeGreaterThan(0);
});

test("a recording replays to the same result", async () => {
  const session = simulation.start({ seed: 2 });
  const recorder = record(session);
  while (!session.done) session.tick(botInputs(session));
  expect(verify(simulation, await recorder.finish())).toMatchObject({ status: "ok", result: session.result });
});
